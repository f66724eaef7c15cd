package roles_test

import (
	"testing"

	"tribunal/e2e/harness"
	"tribunal/specimens/demo"
)

func TestAToolThatIsNotInstalledIsNotOffered(t *testing.T) {
	specimen, err := demo.Specimen()
	if err != nil {
		t.Fatal(err)
	}
	script := &harness.Script{}
	job := jobFor("{key: a, kind: analysis, agents: [reverser], depends_on: [triage]}", judgement)
	job.Bytes = specimen.Bytes
	analyse(t, script, job)
	if turn := seated(t, script, "a.reverser.r0"); offers(turn, "decompile_function") || !offers(turn, "run_decoder") {
		t.Errorf("offered %+v", turn.Tools)
	}
}

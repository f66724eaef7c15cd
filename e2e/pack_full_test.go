//go:build full

package e2e

import (
	"testing"

	"tribunal/e2e/harness"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/engine/python/enginetest"
)

func TestWithEverySourceEveryPackStepIsOK(t *testing.T) {
	p := harness.New(t)
	enginetest.Use(t, python.YARA, python.Capa)
	for _, entry := range packWithEverySource(t, p) {
		want := tools.StatusOK
		if entry.Tool == "floss" {
			want = tools.StatusNotApplicable // the built-in decoder has already found the specimen's strings
		}
		if entry.Status != want {
			t.Errorf("%s is %s: %s", entry.Tool, entry.Status, entry.Error)
		}
	}
}

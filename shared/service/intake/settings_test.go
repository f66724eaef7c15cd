package intake

import (
	"testing"

	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/service/queue"
)

func TestTheSmallModelGoesOnlyWithTheDeploymentsOwn(t *testing.T) {
	usual := run.DefaultSettings()
	usual.Model, usual.FirstLookModel = "bedrock:large", "bedrock:small"
	desk := &Desk{Config: queue.Config{Settings: usual}}
	for asked, want := range map[string]string{"": "bedrock:small", "bedrock:large": "bedrock:small", model.Offline: "", "bedrock:other": ""} {
		if got, err := desk.Settings(run.Settings{Model: asked}); err != nil || got.FirstLookModel != want {
			t.Errorf("with the model %q, the first look is by %q: %v", asked, got.FirstLookModel, err)
		}
	}
}

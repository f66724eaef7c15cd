package deployment_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"tribunal/shared/service/deployment"
)

func TestTheExampleScreensHoweverItIsSaved(t *testing.T) {
	text, err := os.ReadFile("../../../" + deployment.FileName)
	must(t, err)
	clean, err := deployment.Parse("clean", text)
	must(t, err)
	if clean.Team != "first_look" || clean.FirstLookModel == "" || clean.Retention.DeleteOnDestroy || clean.Sandbox.Kind != "" {
		t.Errorf("got %+v", clean)
	}
	saved, err := deployment.Parse("saved", []byte("\ufeff"+strings.NewReplacer("\n", "\r\n", "amber", "TLP:Amber", "bedrock:", "Bedrock:").Replace(string(text))))
	if err != nil || !reflect.DeepEqual(saved, clean) {
		t.Errorf("got %+v, %v", saved, err)
	}
}

func TestTheLocalStackExampleNeedsNoAccount(t *testing.T) {
	if config, err := deployment.Load("../../../localstack/deployment.yaml"); err != nil || config.Model != "offline" {
		t.Errorf("got the model %q, %v", config.Model, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"stack: my_stack":                                 "stack is a letter",
		"concurency: {runs: 2}":                           "concurency",
		"concurrency: {runs: 0}":                          "at least 1",
		"retention: {log_days: 45}":                       "log_days",
		"rescan: {schedule: 0 3 * * 0}":                   "six fields",
		"rescan: {schedule: rate(7 day)}":                 "rate(7 days)",
		"rescan: {schedule: cron(0 3 * * SUN *)}":         "? for one of the days",
		"sandbox: {kind: triage, url: https://t.example}": "needs a token",
		"sandbox: {url: https://t.example}":               "cape or triage",
		"secrets: {openai: '*'}":                          "name or ARN",
		"watch: [{bucket: 's3://mail'}]":                  "leave out s3://",
		"watch: [{bucket: mail, prefix: '*'}]":            "plain text",
		"watch: [{bucket: mail, kms_key: alias/mail}]":    "key's ARN",
		"budget: {day_dollars: 5, urgent_dollars: 5}":     "must be less",
		"max_object_mib: 5000":                            "from 1 to 4096",
	} {
		if _, err := deployment.Parse("d.yaml", []byte("model: offline\n"+text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

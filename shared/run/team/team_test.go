package team_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"tribunal/shared/run/team"
	"tribunal/shared/tools/catalog"
	"tribunal/shared/tools/engine"
)

func library(t testing.TB) team.Library {
	all, err := catalog.New(engine.Tools())
	if err != nil {
		t.Fatal(err)
	}
	return team.Library{Home: t.TempDir(), Tools: all}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func keys(t team.Team) (keys []string) {
	for _, stage := range t.Stages {
		keys = append(keys, stage.Key)
	}
	return keys
}

func TestBuiltInTeamsLoadAndTheirToolsExist(t *testing.T) {
	l := library(t)
	for _, released := range []string{"deep_static", "default", "measurement", "mobile", "quick", "screen", "team_lead"} {
		if !slices.Contains(l.Names(), released) {
			t.Errorf("the team %s is gone", released)
		}
	}
	for _, name := range l.Names() {
		loaded, err := l.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		for agentName, agent := range loaded.Agents {
			for _, tool := range agent.Tools {
				if _, known := l.Tools.Get(tool); !known && !slices.Contains(loaded.Delegates(agentName), strings.TrimPrefix(tool, team.DelegatePrefix)) {
					t.Errorf("%s: %s has the unknown tool %s", name, agentName, tool)
				}
			}
		}
	}
}

func TestABrokenTeamIsRefusedWithItsFileAndLine(t *testing.T) {
	const first = "stages:\n  - {key: a, kind: analysis, agents: [static]}\n"
	for text, want := range map[string]string{
		"stages:\n  - key: a\n    kind: debate\n    depends_on: [b]\n  - {key: b, kind: verdict, depends_on: [a]}\n": "mine.yaml:4: the stages form a cycle: a needs b needs a",
		first + "  - key: b\n    kind: verdict\n    colour: red\n":                                                   `mine.yaml:5: a stage has no key "colour"`,
		first + "  - {key: b, kind: verdict, depends_on: [c]}\n":                                                     `mine.yaml:3: there is no stage "c"`,
		first + "  - {key: b, kind: analysis, agents: [oracle]}\n":                                                   `mine.yaml:3: there is no agent "oracle"`,
		first + "  - {key: a, kind: verdict}\n":                                                                      `mine.yaml:3: two stages have the key "a"`,
		first + "  - {key: b, kind: trial}\n":                                                                        `mine.yaml:3: "trial" is no kind of stage`,
		first + "  - {key: b, kind: debate, rounds: 0}\n":                                                            "mine.yaml:3: rounds must be a number from 1 to 20",
		first + "  - key: b\n    kind: verdict\n    when: file_type in (\"apk\"\n":                                   "mine.yaml:5: the condition",
		first + "  - {key: b, kind: verdict, when: has_pcaps}\n":                                                     "mine.yaml:3: the condition `has_pcaps` does not parse: unknown name has_pcaps",
		first + "  - {key: b, kind: verdict, when: stages.a.claims > 0}\n":                                           "has no field claims",
		first + "  - {key: b, kind: verdict, when: stages.z.ran}\n":                                                  "mine.yaml:3: the condition reads stages.z",
		first + "  - {key: b, kind: verdict, when: stages.b.ran}\n":                                                  "cycle: b needs b",
		first + "  - {key: b, kind: verdict, when: file_type == 'EXE'}\n":                                            `write "pe"`,
		first + "  - {key: b, kind: verdict, when: platform not in ('win')}\n":                                       `platform is never "win"`,
		first + "  - {key: b, kind: verdict, when: stages.a.verdict == 'malicious'}\n":                               `is never "malicious"`,
		first + "  - {key: b, kind: verdict, when: file_type}\n":                                                     "expected bool",
		first + "agents:\n  static:\n    tools:\n      - strings\n      - xray\n":                                    `mine.yaml:7: there is no tool "xray"`,
		first + "agents:\n  static: {prompt: gone.md}\n":                                                             `mine.yaml:4: there is no prompt file "gone.md"`,
		first + "agents:\n  static: {model: gpt}\n":                                                                  `mine.yaml:4: "gpt" names no model`,
		first + "agents:\n  static: {tools: [ask_static]}\n":                                                         "mine.yaml:4: static delegates too",
		first + "pack: {steps: [xray]}\n":                                                                            `mine.yaml:3: there is no tool "xray"`,
		first + "  - {key: b, kind: debate, agents: [static]}\n":                                                     "mine.yaml:3: static is an analyst",
		first + "version: 2\n": "mine.yaml:3: this team is for a later version",
		"":                     "mine.yaml:1: a team needs from 1",
	} {
		_, err := library(t).Load(write(t, filepath.Join(t.TempDir(), "mine.yaml"), text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestAnOverrideThatHoldsNoPromptIsRefusedByItsPath(t *testing.T) {
	for _, name := range []string{"rules.md", "judge.md"} {
		for _, text := range []string{" \r\n", "PK\x03\x04\x00\x00 a document"} {
			l := library(t)
			path := write(t, filepath.Join(l.Home, "prompts", name), text)
			if _, err := l.Named(team.Default); err == nil || !strings.Contains(err.Error(), path) {
				t.Errorf("%s holding %q: %v", name, text, err)
			}
		}
	}
}

func TestAUsersTeam(t *testing.T) {
	l, dir := library(t), t.TempDir()
	write(t, filepath.Join(dir, "prompts", "macro.md"), "Read the macros.\r\n")
	write(t, filepath.Join(l.Home, "prompts", "judge.md"), "Our own judge.")
	write(t, filepath.Join(l.Home, "pack.yaml"), "skip: [floss]\nsteps:\n  - {tool: search_bytes, args: {text: acme}}\n")
	loaded, err := l.Load(write(t, filepath.Join(dir, "office.yaml"), `
agents:
  macro: {prompt: prompts/macro.md, tools: [office_info], model: "openai:small"}
  judge: {model: "bedrock:large"}
stages:
  - {key: ruling, kind: verdict, depends_on: [argue]}
  - {key: look, kind: analysis, agents: [macro, static], depends_on: []}
  - {key: argue, kind: debate}
`))
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"triage", "look", "argue", "ruling"}; !slices.Equal(keys(loaded), want) {
		t.Errorf("order %v, want %v", keys(loaded), want)
	}
	if loaded.Agents["macro"].Prompt != "Read the macros." || loaded.Agents["judge"].Prompt != "Our own judge." {
		t.Errorf("prompts: %+v", loaded.Agents)
	}
	if got := loaded.ModelOf(loaded.Stages[2], "mediator", team.Chosen{Main: "offline"}); got != "bedrock:large" {
		t.Errorf("the mediator runs on %s, not on the judge's model", got)
	}
	if last := loaded.Pack[len(loaded.Pack)-1]; loaded.Pack.Has("floss") || string(last.Args) != `{"text":"acme"}` {
		t.Errorf("the pack was not extended: %+v", last)
	}
	if _, err := l.Named(filepath.Join(dir, "office.yaml")); err == nil {
		t.Error("Named read a path")
	}
}

func TestATeamReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "name: mine\nstages:\n  - {key: look, kind: analysis, agents: [static], mode: sequential}\n  - {key: end, kind: verdict, depends_on: [look]}\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	l := library(t)
	want, err := l.Parse(team.Source{Path: "mine.yaml", Text: []byte(clean)})
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), string(wide),
		strings.NewReplacer("analysis", "Analysis", "static", "STATIC", "[look]", "Look", "sequential", "Sequential").Replace(clean),
	} {
		if got, err := l.Parse(team.Source{Path: "mine.yaml", Text: []byte(saved)}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v", saved, err)
		}
	}
}

func TestConditions(t *testing.T) {
	situation := team.Situation{FileType: "pe", HasPcap: true, Stages: map[string]team.StageSituation{
		"triage": {Ran: true}, "static": {TechniqueIDs: []string{"T1055.012", "T1055"}}, "first-look": {Verdict: "benign"},
	}}
	for text, want := range map[string]string{
		`has_sandbox_report`:                          "the condition `has_sandbox_report` is false",
		`file_type in ("apk", "dex")`:                 "the condition `file_type in (\"apk\", \"dex\")` is false (file_type is pe)",
		`has_pcap and stages.triage.claim_count > 0`:  "`stages.triage.claim_count > 0` is false (stages.triage.claim_count is 0) in the condition",
		`"T1055" in stages.static.technique_ids`:      "",
		`'t1055.012' in stages.static.technique_ids`:  "",
		`file_type in ("PE",)`:                        "",
		`file_type not in ('pe')`:                     "is false",
		`(has_sandbox_report OR has_pcap) AND True`:   "",
		`not (file_type in ("a)", "b") or urgent)`:    "",
		`stages.first-look.verdict == "Benign"`:       "",
		`len(stages.static.technique_ids) >= 2`:       "",
		`has_pcap && !fully_seen && size < 1_000_000`: "",
	} {
		condition, err := team.ParseCondition(text)
		if err != nil {
			t.Error(err)
			continue
		}
		if got := condition.Failure(situation); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	l := library(f)
	for _, name := range l.Names() {
		source, _ := l.Find(name)
		f.Add(source.Text)
	}
	f.Add([]byte("- &s {key: a, kind: triage}\n- {<<: *s, key: b, when: 'size in (1, 2)'}"))
	f.Fuzz(func(_ *testing.T, text []byte) {
		if parsed, err := l.Parse(team.Source{Path: filepath.Join(l.Home, "fuzz.yaml"), Text: text}); err == nil {
			parsed.Models(team.Chosen{Main: "offline"})
		}
	})
}

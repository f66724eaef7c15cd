//go:build full

package engine

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/engine/python/enginetest"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/documents"
)

const usersRules = `rule before : T1059_001 { meta: family = "Inertia" score = 90 strings: $a = "inert marker" wide xor condition: $a }
rule typo {
	condition: no_such_thing
}
rule after { strings: $a = "caf` + "\xe9" + `" condition: $a and filename == "" }
`

// marked holds the wide marker under a XOR key, and a word in an old code page.
func marked() []byte {
	var content []byte
	for _, b := range []byte("inert marker") {
		content = append(content, b^0x21, 0x21)
	}
	return append(content, "caf\xe9"...)
}

func TestBrokenRulesAreLocatedWhileTheOthersRun(t *testing.T) {
	enginetest.Use(t, python.YARA)
	file := tooltest.File(t, "unknown", marked())
	file.RuleDirs = []string{folderOf(t, map[string]string{
		"mine/a.yar":      "\xef\xbb\xbf" + strings.ReplaceAll(usersRules, "\n", "\r\n"),
		"index.yar":       "include \"./parts/base.yar\"\ninclude \"parts/uses.yar\"\ninclude \"../outside.yar\"\n",
		"parts/base.yar":  "private rule base { condition: true }",
		"parts/uses.yar":  "rule uses { meta: weight = \"weak\" condition: base }\nrule bad { condition: }",
		"not-a-rule.yaml": "name: something else",
	})}
	for range 2 { // The second server loads what the first compiled.
		out := tooltest.Run[YARAOutput](t, yaraScan(local{}), file, "")
		var broken []string
		for _, b := range out.Broken {
			broken = append(broken, fmt.Sprintf("%s:%d", b.File, b.Line))
		}
		equal(t, broken, []string{"index.yar:3", "mine/a.yar:3", "parts/uses.yar:2"})
		equal(t, ruleNames(out), []string{"before", "after", "uses"})
		if gap := onlyGap(t, out.Facts); gap.Others != 2 || !strings.Contains(gap.Detail, "index.yar:3") {
			t.Errorf("the broken rules leave the gap %+v", gap)
		}
		equal(t, out.Traits[:2], []detect.Trait{
			{ID: "yara.decisive", Values: []string{"before", "inert marker"}, Where: "offset 0x0", Techniques: []string{"T1059.001"}},
			{ID: "family.named", Values: []string{"Inertia", "before"}},
		})
		pool.Close()
	}
	if kept, _ := filepath.Glob(filepath.Join(file.Home, "cache", "rules", "*", "*.bin")); len(kept) != 1 {
		t.Errorf("compiled rules: %v", kept)
	}
}

func TestBrokenCapaRulesAreLocated(t *testing.T) {
	enginetest.Use(t, python.Capa)
	rule := func(name, feature string) string {
		return "rule:\n  meta:\n    name: " + name + "\n    scopes: {static: function, dynamic: thread}\n  features:\n    - " + feature + "\n"
	}
	files, err := ruleset.Files([]string{folderOf(t, map[string]string{
		"good.yml": rule("good", "api: Sleep"), "feature.yml": rule("feature", "apy: Sleep"), "needs.yml": rule("needs", "match: absent one"),
		"syntax.yml": "rule:\n  meta: [\n", "self.yml": rule("self", "match: self"),
	})})
	if err != nil {
		t.Fatal(err)
	}
	report, err := CheckRules(t.Context(), t.TempDir(), ruleset.Capa, files)
	var broken []string
	for _, b := range report.Broken {
		broken = append(broken, fmt.Sprintf("%s:%d", b.File, b.Line))
	}
	equal(t, broken, []string{"feature.yml:6", "needs.yml:6", "self.yml:6", "syntax.yml:3"})
	if err != nil || report.Rules != len(newRuleArchive(ruleset.Capa, nil).files)+1 {
		t.Error(report, err)
	}
}

func TestConcurrentScansKeepTheirSamplesApart(t *testing.T) {
	enginetest.Use(t, python.YARA)
	home := t.TempDir()
	var group sync.WaitGroup
	for i := range 40 {
		file := inHome(t, home, "text", []byte([]string{"mshta http://a.example/", "nothing"}[i%2]))
		group.Go(func() {
			raw, err := yaraScan(local{}).Run(t.Context(), file, nil)
			if err != nil || strings.Contains(string(raw), "mshta_remote") != (i%2 == 0) {
				t.Errorf("%d: %s %v", i, raw, err)
			}
		})
	}
	group.Wait()
}

func checkTimeOut(t *testing.T, h host) {
	file := tooltest.File(t, "text", []byte("some text"))
	file.RuleDirs = []string{folderOf(t, map[string]string{
		"endless.yar": "rule r { condition: for all i in (0..99999999999) : (for all j in (0..99999999999) : (i + j >= 0)) }",
	})}
	rules, err := rulesFor(file, ruleset.YARA)
	if err == nil {
		_, err = ask[yaraResult](t.Context(), h, file, job{engine: python.YARA, tool: "yara_scan", timeout: 2 * time.Second, rules: rules})
	}
	wantError(t, err, tools.StatusFailed, "stopped after 2 s")
}

func TestAnEndlessRuleIsStopped(t *testing.T) {
	enginetest.Use(t, python.YARA)
	checkTimeOut(t, local{})
}

func checkFLOSS(t *testing.T, h host) {
	file := tooltest.File(t, "pe", callsProgram(t))
	_, err := floss(h).Run(t.Context(), file, nil)
	if refusal, ok := errors.AsType[*tools.Error](err); !ok || refusal.Status != tools.StatusNotApplicable || !strings.Contains(refusal.Message, "left out") {
		t.Errorf("FLOSS was not left out for a string that the built-in tools recover: %v", err)
	}
	out := tooltest.Run[FLOSSOutput](t, floss(h), file, `{"thorough":true}`)
	i := slices.IndexFunc(out.Strings, func(s HiddenString) bool { return s.Text == "http://stack.test/a" })
	if i < 0 || out.Strings[i].Kind != "stack" || len(out.Strings[i].Function) != len("0x1000") || len(out.Indicators) != 1 {
		t.Errorf("%+v", out)
	}
}

func TestFLOSSRecoversAStackString(t *testing.T) {
	enginetest.Use(t, python.Capa)
	checkFLOSS(t, local{})
}

func TestDecompiler(t *testing.T) {
	enginetest.Use(t, python.Decompiler)
	windows := tooltest.File(t, "pe", callsProgram(t))
	out := tooltest.Run[DecompileOutput](t, decompileFunction(local{}), windows, `{"function":"by_queue"}`)
	if !strings.Contains(out.Code, "QueueUserAPC(") || strings.Contains(out.Code, "CreateRemoteThread") {
		t.Errorf("%+v", out)
	}

	path := filepath.Join(t.TempDir(), "a")
	command := exec.Command(tooltest.Program(t, "clang"), "-xc", "-", "-o", path)
	command.Stdin = strings.NewReader("int puts(const char *);\nint main(void) { return puts(\"a greeting\"); }")
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		t.Fatal(err)
	}
	out = tooltest.Run[DecompileOutput](t, decompileFunction(local{}), tooltest.File(t, "elf", read(t, path)), `{"function":"main"}`)
	if !strings.Contains(out.Code, `puts("a greeting")`) {
		t.Errorf("%+v", out)
	}
}

func BenchmarkYARA(b *testing.B) {
	enginetest.Use(b, python.YARA)
	file := tooltest.File(b, "pe", callsProgram(b))
	for _, name := range []string{"warm", "baseline-new-process"} {
		b.Run(name, func(b *testing.B) {
			tooltest.Run[YARAOutput](b, yaraScan(local{}), file, "")
			for b.Loop() {
				if name != "warm" {
					pool.Close()
				}
				tooltest.Run[YARAOutput](b, yaraScan(local{}), file, "")
			}
		})
	}
}

func checkVBA(t *testing.T, h host) {
	all, err := documents.All()
	if err != nil {
		t.Fatal(err)
	}
	withMacros := map[string]bool{}
	for _, specimen := range all {
		fileType := filetype.Identify(bytes.NewReader(specimen.Bytes), int64(len(specimen.Bytes))).FileType
		if !extractVBA(h).Reads(fileType) {
			continue
		}
		raw, err := extractVBA(h).Run(t.Context(), tooltest.File(t, fileType, specimen.Bytes), nil)
		if err != nil {
			wantError(t, err, tools.StatusNotApplicable, "olevba")
		} else if bytes.Contains(raw, []byte("olevba.auto_exec")) && bytes.Contains(raw, []byte("End Sub")) {
			withMacros[fileType] = true
		}
	}
	equal(t, withMacros, map[string]bool{"ole": true, "ooxml": true})
}

func TestOlevbaExtractsMacros(t *testing.T) {
	enginetest.Use(t, python.YARA)
	checkVBA(t, local{})
}

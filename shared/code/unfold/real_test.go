//go:build full

package unfold

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/selfdecoding"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := exec.Command(tooltest.Program(t, program), args...).Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, printed)
	}
	return string(printed)
}

// made runs a program that prints scripts by their names.
func made(t *testing.T, program string, args ...string) (scripts map[string]string) {
	t.Helper()
	if err := json.Unmarshal([]byte(output(t, program, args...)), &scripts); err != nil || len(scripts) == 0 {
		t.Fatalf("%s made no scripts: %v", program, err)
	}
	return scripts
}

func TestNodeAndPythonPrintWhatEachStylePlants(t *testing.T) {
	runners := map[string][]string{"javascript": {"node", "-e"}, "python": {"python3", "-c"}}
	for _, style := range slices.Concat(selfdecoding.JavaScript(), selfdecoding.Python()) {
		source, planted := style.Make(firstSeed())
		runner := runners[style.Language]
		if printed := strings.TrimSpace(output(t, runner[0], runner[1], source)); printed != planted {
			t.Errorf("%s printed %q, want %q", style.Name, printed, planted)
		}
	}
}

func TestEachPresetOfJavaScriptObfuscatorIsUndone(t *testing.T) {
	planted := []string{selfdecoding.Marker("ran"), selfdecoding.Marker("uncalled"), selfdecoding.Marker("dead")}
	args := append([]string{"testdata/obfuscate.js", tooltest.Program(t, "javascript-obfuscator"), strconv.FormatUint(firstSeed()+1, 10)}, planted...)
	for preset, source := range made(t, "node", args...) {
		t.Run(preset, func(t *testing.T) {
			found := Script(source, "javascript")
			for _, address := range planted {
				if !hides(found, address) && !strings.Contains(source, address) || found.Unread != nil {
					t.Errorf("%s is not found; gaps %v", address, found.Unread)
				}
			}
		})
	}
}

func TestPythonsOwnEncodersAndBytecodeAreUndone(t *testing.T) {
	for _, style := range selfdecoding.Python() {
		source, planted := style.Make(firstSeed())
		for name, wrapped := range made(t, "python3", "testdata/obfuscate.py", planted, source) {
			if found := Script(wrapped, "python"); !hides(found, planted) || found.Unread != nil {
				t.Errorf("%s, %s: gaps %v, not evaluated %v", style.Name, name, found.Unread, found.Unevaluated)
			}
		}
	}
}

// Each line of a file in testdata sets v. The real interpreter says what to.
func TestValuesAgreeWithNodeAndPython(t *testing.T) {
	for language, real := range map[string]struct{ program, option, printing string }{
		"javascript": {"node", "-e", "\n;console.log('v is ' + JSON.stringify(v))"},
		"python":     {"python3", "-c", "\nprint('v is', repr(v))"},
	} {
		lines, err := os.ReadFile("testdata/" + language + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(lines)) {
			want := strings.TrimSpace(output(t, real.program, real.option, line+real.printing))
			if record := interpreters()[language](line + real.printing); !slices.Contains(record.Texts, want) {
				t.Errorf("%swant %s\ngot  %s", line, want, slices.DeleteFunc(record.Texts, func(s string) bool { return !strings.HasPrefix(s, "v is") }))
			}
		}
	}
}

func TestSlowerRunawaysOfJavaScriptEndAsTheSameGapEachTime(t *testing.T) {
	for _, source := range []string{
		`for (;;) try { throw 1 } catch (e) {}`,
		`(function f() { Promise.resolve().then(f) })()`,
		`for (a = [];;) a.push(new Array(1e5).fill(0))`,
		`for (s = "x".repeat(1e6), a = [];;) a.push((s + a.length).toUpperCase())`,
		`(function* () {}).constructor("for(;;);")().next()`,
		`eval("for(;;);")`,
	} {
		// The last guard goes by the clock, and words its gap otherwise.
		if gaps := Script(source, "javascript").Unread; len(gaps) != 1 || !strings.Contains(gaps[0].Detail, "only up to") {
			t.Errorf("%s left %v", source, gaps)
		}
	}
}

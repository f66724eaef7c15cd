//go:build full

package unfold

import (
	"encoding/json"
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
	for seed := range uint64(2) {
		args := append([]string{"testdata/obfuscate.js", tooltest.Program(t, "javascript-obfuscator"), strconv.FormatUint(firstSeed()+seed+1, 10)}, planted...)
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

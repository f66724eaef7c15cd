//go:build full

package powershell

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
)

// The expressions only compute, and are the project's own.
func TestTheExpectedResultsAreThoseOfPowerShell(t *testing.T) {
	const each = `Get-Content testdata/expressions.txt | ForEach-Object { @(& ([scriptblock]::Create(($_ -split ' #=> ')[0]))) -join '~' }`
	command := exec.CommandContext(t.Context(), tooltest.Program(t, "pwsh"), "-NoProfile", "-NonInteractive", "-Command", each)
	command.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
	code, printed := expressions(t)
	if len(got) != len(code) {
		t.Fatalf("PowerShell printed %d lines for %d expressions", len(got), len(code))
	}
	for i, source := range code {
		if got[i] != printed[i] {
			t.Errorf("%s\nPowerShell gives %s\nthe file has     %s", source, got[i], printed[i])
		}
	}
}

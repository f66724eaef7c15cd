package powershell

import (
	"os"
	"strings"
	"testing"

	"tribunal/shared/code/interpret"
)

// expressions yields each line of code in the test data, with what PowerShell 7 printed for it.
func expressions(t testing.TB) (code, printed []string) {
	data, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		source, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " #=> ")
		code, printed = append(code, source), append(printed, want)
	}
	return code, printed
}

func TestExpressionsGiveWhatPowerShellGives(t *testing.T) {
	code, printed := expressions(t)
	for i, source := range code {
		in := run("$result = @(iex @'\n" + source + "\n'@) -join '~'")
		if got := interpret.Text(in.global.byName["result"].Value); got != printed[i] || in.Fault != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", source, got, in.Fault, printed[i])
		}
	}
}

func FuzzInterpret(f *testing.F) {
	code, _ := expressions(f)
	for _, source := range code {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if fault := run(source).Fault; fault != nil {
			t.Fatal(fault)
		}
	})
}

package behaviour

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tribunal/shared/sample"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
)

func TestTheUsersSigmaRulesRunOnWhatWasRead(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"process.yml": "title: Purge\nlevel: high\ntags: [attack.t1490]\nlogsource: {product: windows, category: process_creation}\n" +
			`detection: {s: {Image|endswith: '\backupctl.exe', CommandLine|contains: purge all}, condition: s}`,
		"block.yml": "title: Block\nlevel: low\nlogsource: {product: windows, category: ps_script}\ndetection: {s: {ScriptBlockText|contains: Get-Vault}, condition: s}",
		"linux.yml": "title: Linux\nlevel: high\nlogsource: {product: linux, category: process_creation}\ndetection: {s: {CommandLine|contains: purge}, condition: s}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for source, want := range map[string][]string{
		"set A=purge\ncmd /c backupctl %A% all\npowershell -c Get-Vault": {"Purge", "Block"},
		"rem backupctl purge all\necho backupctl purge all":              nil,
	} {
		file := tooltest.File(t, "batch", []byte(source))
		file.Platform, file.RuleDirs = sample.Windows, []string{dir}
		out := tooltest.Run[CommandMatches](t, sigmaCommandsTool(), file, "")
		var titles []string
		for _, match := range out.Matches {
			titles = append(titles, match.Title)
		}
		if !slices.Equal(titles, want) {
			t.Errorf("%q matches %v", source, titles)
		}
		if want != nil {
			wantTrait(t, out.Facts, "sigma_read.high", "Purge", "backupctl purge all")
		}
	}
	_, err := sigmaCommandsTool().Run(t.Context(), tooltest.File(t, "batch", []byte("vssadmin delete shadows /all")), nil)
	if refusal, ok := errors.AsType[*tools.Error](err); !ok || refusal.Status != tools.StatusNotApplicable {
		t.Errorf("with only the starter rules: %v", err)
	}
}

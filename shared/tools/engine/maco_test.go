package engine

import (
	"os"
	"path/filepath"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/tooltest"
)

func TestExtractorsWithoutTheirEngineAreAGap(t *testing.T) {
	t.Setenv("TRIBUNAL_ENGINES", "")
	file := tooltest.File(t, "text", []byte("words"))
	if err := os.CopyFS(filepath.Join(file.Home, python.ExtractorsFolder), os.DirFS(folderOf(t, map[string]string{"a.py": ""}))); err != nil {
		t.Fatal(err)
	}
	if out := tooltest.Run[MACOOutput](t, macoExtract(local{}), file, ""); len(out.Gaps) != 1 || out.Gaps[0].Cause != coverage.RulesNotRun {
		t.Errorf("%+v", out)
	}
}

//go:build full

package code

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tribunal/shared/detect/rulebook"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/tools/tooltest"
)

func TestMonosOwnAssembliesRaiseNoAlarm(t *testing.T) {
	tooltest.Program(t, "ikdasm")
	book, err := rulebook.Load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	paths := dotnettest.MonoAssemblies("*.exe", "System.Xml.dll", "mscorlib.dll", "System.dll", "Mono.*.dll", "System.Web.dll")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := tooltest.File(t, "pe", data)
		if loadAssembly(file) == nil {
			continue // it only forwards types
		}
		out := tooltest.Run[stringsOutput](t, decodeStringBlobs(), file, "")
		var traits []string
		for _, trait := range out.Traits {
			traits = append(traits, trait.ID)
		}
		if score := book.Weigh("pe", traits); score.Total > 1 || len(out.Gaps) > 0 || Interpreted(file).Fault != nil {
			t.Errorf("%s: %v %s %v", filepath.Base(path), out.Traits, strings.Join(out.Unseen, "; "), Interpreted(file).Fault)
		}
	}
	t.Logf("%d assemblies", len(paths))
	if len(paths) < 20 {
		t.Error("Mono's assemblies are missing")
	}
}

package code

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/detect"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
)

const managedMarker = "https://marker.example.com/managed"

func managedFile(t *testing.T) *tools.File {
	return tooltest.File(t, "pe", dotnettest.Program(managedMarker, dotnettest.MainIL, dotnettest.DecodeIL))
}

func TestMethodsAreIndexedAndRead(t *testing.T) {
	file := managedFile(t)
	index := tooltest.Run[indexOutput](t, functionIndex(), file, "")
	if first := index.Functions[0]; index.Total != 3 || index.Main != "0x6000001" || first.Name != "Program::Main" ||
		!slices.Equal(first.Hidden, []string{managedMarker}) || !slices.Equal(first.Callees, []string{"0x6000002"}) {
		t.Errorf("index: %+v", index)
	}
	want := `IL_0006: call string Program::Decode(string, int32) ; 0x6000002 ; decoded "` + managedMarker + `"`
	for _, name := range []string{"main", "0x06000001", "Program::Main", "program.main"} {
		read := tooltest.Run[readOutput](t, readFunction(), file, `{"function":"`+name+`"}`)
		if read.Function != "0x6000001" || !slices.Contains(read.Lines, want) {
			t.Errorf("%s: %+v", name, read)
		}
	}
	if _, err := readFunction().Run(t.Context(), file, json.RawMessage(`{"function":"Absent"}`)); err == nil {
		t.Error("a method that is not there was read")
	}
}

func TestReferencesAmongMethods(t *testing.T) {
	file := managedFile(t)
	for to, want := range map[string]string{"Decode": "IL_0006 call", "Process.Start": "IL_000b import", "marker.example": "IL_0006 decoded string"} {
		found := tooltest.Run[xrefsOutput](t, xrefs(), file, `{"to":"`+to+`"}`).References
		if len(found) != 1 || found[0].Function != "0x6000001" || found[0].At+" "+found[0].Kind != want {
			t.Errorf("%s: %+v", to, found)
		}
	}
	if path := tooltest.Run[pathOutput](t, callPath(), file, `{"from":"main","to":"ToCharArray"}`); !path.Reaches || !path.Certain || len(path.Path) != 3 {
		t.Errorf("path: %+v", path)
	}
	none := tooltest.Run[pathOutput](t, callPath(), file, `{"from":"Decode","to":"invented.example.net"}`)
	if none.Reaches || !none.Certain || strings.Contains(none.Summary, "invented") {
		t.Errorf("no path: %+v", none)
	}
	if users, err := FunctionsUsing(file, []string{"marker.example.com"}); err != nil || !slices.Equal(users["marker.example.com"], []string{"0x6000001"}) {
		t.Errorf("users: %v, %v", users, err)
	}
}

func TestStringsOfAnAssemblyAreEvidence(t *testing.T) {
	out := tooltest.Run[stringsOutput](t, decodeStringBlobs(), managedFile(t), "")
	if len(out.Strings) != 1 || out.Strings[0].Text != managedMarker || out.Strings[0].Scheme != "xor" || out.Strings[0].Function != "0x6000001" ||
		len(out.Indicators) == 0 || len(out.Gaps) > 0 {
		t.Errorf("%+v", out)
	}
}

func TestStringsThatStayEncryptedAreATraitAndAGap(t *testing.T) {
	call := strings.TrimSuffix(dotnettest.MainIL, "\x2a")
	// The key becomes what Process.Start returns, which is unknown.
	decode := "\x02\x28\x03\x00\x00\x0a\x10\x01" + dotnettest.DecodeIL
	out := tooltest.Run[stringsOutput](t, decodeStringBlobs(), tooltest.File(t, "pe", dotnettest.Program(managedMarker, strings.Repeat(call, 9)+"\x2a", decode)), "")
	isHeavy := func(trait detect.Trait) bool { return trait.ID == "dotnet.heavy_obfuscation" }
	if len(out.Strings) > 0 || len(out.Gaps) == 0 || !slices.ContainsFunc(out.Traits, isHeavy) {
		t.Errorf("%+v", out)
	}
}

func TestAnAssemblysConfigurationHasItsMethod(t *testing.T) {
	const command = "tool.exe --marker"
	out := tooltest.Run[ConfigOutput](t, extractConfig(), tooltest.File(t, "pe", dotnettest.Program(command, dotnettest.MainIL, dotnettest.DecodeIL)), "")
	if len(out.Config) != 1 || out.Config[0].Value != command || out.Config[0].Where != "0x6000001" {
		t.Errorf("%+v", out.Config)
	}
}

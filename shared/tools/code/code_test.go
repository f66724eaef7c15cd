package code

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/code/evasion"
	"tribunal/shared/code/image"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/packages"
)

func testFile(t testing.TB) *tools.File { return tooltest.File(t, "elf", testProgram(0x5a)) }

func values(facts tools.Facts, id string) (all []string) {
	for _, trait := range facts.Traits {
		if trait.ID == id {
			all = append(all, trait.Values...)
		}
	}
	return all
}

func TestStringsAreDecodedUnderEveryKey(t *testing.T) {
	for key := 1; key < 256; key += 9 {
		out := tooltest.Run[stringsOutput](t, decodeStringBlobs(), tooltest.File(t, "elf", testProgram(byte(key))), "")
		var got []string
		for _, s := range out.Strings {
			got = append(got, strings.Join([]string{s.Text, s.Scheme, s.Key, s.Address, s.Function}, "|"))
		}
		want := []string{fmt.Sprintf("%s|xor|%02x|0x402000|0x401100", hiddenURL, key), strayText + "|xor|9c|0x402300|", "VBoxService|stack||0x401300|0x401300"}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if len(out.Indicators) != 1 || out.Indicators[0].Value != hiddenURL {
			t.Fatalf("indicators: %v", out.Indicators)
		}
	}
}

func TestHiddenNamesAreToldFromImports(t *testing.T) {
	file := testFile(t)
	hashes := tooltest.Run[hashesOutput](t, resolveAPIHashes(), file, "")
	if got := values(hashes.Facts, "hidden.api_hashes"); !slices.Equal(got, hashedNames) || hashes.Hashes[1].Address != "0x401405" || hashes.Hashes[1].Algorithm != "crc32" {
		t.Errorf("hashes: %+v", hashes.Hashes)
	}
	if first := tooltest.Run[capabilityOutput](t, apiCapability(), file, ""); len(first.Traits) != 0 {
		t.Errorf("with no imports: %v", first.Traits)
	}
	second := tooltest.Run[capabilityOutput](t, apiCapability(), file, `{"resolved":true}`)
	if got := values(second.Facts, "hidden_capability.process_injection"); len(got) != 3 {
		t.Errorf("with resolved names: %v", second.Traits)
	}
}

func TestIndexRanksAndIsStored(t *testing.T) {
	file := testFile(t)
	out := tooltest.Run[indexOutput](t, functionIndex(), file, "")
	if out.Total != 7 || out.Functions[0].Address != image.Hex(namesAt) || out.Traits[0].Where != image.Hex(namesAt) ||
		!slices.Equal(out.Functions[0].Callers, []string{"0x401000"}) {
		t.Errorf("index: %+v", out)
	}
	reopened, err := tools.Open(file.LocalPath, file.Sample, file.Inputs)
	if err != nil {
		t.Fatal(err)
	}
	defer reopened.Close()
	if kept, _ := filepath.Glob(filepath.Join(file.Derived, "*code-index-2.json")); len(kept) != 1 {
		t.Errorf("stored indexes: %v", kept)
	}
	if again := tooltest.Run[indexOutput](t, functionIndex(), reopened, ""); fmt.Sprint(again) != fmt.Sprint(out) {
		t.Errorf("from the stored index: %+v", again)
	}
}

func TestReadFunctionTakesEveryFormOfAddress(t *testing.T) {
	file := testFile(t)
	for _, form := range []string{`"0x401100"`, `"0X401105"`, `"sub_401100"`, `"401100h"`, `"offset:0x200"`, `"va:0x401100"`, `4198656`} {
		out := tooltest.Run[readOutput](t, readFunction(), file, `{"function":`+form+`}`)
		listing := strings.Join(out.Lines, "\n")
		if out.Function != "0x401100" || !strings.Contains(listing, `sub_401200(xor:"`+hiddenURL+`", 0x21)`) || !strings.Contains(listing, `; "an ordinary message" in the file`) {
			t.Errorf("%s: %s\n%s", form, out.Function, listing)
		}
	}
	if out := tooltest.Run[readOutput](t, readFunction(), file, `{"function":"0x401400"}`); !strings.HasSuffix(out.Lines[0], "; crc32(VirtualAllocEx)") {
		t.Errorf("no hash is named in %q", out.Lines)
	}
}

func TestCallPathSaysHowCertainItIs(t *testing.T) {
	file := testFile(t)
	for _, c := range []struct {
		from, to         string
		reaches, certain bool
	}{
		{"entry", "0x401200", true, true},
		{"entry", "0x401500", true, false},
		{"entry", "CreateRemoteThread", true, false},
		{"0x401100", "CreateRemoteThread", false, true},
		{"entry", "0x401600", false, false},
	} {
		out := tooltest.Run[pathOutput](t, callPath(), file, fmt.Sprintf(`{"from":%q,"to":%q}`, c.from, c.to))
		if out.Reaches != c.reaches || out.Certain != c.certain {
			t.Errorf("%s to %s: %+v", c.from, c.to, out)
		}
	}
}

func TestNoPathIsUncertainWhereCodeWasNotSeen(t *testing.T) {
	with := func(code []byte) []byte {
		data := testProgram(0x5a)
		copy(data[0x100+lonelyAt-textAt:], code)
		return data
	}
	for name, c := range map[string]struct {
		data    []byte
		certain bool
	}{
		"a whole function":       {testProgram(0x5a), true},
		"a call into data":       {with(body(lonelyAt, dataAt, "\xc3")), false},
		"a file that is cut off": {testProgram(0x5a)[:0x1200], false},
	} {
		out := tooltest.Run[pathOutput](t, callPath(), tooltest.File(t, "elf", c.data), `{"from":"0x401600","to":"entry"}`)
		if out.Reaches || out.Certain != c.certain || strings.Contains(out.Summary, "never reaches") != c.certain {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

func TestANameThatReadsAsAnAddressIsFound(t *testing.T) {
	p, err := loadProgram(testFile(t))
	if err != nil {
		t.Fatal(err)
	}
	p.Names[lonelyAt] = "b64"
	if f, err := reference("b64").function(p); err != nil || f.Start != lonelyAt {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestANameCannotTakeOverAnAddress(t *testing.T) {
	p, err := loadProgram(testFile(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{"0x%x", "sub_%x", "rva:%x"} {
		p.Names[lonelyAt] = fmt.Sprintf(form, p.Entry)
		if f, err := reference(p.Names[lonelyAt]).function(p); err != nil || f.Start != p.Entry {
			t.Errorf("%s: got %+v, %v", form, f, err)
		}
	}
}

func TestUnreadableCodeFailsOneStep(t *testing.T) {
	for fileType, data := range map[string][]byte{
		"macho": packages.MachO{Body: []byte("code")}.Bytes()[:100], "elf": testProgram(1)[:100], "pe": packages.PE{}.Bytes()[:60],
	} {
		file := tooltest.File(t, fileType, data)
		var failed []string
		for _, tool := range packSteps {
			if _, err := tool.Run(t.Context(), file, nil); err != nil && !isNotApplicable(err) {
				failed = append(failed, tool.Name+": "+err.Error())
			}
		}
		if len(failed) != 1 || !strings.HasPrefix(failed[0], "function_index: the program's code could not be read: the file ") {
			t.Errorf("%s: %q", fileType, failed)
		}
	}
}

func TestOneCommonSignDoesNotCrowdOutTheOthers(t *testing.T) {
	s := evasionScan{traits: traitList{maxValues: 16}, kinds: map[string]int{}}
	for function := range uint64(400) {
		s.add(evasion.Sign{Kind: "peb", Value: "reads the PEB", Function: 1 + function}, "code", "")
	}
	s.add(evasion.Sign{Kind: "sandbox", Value: "SbieDll"}, "string", "")
	if values(tools.Facts{Traits: s.traits.list}, "anti_analysis.sandbox") == nil {
		t.Errorf("got %v", s.traits.list)
	}
}

func TestReferences(t *testing.T) {
	file := testFile(t)
	for to, want := range map[string]string{
		"0x401200": "call 0x401100", "0x401500": "pointer 0x401400", "0x402100": "data 0x401100", "ORDINARY": "string 0x401100",
		"stage.example": "decoded string 0x401100", "writeprocessmemory": "hash 0x401400",
	} {
		out := tooltest.Run[xrefsOutput](t, xrefs(), file, fmt.Sprintf(`{"to":%q}`, to))
		if len(out.References) != 1 || out.References[0].Kind+" "+out.References[0].Function != want {
			t.Errorf("%s: %+v, want %s", to, out.References, want)
		}
	}
	users, err := FunctionsUsing(file, []string{"stage.example.com", "VirtualAllocEx", "absent"})
	if got := fmt.Sprint(users); err != nil || got != "map[VirtualAllocEx:[0x401400] stage.example.com:[0x401100]]" {
		t.Errorf("FunctionsUsing: %s, %v", got, err)
	}
}

func TestDecodeBytes(t *testing.T) {
	for _, args := range []string{`"key":"5a"`, `"key":"0x5A","length":33`, `"key":"text:Z"`, `"key":90`} {
		out := tooltest.Run[decodeOutput](t, decodeBytes(), testFile(t), `{"address":"0x402000","scheme":"xor",`+args+`}`)
		if out.Text != hiddenURL || len(out.Indicators) != 1 {
			t.Errorf("%s: %+v", args, out)
		}
	}
}

func TestConstantsAndChecksAgainstAnalysis(t *testing.T) {
	file := testFile(t)
	found := tooltest.Run[constantsOutput](t, findCryptoConstants(), file, "").Constants
	if len(found) != 1 || found[0].Algorithm != "ChaCha or Salsa20" || !slices.Equal(found[0].Functions, []string{"0x401500"}) {
		t.Errorf("constants: %+v", found)
	}
	signs := tooltest.Run[evasionOutput](t, antiAnalysisScan(), file, "")
	if values(signs.Facts, "anti_analysis.timing") == nil || !slices.Equal(values(signs.Facts, "anti_analysis.hidden.virtual_machine"), []string{"VBoxService"}) {
		t.Errorf("signs: %+v", signs.Signs)
	}
	script := tooltest.File(t, "powershell", []byte("'vboxtray','vmtoolsd','SbieDll','x64dbg' | Get-Process # not a sandvbox"))
	if out := tooltest.Run[evasionOutput](t, antiAnalysisScan(), script, ""); len(out.Signs) != 4 || len(values(out.Facts, "anti_analysis.checklist")) != 4 {
		t.Errorf("in a script: %+v", out)
	}
}

func TestHeaderFieldsThatTheKernelIgnoresHideNothing(t *testing.T) {
	data := testProgram(0x5a)
	for _, at := range []int{4, 5, 6, 20, 41, 46, 60, 62} {
		data[at] = 0x7f
	}
	if out := tooltest.Run[stringsOutput](t, decodeStringBlobs(), tooltest.File(t, "elf", data), ""); len(out.Strings) != 3 {
		t.Errorf("strings: %+v", out.Strings)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	file := testFile(t)
	for args, tool := range map[string]tools.Tool{
		`{"function":"0x999999"}`: readFunction(), `{"function":"nowhere"}`: readFunction(), `{"function":"0x402000"}`: readFunction(),
		`{"function":""}`: readFunction(), `{"function":"entry","page":2}`: readFunction(), `{"page":-1}`: functionIndex(),
		`{"address":"0x402000","arguments":["data"]}`: runDecoder(), `{"address":"0x402000","function":"entry","arguments":["key"]}`: runDecoder(),
		`{"to":"a"}`: xrefs(), `{"from":"entry","to":""}`: callPath(),
		`{"address":"0x402000","scheme":"rot13"}`:                              decodeBytes(),
		`{"address":"0x402000","scheme":"xor"}`:                                decodeBytes(),
		`{"address":"0x402000","scheme":"xor","key":"at:"}`:                    decodeBytes(),
		`{"address":"0x402000","scheme":"xor","key":"text:a key of my own"}`:   decodeBytes(),
		`{"address":"0x402000","scheme":"xor","key":"5a","length":9999999999}`: decodeBytes(),
	} {
		_, err := tool.Run(t.Context(), file, json.RawMessage(args))
		if reason, ok := errors.AsType[*tools.Error](err); !ok || reason.Status != tools.StatusBadArgs {
			t.Errorf("%s(%s): %v", tool.Name, args, err)
		}
	}
}

// runAll runs every tool, and fails only by panicking or hanging.
func runAll(t *testing.T, fileType string, data []byte) {
	file := tooltest.File(t, fileType, data)
	args := map[string]string{"api_capability": `{"resolved":true}`, "read_function": `{"function":"entry"}`, "xrefs": `{"to":"entry"}`,
		"call_path": `{"from":"entry","to":"connect"}`, "decode_bytes": `{"address":"offset:0x400","scheme":"rc4","key":"01"}`,
		"run_decoder": `{"address":"offset:0x1100"}`}
	for _, tool := range Tools() {
		_, _ = tool.Run(t.Context(), file, json.RawMessage(args[tool.Name]))
	}
}

func TestRandomCodeIsNeitherFatalNorEvidence(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, machine := range []byte{62, 183, 62, 183} {
		data := testProgram(1)
		data[18] = machine
		for i := 0x100; i < len(data); i++ {
			data[i] = byte(random.Uint32())
		}
		runAll(t, "elf", data)
		file := tooltest.File(t, "elf", data)
		hashes, decoded := tooltest.Run[hashesOutput](t, resolveAPIHashes(), file, ""), tooltest.Run[stringsOutput](t, decodeStringBlobs(), file, "")
		if len(hashes.Hashes)+len(decoded.Strings) > 0 {
			t.Errorf("in random bytes: %v %v", hashes.Hashes, decoded.Strings)
		}
	}
}

func FuzzTools(f *testing.F) {
	program, err := packages.SignedProgram()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint8(0), program)
	f.Add(uint8(1), testProgram(7))
	f.Add(uint8(2), packages.MachO{Imports: []string{"puts"}, Body: []byte("\xc0\x03\x5f\xd6")}.Bytes())
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		runAll(t, programTypes[int(kind)%len(programTypes)], data)
	})
}

var packSteps = []tools.Tool{apiCapability(), functionIndex(), resolveAPIHashes(), decodeStringBlobs(), findCryptoConstants(), antiAnalysisScan(), extractConfig()}

// runSteps runs this family's pack steps, with nothing stored beforehand.
func runSteps(t testing.TB, fileType string, data []byte) *tools.File {
	file := tooltest.File(t, fileType, data)
	for _, tool := range packSteps {
		tooltest.Run[tools.Facts](t, tool, file, "")
	}
	tooltest.Run[tools.Facts](t, apiCapability(), file, `{"resolved":true}`)
	return file
}

// BenchmarkSteps reads the ELF program at $TRIBUNAL_BENCH_FILE. Its baseline is md5sum, sha1sum, sha256sum and strings.
func BenchmarkSteps(b *testing.B) {
	data, err := os.ReadFile(os.Getenv("TRIBUNAL_BENCH_FILE"))
	if err != nil {
		data = testProgram(7)
	}
	for b.Loop() {
		runSteps(b, "elf", data)
	}
}

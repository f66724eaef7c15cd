package code

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
)

// withFunctions is the test program with other code in some of its slots, and other data at tableAt.
func withFunctions(table string, functions map[int][]any) []byte {
	data := testProgram(0x5a)
	for at, parts := range functions {
		copy(data[0x100+at-textAt:], append(body(at, parts...), strings.Repeat("\xcc", 32)...))
	}
	copy(data[0x1100+tableAt-dataAt:], table)
	return data
}

func TestACallThroughATableIsCreditedToItsCaller(t *testing.T) {
	var table string
	for _, name := range hashedNames {
		table += le32(int(crc32.ChecksumIEEE([]byte(name)))) + strings.Repeat("\x00", 12)
	}
	file := tooltest.File(t, "elf", withFunctions(table, map[int][]any{
		entryAt: {namesAt, builderAt, "\xc3"},
		// mov ebx, table; next: mov edi, [rbx]; call; mov [rbx+8], rax; add ebx, 16; cmp ebx, end; jne next
		namesAt:   {"\xbb" + le32(tableAt), "\x8b\x3b", lonelyAt, "\x48\x89\x43\x08\x83\xc3\x10\x81\xfb" + le32(tableAt+48), "\x75\xea\xc3"},
		builderAt: {"\x48\x8b\x04\x25" + le32(tableAt+8), "\xff\xd0", "\xff\xd1\xc3"}, // mov rax, [the first slot]; call rax; call rcx
	}))
	var got []string
	for _, h := range tooltest.Run[hashesOutput](t, resolveAPIHashes(), file, "").Hashes {
		got = append(got, fmt.Sprint(h.Name, " ", h.Function, h.Slots, h.Calls))
	}
	want := []string{"VirtualAllocEx 0x401400[0x402208] [{0x401300 0x401308}]", "WriteProcessMemory 0x401400[] []", "CreateRemoteThread 0x401400[] []"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	read := tooltest.Run[readOutput](t, readFunction(), file, `{"function":"0x401300"}`)
	if !slices.Equal(read.CallsResolved, hashedNames[:1]) || read.Resolves != nil ||
		!strings.HasSuffix(read.Lines[1], "; VirtualAllocEx") || !strings.HasSuffix(read.Lines[2], "; unknown") {
		t.Errorf("read_function: %+v", read)
	}
	refs := tooltest.Run[xrefsOutput](t, xrefs(), file, `{"to":"VirtualAllocEx"}`).References
	if len(refs) != 2 || refs[0].Kind+refs[0].At != "resolved call0x401308" || refs[1].Kind+refs[1].Function != "hash0x401400" {
		t.Errorf("xrefs: %+v", refs)
	}
	for args, reaches := range map[string]bool{
		`{"from":"entry","to":"VirtualAllocEx"}`: true, `{"from":"0x401400","to":"VirtualAllocEx"}`: false, `{"from":"entry","to":"WriteProcessMemory"}`: false,
	} {
		if out := tooltest.Run[pathOutput](t, callPath(), file, args); out.Reaches != reaches || reaches && !out.Certain {
			t.Errorf("%s: %+v", args, out)
		}
	}
}

func TestASwitchIsFollowedAndConstantsAreUnsigned(t *testing.T) {
	var table string
	for _, label := range []int{0x0f, 0x15, 0x1b} {
		table += le32(builderAt+label) + le32(0)
	}
	file := tooltest.File(t, "elf", withFunctions(table, map[int][]any{
		// sub edi, 16; cmp edi, 2; ja default; jmp [table+8*rdi]; and three cases that return a constant
		builderAt: {"\x83\xef\x10\x83\xff\x02\x77\x18\xff\x24\xfd" + le32(tableAt), "\xb8\xef\xbe\xad\xde\xc3", "\xb8\x01\x00\x00\x00\xc3", "\x3d\x00\x00\x00\x80\xc3"},
	}))
	listing := strings.Join(tooltest.Run[readOutput](t, readFunction(), file, `{"function":"0x401300"}`).Lines, "\n")
	for _, want := range []string{"; switch of 3 cases, by the table at 0x402200", "mov eax, 0xdeadbeef ; case 0x10 of 0x401308", "cmp eax, 0x80000000 ; case 0x12 of"} {
		if !strings.Contains(listing, want) {
			t.Errorf("no %q in\n%s", want, listing)
		}
	}
}

func TestAnAbsenceSaysWhatWasSought(t *testing.T) {
	file := testFile(t)
	for to, want := range map[string]string{"0x401600": "the function at 0x401600", "0x402380": "the data at 0x402380", "made.example": "in no plain string"} {
		out := tooltest.Run[xrefsOutput](t, xrefs(), file, fmt.Sprintf(`{"to":%q}`, to))
		if !strings.Contains(out.Summary, want) || strings.Contains(out.Summary, "made.example") {
			t.Errorf("%s: %s", to, out.Summary)
		}
	}
}

func TestWhatTheAgentSuppliesIsMarked(t *testing.T) {
	file := testFile(t)
	for key, supplied := range map[string]string{"5a": "", "5b": "key", "at:0x402100:1": "", "at:0x402104:1": "key", "3244415b": "key"} {
		out := tooltest.Run[decodeOutput](t, decodeBytes(), file, fmt.Sprintf(`{"address":"0x402000","scheme":"xor","key":%q}`, key))
		if out.AgentSupplied != supplied || supplied != "" && out.Indicators != nil {
			t.Errorf("%s: %+v", key, out)
		}
	}
	for args, want := range map[string]string{
		``:                       hiddenURL,
		`,"function":"0x401200"`: hiddenURL,
		`,"function":"0x401200","arguments":["data",33]`: hiddenURL,
		`,"function":"0x401200","arguments":["data",12]`: hiddenURL[:12],
	} {
		out := tooltest.Run[decoderOutput](t, runDecoder(), file, `{"address":"0x402000"`+args+`}`)
		if len(out.Results) != 1 || out.Results[0].Text != want || out.Results[0].Decoder != "0x401200" || out.AgentSupplied != "" {
			t.Errorf("%s: %+v", args, out)
		}
	}
	if out := tooltest.Run[decoderOutput](t, runDecoder(), file, `{"address":"0x402000","function":"0x401200","arguments":["data",33,77,78]}`); out.AgentSupplied == "" {
		t.Errorf("with numbers that the program lacks: %+v", out)
	}
}

func TestAnEndlessDecoderEndsAndSaysNothing(t *testing.T) {
	file := tooltest.File(t, "elf", withFunctions("", map[int][]any{decoderAt: {"\x8a\x07\xeb\xfc"}}))
	if out := tooltest.Run[decoderOutput](t, runDecoder(), file, `{"address":"0x402000"}`); out.Results != nil {
		t.Errorf("%+v", out)
	}
}

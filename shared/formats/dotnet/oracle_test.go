//go:build full

package dotnet_test

import (
	"encoding/binary"
	"encoding/hex"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/text"
	"tribunal/shared/tools/tooltest"
)

// disassemble returns ikdasm's instructions, each on one line, by the place of their method, from 1.
func disassemble(t *testing.T, path string) map[uint32][]string {
	output, err := exec.CommandContext(t.Context(), tooltest.Program(t, "ikdasm"), path).Output()
	if err != nil {
		t.Fatal(err)
	}
	methods, place, continues := map[uint32][]string{}, uint32(0), false
	for line := range strings.Lines(string(output)) {
		line = strings.TrimSpace(line)
		label, _, _ := strings.Cut(line, ":  ")
		switch {
		case strings.HasPrefix(line, ".method "):
			place++
		case strings.HasPrefix(label, "IL_") && len(label) <= len("IL_00000") && label != line:
			methods[place], continues = append(methods[place], line), true
		case line == "" || strings.HasPrefix(line, "}") || line == "{" || strings.HasPrefix(line, ".try"):
			continues = false
		case continues:
			methods[place][len(methods[place])-1] += "\n" + line
		}
	}
	return methods
}

var (
	decorations = regexp.MustCompile(`\s*mod(req|opt)\([^)]*\)|\[(\.module )?[A-Za-z'][^\]]*\]|\b(class|valuetype|field|method|vararg|pinned) |0\.\.\.|['\s]`)
	variables   = regexp.MustCompile(`(!+)('[^']*'|\w+)`)
	comment     = regexp.MustCompile(`(?m)//.*$`)
	fullNames   = strings.NewReplacer("System.Object", "object", "System.String", "string", "System.Boolean", "bool", "System.Char", "char",
		"System.SByte", "int8", "System.Byte", "uint8", "System.Int16", "int16", "System.UInt16", "uint16", "System.Int32", "int32", "System.UInt32", "uint32",
		"System.Int64", "int64", "System.UInt64", "uint64", "System.Single", "float32", "System.Double", "float64", "System.IntPtr", "nativeint",
		"System.UIntPtr", "nativeuint", "System.Void", "void", "System.TypedReference", "typedref")
)

// plain removes what the two write differently: assemblies, keywords, quotes, and the names of generic parameters.
func plain(operand string) string {
	return fullNames.Replace(decorations.ReplaceAllString(variables.ReplaceAllString(operand, "$1"), ""))
}

func literalIn(operand string) string {
	if dump, isBytes := strings.CutPrefix(operand, "bytearray"); isBytes {
		data, _ := hex.DecodeString(strings.Join(strings.Fields(strings.Trim(comment.ReplaceAllString(dump, ""), "() \n")), ""))
		return text.UTF16LE.Decode(data)
	}
	s, _ := strconv.Unquote(strings.NewReplacer("\"\n+ \"", "", `\\`, `\\`, `\?`, "?").Replace(operand))
	return s
}

func sameFloat(ours float64, theirs string) bool {
	if dump, isBytes := strings.CutPrefix(theirs, "("); isBytes {
		return math.IsNaN(ours) || math.IsInf(ours, 0) || dump != "" && ours == 0 || sameBits(ours, dump)
	}
	f, err := strconv.ParseFloat(theirs, 64)
	return err == nil && (f == ours || float32(f) == float32(ours))
}

func sameBits(ours float64, dump string) bool {
	data, _ := hex.DecodeString(strings.NewReplacer(" ", "", ")", "").Replace(dump))
	if len(data) == 4 {
		return binary.LittleEndian.Uint32(data) == math.Float32bits(float32(ours))
	}
	return len(data) == 8 && binary.LittleEndian.Uint64(data) == math.Float64bits(ours)
}

func agrees(module *dotnet.Module, in *dotnet.Instruction, theirs string) bool {
	head := dotnet.Label(in.Offset) + ": " + in.Name
	operand, sameHead := strings.CutPrefix(strings.Replace(theirs, ":  ", ": ", 1), head)
	if !sameHead || operand != "" && operand[0] != ' ' {
		return false
	}
	operand = strings.TrimSpace(operand)
	ours := strings.TrimPrefix(module.Format(in, 1<<20), head)
	switch {
	case operand == "" || in.Op == dotnet.Calli:
		return (ours == "") == (operand == "")
	case in.Op == dotnet.Ldstr:
		return literalIn(operand) == module.Text(dotnet.Token(in.Value), 1<<20)
	case in.Op >= dotnet.Ldarg && in.Op <= dotnet.Starg:
		return true // it writes a parameter's name
	case in.Op >= dotnet.Ldloc && in.Op <= dotnet.Stloc:
		return operand == "V_"+strings.TrimSpace(ours)
	case in.Op == dotnet.Ldc && (in.Kind == dotnet.Float32 || in.Kind == dotnet.Float64):
		return sameFloat(math.Float64frombits(uint64(in.Value)), operand)
	case in.Op == dotnet.Ldc && strings.HasPrefix(operand, "0x"):
		n, _ := strconv.ParseUint(operand, 0, 64)
		return n == uint64(in.Value) || in.Kind == dotnet.Int32 && n == uint64(uint32(in.Value))
	}
	return plain(operand) == plain(ours)
}

// inPrintedOrder lists the methods as ikdasm does: each type after the types nested in it.
func inPrintedOrder(module *dotnet.Module) (methods []*dotnet.Member) {
	nested := map[string][]*dotnet.TypeDef{}
	for _, def := range module.Defs {
		outer := def.Type.Name[:max(strings.LastIndexByte(def.Type.Name, '/'), 0)]
		nested[outer] = append(nested[outer], def)
	}
	var visit func(outer string)
	visit = func(outer string) {
		for _, def := range nested[outer] {
			visit(def.Type.Name)
			methods = append(methods, def.Methods...)
		}
	}
	visit("")
	return methods
}

func TestListingsAgreeWithAnotherDisassembler(t *testing.T) {
	tooltest.Program(t, "ikdasm")
	paths, total, differing := dotnettest.MonoAssemblies("System.Core.dll", "Mono.Security.dll", "System.Numerics.dll"), 0, 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		module, theirs := dotnettest.Module(t, data), disassemble(t, path)
		for i, method := range inPrintedOrder(module) {
			body, err := module.Body(method)
			lines := theirs[uint32(i+1)]
			if err != nil || len(lines) != len(body.Code) {
				t.Errorf("%s: %s has %d instructions, and ikdasm %d (%v)", filepath.Base(path), method, len(body.Code), len(lines), err)
				break
			}
			for j := range body.Code {
				total++
				if agrees(module, &body.Code[j], lines[j]) {
					continue
				}
				differing++
				if differing <= 10 {
					t.Errorf("%s: %s\nours   %s\ntheirs %s", filepath.Base(path), method, module.Format(&body.Code[j], 200), lines[j])
				}
			}
		}
	}
	t.Logf("%d of %d instructions differ, in %d assemblies", differing, total, len(paths))
	if total < 100_000 {
		t.Errorf("only %d instructions were compared", total)
	}
}

func TestEntriesOfResourcesFromResgen(t *testing.T) {
	dir := t.TempDir()
	const resx = `<root><resheader name="resmimetype"><value>text/microsoft-resx</value></resheader><resheader name="version"><value>2.0</value></resheader>
<resheader name="reader"><value>System.Resources.ResXResourceReader, System.Windows.Forms</value></resheader>
<resheader name="writer"><value>System.Resources.ResXResourceWriter, System.Windows.Forms</value></resheader>
<data name="Greeting"><value>good morning</value></data><data name="Table" type="System.Byte[], mscorlib"><value>cmF0ZXM=</value></data></root>`
	if err := os.WriteFile(filepath.Join(dir, "a.resx"), []byte(resx), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), tooltest.Program(t, "resgen"), filepath.Join(dir, "a.resx")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "a.resources"))
	set, err := dotnet.ReadResourceSet(data)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, e := range set.Entries {
		got[e.Name] = string(data[e.Value.Offset:e.Value.End()])
	}
	if want := map[string]string{"Greeting": "good morning", "Table": "rates"}; !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

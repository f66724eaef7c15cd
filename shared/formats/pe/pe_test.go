package pe_test

import (
	"bytes"
	"crypto/md5"
	stdpe "debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/pe"
	"tribunal/specimens/packages"
)

func example(is64 bool) packages.PE {
	return packages.PE{
		Is64: is64, Exports: []string{"Start"}, TLSCallback: true, DebugPath: `C:\build\app.pdb`, Company: "Example", Resources: [][]byte{[]byte("hello")},
		Imports: []packages.Library{
			{Name: "KERNEL32.dll", Functions: []string{"Sleep", "Beep"}}, {Name: "WS2_32.dll", Functions: []string{"#4"}}, {Name: "own.drv", Functions: []string{"#9"}},
		},
		DelayImports: []packages.Library{{Name: "USER32.dll", Functions: []string{"MessageBeep"}}},
		DotNet:       &packages.DotNet{Name: "App", MemberRefs: []string{"System.Console::Beep"}, PInvokes: []string{"a.dll!B"}, UserStrings: []string{"text"}},
	}
}

func TestRead(t *testing.T) {
	for _, is64 := range []bool{false, true} {
		data := example(is64).Bytes()
		f, err := pe.Read(bytes.NewReader(data), int64(len(data)))
		if err != nil || len(f.Anomalies)+len(f.Missing) > 0 {
			t.Fatalf("got %+v, %v", f, err)
		}
		if want := fmt.Sprintf("%x", md5.Sum([]byte("kernel32.sleep,kernel32.beep,ws2_32.connect,own.drv.ord9"))); f.Imphash() != want {
			t.Errorf("the imphash of %v is %s, want %s", f.Imports, f.Imphash(), want)
		}
		beep := f.Imports[0].Functions[1]
		if name := f.Data(binary.LittleEndian.Uint32(f.Data(beep.Slot, 4))+2, 4); string(name) != "Beep" {
			t.Errorf("Beep's slot leads to %q", name)
		}
		if code := f.Data(f.Entry, 3); string(code) != "\x31\xc0\xc3" {
			t.Errorf("the entry point leads to %x", code)
		}
		resources, _, _ := f.Resources()
		got := fmt.Sprintln(f.Is64, f.DelayImports[0].Functions[0].Name, f.Exports, f.TLSCallbacks, f.DebugPath(), f.Overlay.Size, resources[0].Type, resources[0].Size, f.VersionStrings(resources[1]))
		if want := fmt.Sprintln(is64, `MessageBeep [{Start 1 4096 }] [4096] C:\build\app.pdb 0 RCDATA 5 map[CompanyName:Example]`); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestOverlayLeavesOutTheSignature(t *testing.T) {
	signer, err := packages.NewIdentity("Example", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, overlay := range [][]byte{nil, packages.Noise(1, 64)} {
		data, err := packages.Sign(packages.PE{Overlay: overlay}.Bytes(), signer)
		if err != nil {
			t.Fatal(err)
		}
		f, err := pe.Read(bytes.NewReader(data), int64(len(data)))
		if err != nil || !bytes.Equal(f.Overlay.Bytes(bytes.NewReader(data), 1<<20), overlay) || f.Certificates.End() != int64(len(data)) {
			t.Errorf("with %d extra bytes: %+v, %v", len(overlay), f, err)
		}
	}
}

func TestResourceLoopEnds(t *testing.T) {
	data := example(false).Bytes()
	f, err := pe.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	root := f.Locate(f.Directories[pe.DirResource].RVA, 1).Offset
	binary.LittleEndian.PutUint32(data[root+20:], 1<<31)
	if resources, anomalies, _ := f.Resources(); len(resources) != 1 || !slices.Contains(anomalies, "the resource tree loops or is too deep") {
		t.Errorf("got %v and %q", resources, anomalies)
	}
}

func TestResourcesPastTheLimitAreMissing(t *testing.T) {
	// Each of a few directories has 65,535 entries, which are the zeros that the loader adds to the section.
	tree := make([]byte, 4096)
	tree[14] = 4
	for i := range 4 {
		directory := 1<<10 + 16*i
		binary.LittleEndian.PutUint32(tree[16+8*i+4:], uint32(1<<31|directory))
		binary.LittleEndian.PutUint16(tree[directory+14:], 0xffff)
	}
	data := packages.PE{Sections: []packages.Section{{Name: ".rsrc", Data: tree, VirtualSize: 1 << 20}}}.Bytes()
	f, err := pe.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	f.Directories[pe.DirResource].RVA = f.Sections[1].RVA
	if _, _, missing := f.Resources(); len(missing) != 1 {
		t.Errorf("got %q", missing)
	}
}

func TestTheLastDotNetStreamOfANameStands(t *testing.T) {
	data := example(false).Bytes()
	// The header of #US is copied over the next one, and then emptied.
	own, next := bytes.Index(data, []byte("#US\x00"))-8, bytes.Index(data, []byte("#GUID"))-8
	copy(data[next:], data[own:own+12])
	binary.LittleEndian.PutUint32(data[own+4:], 0)
	f, err := pe.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if assembly, err := dotnet.Read(f); err != nil || !slices.Equal(assembly.UserStrings, []string{"text"}) || len(assembly.Anomalies) != 1 {
		t.Errorf("got %+v, %v", assembly, err)
	}
}

// FuzzRead covers the .NET reader too, since its input is a PE file.
func FuzzRead(f *testing.F) {
	f.Add(example(false).Bytes())
	f.Add(example(true).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := pe.Read(bytes.NewReader(data), int64(len(data)))
		if errors.Is(err, pe.ErrNotPE) {
			return
		}
		for _, s := range file.Sections {
			if s.Size < 0 || s.End() > int64(len(data)) {
				t.Fatalf("section %+v leaves the file", s)
			}
		}
		resources, _, _ := file.Resources()
		for _, resource := range resources[:min(len(resources), 4)] {
			file.VersionStrings(resource)
		}
		file.Rich()
		file.DebugPath()
		_, _ = dotnet.Read(file)
	})
}

func BenchmarkImports(b *testing.B) {
	var program packages.PE
	for i := range 20 {
		library := packages.Library{Name: fmt.Sprintf("library%d.dll", i)}
		for j := range 50 {
			library.Functions = append(library.Functions, fmt.Sprintf("Function%d", j))
		}
		program.Imports = append(program.Imports, library)
	}
	r := bytes.NewReader(program.Bytes())
	b.Run("tribunal", func(b *testing.B) {
		for b.Loop() {
			if _, err := pe.Read(r, r.Size()); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("baseline debug/pe", func(b *testing.B) {
		for b.Loop() {
			f, err := stdpe.NewFile(r)
			if err == nil {
				_, err = f.ImportedSymbols()
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}

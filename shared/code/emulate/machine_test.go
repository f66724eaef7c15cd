package emulate

import (
	"encoding/hex"
	"math/rand/v2"
	"testing"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
)

// machineFor returns a machine for a program that is one function.
func machineFor(arch image.Arch, code []byte) (*Machine, *index.Function) {
	const at = 0x401000
	m := &image.Image{Format: "elf", Arch: arch, Segments: []image.Segment{{Addr: at, Size: uint64(len(code)), Data: code, Code: true}}}
	p := index.Join(m, &index.Index{Functions: []index.Function{{Start: at, End: at + uint64(len(code))}}})
	return New(p), &p.Functions[0]
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name string
		arch image.Arch
		code string
		want uint64
	}{
		{"ror", image.AMD64, "89f8" + "c1c804" + "c3", 0x70000000},
		{"div", image.AMD64, "b864000000" + "31d2" + "f7f7" + "8d0450" + "c3", 14 + 2*2},
		{"rep lods counts down", image.AMD64, "89f9" + "f3ac" + "8d4101" + "c3", 1},
		{"argument on the stack", image.X86, "8b442404" + "6bc0fd" + "c3", 0xffffffeb},
		{"bitmask and madd", image.ARM64, "e19f0032" + "007c011b" + "c0035fd6", 7 * 0x00ff00ff},
	} {
		code, _ := hex.DecodeString(c.code)
		machine, f := machineFor(c.arch, code)
		if got, known := machine.Call(f, 100, Input{Number: 7}); got != c.want || !known {
			t.Errorf("%s: %#x, %v; want %#x", c.name, got, known, c.want)
		}
	}
}

func TestEndlessLoopIsBounded(t *testing.T) {
	machine, f := machineFor(image.AMD64, []byte{0xeb, 0xfe})
	if machine.Explore(f, 1<<30); machine.Steps > 2*maxStall {
		t.Errorf("%d steps", machine.Steps)
	}
}

func TestLongStringInstructionsAreCounted(t *testing.T) {
	// mov ecx, 4096; rep lodsb; ret
	machine, f := machineFor(image.AMD64, []byte("\xb9\x00\x10\x00\x00\xf3\xac\xc3"))
	if machine.Explore(f, 100); machine.Steps < 4096 {
		t.Errorf("%d steps", machine.Steps)
	}
}

func explore(arch uint8, code []byte) {
	machine, f := machineFor([]image.Arch{image.X86, image.AMD64, image.ARM64}[arch%3], code)
	machine.OnText = func(Text) {}
	machine.Explore(f, 2000)
	machine.Call(f, 2000, Input{Bytes: code}, Input{Number: 3})
	walker := NewWalker(machine.program, []Hash{{Value: 0x11223344, Name: "Sleep", Module: "kernel32.dll"}})
	walker.OnCall = func(c *Call) { c.Notes() }
	walker.Follows = func(*index.Function) bool { return true }
	walker.Watch(f.Start, func(Written) {})
	walker.Walk(f, 2000)
	walker.Assume(walker.Slots())
	walker.Run(f, 2000, nil, Operand{Buffer: true}, Operand{Number: f.Start})
}

func TestAnyInstructionIsSafe(*testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	openings := [][]byte{nil, {0x66, 0x0f}, {0x66, 0x0f, 0x38}, {0x66, 0x0f, 0x3a}, {0xc5}, {0xc4, 0xe2}, {0x0f}}
	for i := range 6000 {
		code := make([]byte, 64)
		for j := range code {
			code[j] = byte(random.Uint32())
		}
		if i%3 != 2 {
			copy(code, openings[random.IntN(len(openings))])
		}
		explore(uint8(i%3), code)
	}
}

func FuzzExplore(f *testing.F) {
	f.Add(uint8(1), []byte("\x80\x37\x5a\x48\xff\xc7\xff\xce\x75\xf6\x66\x0f\xef\xc1\xc3"))
	f.Add(uint8(2), []byte("\x00\x1c\x21\x6e\x00\x70\x40\x4c\xc0\x03\x5f\xd6"))
	f.Fuzz(func(_ *testing.T, arch uint8, code []byte) { explore(arch, code) })
}

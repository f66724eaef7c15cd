package pcode

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"
)

func words16(numbers ...int) (out string) {
	for _, n := range numbers {
		out += string(binary.LittleEndian.AppendUint16(nil, uint16(n)))
	}
	return out
}

// project names Start, MsgBox and total, from the number 0x100 on.
func project(version int) []byte {
	names := "\x05\x00Start____\x06\x00MsgBox____\x05\x00total____"
	return []byte("\xcc\x61" + words16(version) + "\x00\x01\x00\x80\x00\x00\x00\x00\x00" + words16(0x102, 3, 0xff, 0, 0) + names)
}

// module is compiled for 32 bits. It is a procedure with the given line in it.
func module(body string) []byte {
	const declarationsAt, linesAt = 0x30, 0x80
	data := make([]byte, linesAt)
	data[0x11], data[0x19] = declarationsAt-14, linesAt-0x3c
	copy(data[declarationsAt:], words16(0x1000, 0x200))
	table, code := words16(lineTableMark, 1, 3), ""
	for _, line := range []string{words16(procedure, 0, 0), body, words16(endSub)} {
		table += words16(0, 0, len(line), 0, len(code), 0)
		code += line
	}
	return append(data, table+strings.Repeat("\x00", 10)+code...)
}

var (
	greeting = words16(182, 5) + "hello\x00" + words16(65, 0x202, 1)
	sum      = words16(32, 0x204, 172, 7, 11, 39, 0x204)
)

func TestOnlyWhatDiffersFromTheSourceIsGiven(t *testing.T) {
	const greets, adds = "Sub Start()\nMsgBox \"hello\"\nEnd Sub", "Sub Start()\ntotal = total + 7\nEnd Sub"
	for name, c := range map[string]struct {
		body, source string
		want         Module
	}{
		"the same":       {greeting, "Private Sub START()\n\n  MsgBox _\n \"hello\" ' a note\nEnd Sub", Module{}},
		"another string": {greeting, strings.Replace(greets, "hello", "bye", 1), Module{greets, true}},
		"in a comment":   {greeting, strings.Replace(greets, "Msg", "' Msg", 1), Module{greets, true}},
		"no source":      {sum, "", Module{adds, true}},
		"another number": {sum, strings.Replace(adds, "7", "8", 1), Module{adds, false}},
		"in hexadecimal": {sum, strings.Replace(adds, "7", "&H7", 1), Module{}},
	} {
		if got, err := Open(project(0x85), false).Read(module(c.body), c.source); got != c.want || err != nil {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestCodeThatNoOfficeWouldRunIsPassedOver(t *testing.T) {
	if got, err := Open(project(0xffff), false).Read(module(greeting), ""); got != (Module{}) || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAnUnknownInstructionOrVersionIsAnError(t *testing.T) {
	for version, body := range map[int]string{0x85: words16(999), 0x5e: greeting} {
		if _, err := Open(project(version), false).Read(module(body), ""); !errors.Is(err, ErrUnreadable) {
			t.Errorf("version %#x: %v", version, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(project(0x85), module(greeting+sum), false)
	f.Fuzz(func(_ *testing.T, names, compiled []byte, is64Bit bool) {
		_, _ = Open(names, is64Bit).Read(compiled, string(names))
	})
}

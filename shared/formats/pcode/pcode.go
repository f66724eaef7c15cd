// Package pcode reads the compiled form of a VBA module. Office runs it, and not the source beside it, when it is of
// Office's own version. Microsoft does not specify it: its layout is known from Vesselin Bontchev's pcodedmp.
package pcode

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"tribunal/shared/formats/fields"
)

const (
	firstVBA6, firstVBA7 = 0x6b, 0x97
	lineTableMark        = 0xcafe
	// maxExpansion bounds a module's text by the size of its compiled form, since lines can share their bytes.
	maxExpansion = 256
)

// ErrUnreadable means that there is compiled code, and that it is not laid out as any known version does it.
var ErrUnreadable = errors.New("its compiled VBA, which can differ from the source, could not be read")

// Project holds what the modules of one project share.
type Project struct {
	version int
	is64Bit bool
	// names holds the identifiers in the order of their numbers, from firstName.
	names     []string
	firstName int
}

// Open reads a _VBA_PROJECT stream. It returns nil if no Office would trust the compiled code, as when a library wrote the project.
func Open(stream []byte, is64Bit bool) *Project {
	const headerLen, anyVersion = 7, 0xffff
	p := &Project{version: fields.NumberAt(stream, 2, 2), is64Bit: is64Bit}
	if len(stream) <= headerLen || p.version == anyVersion {
		return nil
	}
	const tableMark, mostTries = "\x80\x00\x00\x00\x00\x00", 64
	for range mostTries {
		_, stream, _ = bytes.Cut(stream, []byte(tableMark))
		if p.readNames(stream) {
			break
		}
	}
	return p
}

// readNames reports whether a whole table of identifiers starts here.
func (p *Project) readNames(in fields.Reader) bool {
	const hasDetails = 0x80
	last, count, beforeFirst := in.Number(2), in.Number(2), in.Number(2)
	in.Take(4)
	if last <= beforeFirst || count < last-beforeFirst || beforeFirst < 0xc0 || beforeFirst > 0x140 {
		return false
	}
	name := func() string {
		length, flags := in.Number(1), in.Number(1)
		if flags&hasDetails != 0 {
			in.Take(6)
		}
		return decode(in.Take(length))
	}
	// The keywords that the project uses come first.
	for range count - (last - beforeFirst) {
		in.Take(4)
		name()
	}
	var names []string
	for range last - beforeFirst {
		if len(in) == 0 {
			return false
		}
		if fields.NumberAt(in, 0, 2) == 0 {
			in.Take(4)
			names = append(names, name())
			continue
		}
		names = append(names, name())
		in.Take(4)
	}
	p.names, p.firstName = names, beforeFirst+1
	return true
}

func decode(raw []byte) string {
	text, _ := charmap.Windows1252.NewDecoder().Bytes(raw)
	return string(text)
}

// Module is what a module's compiled form says.
type Module struct {
	// Code is the compiled lines written as VBA, without the types of variables. It is empty if each agrees with its line of source.
	Code string
	// IsForeign says that it has strings, or many names, which the source lacks altogether.
	IsForeign bool
}

// Read compares the part of a module's stream that stands before its source with that source.
func (p *Project) Read(compiled []byte, source string) (Module, error) {
	if p == nil || !hasLines(compiled) {
		return Module{}, nil
	}
	best, err := p.compare(compiled, source, false)
	if err == nil && best.strays > 0 && len(p.names) > skippedName {
		if other, _ := p.compare(compiled, source, true); other.strays < best.strays {
			best = other
		}
	}
	if err != nil || best.strays == 0 {
		return Module{}, err
	}
	return Module{Code: best.code, IsForeign: best.isForeign}, nil
}

// hasLines reports whether there is a table of lines that is not empty. Most sheets have a module with none.
func hasLines(compiled []byte) bool {
	for _, mark := range []string{"\xfe\xca\x01\x00", "\xca\xfe\x00\x01"} {
		if slices.ContainsFunc(bytes.Split(compiled, []byte(mark))[1:], func(rest []byte) bool { return fields.NumberAt(rest, 0, 2) > 0 }) {
			return true
		}
	}
	table := lineTable(compiled)
	return table.Number(2) == lineTableMark && fields.NumberAt(table, 2, 2) > 0
}

func lineTable(compiled []byte) fields.Reader {
	const placeAt, offset = 0x19, 0x3c
	return fields.At(compiled, fields.NumberAt(compiled, placeAt, 4)+offset)
}

func (p *Project) compare(compiled []byte, source string, skipsName bool) (comparison, error) {
	const entryLen, beforeCode, declarationsAt = 12, 10, 0x11
	table := lineTable(compiled)
	if table.Number(2) != lineTableMark || p.version < firstVBA6 || p.names == nil {
		return comparison{}, ErrUnreadable
	}
	table.Take(2)
	entries := table.Take(entryLen * table.Number(2))
	table.Take(beforeCode)
	d := decompiler{Project: p, skipsName: skipsName, work: maxExpansion * len(compiled)}
	d.declarations = fields.At(compiled, fields.NumberAt(compiled, declarationsAt, 4)+14+p.wide(2))
	var lines []line
	for len(entries) > 0 {
		entry := entries.Take(entryLen)
		length, code := fields.NumberAt(entry, 4, 2), fields.At(table, fields.NumberAt(entry, 8, 4))
		next, ok := d.line(code.Take(length))
		if !ok || length > 0 && code == nil {
			return comparison{}, ErrUnreadable
		}
		lines = append(lines, next)
	}
	markDeclarations(lines)
	return compareLines(lines, source), nil
}

// wide is the bytes that 64-bit Office adds at some place.
func (p *Project) wide(extra int) int {
	if p.is64Bit {
		return extra
	}
	return 0
}

// markDeclarations tells a library's procedure, which has no body, from the module's own.
func markDeclarations(lines []line) {
	isClosed := false
	for i := range slices.Backward(lines) {
		isClosed = isClosed || lines[i].endsProcedure
		if !lines[i].startsProcedure {
			continue
		}
		if head, parameters, _ := strings.Cut(lines[i].text, "("); !isClosed {
			lines[i].text = "Declare " + head + ` Lib "" (` + parameters
		}
		isClosed = false
	}
}

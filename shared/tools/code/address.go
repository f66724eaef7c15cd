package code

import (
	"encoding/json"
	"strconv"
	"strings"

	"tribunal/shared/code/index"
	"tribunal/shared/tools"
)

// reference is an address or a name. Models also send addresses as JSON numbers.
type reference string

func (r *reference) UnmarshalJSON(raw []byte) error {
	if n, err := strconv.ParseUint(string(raw), 10, 64); err == nil {
		*r = reference("0x" + strconv.FormatUint(n, 16))
		return nil
	}
	return json.Unmarshal(raw, (*string)(r))
}

const addressForms = "an address such as 0x1a40, a virtual address, offset:0x400 for a place in the file, sub_1a40, or a function's name"

// address reads a reference as an address in the image, if it is written as one.
func (r reference) address(p *index.Program) (addr uint64, isAddress bool, err error) {
	written := strings.ToLower(strings.TrimSpace(string(r)))
	form, digits, hasForm := strings.Cut(written, ":")
	if !hasForm {
		form, digits = "", written
	} else if form != "offset" && form != "file" && form != "va" && form != "rva" {
		return 0, false, nil
	}
	bare := strings.TrimSpace(digits)
	for _, prefix := range []string{"sub_", "fun_", "loc_", "fcn.", "0x"} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	n, parseErr := strconv.ParseUint(strings.TrimSuffix(bare, "h"), 16, 64)
	// A word such as "add" or "face" is a name, though it reads as a number.
	if parseErr != nil || bare == written && !strings.ContainsAny(bare, "0123456789") {
		return 0, false, nil
	}
	if form != "offset" && form != "file" {
		if n >= p.Base && form != "rva" && p.Segment(n-p.Base) != nil && (form == "va" || p.Segment(n) == nil) {
			return n - p.Base, true, nil
		}
		if p.Segment(n) != nil {
			return n, true, nil
		}
	}
	if addr, ok := p.FromOffset(int64(n)); ok && form != "va" && form != "rva" {
		return addr, true, nil
	}
	return 0, true, tools.BadArgs("that address is in none of the program's sections; give %s. function_index lists the functions", addressForms)
}

// function returns the function that the reference names or points into, or nil if it is some other name.
func (r reference) function(p *index.Program) (*index.Function, error) {
	if f := r.named(p); f != nil {
		return f, nil
	}
	addr, isAddress, err := r.address(p)
	if err != nil || !isAddress {
		return nil, err
	}
	if f := p.Containing(addr); f != nil {
		return f, nil
	}
	return nil, tools.BadArgs("no function holds that address; function_index lists them, and xrefs finds the code that uses data")
}

// requiredFunction is function for an argument that can be nothing else.
func (r reference) requiredFunction(p *index.Program) (*index.Function, error) {
	f, err := r.function(p)
	if f == nil && err == nil {
		err = tools.BadArgs("no function has that name; give %s. For an import, xrefs finds its callers", addressForms)
	}
	return f, err
}

// named lets a name such as "b64" or "c2" win over the address that it reads as. A sample chooses its
// names, so none may win over what is plainly written as an address.
func (r reference) named(p *index.Program) *index.Function {
	name := strings.TrimSpace(string(r))
	if _, isAddress, err := r.address(p); isAddress && err == nil && strings.Trim(name, "0123456789abcdefABCDEF") != "" {
		return nil
	}
	var nearest *index.Function
	for i := range p.Functions {
		f := &p.Functions[i]
		if own := p.Names[f.Start]; own == name && name != "" && f.Thunk == "" {
			return f
		} else if nearest == nil && own != "" && f.Thunk == "" && strings.EqualFold(own, name) {
			nearest = f
		}
	}
	switch strings.ToLower(name) {
	case "main", "winmain":
		return p.Starting(p.Main)
	case "entry", "start", "_start", "entrypoint":
		return p.Containing(p.Entry)
	}
	return nearest
}

// FindFunction returns the start of the function that a name or an address means, and what to add for a virtual address.
func FindFunction(file *tools.File, wanted string) (start, base uint64, err error) {
	if err := checkReadable(file); err != nil {
		return 0, 0, err
	}
	p, err := loadProgram(file)
	if err != nil {
		return 0, 0, err
	}
	f, err := reference(wanted).requiredFunction(p)
	if err != nil {
		return 0, 0, err
	}
	return f.Start, p.Base, nil
}

// Reference is an argument that is an address in any form that the code tools take.
type Reference = reference

// Location is where the file holds what is at an address, and how many Bytes of its section follow.
type Location struct {
	Addr          uint64
	Offset, Bytes int64
}

// Locate finds an address of a program in its file.
func Locate(file *tools.File, wanted Reference) (Location, error) {
	m, err := loadImage(file)
	if err != nil {
		return Location{}, tools.BadArgs("only a program with machine code has addresses; give offset")
	}
	addr, isAddress, err := wanted.address(&index.Program{Image: m})
	switch {
	case err != nil:
		return Location{}, err
	case !isAddress:
		return Location{}, tools.BadArgs("address must be an address such as 0x4020, a virtual address, or sub_1a40")
	case len(m.Bytes(addr)) == 0:
		return Location{}, tools.BadArgs("the file has no bytes at that address: they are zero until the program runs")
	}
	s := m.Segment(addr)
	return Location{addr, s.Offset + int64(addr-s.Addr), int64(len(m.Bytes(addr)))}, nil
}

// AlsoAddress reports whether an offset, read as an address, would be another place in the program.
func AlsoAddress(file *tools.File, offset int64) (addr uint64, isAlso bool) {
	m, err := loadImage(file)
	if err != nil {
		return 0, false
	}
	s := m.Segment(uint64(offset))
	return uint64(offset), s != nil && int64(s.Addr) != s.Offset && offset > 0
}

package ole

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"iter"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
)

// Object is a file that is embedded in a document.
type Object struct {
	Name string
	// Source is the path that a packaged file had on its author's machine.
	Source string
	Data   []byte
}

// takeText reads up to a NUL.
func takeText(in *fields.Reader) string {
	text, rest, _ := bytes.Cut(*in, []byte{0})
	*in = rest
	return NarrowText(text)
}

// ParsePackage reads the native data of the Packager, which wraps any file or command in an object.
func ParsePackage(native []byte) (Object, bool) {
	const packageMark, embeddedFile = 2, 3
	in := fields.Reader(native)
	if in.Number(2) != packageMark {
		return Object{}, false
	}
	object := Object{Name: takeText(&in), Source: takeText(&in)}
	in.Take(2)
	if in.Number(2) != embeddedFile {
		in.Take(2)
		object.Data = []byte(takeText(&in)) // a link, whose content is a command line
		return object, true
	}
	in.Take(in.Number(4))
	object.Data = in.Take(in.Number(4))
	return object, true
}

// Packages returns the files that Packager objects hold.
func (f *File) Packages() []Object {
	var objects []Object
	for _, entry := range f.Entries {
		if strings.EqualFold(entry.Name(), "\x01Ole10Native") {
			in := fields.Reader(f.read(entry))
			in.Take(4)
			if object, ok := ParsePackage(in); ok {
				objects = append(objects, object)
			} else if len(in) > 0 {
				objects = append(objects, Object{Name: entry.Folder() + "Ole10Native", Data: in})
			}
		}
	}
	return objects
}

const slideStream, recordHeaderLen = "PowerPoint Document", 8

// slideAtoms yields the type and the data of each record that holds no others.
func slideAtoms(in fields.Reader) iter.Seq2[int, []byte] {
	const containerVersion = 0x0f
	return func(yield func(int, []byte) bool) {
		for len(in) >= recordHeaderLen {
			flags, kind, length := in.Number(2), in.Number(2), in.Number(4)
			if flags&0x0f != containerVersion && !yield(kind, in.Take(length)) {
				return
			}
		}
	}
}

// SlideObjects returns the compound files in a PowerPoint stream: its objects and its VBA project.
func (f *File) SlideObjects() []Object {
	const storageRecord = 0x1011
	var objects []Object
	budget := int64(maxStream)
	for kind, data := range slideAtoms(f.Bytes(slideStream)) {
		if kind != storageRecord || len(data) < 4 {
			continue
		}
		if inflater, err := zlib.NewReader(bytes.NewReader(data[4:])); err == nil {
			data, _ = io.ReadAll(io.LimitReader(inflater, budget))
			if budget -= int64(len(data)) + 32<<10; budget <= 0 {
				f.Unread.Add(coverage.Limit, "its slide objects are past the limit of %d MiB", maxStream>>20)
				break
			}
		}
		objects = append(objects, Object{Name: fmt.Sprintf("object-%d", len(objects)+1), Data: data})
	}
	return objects
}

// urlMoniker is the class id that precedes the address of a linked object.
const urlMoniker = "\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b"

// LinkedAddress returns the address in the data of a linked object, or "".
func LinkedAddress(data []byte) string {
	_, rest, _ := bytes.Cut(data, []byte(urlMoniker))
	in := fields.Reader(rest)
	return WideText(in.Take(in.Number(4)))
}

// Links returns the addresses from which linked objects load.
func (f *File) Links() []string {
	var links []string
	for _, entry := range f.Entries {
		if entry.Name() == "\x01Ole" {
			if address := LinkedAddress(f.read(entry)); address != "" {
				links = append(links, address)
			}
		}
	}
	return links
}

// Equations returns the data of the objects of Equation Editor 3.
func (f *File) Equations() [][]byte {
	var equations [][]byte
	for _, entry := range f.Entries {
		if !strings.HasPrefix(entry.Class, "0002CE02-") {
			continue
		}
		folder := strings.TrimPrefix(entry.Path+"/", "/")
		if data := f.Bytes(folder + "Equation Native"); data != nil {
			equations = append(equations, data)
		} else {
			equations = append(equations, f.Bytes(folder+"\x01Ole10Native"))
		}
	}
	return equations
}

// MalformedEquation reports whether the data is no equation that the editor wrote: it lacks the
// editor's header, or opens with a font whose name overflows the editor's buffer.
func MalformedEquation(data []byte) bool {
	const headerLen, prefixLen, fontRecord, fontBuffer = 28, 5, 8, 36
	if len(data) < headerLen+prefixLen || le.Uint16(data) != headerLen {
		return len(data) > 0
	}
	records := data[headerLen+prefixLen:]
	for i := 0; i < 8 && i+3 < len(records); i++ {
		if name, _, _ := bytes.Cut(records[i+3:], []byte{0}); records[i] == fontRecord && len(name) > fontBuffer {
			return true
		}
	}
	return false
}

// InstallerName expands a Windows Installer's stream name, which packs two characters into one.
// Any other name is returned as it is.
func InstallerName(packed string) string {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._"
	const pairs, singles, table = 0x3800, 0x4800, 0x4840
	var name []rune
	for _, r := range packed {
		switch {
		case r >= pairs && r < singles:
			name = append(name, rune(alphabet[(r-pairs)&0x3f]), rune(alphabet[(r-pairs)>>6]))
		case r >= singles && r < table:
			name = append(name, rune(alphabet[r-singles]))
		case r == table:
			name = append(name, '!')
		default:
			name = append(name, r)
		}
	}
	return string(name)
}

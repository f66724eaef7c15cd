package stringscan

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"strings"

	elfformat "tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/macho"
	"tribunal/shared/formats/pe"
)

const (
	maxSeams   = 4 << 20
	maxRegions = 32
	// maxHeaderLength is the longest string whose header in the data is believed.
	maxHeaderLength = 1 << 12
)

// Seams are the file offsets, in order, at which one string of a Go program ends and the next begins.
// Go packs its strings with no terminator, so that without them a URL runs on into the text after it.
type Seams []int64

// Split yields the parts of a string between the seams.
func (seams Seams) Split(s String) iter.Seq[String] {
	return func(yield func(String) bool) {
		at, _ := slices.BinarySearch(seams, s.Offset+1)
		for ; !s.Wide && at < len(seams) && seams[at] < s.Offset+int64(len(s.Text)); at++ {
			n := int(seams[at] - s.Offset)
			if n >= MinLength && !yield(String{Offset: s.Offset, Text: s.Text[:n], Repeated: min(s.Repeated, n)}) {
				return
			}
			s = String{Offset: seams[at], Text: s.Text[n:], Repeated: max(s.Repeated-n, 0)}
		}
		if len(s.Text) >= MinLength {
			yield(s)
		}
	}
}

// region is a part of a program that is mapped at an address.
type region struct {
	extent.Extent
	address uint64
	code    bool
}

type processor int

const (
	otherProcessor processor = iota
	x86
	amd64
	arm64
)

// GoSeams finds the places that the code and data of a Go or Rust program point at. Any other file has none.
func GoSeams(r io.ReaderAt, size int64, fileType string) Seams {
	f := &seamFinder{}
	f.layOut(r, size, fileType)
	f.regions = f.regions[:min(len(f.regions), maxRegions)]
	isGo := slices.ContainsFunc(f.regions, func(g region) bool {
		return !g.code && bytes.Contains(g.Bytes(r, 64<<10), []byte("\xff Go buildinf:"))
	})
	if f.processor == otherProcessor || !isGo && !f.isRust(r) {
		return nil
	}
	const lookAhead = 16
	buffer, left := make([]byte, chunkBytes+lookAhead), size
	for _, g := range f.regions {
		// Regions that overlap must not multiply the work.
		for done := int64(0); done < g.Size && left > 0; done += chunkBytes {
			n, _ := r.ReadAt(buffer[:min(int64(len(buffer)), g.Size-done)], g.Offset+done)
			if left -= int64(min(n, chunkBytes)); g.code {
				f.readCode(buffer[:n], g.address+uint64(done))
			} else {
				f.readHeaders(buffer[:n])
			}
		}
	}
	slices.Sort(f.seams)
	return slices.Compact(f.seams)
}

// isRust looks for the paths that Rust's standard library leaves in its messages. Rust packs its strings as Go does.
func (f *seamFinder) isRust(r io.ReaderAt) bool {
	const searched = 512 << 10
	return slices.ContainsFunc(f.regions, func(g region) bool {
		if g.code {
			return false
		}
		data := g.Bytes(r, searched)
		return bytes.Contains(data, []byte("/rustc/")) && bytes.Contains(data, []byte("on a `None` value"))
	})
}

type seamFinder struct {
	processor processor
	regions   []region
	seams     Seams
}

func (f *seamFinder) layOut(r io.ReaderAt, size int64, fileType string) {
	switch fileType {
	case "pe":
		if file, err := pe.Read(r, size); err == nil {
			f.processor = map[uint16]processor{0x14c: x86, 0x8664: amd64, 0xaa64: arm64}[file.Machine]
			for _, s := range file.Sections {
				if s.Name == ".text" || s.Name == ".rdata" || s.Name == ".data" {
					f.regions = append(f.regions, region{s.Extent, file.ImageBase + uint64(s.RVA), s.Executable()})
				}
			}
		}
	case "elf":
		if file, err := elfformat.Read(r, size); err == nil {
			f.processor = map[elf.Machine]processor{elf.EM_386: x86, elf.EM_X86_64: amd64, elf.EM_AARCH64: arm64}[file.Machine]
			for _, s := range file.Segments {
				if s.Type == elf.PT_LOAD {
					f.regions = append(f.regions, region{s.Extent, s.Address, s.Flags&elf.PF_X != 0})
				}
			}
		}
	case "macho":
		if file, err := macho.Read(r, size); err == nil && len(file.Images) > 0 {
			f.processor = map[string]processor{"x86-64": amd64, "arm64": arm64}[file.Images[0].CPU]
			for _, s := range file.Images[0].Sections {
				f.regions = append(f.regions, region{s.Extent, s.Address, strings.HasSuffix(s.Name, "__text")})
			}
		}
	}
}

func (f *seamFinder) add(address uint64) bool {
	for _, g := range f.regions {
		if distance := address - g.address; distance < uint64(g.Size) && len(f.seams) < maxSeams {
			f.seams = append(f.seams, g.Offset+int64(distance))
			return true
		}
	}
	return false
}

// readCode finds the instructions that take an address: LEA, or ADRP and ADD.
func (f *seamFinder) readCode(code []byte, address uint64) {
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(code[at:]) }
	if f.processor == arm64 {
		for at := 0; at+8 <= len(code); at += 4 {
			if adrp, add := word(at), word(at+4); adrp&0x9f000000 == 0x90000000 && add&0xffc00000 == 0x91000000 {
				pages := int64(int32(adrp<<8)>>13)<<2 | int64(adrp>>29&3)
				f.add((address+uint64(at))&^0xfff + uint64(pages<<12) + uint64(add>>10&0xfff))
			}
		}
		return
	}
	const lea, leaBytes = 0x8d, 6
	for at := 0; ; at++ {
		next := bytes.IndexByte(code[at:], lea)
		if at += next; next < 0 || at+leaBytes > len(code) {
			return
		}
		if code[at+1]&0xc7 != 5 {
			continue
		}
		if f.processor == x86 {
			f.add(uint64(word(at + 2)))
		} else {
			f.add(address + uint64(at+leaBytes) + uint64(int32(word(at+2))))
		}
	}
}

// readHeaders finds string headers in data: a pointer, then a length.
func (f *seamFinder) readHeaders(data []byte) {
	width, mask := 8, ^uint64(0)
	if f.processor == x86 {
		width, mask = 4, 1<<32-1
	}
	for at := 0; at+width+8 <= len(data); at += width {
		// A relocation that is relative to the image holds the pointer in its place.
		const relativeX86, relativeARM = 8, 1027
		if kind := binary.LittleEndian.Uint64(data[at:]); width == 8 && (kind == relativeX86 || kind == relativeARM) {
			f.add(binary.LittleEndian.Uint64(data[at+width:]))
		}
		if length := binary.LittleEndian.Uint64(data[at+width:]) & mask; length-1 < maxHeaderLength {
			if pointer := binary.LittleEndian.Uint64(data[at:]) & mask; f.add(pointer) {
				f.add(pointer + length)
			}
		}
	}
}

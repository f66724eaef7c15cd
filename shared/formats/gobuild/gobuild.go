// Package gobuild reads the record of its build that Go's linker leaves in a program.
//
// debug/buildinfo is not used, since it parses the whole file with readers whose memory a hostile file can exhaust.
package gobuild

import (
	"bytes"
	"encoding/binary"
	"io"
	"runtime/debug"

	"tribunal/shared/formats/extent"
)

const (
	magic      = "\xff Go buildinf:"
	alignment  = 16
	headerSize = 32

	maxSearchedSize = 256 << 20
	maxRecordSize   = 1 << 20
)

// Region is a part of the file that is loaded at an address.
type Region struct {
	Address uint64
	extent.Extent
	// Searched marks writable data, where the record may be.
	Searched bool
}

type program struct {
	r       io.ReaderAt
	regions []Region
}

// Read returns the record, or nil if there is none.
func Read(r io.ReaderAt, regions []Region) *debug.BuildInfo {
	p := program{r, regions}
	address, found := p.find()
	if !found {
		return nil
	}
	version, modules := p.texts(p.at(address, maxRecordSize))
	if len(version) == 0 {
		return nil
	}
	const frame = 16 // The linker puts a mark at each end of the text.
	info := &debug.BuildInfo{}
	if len(modules) > 2*frame && modules[len(modules)-frame-1] == '\n' {
		// Obfuscators spoil this part, and the version is still worth having.
		if parsed, err := debug.ParseBuildInfo(string(modules[frame : len(modules)-frame])); err == nil {
			info = parsed
		}
	}
	info.GoVersion = string(version)
	return info
}

func (p program) find() (address uint64, found bool) {
	const chunkSize = 256 << 10
	left := maxSearchedSize // Every region can claim the whole file.
	for _, region := range p.regions {
		for into := -region.Address % alignment; region.Searched && into < uint64(region.Size) && left > 0; into += chunkSize {
			chunk := extent.Within(uint64(region.Offset)+into, chunkSize, region.End()).Bytes(p.r, chunkSize)
			for at := 0; at < len(chunk); at += alignment {
				if bytes.HasPrefix(chunk[at:], []byte(magic)) {
					return region.Address + into + uint64(at), true
				}
			}
			left -= len(chunk)
		}
	}
	return 0, false
}

// texts reads the record's two strings. They follow its header, or before Go 1.18, the header points to them.
func (p program) texts(record []byte) (version, modules []byte) {
	const bigEndian, inline = 0x1, 0x2
	header := extent.Little(record, uint64(len(magic)))
	wide, flags := header.U8() == 8, header.U8()
	if flags&inline != 0 {
		c := extent.Little(record, headerSize)
		return c.Take(c.Uvarint()), c.Take(c.Uvarint())
	}
	if flags&bigEndian != 0 {
		header.Order = binary.BigEndian
	}
	pointed := func() []byte {
		text := extent.At(p.at(header.Word(wide), 16), 0, header.Order)
		return p.at(text.Word(wide), text.Word(wide))
	}
	return pointed(), pointed()
}

func (p program) at(address, size uint64) []byte {
	for _, region := range p.regions {
		if into := address - region.Address; into < uint64(region.Size) {
			return extent.Within(uint64(region.Offset)+into, size, region.End()).Bytes(p.r, maxRecordSize)
		}
	}
	return nil
}

// Package autoit reads a compiled script of AutoIt 3, with the files that it installs.
package autoit

import (
	"bytes"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/install"
	"tribunal/shared/formats/layout"
	"tribunal/shared/text"
)

// Mark starts the data. A word and the format's version follow it.
const Mark = "\xa3\x48\x4b\xbe\x98\x6c\x4a\xa9\x99\x4c\x53\x0a\x86\xd6\x48\x7d"

const (
	versionAt, digestAt, headerLen = 20, 24, 40
	maxRecord, maxRecords          = 128 << 20, 10_000
	maxName                        = 1 << 12
)

var errDamaged = errors.New("its AutoIt data is damaged")

// scheme holds the constants with which one version masks its numbers and seeds its cipher.
type scheme struct {
	version                    string
	stream                     func(seed uint32) func() byte
	width                      uint32
	tag, size, checksum, bytes uint32
	// kind and name are the mask of a text's length, and what is added to that length for the seed.
	kind, name [2]uint32
	// literalBit marks a plain byte in compressed data.
	literalBit uint32
}

func schemeOf(version string) (scheme, bool) {
	if version == "EA05" {
		return scheme{version, twister, 1, 0x16fa, 0x45aa, 0xc3d2, 0x22af, [2]uint32{0x29bc, 0xa25e}, [2]uint32{0x29ac, 0xf25e}, 0}, true
	}
	return scheme{version, rotator, 2, 0x18ee, 0x87bc, 0xa685, 0x2477, [2]uint32{0xadbc, 0xb33f}, [2]uint32{0xf820, 0xf479}, 1}, version == "EA06"
}

func (s scheme) decrypt(data []byte, seed uint32) []byte {
	next := s.stream(seed)
	for i := range data {
		data[i] ^= next()
	}
	return data
}

// Cipher encrypts or decrypts data in place, as the version "EA05" or "EA06" does.
func Cipher(version string, data []byte, seed uint32) []byte {
	s, _ := schemeOf(version)
	return s.decrypt(data, seed)
}

// Compiled is the records of one script.
type Compiled struct {
	extent.Extent
	r       io.ReaderAt
	scheme  scheme
	records []record
	err     error
}

type record struct {
	// kind is the name of an installed file, or a word in angle brackets.
	kind     string
	stored   extent.Extent
	checksum uint32
	isPacked bool
}

func (r record) isScript() bool {
	return strings.HasPrefix(r.kind, ">") && strings.Contains(r.kind, "SCRIPT<")
}

// Find lists the records of the data that starts anywhere in the range.
func Find(r io.ReaderAt, within extent.Extent) (*Compiled, bool) {
	start := extent.Index(r, Mark, within.Offset, within.End())
	c := &Compiled{Extent: extent.Extent{Offset: start}, r: r}
	take := func(count uint32) []byte {
		data := extent.Within(uint64(c.End()), uint64(count), within.End()).Bytes(r, maxRecord)
		c.Size += int64(len(data))
		return data
	}
	header := take(headerLen)
	if len(header) < headerLen {
		return nil, false
	}
	var isKnown bool
	if c.scheme, isKnown = schemeOf(string(header[versionAt:digestAt])); !isKnown {
		return nil, false
	}
	if c.scheme.width == 1 {
		for _, b := range header[digestAt:] {
			c.scheme.bytes += uint32(b)
		}
	}
	for c.err == nil {
		end := c.Size
		if string(c.scheme.decrypt(take(4), c.scheme.tag)) != "FILE" {
			c.Size = end
			break
		}
		c.err = c.readRecord(take, within.End())
	}
	return c, true
}

func (c *Compiled) readRecord(take func(uint32) []byte, end int64) error {
	const fieldsLen = 1 + 3*4 + 2*8
	s := c.scheme
	var texts [2]string
	for i, keys := range [2][2]uint32{s.kind, s.name} {
		length := extent.Little(take(4), 0).U32() ^ keys[0]
		if length > maxName {
			return errDamaged
		}
		texts[i] = map[uint32]text.Encoding{1: text.UTF8, 2: text.UTF16LE}[s.width].Decode(s.decrypt(take(length*s.width), length+keys[1]))
	}
	fields := extent.Little(take(fieldsLen), 0)
	isPacked, size, _, checksum := fields.U8() == 1, int64(fields.U32()^s.size), fields.U32(), fields.U32()^s.checksum
	switch {
	case fields.Short || c.End()+size > end:
		return io.ErrUnexpectedEOF
	case size > maxRecord || len(c.records) == maxRecords:
		return fmt.Errorf("its AutoIt data is %w of %d files of %d MiB", archive.ErrLimit, maxRecords, maxRecord>>20)
	case size > 0:
		c.records = append(c.records, record{texts[0], extent.Extent{Offset: c.End(), Size: size}, checksum, isPacked})
	}
	c.Size += size
	return nil
}

// content returns a record's bytes, with a script's tokens written as source. With an error it is what could be read.
func (c *Compiled) content(r record) (data []byte, err error) {
	data = c.scheme.decrypt(r.stored.Bytes(c.r, maxRecord), c.scheme.bytes)
	if adler32.Checksum(data) != r.checksum {
		return nil, errDamaged
	}
	if r.isPacked {
		data, err = c.scheme.expand(data)
	}
	switch {
	case err != nil || !r.isScript():
		return data, err
	case strings.HasPrefix(r.kind, ">>>"):
		return source(data)
	case strings.Contains(r.kind, "UNICODE"):
		return []byte(text.UTF16LE.Decode(data)), nil
	}
	return data, nil
}

// Walk visits the script and each file, and claims what it read.
func (c *Compiled) Walk(claims *layout.Layout, visit archive.Visitor) error {
	claims.Claim(coverage.Structure, c.Offset, c.Size)
	for _, r := range c.records {
		claims.Claim(coverage.Piece, r.stored.Offset, r.stored.Size)
		name := r.kind[strings.LastIndexAny(r.kind, `\/`)+1:]
		if r.isScript() {
			name = scriptName
		}
		err := visit(archive.Entry{Name: name, Extract: func(consume archive.Consumer) (string, error) {
			data, err := c.content(r)
			return "", errors.Join(consume(bytes.NewReader(data)), err)
		}})
		if err != nil {
			return err
		}
	}
	return c.err
}

const scriptName = "script.au3"

// Plan lists what the script's calls run and download.
func (c *Compiled) Plan() *install.Plan {
	plan := &install.Plan{Kind: "AutoIt"}
	for _, r := range c.records {
		if r.isScript() {
			plan.Add(install.Step{Hook: "start", File: scriptName})
			script, _ := c.content(r) // Walk reports the damage
			readCalls(string(script), plan)
			break
		}
	}
	return plan
}

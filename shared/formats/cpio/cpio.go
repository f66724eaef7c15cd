// Package cpio reads cpio archives in each of their formats: new ASCII, with or without checksums, old ASCII, and binary.
package cpio

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// HeaderLen is the length of the longest header.
const HeaderLen = 110

const (
	maxName          = 4096
	typeBits, folder = 0o170000, 0o040000
	symbolicLink     = 0o120000
)

type header struct {
	length, alignment   int64
	mode, nameLen, size int64
}

// Starts reports whether the bytes start with a sound header, and the name that it announces.
func Starts(head []byte) bool {
	h, ok := parse(head)
	end := h.length + h.nameLen
	return ok && h.mode&typeBits != 0 && h.nameLen > 1 && end <= int64(len(head)) && int64(len(extent.Name(head, uint64(h.length)))) == h.nameLen-1
}

func parse(data []byte) (h header, ok bool) {
	ok = true
	number := func(from, to, base int) int64 {
		value, err := strconv.ParseUint(string(data[min(from, len(data)):min(to, len(data))]), base, 40)
		ok = ok && err == nil && to <= len(data)
		return int64(value)
	}
	switch magic := string(data[:min(len(data), 6)]); {
	case magic == "070701", magic == "070702":
		h = header{HeaderLen, 4, number(14, 22, 16), number(94, 102, 16), number(54, 62, 16)}
	case magic == "070707":
		h = header{76, 1, number(18, 24, 8), number(59, 65, 8), number(65, 76, 8)}
	case len(data) >= 26 && (magic[:2] == "\xc7\x71" || magic[:2] == "\x71\xc7"):
		var order binary.ByteOrder = binary.LittleEndian
		if data[0] == 0x71 {
			order = binary.BigEndian
		}
		word := func(at int) int64 { return int64(order.Uint16(data[at:])) }
		h = header{26, 2, word(6), word(20), word(22)<<16 | word(24)}
	default:
		return h, false
	}
	return h, ok && h.nameLen <= maxName
}

// Walk visits the files and links up to the trailer, and claims what it read.
func Walk(r io.ReaderAt, size int64, claims *layout.Layout, visit archive.Visitor) error {
	headers := extent.NewPages(r, size)
	for at := int64(0); ; {
		h, ok := parse(extent.Within(uint64(at), HeaderLen, size).Bytes(headers, HeaderLen))
		if !ok && at+HeaderLen > size {
			return io.ErrUnexpectedEOF
		} else if !ok {
			return errors.New("a member's header is malformed")
		}
		aligned := func(offset int64) int64 { return (offset + h.alignment - 1) / h.alignment * h.alignment }
		name := extent.Name(extent.Within(uint64(at+h.length), uint64(h.nameLen), size).Bytes(headers, maxName), 0)
		start := aligned(at + h.length + h.nameLen)
		stored := extent.Within(uint64(start), uint64(h.size), size)
		claims.Claim(coverage.Structure, at, min(aligned(start+h.size), size)-at)
		claims.Claim(coverage.Piece, stored.Offset, stored.Size)
		if name == "TRAILER!!!" && h.size == 0 {
			return nil
		}
		entry := archive.Plain(name, stored.Reader(r))
		if h.mode&typeBits == symbolicLink {
			entry.Link = string(stored.Bytes(r, maxName))
		}
		if h.size > 0 || h.mode&typeBits != folder {
			if err := visit(entry); err != nil {
				return err
			}
		}
		at = aligned(start + h.size)
	}
}

package archive

import (
	"bytes"
	"hash/crc32"
	"io"
	"slices"

	"tribunal/shared/formats/extent"
)

// RARComment returns the comment of the archive that starts the bytes, which is also a self-extractor's script.
// It is stored as a file is, so it is read by giving its header the type of a file's.
func RARComment(r *io.SectionReader) (comment []byte, err error) {
	const maxComment = 1 << 20
	at, parse, asFile := int64(7), rar4Block, rar4CommentAsFile
	if bytes.HasSuffix(extent.Extent{Size: 8}.Bytes(r, 8), []byte("\x01\x00")) {
		at, parse, asFile = 8, rar5Block, rar5CommentAsFile
	}
	read := func(n int64) []byte { return extent.Extent{Offset: at, Size: n}.Bytes(r, maxRARHeader) }
	main, valid := parse(read)
	at += main.headerLen
	next, isNextValid := parse(read)
	header := read(next.headerLen)
	if !valid || !isNextValid || !bytes.Contains(header, []byte("CMT")) || !asFile(header) {
		return nil, nil
	}
	data := extent.Extent{Offset: at + next.headerLen, Size: next.dataLen}.Bytes(r, maxComment)
	alone := slices.Concat(extent.Extent{Size: at}.Bytes(r, at), header, data)
	var failure error
	err = Walk("rar", bytes.NewReader(alone), int64(len(alone)), nil, func(entry Entry) error {
		_, failure = entry.Extract(func(content io.Reader) (err error) {
			comment, err = io.ReadAll(io.LimitReader(content, maxComment))
			return err
		})
		return io.EOF
	})
	if comment != nil {
		return comment, failure
	}
	return nil, err
}

func rar4CommentAsFile(header []byte) bool {
	const service, file = 0x7a, 0x74
	if header[2] != service {
		return false
	}
	header[2] = file
	le.PutUint16(header, uint16(crc32.ChecksumIEEE(header[2:])))
	return true
}

func rar5CommentAsFile(header []byte) bool {
	const service, file = 3, 2
	fields := extent.Little(header, 4)
	fields.Uvarint()
	if len(fields.Rest) == 0 || fields.Rest[0] != service {
		return false
	}
	fields.Rest[0] = file
	le.PutUint32(header, crc32.ChecksumIEEE(header[4:]))
	return true
}

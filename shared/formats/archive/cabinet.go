package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	cabinetWindow = 32 << 10
	// maxCabinetGap bounds the bytes that are expanded and belong to no file, across a cabinet.
	maxCabinetGap = 16 << 20
)

type cabinetFile struct {
	name         string
	size, offset int64
	folder       int
	hidden       bool
}

// walkCabinet reads Microsoft cabinets that are stored or compressed with MSZIP.
func walkCabinet(r *io.SectionReader, _ []string, visit Visitor) error {
	folders, files, err := listCabinet(r)
	if err != nil {
		return err
	}
	slices.SortStableFunc(files, func(a, b cabinetFile) int {
		return cmp.Or(cmp.Compare(a.folder, b.folder), cmp.Compare(a.offset, b.offset))
	})
	var gaps int64
	var folder cabinetFolder // a copy, so that only one folder's block is held
	for i, file := range files {
		if file.folder < len(folders) && (i == 0 || file.folder != files[i-1].folder) {
			folder = folders[file.folder]
		}
		entry := Entry{Name: file.name, Hidden: file.hidden, Extract: func(consume Consumer) (string, error) {
			if file.folder >= len(folders) {
				return "", errors.New("it continues in another cabinet")
			}
			if folder.method > 1 {
				return "", fmt.Errorf("LZX and Quantum compression are %w", ErrUnsupported)
			}
			gap := file.offset - folder.position
			if gaps += max(gap, 0); gap < 0 || gaps > maxCabinetGap {
				return "", errors.New("its data is out of place")
			}
			if _, err := io.CopyN(io.Discard, &folder, gap); err != nil {
				return "", err
			}
			return "", consume(io.LimitReader(&folder, file.size))
		}}
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

func listCabinet(r *io.SectionReader) (folders []cabinetFolder, files []cabinetFile, err error) {
	const hasPrevious, hasNext, hasReserve = 1, 2, 4
	in := bufio.NewReader(r)
	take := func(n int) []byte {
		field := make([]byte, n)
		if _, failure := io.ReadFull(in, field); failure != nil {
			err = io.ErrUnexpectedEOF
		}
		return field
	}
	text := func() string {
		field, failure := in.ReadSlice(0)
		if failure != nil {
			err = io.ErrUnexpectedEOF
		}
		return string(bytes.TrimSuffix(field, []byte{0}))
	}
	header, reserve := take(36), make([]byte, 4)
	flags := le.Uint16(header[30:])
	if flags&hasReserve != 0 {
		reserve = take(4)
		take(int(le.Uint16(reserve)))
	}
	for _, neighbour := range []uint16{hasPrevious, hasNext} {
		if flags&neighbour != 0 {
			text()
			text()
		}
	}
	for i := uint16(0); i < le.Uint16(header[26:]) && err == nil; i++ {
		field := take(8 + int(reserve[2]))
		folders = append(folders, cabinetFolder{
			file: r, next: int64(le.Uint32(field)), blocks: le.Uint16(field[4:]), method: field[6] & 0x0f, reserve: int64(reserve[3]),
		})
	}
	in.Reset(io.NewSectionReader(r, int64(le.Uint32(header[16:])), r.Size()))
	for i := uint16(0); i < le.Uint16(header[28:]) && err == nil; i++ {
		field := take(16)
		files = append(files, cabinetFile{
			text(), int64(le.Uint32(field)), int64(le.Uint32(field[4:])), int(le.Uint16(field[8:])), field[14]&dosHidden != 0,
		})
	}
	return folders, files, err
}

// cabinetFolder reads a run of blocks, each of which may refer to the one before.
type cabinetFolder struct {
	file                    io.ReaderAt
	next, reserve, position int64
	blocks                  uint16
	method                  byte
	block, unread           []byte
}

func (f *cabinetFolder) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		if err := f.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.unread)
	f.unread, f.position = f.unread[n:], f.position+int64(n)
	return n, nil
}

func (f *cabinetFolder) advance() (err error) {
	var header [8]byte
	if _, err := f.file.ReadAt(header[:], f.next); err != nil || f.blocks == 0 {
		return io.ErrUnexpectedEOF
	}
	start, length := f.next+8+f.reserve, int64(le.Uint16(header[4:]))
	f.next, f.blocks = start+length, f.blocks-1
	var content io.Reader = io.NewSectionReader(f.file, start, length)
	if f.method == 1 {
		const mark = int64(len("CK"))
		content = flate.NewReaderDict(io.NewSectionReader(f.file, start+mark, max(length-mark, 0)), f.block)
	}
	if f.block, err = io.ReadAll(io.LimitReader(content, cabinetWindow)); err == nil && len(f.block) == 0 {
		err = io.ErrUnexpectedEOF
	}
	f.unread = f.block
	return err
}

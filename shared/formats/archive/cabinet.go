package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/lz"
)

const (
	cabinetWindow = 32 << 10

	cabinetStored = 0
	cabinetMSZIP  = 1
	cabinetLZX    = 3
)

type cabinetFile struct {
	solidFile
	folder int
}

// walkCabinet reads Microsoft cabinets that are stored, or compressed with MSZIP or LZX.
func walkCabinet(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	folders, files, err := listCabinet(r, claims)
	if err != nil {
		return err
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	page, byFolder := codePageOf(names), make([][]solidFile, len(folders)+1)
	for _, file := range files {
		file.Name, file.folder = decodeName(page, file.Name), min(file.folder, len(folders))
		byFolder[file.folder] = append(byFolder[file.folder], file.solidFile)
	}
	unlisted := int64(maxUnlisted)
	// Each folder is a copy, so that only one window is held.
	for i, folder := range folders {
		stream := solid{next: folder.advance, unlisted: &unlisted}
		if err := stream.walk(byFolder[i], visit); err != nil {
			return err
		}
	}
	for _, file := range byFolder[len(folders)] {
		file.Extract = func(Consumer) (string, error) { return "", errors.New("it continues in another cabinet") }
		if err := visit(file.Entry); err != nil {
			return err
		}
	}
	return nil
}

func listCabinet(r *io.SectionReader, claims *layout.Layout) (folders []cabinetFolder, files []cabinetFile, err error) {
	const hasPrevious, hasNext, hasReserve = 1, 2, 4
	in := newSource(4096).reset(r)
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
			file: r, claims: claims, next: int64(le.Uint32(field)), blocks: le.Uint16(field[4:]), method: field[6] & 0x0f, windowBits: int(field[7] & 0x1f),
			reserve: int64(reserve[3]),
		})
	}
	claims.Claim(coverage.Structure, 0, in.used())
	filesAt := int64(le.Uint32(header[16:]))
	in.reset(io.NewSectionReader(r, filesAt, r.Size()))
	for i := uint16(0); i < le.Uint16(header[28:]) && err == nil; i++ {
		field := take(16)
		entry := Entry{Name: text(), Hidden: field[14]&dosHidden != 0}
		files = append(files, cabinetFile{solidFile{entry, int64(le.Uint32(field)), int64(le.Uint32(field[4:]))}, int(le.Uint16(field[8:]))})
	}
	claims.Claim(coverage.Structure, filesAt, in.used())
	return folders, files, err
}

// cabinetFolder reads a run of blocks, each of which may refer to those before.
type cabinetFolder struct {
	file          io.ReaderAt
	claims        *layout.Layout
	next, reserve int64
	blocks        uint16
	method        byte
	windowBits    int
	block         []byte
	lzx           *lz.LZX
}

func (f *cabinetFolder) advance() (_ []byte, err error) {
	var header [8]byte
	if _, err := f.file.ReadAt(header[:], f.next); err != nil || f.blocks == 0 {
		return nil, io.EOF
	}
	start, length := f.next+8+f.reserve, int64(le.Uint16(header[4:]))
	f.claims.Claim(coverage.Structure, f.next, start-f.next)
	f.next, f.blocks = start+length, f.blocks-1
	var used int
	f.block, used, err = f.expand(extent.Extent{Offset: start, Size: length}.Bytes(f.file, length), int(le.Uint16(header[6:])))
	if err == nil && (len(f.block) == 0 || len(f.block) > cabinetWindow) {
		err = io.ErrUnexpectedEOF
	}
	f.claims.Claim(KindOf(err), start, int64(used))
	return f.block, err
}

func (f *cabinetFolder) expand(packed []byte, size int) (block []byte, used int, err error) {
	switch f.method {
	case cabinetStored:
		return packed, len(packed), nil
	case cabinetMSZIP:
		rest := bytes.NewReader(bytes.TrimPrefix(packed, []byte("CK")))
		block, err = io.ReadAll(io.LimitReader(flate.NewReaderDict(rest, f.block), cabinetWindow+1))
		return block, len(packed) - rest.Len(), err
	case cabinetLZX:
		if f.lzx == nil {
			if f.lzx, err = lz.NewLZX(f.windowBits); err != nil {
				return nil, 0, err
			}
		}
		return f.lzx.Frame(packed, size)
	}
	return nil, 0, fmt.Errorf("the compression named Quantum is %w", ErrUnsupported)
}

package archive

import (
	"errors"
	"io"
	"math/bits"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/lz"
)

const (
	chmStorage = "::DataSpace/Storage/MSCompressed/"
	// maxPackedFrame is the most that a frame of LZX takes.
	maxPackedFrame = lz.FrameLen + 6<<10
)

var errHelpDirectory = errors.New("its directory is malformed")

// walkCHM reads compiled HTML help, whose files are stored or are in one stream of LZX.
func walkCHM(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
	const headerLen = 0x60
	header := extent.Extent{Size: headerLen}.Bytes(r, headerLen)
	fields := extent.Little(header, 0x38)
	sizes, directory := extent.Within(fields.U64(), fields.U64(), r.Size()), extent.Within(fields.U64(), fields.U64(), r.Size())
	contentAt := fields.U64()
	if directory.Size > maxDirectory {
		return errLargeDirectory
	}
	claims.Claim(coverage.Structure, 0, headerLen)
	claims.Claim(coverage.Structure, sizes.Offset, min(sizes.Size, headerLen))
	claims.Claim(coverage.Structure, directory.Offset, directory.Size)
	stored, compressed, damage := listCHM(directory.Bytes(r, maxDirectory))
	var content, control, resets extent.Extent
	for _, file := range stored {
		at := extent.Within(contentAt+uint64(file.offset), uint64(file.size), r.Size())
		switch name, _ := strings.CutPrefix(file.Name, chmStorage); {
		case name == "Content":
			content = at
			continue
		case name == "ControlData":
			control = at
		case strings.HasSuffix(name, "/ResetTable"):
			resets = at
		}
		claims.Claim(coverage.Piece, at.Offset, at.Size)
		file.Extract = Plain("", Exactly(at.Reader(r), file.size)).Extract
		if err := visit(file.Entry); err != nil {
			return err
		}
	}
	unlisted := int64(maxUnlisted)
	stream := solid{next: chmFrames(r, content, control.Bytes(r, 32), resets.Bytes(r, maxDirectory), claims), unlisted: &unlisted}
	return errors.Join(stream.walk(compressed, visit), damage)
}

func listCHM(directory []byte) (stored, compressed []solidFile, err error) {
	const entriesAt = 0x14
	headerLen, chunkLen := int(extent.Little(directory, 8).U32()), int(extent.Little(directory, 0x10).U32())
	if headerLen > len(directory) || chunkLen <= entriesAt {
		return nil, nil, errHelpDirectory
	}
	for chunk := range slices.Chunk(directory[headerLen:], chunkLen) {
		end := chunkLen - int(extent.Little(chunk, 4).U32())
		if !strings.HasPrefix(string(chunk), "PMGL") {
			continue
		}
		if end < entriesAt || end > len(chunk) {
			return stored, compressed, errHelpDirectory
		}
		for in := extent.Little(chunk[:end], entriesAt); len(in.Rest) > 0; {
			name := strings.TrimPrefix(string(in.Take(uint64(chmNumber(in)))), "/")
			section, file := chmNumber(in), solidFile{offset: chmNumber(in), size: chmNumber(in)}
			file.Name, file.IsTable = name, strings.IndexAny(name, "#$:") == 0
			switch {
			case in.Short:
				err = errHelpDirectory
			case file.size == 0:
			case section == 0:
				stored = append(stored, file)
			default:
				compressed = append(compressed, file)
			}
		}
	}
	return stored, compressed, err
}

// chmNumber reads seven bits from each byte, the highest first.
func chmNumber(in *extent.Cursor) (n int64) {
	for {
		next := in.U8()
		n = (n<<7 | int64(next&0x7f)) & (1<<48 - 1)
		if next < 0x80 {
			return n
		}
	}
}

// chmFrames takes each frame from where the table of resets says, as the viewer does.
func chmFrames(r io.ReaderAt, content extent.Extent, control, resets []byte, claims *layout.Layout) func() ([]byte, error) {
	settings := extent.Little(control, 8)
	version, interval, window := settings.U32(), int64(settings.U32()), int64(settings.U32())
	if version == 2 {
		interval, window = interval*lz.FrameLen, window*lz.FrameLen
	}
	decoder, err := lz.NewLZX(bits.Len64(uint64(window)) - 1)
	size := int64(extent.Little(resets, 0x10).U64())
	offsets := extent.Little(resets, uint64(extent.Little(resets, 0x0c).U32()))
	var expanded, next int64
	return func() ([]byte, error) {
		if err != nil {
			return nil, err
		}
		if expanded >= size {
			return nil, io.EOF
		}
		if stated := offsets.U64(); interval > 0 && expanded%interval == 0 {
			decoder.Reset()
			if !offsets.Short {
				next = int64(min(stated, uint64(content.Size)))
			}
		}
		packed := extent.Extent{Offset: content.Offset + next, Size: content.Size - next}
		frame, used, err := decoder.Frame(packed.Bytes(r, maxPackedFrame), int(min(lz.FrameLen, size-expanded)))
		claims.Claim(KindOf(err), packed.Offset, int64(used))
		expanded, next = expanded+lz.FrameLen, next+int64(used)
		return frame, err
	}
}

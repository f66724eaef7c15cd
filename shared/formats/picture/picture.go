// Package picture decodes pictures into greys, within a budget of pixels.
package picture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// MaxPixels bounds one picture, which is held whole in memory.
const MaxPixels = 52 << 20

// The reasons for which a picture is not decoded, apart from damage.
var (
	ErrUnsupported = errors.New("its coding has no decoder here")
	ErrLimit       = errors.New("it is past the limit of pixels")
)

// Budget is the pixels that may still be decoded or drawn.
type Budget int64

// Spend takes a picture's pixels from the budget, unless they are too many.
func (b *Budget) Spend(width, height int) error {
	if width > MaxPixels || height > MaxPixels || int64(width)*int64(height) > min(MaxPixels, int64(*b)) {
		return ErrLimit
	}
	*b -= Budget(width * height)
	return nil
}

type format struct {
	offset int
	magic  string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}

var formats = []format{
	{0, "\x89PNG", png.DecodeConfig, png.Decode},
	{0, "\xff\xd8\xff", jpeg.DecodeConfig, jpeg.Decode},
	{0, "GIF8", gif.DecodeConfig, gif.Decode},
	{0, "BM", bmp.DecodeConfig, bmp.Decode},
	{0, "II*\x00", tiff.DecodeConfig, tiff.Decode},
	{0, "MM\x00*", tiff.DecodeConfig, tiff.Decode},
	{8, "WEBP", webp.DecodeConfig, webp.Decode},
}

// headLen is as much as tells the formats apart.
const headLen = 44

// Decode hands over a picture's greys, and those of each frame of a GIF. One narrower than minSide is passed over.
func Decode(r io.ReaderAt, size int64, minSide int, budget *Budget, visit func(*image.Gray)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its decoder failed: %v", cause)
		}
	}()
	head := make([]byte, headLen)
	_, _ = r.ReadAt(head, 0)
	if isMetafile(head) {
		return decodeMetafile(r, size, minSide, budget, visit)
	}
	prefix := bitmapHeader(head)
	open := func() io.Reader {
		return bufio.NewReader(io.MultiReader(bytes.NewReader(prefix), io.NewSectionReader(r, 0, size)))
	}
	f, ok := formatOf(append(prefix, head...))
	if !ok {
		return ErrUnsupported
	}
	config, err := f.config(open())
	if err != nil || min(config.Width, config.Height) < minSide {
		return err
	}
	if err := budget.Spend(config.Width, config.Height); err != nil {
		return err
	}
	if f.magic == "GIF8" {
		return decodeFrames(open, config, budget, visit)
	}
	decoded, err := f.decode(open())
	if err == nil {
		visit(Grey(decoded))
	}
	return err
}

func formatOf(head []byte) (format, bool) {
	for _, f := range formats {
		if bytes.HasPrefix(head[f.offset:], []byte(f.magic)) {
			return f, true
		}
	}
	return format{}, false
}

// bitmapHeader returns the file header that a bitmap in a document or a resource lacks, or nil for anything else.
func bitmapHeader(head []byte) []byte {
	const fileHeaderLen, entryLen = 14, 4
	le := binary.LittleEndian
	infoLen, bits, colours := le.Uint32(head), le.Uint16(head[14:]), le.Uint32(head[32:])
	if infoLen != 40 && infoLen != 108 && infoLen != 124 {
		return nil
	}
	if colours == 0 && bits <= 8 {
		colours = 1 << bits
	}
	return le.AppendUint32(append([]byte("BM"), make([]byte, 8)...), fileHeaderLen+infoLen+entryLen*colours)
}

package picture

import (
	"bufio"
	"image"
	"image/draw"
	"image/gif"
	"io"
)

// maxFramesShown is how many frames of an animation are handed over, evenly spread. A code must stay up to be scanned.
const maxFramesShown = 12

// decodeFrames lays each frame over the last. An animation too long to hold in memory gives its first frame and ErrLimit.
func decodeFrames(open func() io.Reader, config image.Config, budget *Budget, visit func(*image.Gray)) error {
	count, pixels := measureFrames(bufio.NewReader(open()))
	var limit error
	if count > 1 {
		limit = budget.Spend(pixels, 1)
	}
	if count > 1 && limit == nil {
		if animation, err := gif.DecodeAll(open()); err == nil {
			screen := image.NewRGBA(image.Rect(0, 0, config.Width, config.Height))
			every := (len(animation.Image) + maxFramesShown - 1) / maxFramesShown
			for i, frame := range animation.Image {
				draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
				if i%every != 0 && i != len(animation.Image)-1 {
					continue
				}
				if err := budget.Spend(config.Width, config.Height); err != nil {
					return err
				}
				visit(Grey(screen))
			}
			return nil
		}
	}
	first, err := gif.Decode(open())
	if err != nil {
		return err
	}
	visit(Grey(first))
	return limit
}

// measureFrames walks a GIF's blocks, since its decoder allocates for every frame before it says how many there are.
func measureFrames(r *bufio.Reader) (count, pixels int) {
	const extension, descriptor, hasColours, frameCost = 0x21, 0x2c, 0x80, 4096
	take := func(n int) []byte {
		field := make([]byte, n)
		_, _ = io.ReadFull(r, field)
		return field
	}
	skipColours := func(flags byte) {
		if flags&hasColours != 0 {
			_, _ = r.Discard(3 << (flags&7 + 1))
		}
	}
	skipColours(take(13)[10])
	for {
		switch take(1)[0] {
		case descriptor:
			fields := take(9)
			width, height := int(fields[4])|int(fields[5])<<8, int(fields[6])|int(fields[7])<<8
			count, pixels = count+1, pixels+width*height+frameCost
			skipColours(fields[8])
		case extension:
		default:
			return count, pixels
		}
		take(1)
		for length, _ := r.ReadByte(); length > 0; length, _ = r.ReadByte() {
			_, _ = r.Discard(int(length))
		}
	}
}

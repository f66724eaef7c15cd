package qr

import (
	"image"

	"github.com/makiuchi-d/gozxing"
)

const (
	blockSide = 8
	// leastContrast is the range of greys under which a neighbourhood is one flat shade.
	leastContrast = 28

	light, dark, outside = 0, 1, 2
)

// bitmap holds one shade, light or dark, for each pixel.
type bitmap struct {
	width, height int
	shades        []byte
	// matrices holds the bitmap in gozxing's form, by the shade that is ink.
	matrices [2]*gozxing.BitMatrix
}

type greyRange struct{ low, high byte }

var emptyRange = greyRange{low: 0xff}

func (r greyRange) with(other greyRange) greyRange {
	return greyRange{min(r.low, other.low), max(r.high, other.high)}
}

func (r greyRange) middle() uint { return (uint(r.low) + uint(r.high) + 1) / 2 }

// binarize splits each block at the middle of the greys around it, and a flat one at the middle of the picture's.
func binarize(picture *image.Gray) *bitmap {
	b := &bitmap{width: picture.Rect.Dx(), height: picture.Rect.Dy()}
	b.shades = make([]byte, b.width*b.height)
	blocks, whole := blockRanges(picture)
	thresholds := make([]uint, len(blocks[0]))
	for y := range b.height {
		if y%blockSide == 0 {
			for x := range thresholds {
				around := rangeAround(blocks, x, y/blockSide)
				if around.high-around.low < leastContrast {
					around = whole
				}
				thresholds[x] = around.middle()
			}
		}
		out := b.shades[y*b.width:][:b.width]
		for x, grey := range row(picture, y) {
			out[x] = byte((uint(grey)-thresholds[x/blockSide])>>8) & dark
		}
	}
	return b
}

func blockRanges(picture *image.Gray) (blocks [][]greyRange, whole greyRange) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	whole = emptyRange
	for top := 0; top < height; top += blockSide {
		var line []greyRange
		for left := 0; left < width; left += blockSide {
			low, high := uint(0xff), uint(0)
			for y := top; y < min(top+blockSide, height); y += 2 {
				for _, grey := range row(picture, y)[left:min(left+blockSide, width)] {
					low, high = min(low, uint(grey)), max(high, uint(grey))
				}
			}
			block := greyRange{byte(low), byte(high)}
			line, whole = append(line, block), whole.with(block)
		}
		blocks = append(blocks, line)
	}
	return blocks, whole
}

func rangeAround(blocks [][]greyRange, x, y int) greyRange {
	around := emptyRange
	for _, line := range blocks[max(y-1, 0):min(y+2, len(blocks))] {
		for _, block := range line[max(x-1, 0):min(x+2, len(line))] {
			around = around.with(block)
		}
	}
	return around
}

func (b *bitmap) at(x, y int) byte {
	if x < 0 || y < 0 || x >= b.width || y >= b.height {
		return outside
	}
	return b.shades[y*b.width+x]
}

func (b *bitmap) matrix(ink byte) *gozxing.BitMatrix {
	if b.matrices[ink] == nil {
		matrix, _ := gozxing.NewBitMatrix(b.width, b.height)
		for y := range b.height {
			for x, shade := range b.shades[y*b.width:][:b.width] {
				if shade == ink {
					matrix.Set(x, y)
				}
			}
		}
		b.matrices[ink] = matrix
	}
	return b.matrices[ink]
}

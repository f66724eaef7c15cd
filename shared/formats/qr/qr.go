// Package qr finds and decodes the QR codes in a grey picture: upright, turned, mirrored, slanted or light on dark.
//
// It seeks the three corner marks itself, in one pass for both polarities, so that a picture without a code costs
// little. Sampling under perspective and error correction are gozxing's.
package qr

import (
	"image"
	"slices"
)

// MinSide is the modules across the smallest code, and so the fewest pixels that can hold one.
const MinSide = 21

// Found is what a search came to.
type Found struct {
	// Texts holds the content of each distinct code.
	Texts []string
	// Damaged says that a code was seen and that fewer were decoded.
	Damaged bool
	// Cut says that the search met its limit of work.
	Cut bool
}

// Add joins another search's result to this one.
func (f *Found) Add(other Found) {
	for _, text := range other.Texts {
		if !slices.Contains(f.Texts, text) {
			f.Texts = append(f.Texts, text)
		}
	}
	f.Damaged, f.Cut = f.Damaged || other.Damaged, f.Cut || other.Cut
}

// Search looks at the picture, and at each halving of it, which evens out noise and the gaps between dotted modules.
func Search(picture *image.Gray) Found {
	const leastHalved = 4 * MinSide
	var found Found
	for {
		side := min(picture.Rect.Dx(), picture.Rect.Dy())
		if side >= MinSide {
			found.Add(decodeAll(binarize(picture)))
		}
		if side < leastHalved {
			found.Damaged = found.Damaged && len(found.Texts) == 0
			return found
		}
		picture = halve(picture)
	}
}

func row(picture *image.Gray, y int) []byte {
	return picture.Pix[y*picture.Stride:][:picture.Rect.Dx()]
}

func halve(picture *image.Gray) *image.Gray {
	half := image.NewGray(image.Rect(0, 0, picture.Rect.Dx()/2, picture.Rect.Dy()/2))
	for y := range half.Rect.Dy() {
		upper, lower, out := row(picture, 2*y), row(picture, 2*y+1), row(half, y)
		for x := range out {
			out[x] = byte((uint(upper[2*x]) + uint(upper[2*x+1]) + uint(lower[2*x]) + uint(lower[2*x+1])) / 4)
		}
	}
	return half
}

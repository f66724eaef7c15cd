package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
)

var small = &image.Gray{Pix: bytes.Repeat([]byte{0, 0xff}, 8), Stride: 4, Rect: image.Rect(0, 0, 4, 4)}

func encoded(t testing.TB, encode func(io.Writer, image.Image) error) []byte {
	var data bytes.Buffer
	if err := encode(&data, small); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func samples(t testing.TB) map[string][]byte {
	const fileHeaderLen = 14
	bitmap := encoded(t, bmp.Encode)
	return map[string][]byte{
		"png": encoded(t, png.Encode), "bmp": bitmap, "bare bitmap": bitmap[fileHeaderLen:],
		"metafile": slices.Concat(make([]byte, 40), []byte(" EMF"), bitmap[fileHeaderLen:]),
		"gif":      encoded(t, func(w io.Writer, picture image.Image) error { return gif.Encode(w, picture, nil) }),
	}
}

func decode(data []byte, minSide int, budget Budget) (greys []*image.Gray, err error) {
	err = Decode(bytes.NewReader(data), int64(len(data)), minSide, &budget, func(grey *image.Gray) { greys = append(greys, grey) })
	return greys, err
}

func TestEachFormatAtTheBudgetAndPastIt(t *testing.T) {
	for name, data := range samples(t) {
		if got, err := decode(data, 4, 16); err != nil || len(got) != 1 || !bytes.Equal(got[0].Pix, small.Pix) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
		if got, err := decode(data, 4, 15); !errors.Is(err, ErrLimit) || got != nil {
			t.Errorf("%s past the budget: %v", name, err)
		}
		if got, err := decode(data, 5, 0); err != nil || got != nil {
			t.Errorf("%s is too small to cost anything: %v", name, err)
		}
	}
}

func TestWhatIsTransparentDiffersFromBlackAndWhite(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	picture.Set(1, 0, color.Black)
	picture.Set(2, 0, color.White)
	if got := Grey(picture).Pix; !bytes.Equal(got, []byte{Backdrop, 0, 0xff}) {
		t.Errorf("%v", got)
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const budget = 1 << 16
		greys, _ := decode(data, 1, budget)
		for _, grey := range greys {
			if grey.Rect.Dx()*grey.Rect.Dy() > budget {
				t.Errorf("%v is past the budget", grey.Rect)
			}
		}
	})
}

package qr

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tribunal/shared/formats/qr/qrtest"
)

const address = "https://a.test/code"

func turned(source *image.Gray, degrees float64, isInverted bool) *image.Gray {
	side := source.Rect.Dx()
	out := image.NewGray(image.Rect(0, 0, 2*side, 2*side))
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	for i := range out.Pix {
		x, y := float64(i%(2*side)-side), float64(i/(2*side)-side)
		at := image.Pt(int(x*cos-y*sin+float64(side)/2), int(x*sin+y*cos+float64(side)/2))
		out.Pix[i] = 0xff
		if at.In(source.Rect) {
			out.Pix[i] = source.GrayAt(at.X, at.Y).Y
		}
		if isInverted {
			out.Pix[i] ^= 0xff
		}
	}
	return out
}

func TestEveryAngleInBothPolarities(t *testing.T) {
	code := qrtest.Picture(address, 4)
	for degrees := 0; degrees < 360; degrees += 7 {
		if got := Search(turned(code, float64(degrees), degrees%2 == 1)); !slices.Equal(got.Texts, []string{address}) {
			t.Errorf("at %d degrees: %+v", degrees, got)
		}
	}
}

func TestASheetOfCodes(t *testing.T) {
	const across, pitch = 6, 90
	sheet := image.NewGray(image.Rect(0, 0, across*pitch, across*pitch))
	for i := range across * across {
		code := qrtest.Picture(fmt.Sprint(address, i), 3)
		draw.Draw(sheet, code.Rect.Add(image.Pt(i%across*pitch, i/across*pitch)), code, image.Point{}, draw.Src)
	}
	if got := Search(sheet); len(got.Texts) != across*across {
		t.Errorf("%d of %d", len(got.Texts), across*across)
	}
}

func TestACodePastRepairIsStated(t *testing.T) {
	code := qrtest.Picture(address, 4)
	draw.Draw(code, image.Rect(44, 44, 108, 108), image.Black, image.Point{}, draw.Src)
	if got := Search(code); got.Texts != nil || !got.Damaged {
		t.Errorf("%+v", got)
	}
}

func noise(side int) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	return picture
}

func TestNoiseHoldsNoCode(t *testing.T) {
	if got := Search(noise(600)); got.Texts != nil || got.Damaged || got.Cut {
		t.Errorf("%+v", got)
	}
}

func FuzzSearch(f *testing.F) {
	code := qrtest.Picture("a", 1)
	f.Add(code.Pix, byte(code.Stride))
	f.Fuzz(func(_ *testing.T, pixels []byte, width byte) {
		stride := max(int(width), 1)
		Search(&image.Gray{Pix: pixels, Stride: stride, Rect: image.Rect(0, 0, stride, len(pixels)/stride)})
	})
}

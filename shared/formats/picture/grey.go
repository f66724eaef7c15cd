package picture

import (
	"image"
	"image/color"
	"image/draw"
)

// Backdrop is the grey behind what is transparent. Both dark and white drawings stand out against it.
const Backdrop = 0xb8

// Luminance weighs red, green and blue as the eye does.
func Luminance(red, green, blue byte) byte {
	return byte((77*uint(red) + 150*uint(green) + 29*uint(blue)) >> 8)
}

func over(premultiplied, alpha byte) byte {
	return premultiplied + byte(Backdrop*uint(0xff-alpha)/0xff)
}

// Grey returns a picture's luminance, with its corner at the origin. It may share the picture's memory.
func Grey(source image.Image) *image.Gray {
	bounds := source.Bounds()
	atOrigin := image.Rectangle{Max: bounds.Size()}
	switch source := source.(type) {
	case *image.Gray:
		return &image.Gray{Pix: source.Pix, Stride: source.Stride, Rect: atOrigin}
	case *image.YCbCr:
		return &image.Gray{Pix: source.Y, Stride: source.YStride, Rect: atOrigin}
	case *image.Paletted:
		return fromPalette(source)
	}
	grey, line := image.NewGray(atOrigin), image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	for y := range bounds.Dy() {
		draw.Draw(line, line.Rect, source, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		out := grey.Pix[y*grey.Stride:][:bounds.Dx()]
		for x := range out {
			pixel := line.Pix[4*x:][:4]
			out[x] = over(Luminance(pixel[0], pixel[1], pixel[2]), pixel[3])
		}
	}
	return grey
}

func fromPalette(source *image.Paletted) *image.Gray {
	var greys [256]byte
	for i, entry := range source.Palette[:min(len(source.Palette), len(greys))] {
		c, _ := color.RGBAModel.Convert(entry).(color.RGBA)
		greys[i] = over(Luminance(c.R, c.G, c.B), c.A)
	}
	grey := &image.Gray{Pix: make([]byte, len(source.Pix)), Stride: source.Stride, Rect: image.Rectangle{Max: source.Rect.Size()}}
	for i, index := range source.Pix {
		grey.Pix[i] = greys[index]
	}
	return grey
}

package pdf

import (
	"bytes"
	"image"
	"io"

	"golang.org/x/image/ccitt"

	"tribunal/shared/formats/picture"
)

// leastSide is the pixels across the smallest picture that can hold a QR code.
const leastSide = 21

// renderImage hands over the greys of an image or a mask. A JPEG is a part with a reader of its own.
func (t *typesetter) renderImage(entries dictionary, data []byte, steps []step) {
	width, height := t.bounded(entries["Width"], 0, maxSide), t.bounded(entries["Height"], 0, maxSide)
	if t.canvas == nil || min(width, height) < leastSide {
		return
	}
	p := t.open(data, steps, allStages)
	var samples io.Reader = p
	rowBytes := int(t.sampleBytes(entries)) / height
	switch p.pending.filter {
	case "":
	case "CCITTFaxDecode":
		width = t.bounded(p.pending.parameters["Columns"], usualColumns, maxSide)
		samples, rowBytes = t.faxReader(p, p.pending.parameters, width, height), (width+7)/8
	case "JBIG2Decode":
		t.canvas.Skip(picture.ErrUnsupported)
		return
	default:
		return
	}
	if rowBytes == 0 {
		return
	}
	if err := t.canvas.Budget.Spend(width, height); err != nil {
		t.canvas.Skip(err)
		return
	}
	grey, row, convert := image.NewGray(image.Rect(0, 0, width, height)), make([]byte, rowBytes), t.converter(entries)
	for y := range height {
		if _, err := io.ReadFull(samples, row); err != nil {
			break
		}
		t.inflated += int64(rowBytes) // the stream is charged when it is handed over as a part
		convert(grey.Pix[y*width:][:width], row)
	}
	t.canvas.Visit(grey)
}

func (f *file) faxReader(coded io.Reader, parameters dictionary, columns, rows int) io.Reader {
	group := ccitt.Group3
	if f.integer(parameters["K"]) < 0 {
		group = ccitt.Group4
	}
	return ccitt.NewReader(coded, ccitt.MSB, group, columns, rows, &ccitt.Options{Align: f.isTrue(parameters["EncodedByteAlign"])})
}

// converter returns what turns a row of samples into greys. Which of two shades is the dark one does not matter.
func (f *file) converter(entries dictionary) func(greys, row []byte) {
	components, bits := f.components(entries["ColorSpace"]), f.bounded(entries["BitsPerComponent"], 1, 16)
	if f.isTrue(entries["ImageMask"]) || components == 0 {
		components, bits = 1, 1
	}
	shades := f.shades(entries["ColorSpace"], min(bits, 8))
	return func(greys, row []byte) {
		if bits == 8 && len(row) >= components*len(greys) {
			for x := range greys {
				greys[x] = shades[greyOf(row[x*components:][:components])]
			}
			return
		}
		colour, kept := make([]byte, components), min(bits, 8)
		for x := range min(len(greys), 8*len(row)/(components*bits)) {
			for i := range colour {
				at := (x*components + i) * bits
				colour[i] = shades[row[at/8]<<(at%8)>>(8-kept)]
			}
			greys[x] = greyOf(colour)
		}
	}
}

// shades maps a sample to its brightness, through the palette if the colour space has one.
func (f *file) shades(space object, bits int) (shades [256]byte) {
	for i := range 1 << bits {
		shades[i] = byte(i * 0xff / (1<<bits - 1))
	}
	items := f.list(space)
	if len(items) < 4 || f.name(items[0]) != "Indexed" && f.name(items[0]) != "I" {
		return shades
	}
	palette, components := bytes.NewBuffer(f.bytes(items[3])), max(f.components(items[1]), 1)
	for i := 0; i < len(shades) && palette.Len() >= components; i++ {
		shades[i] = greyOf(palette.Next(components))
	}
	return shades
}

// greyOf takes three components for red, green and blue, and four for inks.
func greyOf(colour []byte) byte {
	switch len(colour) {
	case 3:
		return picture.Luminance(colour[0], colour[1], colour[2])
	case 4:
		return byte(max(0, 0xff-int(picture.Luminance(colour[0], colour[1], colour[2]))-int(colour[3])))
	}
	return colour[0]
}

// Package qrtest makes QR codes for tests.
package qrtest

import (
	"image"
	"strings"

	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/encoder"
)

// Modules returns a code's rows, in which a dark module is true. It panics if no code holds the text.
func Modules(text string) (rows [][]bool) {
	code, err := encoder.Encoder_encode(text, decoder.ErrorCorrectionLevel_M, nil)
	if err != nil {
		panic(err)
	}
	for _, values := range code.GetMatrix().GetArray() {
		row := make([]bool, len(values))
		for x, value := range values {
			row[x] = value == 1
		}
		rows = append(rows, row)
	}
	return rows
}

// Picture returns a code with a margin of two modules.
func Picture(text string, scale int) *image.Gray {
	const margin = 2
	rows := Modules(text)
	side := (len(rows) + 2*margin) * scale
	picture := image.NewGray(image.Rect(0, 0, side, side))
	for i := range picture.Pix {
		x, y := i%side/scale-margin, i/side/scale-margin
		if min(x, y) < 0 || max(x, y) >= len(rows) || !rows[y][x] {
			picture.Pix[i] = 0xff
		}
	}
	return picture
}

// Written joins what module gives for each module, with rowEnd after each row.
func Written(text, rowEnd string, module func(x, y int, isDark bool) string) string {
	var out strings.Builder
	for y, row := range Modules(text) {
		for x, isDark := range row {
			out.WriteString(module(x, y, isDark))
		}
		out.WriteString(rowEnd)
	}
	return out.String()
}

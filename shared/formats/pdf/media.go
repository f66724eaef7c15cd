package pdf

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

const (
	maxSide      = 1 << 20
	usualColumns = 1728
	// maxCoded is how much of a font, a fax, a JBIG2 picture or a mesh is checked.
	maxCoded = 64 << 20
	// glyphMapBytes holds two bytes for each of a font's possible characters.
	glyphMapBytes = 2 << 16
)

// measure returns a stream's content again, and how much of its start is samples.
// A JPEG or a TrueType font has none by this count, since it has a reader of its own.
func (f *file) measure(entries dictionary, as use, p *pipeline) (content io.Reader, mediaBytes int64) {
	var check func(coded []byte) int
	switch coding := p.pending.filter; {
	case coding == "" && as == imageUse:
		return p, f.sampleBytes(entries)
	case coding == "" && as == functionUse:
		return p, f.functionBytes(entries)
	case coding == "" && as == glyphMapUse:
		return p, glyphMapBytes
	case coding == "" && as == fontUse:
		check = fontBytes
	case coding == "" && as == shadingUse:
		check = func(coded []byte) int { return f.meshBytes(entries, coded) }
	case coding == "" && as == symbolsUse, coding == "JBIG2Decode" && as == imageUse:
		check = segmentBytes
	case coding == "CCITTFaxDecode" && as == imageUse:
		check = func(coded []byte) int { return f.faxBytes(entries, p.pending.parameters, coded) }
	default:
		return p, 0
	}
	coded, _ := io.ReadAll(io.LimitReader(p, maxCoded))
	return io.MultiReader(bytes.NewReader(coded), p), int64(check(coded))
}

func (f *file) sampleBytes(image dictionary) int64 {
	bits := f.components(image["ColorSpace"]) * f.bounded(image["BitsPerComponent"], 0, 16)
	if f.isTrue(image["ImageMask"]) {
		bits = 1
	}
	rowBytes := (int64(f.bounded(image["Width"], 0, maxSide))*int64(bits) + 7) / 8
	return rowBytes * int64(f.bounded(image["Height"], 0, maxSide))
}

// components is zero for what is no colour space.
func (f *file) components(space object) int {
	const mostComponents = 32
	items := f.list(space)
	if len(items) == 0 {
		return 0
	}
	switch family := f.name(items[0]); {
	case slices.Contains([]name{"DeviceGray", "G", "CalGray", "Indexed", "I", "Separation"}, family):
		return 1
	case slices.Contains([]name{"DeviceRGB", "RGB", "CalRGB", "Lab"}, family):
		return 3
	case family == "DeviceCMYK" || family == "CMYK":
		return 4
	case family == "ICCBased" && len(items) > 1:
		return f.bounded(f.dictionary(items[1])["N"], 0, 4)
	case family == "DeviceN" && len(items) > 1:
		return min(len(f.list(items[1])), mostComponents)
	}
	return 0
}

func (f *file) functionBytes(function dictionary) int64 {
	const sampledType, mostBits = 0, 1 << 32
	sizes := f.wholeList(function["Size"])
	if f.integer(function["FunctionType"]) != sampledType || len(sizes) == 0 {
		return 0
	}
	bits := int64(f.bounded(function["BitsPerSample"], 0, 32) * (len(f.wholeList(function["Range"])) / 2))
	for _, size := range sizes {
		bits = min(bits*int64(f.bounded(size, 0, maxSide)), mostBits)
	}
	return (bits + 7) / 8
}

// meshBytes walks the vertices or patches of a shading, for as long as their edge flags are valid.
func (f *file) meshBytes(shading dictionary, data []byte) (end int) {
	const triangles, lattice, coonsPatches, tensorPatches = 4, 5, 6, 7
	kind, components := f.integer(shading["ShadingType"]), f.components(shading["ColorSpace"])
	if shading["Function"] != nil {
		components = 1
	}
	pointBits, colourBits := 2*f.bounded(shading["BitsPerCoordinate"], 0, 32), components*f.bounded(shading["BitsPerComponent"], 0, 16)
	flagBits := f.bounded(shading["BitsPerFlag"], 0, 8)
	if kind == lattice {
		flagBits = 0
	}
	for end < len(data) && kind >= triangles && kind <= tensorPatches && pointBits > 0 && colourBits > 0 {
		flag, points, colours := data[end]>>(8-flagBits), 1, 1
		if kind >= coonsPatches {
			points, colours = 12+4*(kind-coonsPatches), 4
		}
		if kind >= coonsPatches && flag != 0 {
			points, colours = points-4, 2
		}
		next := end + (flagBits+points*pointBits+colours*colourBits+7)/8
		if flag > 3 || next > len(data) {
			break
		}
		end = next
	}
	return end
}

// byteByByte keeps a decoder from reading ahead, so that what it used is known.
type byteByByte struct{ *bytes.Reader }

func (b byteByByte) Read(buffer []byte) (int, error) {
	return b.Reader.Read(buffer[:min(len(buffer), 1)])
}

// faxBytes decodes a fax, and returns the bytes that its rows took. It is zero if any row is missing.
func (f *file) faxBytes(image, parameters dictionary, coded []byte) int {
	const mostEndBytes = 10
	columns, rows := f.bounded(parameters["Columns"], usualColumns, maxSide), f.bounded(image["Height"], 0, maxSide)
	// Four pixels are about as much work as a byte of another filter.
	f.inflated -= int64(columns) * int64(rows) / 4
	if rows == 0 || !f.canInflate() {
		return 0
	}
	input := bytes.NewReader(coded)
	pixels := f.faxReader(byteByByte{input}, parameters, columns, rows)
	if _, err := io.CopyN(io.Discard, pixels, int64((columns+7)/8)*int64(rows)); err != nil {
		return 0
	}
	return min(len(coded)-input.Len()+mostEndBytes, len(coded))
}

// pictureSegments are JBIG2's types of segment, without the extension, which may hold anything.
var pictureSegments = []byte{0, 4, 6, 7, 16, 20, 22, 23, 36, 38, 39, 40, 42, 43, 48, 49, 50, 51, 52, 53}

// segmentBytes returns the end of the last of the whole JBIG2 segments with which data starts.
func segmentBytes(data []byte) (end int) {
	const leastHeaderBytes, longCount, longPageFlag = 11, 7, 0x40
	for len(data)-end >= leastHeaderBytes {
		header := data[end:]
		number, flags := binary.BigEndian.Uint32(header), header[4]
		referred, at := int(header[5]>>5), 6
		if referred == longCount {
			referred = int(binary.BigEndian.Uint32(header[5:]) & (1<<29 - 1))
			at = 9 + (referred+8)/8
		}
		switch {
		case number <= 1<<8:
			at += referred
		case number <= 1<<16:
			at += 2 * referred
		default:
			at += 4 * referred
		}
		if at++; flags&longPageFlag != 0 {
			at += 3
		}
		if !slices.Contains(pictureSegments, flags&0x3f) || at+4 > len(header) {
			break
		}
		size := at + 4 + int(binary.BigEndian.Uint32(header[at:]))
		if size > len(header) {
			break
		}
		end += size
	}
	return end
}

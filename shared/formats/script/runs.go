package script

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tribunal/shared/text"
)

const (
	kindText   = "text"
	kindMedia  = "media"
	kindStream = "stream"

	minRun     = 20
	minNumbers = 10
	// A run of minRealigned digits may have up to maxStray letters of other text before it.
	minRealigned, maxStray = 80, 16
	// minOpaque is the size from which bytes of no known kind are worth a mention.
	minOpaque = 256
	// minOpaqueNumbers is that size for a list of numbers, which is as often a table.
	minOpaqueNumbers = 8 << 10
	maxInflated      = 64 << 20
)

// run is the decoded content of an encoded stretch of text.
type run struct {
	steps      []string
	kind       string
	data       []byte
	cut        bool
	isInflated bool
	// rest is what followed the compressed stream that gave data.
	rest []byte
}

type runDecoder struct {
	inflater io.ReadCloser
	inflated int
}

// find yields the encoded runs of a text. Those that folding its strings would garble are sought in it as it was before.
func (d *runDecoder) find(source, unfolded string, shortest int) iter.Seq[run] {
	return func(yield func(run) bool) {
		offer := func(found run) bool {
			if found.kind == "" && len(found.data) < minOpaque && !found.cut {
				return true
			}
			return yield(found) && (len(found.rest) < minRun || yield(run{steps: found.steps, kind: kindStream, data: found.rest}))
		}
		for encoded := range encodedRuns(source, shortest) {
			if !d.offerLetters(encoded, shortest, offer) {
				return
			}
		}
		for step, data := range framedRuns(unfolded) {
			if !offer(d.classify(data, step)) {
				return
			}
		}
		for data := range base85Runs(unfolded) {
			// A stream that does not inflate is code that began like one by chance.
			found := d.classify(data, "base85")
			if (found.isInflated || kindOf(data) != "") && !offer(found) {
				return
			}
		}
		for data := range hexDumps(unfolded) {
			if !offer(d.classify(data, "hex dump")) {
				return
			}
		}
		isBare := isOneWord(unfolded)
		for step, data := range escapedRuns(unfolded) {
			// Escaped text in code is the folder's to read.
			found := d.classify(data, step)
			if (found.kind != kindText || found.isInflated || isBare) && !offer(found) {
				return
			}
		}
		for at := 0; at < len(source); at++ {
			if c := source[at]; c == '%' || c == '\\' || isDigit(c) && (at == 0 || !isWord(source[at-1])) {
				data, end := numbers(source, at)
				if len(data) >= minNumbers {
					// Tables of small numbers are everywhere, so only what reads as words or a file counts.
					found := d.classify(data, "char codes")
					isWorthy := found.kind != "" && (found.kind != kindText || wordy(found.data)) || len(data) >= minOpaqueNumbers
					if isWorthy && !offer(found) {
						return
					}
				}
				at = max(at, end-1)
			}
		}
	}
}

// offerLetters reads a run with - or _ in it as the base64 of addresses, or else as the runs between those.
func (d *runDecoder) offerLetters(encoded string, shortest int, offer func(run) bool) bool {
	if !strings.ContainsAny(encoded, "-_") {
		return offer(d.letters(encoded))
	}
	const rarestSign = 256
	signs := strings.Count(encoded, "-") + strings.Count(encoded, "_")
	if data, err := base64.RawURLEncoding.DecodeString(encoded); err == nil && len(encoded) >= minWrapped {
		if found := d.classify(data, "base64"); found.kind != "" || len(data) >= minOpaque && signs*rarestSign >= len(encoded) {
			return offer(found)
		}
	}
	for part := range strings.FieldsFuncSeq(encoded, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= shortest && !offer(d.letters(part)) {
			return false
		}
	}
	return true
}

func (d *runDecoder) letters(encoded string) run {
	if digits := hexOf(encoded); digits != "" {
		// A row of threes decodes to a row of threes, again and again.
		if len(strings.Trim(digits, "3")) < minRun/2 {
			return run{}
		}
		return d.aligned(digits, "hex", hex.DecodeString)
	}
	if len(encoded) >= minWrapped && strings.Trim(encoded, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" && strings.ContainsAny(encoded, "234567") {
		data, _ := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(encoded)
		return d.classify(data, "base32")
	}
	found := d.aligned(encoded, "base64", base64.RawStdEncoding.DecodeString)
	if found.kind == "" && !found.cut && len(encoded) >= 2*minRun {
		data, _ := base64.RawStdEncoding.DecodeString(reverse(encoded))
		if reversed := d.classify(data, "reversal", "base64"); reversed.kind != "" {
			return reversed
		}
	}
	return found
}

// hexOf returns a run's hexadecimal digits, if they are all of it but for a few letters at either end.
func hexOf(encoded string) string {
	start, end := len(encoded)/2, len(encoded)/2
	for start > 0 && isHex(encoded[start-1]) {
		start--
	}
	for end < len(encoded) && isHex(encoded[end]) {
		end++
	}
	if strays := len(encoded) - (end - start); strays > len("0x") && (strays > 2*maxStray || end-start < minRealigned) {
		return ""
	}
	return encoded[start:end]
}

// aligned decodes a run that may begin with the end of the word before it, which shifts each group of digits.
func (d *runDecoder) aligned(encoded, step string, decode func(string) ([]byte, error)) run {
	data, _ := decode(encoded)
	found := d.classify(data, step)
	if found.kind != "" || found.cut || len(encoded) < minRealigned {
		return found
	}
	for skip := 1; skip <= maxStray; skip++ {
		head, _ := decode(encoded[skip : skip+minRealigned-maxStray])
		if kind := kindOf(head); kind != "" && kind != kindMedia || isDeflated(head) {
			data, _ = decode(encoded[skip:])
			if shifted := d.classify(data, step); shifted.kind != "" {
				return shifted
			}
		}
	}
	// Text may also stand behind a start that is none.
	const group = 4
	for skip := 1; skip < group; skip++ {
		end := len(encoded) - (len(encoded)-skip)%group
		if tail, _ := decode(encoded[end-(minRealigned-maxStray) : end]); kindOf(tail) == kindText {
			data, _ = decode(encoded[skip:])
			return d.classify(data, step)
		}
	}
	return found
}

func isDeflated(head []byte) bool {
	return len(head) > 2 && (string(head[:3]) == "\x1f\x8b\x08" || head[0] == 0x78 && (int(head[0])<<8|int(head[1]))%31 == 0)
}

// numbers reads a list of byte values: 104,105 or 0x68, 0x69 or \x68\x69 or %68%69.
func numbers(source string, at int) (data []byte, end int) {
	for end = at; at < len(source); {
		base, width, rest := 10, 3, source[at:]
		switch {
		case strings.HasPrefix(rest, "0x"), strings.HasPrefix(rest, `\x`):
			base, width, at = 16, 2, at+2
		case rest[0] == '%':
			base, width, at = 16, 2, at+1
		}
		start := at
		for at < len(source) && at-start < width && (isDigit(source[at]) || base == 16 && isHex(source[at])) {
			at++
		}
		if at == start {
			break
		}
		value, err := strconv.ParseUint(source[start:at], base, 8)
		if err != nil || at < len(source) && isWord(source[at]) {
			break
		}
		data, end = append(data, byte(value)), at
		for at < len(source) && at-end < 16 && strings.IndexByte(", \t\r\n;", source[at]) >= 0 {
			at++
		}
	}
	return data, end
}

// wordy tells text from a table of numbers that happen to be printable.
func wordy(data []byte) bool {
	return !slices.IsSorted(data) && bytes.ContainsAny(data, " ./(") && bytes.ContainsAny(data, "aeiou")
}

func (d *runDecoder) classify(data []byte, steps ...string) run {
	found := run{steps: steps, kind: kindOf(data), data: data}
	if found.kind == kindText && len(data) > 3 && data[1] == 0 && data[2] != 0 {
		found.steps = append(steps, "UTF-16")
	}
	if found.kind != "" || len(data) < 16 {
		return found
	}
	// A gzip header with a comment or an extra field is opened as a file, so that those are read too.
	if string(data[:3]) == "\x1f\x8b\x08" && data[3]&0x14 != 0 {
		found.kind = kindStream
		return found
	}
	input := bytes.NewReader(data)
	inflater, step := d.decompressor(input, data)
	inflated, err := io.ReadAll(io.LimitReader(inflater, int64(maxInflated-d.inflated)))
	found.cut = len(inflated) > 0 && d.inflated+len(inflated) == maxInflated
	d.inflated += len(inflated)
	if kind := kindOf(inflated); kind != "" && (err == nil || step != "deflate") {
		return run{steps: append(steps, step), kind: kind, data: inflated, cut: found.cut, isInflated: true, rest: data[len(data)-input.Len():]}
	}
	if len(inflated) > 0 && step != "deflate" {
		found.kind = kindStream
	}
	return found
}

func (d *runDecoder) decompressor(input *bytes.Reader, data []byte) (io.Reader, string) {
	if data[0] == 0x1f {
		if reader, err := gzip.NewReader(input); err == nil {
			reader.Multistream(false)
			return reader, "gzip"
		}
	}
	if data[0] == 0x78 {
		if reader, err := zlib.NewReader(input); err == nil {
			return reader, "zlib"
		}
	}
	input.Reset(data)
	if resetter, ok := d.inflater.(flate.Resetter); !ok || resetter.Reset(input, nil) != nil {
		d.inflater = flate.NewReader(input)
	}
	return d.inflater, "deflate"
}

var signatures = []struct {
	offset      int
	magic, kind string
}{
	{0, "\x7fELF", "elf"}, {0, "\xcf\xfa\xed\xfe", "macho"}, {0, "PK\x03\x04", "zip"}, {0, "7z\xbc\xaf", "7z"},
	{0, "Rar!\x1a", "rar"}, {0, "MSCF\x00", "cab"}, {0, "%PDF-", "pdf"}, {0, "\xd0\xcf\x11\xe0", "ole"},
	{0, "L\x00\x00\x00\x01\x14", "lnk"}, {0x8001, "CD001", "iso"}, {0x8001, "BEA01", "iso"}, {257, "ustar", "tar"},
	{0, "conectix", "vhd"}, {0, "vhdxfile", "vhd"}, {0, "ITSF", "chm"}, {0, "\xfd7zXZ", "xz"},
	{0, "BZh", kindStream}, {0, "\x28\xb5\x2f\xfd", kindStream}, {0, "\x04\x22\x4d\x18", kindStream}, {0, "\x5d\x00\x00", kindStream},
	{0, "\x89PNG", kindMedia}, {0, "\xff\xd8\xff", kindMedia}, {0, "GIF8", kindMedia}, {0, "RIFF", kindMedia},
	{0, "wOF", kindMedia}, {0, "\x00\x01\x00\x00\x00", kindMedia}, {0, "\x00\x00\x01\x00", kindMedia},
	{0, "\x00asm", kindMedia}, {0, "\x30\x82", kindMedia},
}

func kindOf(data []byte) string {
	if len(data) < 8 {
		return ""
	}
	if len(data) > 128 && string(data[:2]) == "MZ" && bytes.Contains(data[:min(len(data), 4096)], []byte("PE\x00\x00")) {
		return "pe"
	}
	for _, s := range signatures {
		if len(data) > s.offset && bytes.HasPrefix(data[s.offset:], []byte(s.magic)) {
			return s.kind
		}
	}
	head := data[:min(len(data), 4096)]
	if encoding, mark := text.Sniff(head); encoding != text.UTF8 || mark > 0 {
		data = []byte(encoding.Decode(head[mark:]))
		head = data
	}
	if len(head) < 4 {
		return ""
	}
	share := printableShare(head)
	if share == 1 || len(head) >= 64 && (share > 0.95 || share > 0.6 && utf8.Valid(data) && !bytes.Contains(head, []byte{0})) {
		return kindText
	}
	return ""
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

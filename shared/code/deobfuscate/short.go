package deobfuscate

import (
	"bytes"
	"slices"

	"tribunal/shared/code/emulate"
	"tribunal/shared/code/index"
)

const (
	// maxShortChars is the length up to which a text has too few letters to show by itself that it is one.
	maxShortChars = 8
	maxShortTexts = 1024
)

// shortText is a text such as "GET", which is believed only if a decoder that gave a longer text made it.
type shortText struct {
	text    string
	wide    bool
	root    *index.Function
	sources []source
}

type source struct {
	addr   uint64
	reader *index.Function
}

func (in *interpreter) readerOf(read emulate.Read) *index.Function {
	return in.program.Containing(uint64(read.By - uint32(in.program.Base)))
}

func (in *interpreter) noteDecoder(text emulate.Text, s String) {
	if s.Addr == 0 || isOrdinary(s.Scheme) {
		return
	}
	first, _ := text.Span()
	for _, read := range slices.Backward(text.Reads[max(0, first-sourceLookBack):first]) {
		if read.Addr-in.program.Base == s.Addr {
			in.decoders[in.readerOf(read)] = true
			return
		}
	}
}

// isOrdinary reports the schemes that ordinary programs have too.
func isOrdinary(scheme string) bool { return scheme == Stack || scheme == Base64 || scheme == Hex }

func (in *interpreter) noteShort(text emulate.Text) {
	if text.Origin&emulate.Computed == 0 || !text.Terminated || text.Unstored || len(text.Value) > maxShortChars || len(in.short) >= maxShortTexts {
		return
	}
	if sources := in.sourcesOf(text); sources != nil {
		in.short = append(in.short, shortText{text.Value, text.Wide, in.root, sources})
	}
}

// sourcesOf returns, latest first, the places in the file that were read just before a text was begun, and at its length
// before it was finished.
func (in *interpreter) sourcesOf(text emulate.Text) (sources []source) {
	first, last := text.Span()
	from, size := max(0, first-sourceLookBack/2), uint64(len(encodeText(text.Value, text.Wide)))
	for _, start := range slices.Backward(text.Reads[from:first]) {
		addr := start.Addr - in.program.Base
		readsEnd := func(read emulate.Read) bool { return start.Addr+size-1-read.Addr < uint64(read.Size) }
		if uint64(len(in.program.Bytes(addr))) >= size && slices.ContainsFunc(text.Reads[from:last], readsEnd) {
			sources = append(sources, source{addr, in.readerOf(start)})
		}
	}
	return sources
}

// acceptShort adds the short texts that a known cipher yields from bytes that were read, or that a known decoder made.
func (in *interpreter) acceptShort() {
	var ciphers []Cipher
	for _, s := range in.found {
		same := func(c Cipher) bool { return c.Scheme == s.Scheme && c.Step == s.Step && bytes.Equal(c.Key, s.Key) }
		if len(s.Key) > 0 && len(ciphers) < 64 && !slices.ContainsFunc(ciphers, same) {
			ciphers = append(ciphers, s.Cipher)
		}
	}
	for _, short := range in.short {
		s, ok := in.explainShort(short, ciphers)
		at, known := in.byText[s.Text]
		switch {
		case !ok || len(in.found) >= maxStrings:
		case !known:
			in.byText[s.Text], in.found = len(in.found), append(in.found, s)
		case !slices.Contains(in.found[at].Functions, short.root.Start):
			in.found[at].Functions = append(in.found[at].Functions, short.root.Start)
		}
	}
}

func (in *interpreter) explainShort(short shortText, ciphers []Cipher) (String, bool) {
	plain := encodeText(short.text, short.wide)
	s := String{Text: short.text, Wide: short.wide, Size: len(plain), Functions: []uint64{short.root.Start}}
	for _, from := range short.sources {
		for _, cipher := range ciphers {
			if decoded, _ := cipher.Decode(in.program.Slice(from.addr, len(plain))); bytes.Equal(decoded, plain) {
				s.Cipher, s.Addr = cipher, from.addr
				return s, !in.isInsideFound(s.Addr)
			}
		}
	}
	// The key may be this string's own. Its bytes are then those that the function handed to the decoder, and that no
	// other string's key is.
	for _, from := range short.sources {
		encoded := in.program.Slice(from.addr, len(plain))
		isKey := slices.ContainsFunc(ciphers, func(c Cipher) bool { return len(c.Key) > 1 && bytes.HasPrefix(in.program.Bytes(from.addr), c.Key) })
		if from.reader != short.root && in.decoders[from.reader] && !isKey && !bytes.EqualFold(encoded, plain) && isAlphanumeric(s.Text) &&
			slices.ContainsFunc(short.root.Refs, func(ref uint64) bool { return from.addr-ref <= maxShortChars }) {
			s.Scheme, s.Addr = Custom, from.addr
			return s, slices.Contains(short.root.Refs, s.Addr) || !in.isInsideFound(s.Addr)
		}
	}
	return s, false
}

// isInsideFound reports whether an address is in the encoded bytes of a longer string.
func (in *interpreter) isInsideFound(addr uint64) bool {
	return slices.ContainsFunc(in.found, func(s String) bool { return len(s.Text) > maxShortChars && addr-s.Addr < uint64(s.Size) })
}

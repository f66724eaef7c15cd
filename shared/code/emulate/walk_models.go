package emulate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
	"strconv"
	"strings"

	"tribunal/shared/text/lazy"
)

// unknownPart stands in memory for a part of a text that depends on input. It is ASCII's "substitute".
const unknownPart = 0x1a

// modelCall carries out a routine that only looks a name up or makes text, and reports whether it knew the name.
func (w *Walker) modelCall(name string) bool {
	m := w.m
	if name == "" || m.program.Go {
		return name != "" && m.model(name)
	}
	if w.modelLoader(name) || w.modelText(name) || w.modelNumber(name) || w.modelProbe(name) || w.modelReceive(name) {
		return true
	}
	to, length := m.argument(0), m.argument(2)
	if !m.model(name) {
		return false
	}
	// A copy of a structure of exports is one too.
	for at := uint64(0); strings.Contains(strings.ToLower(name), "mem") && to.known() && length.known() && at < min(length.bits, maxModelBytes); at += uint64(m.word) {
		w.keep(to.bits+at, m.peek(to.bits+at, m.word))
	}
	return true
}

func (w *Walker) modelLoader(name string) bool {
	m := w.m
	switch name {
	case "LoadLibraryA", "LoadLibraryExA", "GetModuleHandleA", "LoadLibraryW", "LoadLibraryExW", "GetModuleHandleW":
		module := m.argument(0)
		if m.general[0] = constant(w.moduleNamed(w.stringAt(module, strideOf(name)))); module.known() && module.bits == 0 {
			m.general[0] = constant(m.program.Base)
		}
	case "GetProcAddress", "dlsym":
		wanted := w.stringAt(m.argument(1), 1)
		m.general[0] = m.unknownPointer()
		isListed := m.argument(1).bits-w.loaderAt < loaderSize
		if w.window > 0 {
			m.general[0] = w.supposedValue().cut(m.word)
		} else if e := w.exportIfName(wanted); e != 0 && (!isListed || e == w.listedLast) {
			m.general[0] = constant(w.addressOf(e))
			w.found(e, false)
		}
	default:
		return false
	}
	return true
}

var identifier = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_@]{1,99}$`)

func (w *Walker) exportIfName(text string) export {
	if !identifier().MatchString(text) {
		return 0
	}
	return w.exportNamed(text)
}

func strideOf(name string) uint8 {
	if strings.HasSuffix(name, "W") || strings.Contains(name, "wcs") || strings.Contains(name, "wprintf") {
		return 2
	}
	return 1
}

// stringAt returns the text at a pointer, which ends in unknownPart unless all of it is known.
func (w *Walker) stringAt(pointer value, stride uint8) string {
	if !pointer.known() {
		return string(rune(unknownPart))
	}
	text, terminated := w.textAt(pointer.bits, stride)
	if !terminated {
		text = append(text, unknownPart)
	}
	return string(text)
}

func (w *Walker) putString(to value, text string, stride uint8) {
	text = text[:min(len(text), maxTextChars)]
	for i, c := range append([]byte(text), 0) {
		w.m.store(to.plus(i*int(stride)), stride, value{uint64(c), uint64(Copied)})
	}
	w.m.Steps += len(text)
}

func (w *Walker) modelText(name string) bool {
	m, stride := w.m, strideOf(name)
	to, result := m.argument(0), m.unknownPointer()
	text := func(i int) string { return w.stringAt(m.argument(i), stride) }
	formatted := func(at int) { w.putString(to, w.format(text(at), at+1, stride), stride) }
	switch name = strings.TrimLeft(name, "_"); name {
	case "strcpy", "wcscpy", "lstrcpyA", "lstrcpyW", "strcpy_chk":
		if _, isText := w.textAt(m.argument(1).bits, stride); !isText && m.length(m.argument(1), stride).known() {
			return false // encoded bytes are copied as they are
		}
		w.putString(to, text(1), stride)
		result = to
	case "stpcpy":
		w.putString(to, text(1), stride)
		result = to.plus(len(text(0)))
	case "strcat", "wcscat", "lstrcatA", "lstrcatW", "strcat_chk":
		w.putString(to, text(0)+text(1), stride)
		result = to
	case "PathAppendA", "PathAppendW":
		w.putString(to, strings.TrimSuffix(text(0), `\`)+`\`+strings.TrimPrefix(text(1), `\`), stride)
	case "sprintf", "wsprintfA", "wsprintfW":
		formatted(1)
	case "snprintf", "snwprintf", "sprintf_s", "swprintf_s", "wnsprintfA", "wnsprintfW":
		formatted(2)
	case "sprintf_chk":
		formatted(3)
	case "snprintf_chk":
		formatted(4)
	case "MultiByteToWideChar":
		w.putString(m.argument(4), text(2), 2)
	case "strcmp", "wcscmp", "lstrcmpA", "lstrcmpW", "stricmp", "wcsicmp", "strcasecmp", "lstrcmpiA", "lstrcmpiW":
		a, b := text(0), text(1)
		if strings.Contains(name, "i") || name == "strcasecmp" {
			a, b = strings.ToLower(a), strings.ToLower(b)
		}
		if !strings.ContainsRune(a+b, unknownPart) {
			result = constant(uint64(strings.Compare(a, b))).cut(m.word)
		}
	case "strncmp", "memcmp", "strnicmp", "strncasecmp": // which write nothing
	default:
		return false
	}
	m.general[0] = result
	return true
}

var directive = lazy.Regexp(`%([-+ #0]*\d{0,2})(?:\.\d+)?(hh?|ll?|z|I64|w)?(.?)`)

// format is printf for the arguments from the given one on.
func (w *Walker) format(pattern string, next int, stride uint8) string {
	lost := false
	return directive().ReplaceAllStringFunc(pattern, func(written string) string {
		parts := directive().FindStringSubmatch(written)
		width, length, verb := parts[1], parts[2], parts[3]
		if verb == "%" {
			return verb
		}
		v := w.m.argument(next)
		next++
		lost = lost || verb == "" || !strings.Contains("sSduxXcp", verb) || len(length) > 1 || next > 2*mostArguments
		switch {
		case lost || strings.Contains(written, "."):
		case verb == "s" && length == "" && width == "":
			return w.stringAt(v, stride)
		case verb == "s" && length == "l":
			return w.stringAt(v, 2)
		case !v.cut(4).known():
		case verb == "d":
			return fmt.Sprintf("%"+width+"d", int32(v.bits))
		case verb == "u":
			return fmt.Sprintf("%"+width+"d", uint32(v.bits))
		case verb == "x", verb == "X", verb == "c" && v.bits&0xff < 0x80:
			return fmt.Sprintf("%"+width+verb, uint32(v.bits))
		}
		return string(rune(unknownPart))
	})
}

func (w *Walker) modelNumber(name string) bool {
	m := w.m
	given, result := m.argument(0), m.unknownPointer()
	address := func(text value) value {
		if ip, err := netip.ParseAddr(w.stringAt(text, 1)); err == nil && ip.Is4() {
			return constant(uint64(binary.LittleEndian.Uint32(ip.AsSlice())))
		}
		return unknown.cut(4)
	}
	switch name {
	case "htons", "ntohs":
		result = derive(uint64(bits.ReverseBytes16(uint16(given.bits))), given, value{}, 2)
	case "htonl", "ntohl":
		result = reverseBytes(given.cut(4), 4)
	case "inet_addr":
		result = address(given)
	case "inet_pton":
		m.store(m.argument(2), 4, address(m.argument(1)))
	case "atoi", "atol":
		if n, err := strconv.ParseUint(w.stringAt(given, 1), 10, 31); err == nil {
			result = constant(n)
		}
	case "tolower", "toupper":
		if c := []byte{byte(given.bits)}; given.cut(4).known() && uint32(given.bits) < 0x80 {
			result = constant(uint64(bytes.ToLower(c)[0]))
			if name == "toupper" {
				result = constant(uint64(bytes.ToUpper(c)[0]))
			}
		}
	case "calloc":
		result = constant(m.allocate())
		count, size := given.cut(4), m.argument(1).cut(4)
		m.fill(result, value{}, derive(count.bits*size.bits, count, size, 4))
	default:
		return false
	}
	m.general[0] = result
	return true
}

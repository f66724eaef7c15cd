package vocabulary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// shortWord is the length up to which a word must stand alone, unbroken.
	shortWord = 4
	// gapLetters is how far "~" reaches.
	gapLetters = 32
	// blobBytes is the length from which a run of base64's characters is data, in which words occur by chance.
	blobBytes = 60
)

// squeezed is a text reduced to its letters and digits, in lower case. That undoes carets, backticks, joined
// strings and line breaks at once, and makes one word of key_log, KeyLog and "key log".
type squeezed struct {
	raw     string
	letters []byte
	// origins holds, for each byte of letters, the offset in raw of its character.
	origins []int32
	// boundaries holds, for each byte of letters, whether a word can start there.
	boundaries []bool
}

// kind is what boundaries ask about a character.
type kind byte

const (
	gap kind = iota
	digit
	capital
	han
	otherLetter
)

// classify returns a character's kind, and its lower case.
func classify(r rune) (kind, rune) {
	switch {
	case 'a' <= r && r <= 'z':
		return otherLetter, r
	case 'A' <= r && r <= 'Z':
		return capital, r + 'a' - 'A'
	case '0' <= r && r <= '9':
		return digit, r
	case r < utf8.RuneSelf || !isAlphanumeric(r):
		return gap, r
	case unicode.IsDigit(r):
		return digit, r
	case unicode.IsUpper(r):
		return capital, unicode.ToLower(r)
	case unicode.Is(unicode.Han, r):
		return han, r
	}
	return otherLetter, unicode.ToLower(r)
}

// parts reports whether a word can end between two characters: at a gap, a digit or a hump of camel case.
func parts(before, after kind) bool {
	return before == gap || (before == digit) != (after == digit) || after == capital && before != capital || after == han
}

// load reads a text, and stops once it has more letters than room.
func (t *squeezed) load(raw string, room int) {
	most := min(len(raw), room+utf8.UTFMax)
	letters, origins, boundaries := slices.Grow(t.letters[:0], most), slices.Grow(t.origins[:0], most), slices.Grow(t.boundaries[:0], most)
	before := gap
	for at, checked := 0, 0; at < len(raw) && len(letters) <= room; {
		if at >= checked {
			length, isData := encodedRun(raw[at:])
			if checked = at + length; isData {
				at, before = checked, gap
				continue
			}
		}
		// Most characters are small letters inside a word.
		if c := raw[at]; before == otherLetter && 'a' <= c && c <= 'z' {
			letters, origins, boundaries = append(letters, c), append(origins, int32(at)), append(boundaries, false)
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(raw[at:])
		current, lower := classify(r)
		if current != gap {
			letters = utf8.AppendRune(letters, lower)
			for isBoundary := parts(before, current); len(origins) < len(letters); isBoundary = false {
				origins, boundaries = append(origins, int32(at)), append(boundaries, isBoundary)
			}
		}
		at, before = at+size, current
	}
	*t = squeezed{raw, letters, origins, boundaries}
}

// encodedRun measures the run of base64's characters that starts a text. Long paths and names have few digits.
func encodedRun(s string) (length int, isData bool) {
	digits := 0
	for ; length < len(s); length++ {
		if c := s[length]; '0' <= c && c <= '9' {
			digits++
		} else if (c|0x20 < 'a' || c|0x20 > 'z') && c != '+' && c != '/' {
			break
		}
	}
	return length, length >= blobBytes && digits*20 >= length
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// end returns the offset in raw just after the character that ends before letters[at].
func (t *squeezed) end(at int) int {
	_, size := utf8.DecodeRuneInString(t.raw[t.origins[at-1]:])
	return int(t.origins[at-1]) + size
}

// isBoundary reports whether a word can start or end before letters[at].
func (t *squeezed) isBoundary(at int) bool { return at == len(t.letters) || t.boundaries[at] }

// phraseAt returns the text's own spelling of a phrase that starts at a letter.
func (t *squeezed) phraseAt(at int, p *phrase) (string, bool) {
	next, ok := t.wordAt(at, &p.first)
	if !ok {
		return "", false
	}
	end, ok := t.slotsAt(next, &p.first, p.rest)
	if !ok {
		return "", false
	}
	return t.raw[int(t.origins[at])-len(p.first.lead) : end], true
}

// slotsAt matches what follows a word, and returns where in raw the phrase ends.
func (t *squeezed) slotsAt(at int, last *word, slots []slot) (int, bool) {
	if len(slots) == 0 {
		end := t.end(at)
		return end + strings.Index(t.raw[end:], last.trail) + len(last.trail), true
	}
	for start := at; start < len(t.letters) && start <= at+slots[0].reach; start++ {
		if !t.isBoundary(start) {
			continue
		}
		here := headOf(t.letters[start:])
		for i := range slots[0].words {
			w := &slots[0].words[i]
			if !w.starts(here) {
				continue
			}
			if next, ok := t.wordAt(start, w); ok {
				if end, ok := t.slotsAt(next, w, slots[1:]); ok {
					return end, true
				}
			}
		}
	}
	return 0, false
}

// wordAt returns the letter after a word that starts at another.
func (t *squeezed) wordAt(at int, w *word) (next int, ok bool) {
	next = at + len(w.letters)
	if next > len(t.letters) || string(t.letters[at:next]) != w.letters {
		return 0, false
	}
	for w.isStem && next < at+gapLetters && !t.isBoundary(next) {
		next++
	}
	start, end := int(t.origins[at]), t.end(next)
	before, after := t.raw[:start], t.raw[end:]
	// A bracket parts words, or "if ($config" would spell ifconfig.
	if strings.Contains(t.raw[start:end], "(") && !strings.Contains(w.written, "(") {
		return 0, false
	}
	if len(w.letters) <= shortWord && !w.isStem {
		left, _ := utf8.DecodeLastRuneInString(before)
		right, _ := utf8.DecodeRuneInString(after)
		if utf8.RuneCountInString(t.raw[start:end]) > len(w.written) || isAlphanumeric(left) || isAlphanumeric(right) {
			return 0, false
		}
	}
	return next, t.isBoundary(next) && strings.HasSuffix(before, w.lead) &&
		(strings.HasPrefix(after, w.trail) || strings.HasPrefix(strings.TrimPrefix(after, " "), w.trail))
}

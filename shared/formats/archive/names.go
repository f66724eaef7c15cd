package archive

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"tribunal/shared/formats/extent"
)

const (
	maxDepth = 64
	maxPath  = 1024
)

var errDeepFolders = fmt.Errorf("its folders are %w of %d levels", ErrLimit, maxDepth)

func joinPath(folder, name string) string {
	if folder == "" || name == "" {
		return folder + name
	}
	return folder[:min(len(folder), maxPath)] + "/" + name
}

func link(name, target string) Entry {
	entry := Plain(name, strings.NewReader(""))
	entry.Link = target
	return entry
}

func table(name string, content []byte) Entry {
	entry := Plain(name, bytes.NewReader(content))
	entry.IsTable = true
	return entry
}

// unicodePath returns the name in Info-ZIP's extra field, if that was written for this one.
func unicodePath(name string, extra []byte) string {
	const fieldID, nameAt = 0x7075, 5
	for in := extent.Little(extra, 0); len(in.Rest) > 0; {
		id, field := in.U16(), in.Take(uint64(in.U16()))
		if id == fieldID && len(field) > nameAt && le.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(name)) && utf8.Valid(field[nameAt:]) {
			return string(field[nameAt:])
		}
	}
	return ""
}

// codePage is one in which Windows writes names without saying so.
type codePage struct {
	encoding.Encoding
	// usual says, out of 100, how usual in a name the character is that starts with a byte over 127, and gives its length.
	usual func(before, first, second byte) (score, length int)
}

// codePageOf returns the one in which the names that are not UTF-8 read most like words. The first wins a tie.
func codePageOf(names []string) encoding.Encoding {
	pages := []codePage{
		{charmap.CodePage437, usualLatin}, {charmap.CodePage866, usualCyrillic}, {japanese.ShiftJIS, usualJapanese},
		{korean.EUCKR, usualPair(0xb0, 0xc8, 0xa1, 102)}, {simplifiedchinese.GBK, usualPair(0xb0, 0xd7, 0xa1, 100)},
		{traditionalchinese.Big5, usualPair(0xa4, 0xc6, 0x40, 95)},
	}
	best, bestScore := pages[0], 0
	for _, page := range pages {
		total := 0
		for _, name := range names {
			if !utf8.ValidString(name) {
				total += page.score(name)
			}
		}
		if total > bestScore {
			best, bestScore = page, total
		}
	}
	return best.Encoding
}

// score counts each byte over 127.
func (p codePage) score(name string) (total int) {
	if strings.ContainsRune(decodeName(p, name), utf8.RuneError) {
		return -100 * len(name)
	}
	name = " " + name + " "
	for i := 1; i < len(name)-1; i++ {
		if name[i] < utf8.RuneSelf {
			continue
		}
		score, length := p.usual(name[i-1], name[i], name[i+1])
		if length == 2 && name[i+1] >= utf8.RuneSelf {
			score *= 2
		}
		total, i = total+score, i+length-1
	}
	return total
}

func decodeName(page encoding.Encoding, name string) string {
	if utf8.ValidString(name) {
		return name
	}
	decoded, _ := page.NewDecoder().String(name) // what is not in the page is replaced
	return decoded
}

func between(b, low, high byte) bool { return b >= low && b <= high }

func isLetter(b byte) bool { return between(b|0x20, 'a', 'z') }

// An accented letter stands beside a plain one.
func usualLatin(before, first, second byte) (score, length int) {
	if (first <= 0xa5 || first == 0xe1) && (isLetter(before) || isLetter(second)) {
		return 100, 1
	}
	return 10, 1
}

// A Cyrillic letter stands beside no Latin one, and a capital not behind a small one.
func usualCyrillic(before, first, second byte) (score, length int) {
	isSmall := func(b byte) bool { return between(b, 0xa0, 0xaf) || between(b, 0xe0, 0xf1) }
	if isLetter(before) || isLetter(second) || !isSmall(first) && (first > 0x9f || isSmall(before)) {
		return 0, 1
	}
	return 97, 1
}

// Kana and the first level of kanji are usual.
func usualJapanese(_, first, second byte) (score, length int) {
	switch {
	case between(first, 0xa1, 0xdf):
		return 10, 1
	case first == 0x82 && second >= 0x9f || first == 0x83 || between(first, 0x88, 0x98):
		return 100, 2
	case first == 0x81:
		return 60, 2
	}
	return 20, 2
}

// usualPair is for the pages that keep their common characters together.
func usualPair(lowest, highest, lowestSecond byte, common int) func(before, first, second byte) (int, int) {
	return func(_, first, second byte) (int, int) {
		if between(first, lowest, highest) && second >= lowestSecond {
			return common, 2
		}
		return 20, 2
	}
}

package autoit

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"tribunal/shared/formats/extent"
)

//go:embed words.txt
var wordLists string

// words holds the keywords, and the functions.
var words = sync.OnceValue(func() [2][]string {
	paragraphs := strings.Split(wordLists, "\n\n")
	return [2][]string{strings.Fields(paragraphs[1]), strings.Fields(paragraphs[2])}
})

// The kinds of token.
const (
	keywordNumber, functionNumber = 0x00, 0x01
	int32Token, int64Token        = 0x05, 0x10
	floatToken                    = 0x20
	firstText, stringToken        = 0x30, 0x36
	firstOperator, lineEnd        = 0x40, 0x7f
)

var (
	// sigils stand before a keyword, a function, a macro, a variable, a user's function, a member, a string and a directive.
	sigils    = [...]string{"", "", "@", "$", "", ".", "", ""}
	operators = [...]string{",", "=", ">", "<", "<>", ">=", "<=", "(", ")", "+", "-", "/", "*", "&", "[", "]", "==", "^", "+=", "-=", "/=", "*=", "&=", "?", ":"}
)

// source writes a script's tokens as text. They follow the number of lines.
func source(tokens []byte) (out []byte, err error) {
	last := ""
	for in := extent.Little(tokens, 4); len(in.Rest) > 0; {
		word, ok := nextWord(in)
		if !ok || in.Short {
			return out, errDamaged
		}
		if !strings.Contains("([\n", last) && !strings.Contains("()[],\n", word) && word[0] != '.' {
			out = append(out, ' ')
		}
		out, last = append(out, word...), word
	}
	return out, nil
}

func nextWord(in *extent.Cursor) (word string, ok bool) {
	switch kind := int(in.U8()); {
	case kind == keywordNumber, kind == functionNumber:
		number, list := in.U32(), words()[kind]
		if uint64(number) >= uint64(len(list)) {
			return fmt.Sprintf("Unknown%d", number), true
		}
		return list[number], true
	case kind == int32Token:
		return strconv.Itoa(int(int32(in.U32()))), true
	case kind == int64Token:
		return strconv.FormatInt(int64(in.U64()), 10), true
	case kind == floatToken:
		return strconv.FormatFloat(math.Float64frombits(in.U64()), 'g', -1, 64), true
	case kind == stringToken:
		return `"` + strings.ReplaceAll(maskedText(in), `"`, `""`) + `"`, true
	case kind >= firstText && kind < firstText+len(sigils):
		return sigils[kind-firstText] + maskedText(in), true
	case kind >= firstOperator && kind < firstOperator+len(operators):
		return operators[kind-firstOperator], true
	case kind == lineEnd:
		return "\n", true
	}
	return "", false
}

// maskedText reads UTF-16 whose units are combined with its length.
func maskedText(in *extent.Cursor) string {
	length := in.U32()
	var units []uint16
	for masked := extent.Little(in.Take(2*uint64(length)), 0); len(masked.Rest) > 0; {
		units = append(units, masked.U16()^uint16(length))
	}
	return string(utf16.Decode(units))
}

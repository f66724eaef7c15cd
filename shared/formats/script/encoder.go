package script

import (
	"iter"
	"strings"
)

// StepEncoder names the decoding of Microsoft's Script Encoder, which makes .vbe and .jse files.
const StepEncoder = "Script Encoder"

const (
	encoderOpen, encoderClose = "#@~^", "^#~@"
	// encoderField is the size of the length before the code and of the checksum after it, in base64.
	encoderField = 8
	// encoderOrder picks the alphabet for each place in the code.
	encoderOrder = "0120121221210212021200122102122100212120200120210212001220012021"
)

// encoderAlphabets give the plain letter for a tab, and then for each letter from the blank on.
var encoderAlphabets = [3]string{
	"W.GzVBj/&IA42[vrC89pEhqO\tbD#u<~>^@wJa]\"KoN;LPg*}tT+-,0nkf5%!dMRc?{x)(sY3\x7fmUS|:_eFX1ilZH'\\=$y7`Q 6",
	"n-uR`q^I\\b})6 |z\x7fkc3+hQfv1dTC<:>~@E,*t'7DyY/o&rj9{?8wgSG4x]0#Z[lHUpi.L!$NP\tVs5aKX;W\"mM%(FJ2A=_OBe",
	"{20!)[83=X:5e9\\VsfNEkbYx^}Jmq<`>S@B'Hru17MR\"TjGd- \x7f.L]~loytC&v%$+(#A4\t*D?w;UiacPgQIOFh|6pnz/_KZ,W",
}

// encoderBlocks yields the code in each block. The length and the checksum are not checked, so that a damaged block is read too.
func encoderBlocks(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(source, encoderOpen)
			if !found || len(rest) < encoderField {
				return
			}
			source = rest
			if !strings.HasSuffix(rest[:encoderField], "==") {
				continue
			}
			var block string
			block, source, found = strings.Cut(rest[encoderField:], encoderClose)
			if found {
				block = block[:max(len(block)-encoderField, 0)]
			}
			if !yield(decodeBlock(block)) {
				return
			}
		}
	}
}

func decodeBlock(block string) string {
	plain := []byte(strings.NewReplacer("@&", "\n", "@#", "\r", "@*", ">", "@!", "<", "@$", "@").Replace(block))
	place := 0
	for i, c := range plain {
		if c >= 0x80 {
			continue
		}
		alphabet := encoderAlphabets[encoderOrder[place%len(encoderOrder)]-'0']
		place++
		if c == '\t' {
			plain[i] = alphabet[0]
		} else if c >= ' ' {
			plain[i] = alphabet[1+c-' ']
		}
	}
	return string(plain)
}

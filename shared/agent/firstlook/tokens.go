package firstlook

import "unicode"

// Tokens estimates a text's tokens with no model's tokenizer. It errs high on prose and code, and does not
// take encoded data for words, as a count of bytes would.
func Tokens(content string) int {
	const lettersEach, digitsEach, marksEach, blanksEach = 5, 3, 2, 8
	tokens, left := 0, 0
	var previous rune
	for _, r := range content {
		isSameRun := classOf(r) == classOf(previous) && (!unicode.IsUpper(r) || unicode.IsUpper(previous))
		previous = r
		if isSameRun && left > 0 {
			left--
			continue
		}
		tokens++
		switch classOf(r) {
		case 'a':
			left = lettersEach - 1
		case '0':
			left = digitsEach - 1
		case '.':
			left = marksEach - 1
		case ' ':
			// One blank joins the word behind it.
			tokens, left = tokens-1, blanksEach-1
			if isSameRun {
				tokens++
			}
		default:
			left = 0
		}
	}
	return tokens
}

func classOf(r rune) byte {
	switch {
	case r > unicode.MaxASCII:
		return 0
	case unicode.IsLetter(r):
		return 'a'
	case unicode.IsDigit(r):
		return '0'
	case r == ' ':
		return ' '
	}
	return '.'
}

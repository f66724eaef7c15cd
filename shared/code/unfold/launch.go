package unfold

import (
	"encoding/base64"
	"iter"
	"net/url"
	"strings"

	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

const (
	// maxOptions is how far after a program's name its code may start.
	maxOptions = 400
	maxLine    = 4 << 20
)

// launcher is a program that takes code on its command line.
type launcher struct {
	name, language string
	// options matches from the end of the name to the start of the code.
	options func(string) []int
}

func optionsOf(pattern string) func(string) []int {
	compiled := lazy.Regexp(`^(?:\.exe)?["']?` + pattern)
	return func(line string) []int { return compiled().FindStringIndex(line) }
}

// shellOptions are PowerShell's. Those that take a value are named, since the code may follow with no option before it.
const shellOptions = `(?:\s+(?:[-/](?:w[a-z]*|ex[a-z]*|ep|v[a-z]*)\s+[\w.]+|[-/](?:no[a-z]*|sta|mta)))*\s+`

var (
	encodedCommand = optionsOf(shellOptions + `[-/](?:e|ec|en[a-z]*)\s+`)
	launchers      = []launcher{
		{"powershell", "powershell", optionsOf(shellOptions + `(?:[-/]c[a-z]*\s+)?`)},
		{"pwsh", "powershell", optionsOf(shellOptions + `(?:[-/]c[a-z]*\s+)?`)},
		{"node", "javascript", optionsOf(`(?:js)?(?:\s+--[\w=-]+)*?\s+(?:-e|-p|-pe|--eval|--print)[\s=]+`)},
		{"python", "python", optionsOf(`[\d.]*w?(?:\.exe)?["']?(?:\s+-[a-bd-z]+)*\s+-[a-bd-z]*c\s*`)},
		{"mshta", "javascript", optionsOf(`\s+["']?j(?:ava)?script:`)},
		{"mshta", "vbscript", optionsOf(`\s+["']?vbscript:`)},
	}
)

// launched yields the language and the text of the code in each command line.
func launched(lines string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		lower := text.Lower(lines)
		for _, l := range launchers {
			for at := 0; ; {
				found := strings.Index(lower[at:], l.name)
				if found < 0 {
					break
				}
				at += found + len(l.name)
				code, length := l.codeIn(lines[at:], lower[at:min(len(lower), at+maxOptions)])
				at += length
				// Code that calls nothing and has no variable hides nothing.
				if strings.ContainsAny(code, "($|") && !yield(l.language, code) {
					return
				}
			}
		}
	}
}

// codeIn returns the code in what follows the program's name, and how much of that it took.
func (l launcher) codeIn(rest, lowerHead string) (code string, length int) {
	if l.language == "powershell" {
		if match := encodedCommand(lowerHead); match != nil {
			word, length := argument(rest[match[1]:], false)
			data, _ := base64.StdEncoding.DecodeString(word)
			return text.UTF16LE.Decode(data), match[1] + length
		}
	}
	match := l.options(lowerHead)
	if match == nil || strings.Contains(lowerHead[:match[1]], "\n") {
		return "", 0
	}
	options, rest := lowerHead[:match[1]], rest[match[1]:]
	switch {
	case l.name == "mshta":
		code, length = restOfLine(rest)
		if quote := options[strings.LastIndexAny(options, " \t")+1:][:1]; quote == `"` || quote == "'" {
			code = strings.ReplaceAll(strings.TrimSuffix(code, quote), quote+quote, quote)
		}
		if plain, err := url.PathUnescape(code); err == nil {
			code = plain
		}
	case strings.HasPrefix(rest, "-"):
	case l.language == "powershell" && !strings.HasPrefix(rest, `"`):
		code, length = restOfLine(rest)
	default:
		code, length = argument(rest, true)
	}
	return code, match[1] + length
}

func restOfLine(rest string) (line string, length int) {
	line, _, _ = strings.Cut(rest[:min(len(rest), maxLine)], "\n")
	return strings.TrimSpace(line), len(line)
}

// argument reads a quoted argument. One without quotes is a word, or the rest of the line, where a program's arguments were joined.
func argument(rest string, takesLine bool) (value string, length int) {
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		value, length = restOfLine(rest)
		if end := strings.IndexAny(value, " \t\"'"); end >= 0 && !takesLine {
			return value[:end], end
		}
		return value, length
	}
	var out strings.Builder
	quote := rest[0]
	for length = 1; length < min(len(rest), maxLine); length++ {
		c := rest[length]
		isEscape := quote == '"' && (c == '\\' || c == '"') && strings.HasPrefix(rest[length+1:], `"`)
		if isEscape {
			length++
			c = '"'
		} else if c == quote {
			break
		}
		out.WriteByte(c)
	}
	return out.String(), length
}

package filetype

import (
	_ "embed"
	"iter"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"tribunal/shared/sample"
	"tribunal/shared/text"
	"tribunal/shared/text/dfa"
)

const (
	maxScoredLines = 300
	// lineStartBytes is how much of a line its shape is read from.
	lineStartBytes = 160
	markScore      = 2
	// maxCommandLines is how long a text can be that is known for a script by its programs alone.
	maxCommandLines = 60
)

//go:embed languages.yaml
var languagesYAML []byte

// language is an entry of languages.yaml, which explains the fields.
type language struct {
	Type   string   `yaml:"type"`
	Opens  []string `yaml:"opens"`
	Lines  []string `yaml:"lines"`
	Common []string `yaml:"common"`
	Marks  []string `yaml:"marks"`

	opens, lines, common *dfa.Matcher
}

var languages = sync.OnceValue(func() (all []*language) {
	if err := yaml.Unmarshal(languagesYAML, &all); err != nil {
		panic("languages.yaml: " + err.Error())
	}
	anyOf := func(shapes []string) *dfa.Matcher {
		if len(shapes) == 0 {
			return dfa.MustCompile(`^\b\B`)
		}
		return dfa.MustCompile("^(?:" + strings.Join(shapes, "|") + ")")
	}
	for _, l := range all {
		l.opens, l.lines, l.common = anyOf(l.Opens), anyOf(l.Lines), anyOf(l.Common)
	}
	return all
})

// identifyScript scores the code against each language, and against the kinds of text that quote or resemble code.
func identifyScript(content string) (sample.Identity, bool) {
	var starts, lines []string
	var code strings.Builder
	for line := range codeLines(text.Lower(content)) {
		if len(starts) < maxScoredLines {
			starts, lines = append(starts, lineStart(line)), append(lines, line)
		} else if code.Len() > windowBytes {
			break
		}
		if len(line) > 2*windowBytes {
			line = line[:windowBytes] + line[len(line)-windowBytes:]
		}
		code.WriteString(withoutQuotations(line) + "\n")
	}
	if len(starts) == 0 {
		return sample.Identity{}, false
	}
	best, bestScore := "", 0.0
	for _, l := range languages() {
		if l.opens.MatchString(starts[0]) {
			return script(l.Type, content), l.Type != "text"
		}
		if score := l.score(starts, code.String()); score > bestScore {
			best, bestScore = l.Type, score
		}
	}
	if len(lines) <= maxCommandLines {
		if identity, ok := identifyCommands(lines, best, content); ok {
			return identity, true
		}
	}
	return script(best, content), best != "" && best != "text"
}

func lineStart(line string) string {
	return strings.ReplaceAll(line[:min(len(line), lineStartBytes)], "^", "")
}

// withoutQuotations empties long string literals, which often hold a command in another language.
func withoutQuotations(line string) string {
	const longLiteral = 24
	var out strings.Builder
	for {
		open := strings.IndexAny(line, `"'`) + 1
		if open == 0 {
			break
		}
		length := strings.IndexByte(line[open:], line[open-1])
		if length < 0 {
			break
		}
		if out.WriteString(line[:open]); length < longLiteral {
			out.WriteString(line[open : open+length+1])
		}
		line = line[open+length+1:]
	}
	return out.String() + line
}

// score is zero unless enough of the code is in the language.
func (l *language) score(starts []string, code string) float64 {
	var own, common, marks float64
	for _, start := range starts {
		if l.lines.MatchString(start) {
			own++
		} else if l.common.MatchString(start) {
			common++
		}
	}
	for _, mark := range l.Marks {
		if strings.Contains(code, mark) {
			marks++
		}
	}
	score := own + common/2 + markScore*marks
	if l.Type != "text" && (own+marks == 0 || own+common == 0 && marks < 2 || score < float64(len(starts))/8) {
		return 0
	}
	return score
}

// codeLines yields the trimmed lines that are not blank, comments, rows of numbers, or inside a block of quoted text.
func codeLines(content string) iter.Seq[string] {
	blocks := [][2]string{{"/*", "*/"}, {"<#", "#>"}, {"#[=", "]="}, {`"""`, `"""`}, {`r"""`, `"""`}, {"'''", "'''"}, {"```", "```"}}
	return func(yield func(string) bool) {
		closer := ""
		for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
			line = strings.TrimSpace(line)
			for _, block := range blocks {
				if rest, opens := strings.CutPrefix(line, block[0]); opens && closer == "" && strings.Trim(line, "'") != "" {
					if block[0] == "```" && !yield(line) {
						return
					}
					line, closer = rest, block[1]
				}
			}
			if closer != "" {
				_, rest, closed := strings.Cut(line, closer)
				if !closed {
					continue
				}
				line, closer = strings.TrimSpace(rest), ""
			}
			if line == "" || isComment(line) || isNumbers(line) {
				continue
			}
			if strings.HasSuffix(line, `@"`) || strings.HasSuffix(line, `@'`) {
				closer = line[len(line)-1:] + "@"
			} else if strings.Count(line, `"""`) == 1 {
				closer = `"""`
			}
			if !yield(line) {
				return
			}
		}
	}
}

// isNumbers recognises a row of an array literal.
func isNumbers(line string) bool {
	return strings.Contains(line, ",") && strings.Trim(line, "0123456789abcdefx,.-+ \t[]()@;") == ""
}

func isComment(line string) bool {
	if directive, ok := strings.CutPrefix(line, "#"); ok {
		return !strings.HasPrefix(directive, "include") && !strings.HasPrefix(directive, "define") &&
			!strings.HasPrefix(directive, "if") && !strings.HasPrefix(directive, "requires -") && !strings.HasPrefix(directive, "@~^")
	}
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "::") || strings.HasPrefix(line, "rem ") ||
		line[0] == '\'' && strings.Count(line, "'") == 1
}

// isPadding reports whether the content is next to nothing but comments and blank space.
func isPadding(content string) bool {
	lines := 0
	for range codeLines(text.Lower(content)) {
		lines++
	}
	return lines <= 3
}

func script(fileType, content string) sample.Identity {
	lower := text.Lower(content)
	switch fileType {
	case "powershell":
		return on(sample.Windows, fileType, "", "text/x-powershell", "PowerShell script")
	case "vbscript":
		return on(sample.Windows, fileType, "", "text/vbscript", "VBScript")
	case "batch":
		return on(sample.Windows, fileType, "", "text/x-msdos-batch", "Windows batch file")
	case "python":
		return neutral(fileType, "", "text/x-python", "Python script")
	case "javascript":
		if strings.Contains(lower, "wscript") {
			return on(sample.Windows, fileType, "jscript", "text/javascript", "JScript for Windows Script Host")
		}
		return neutral(fileType, "", "text/javascript", "JavaScript")
	}
	platform := sample.Linux
	if fileType == "shell" && isForMac(lower) {
		platform = sample.MacOS
		if strings.Contains(lower, "linux") || strings.Contains(lower, "systemctl") || strings.Contains(lower, "apt-get") || strings.Contains(lower, "/proc/") {
			platform = sample.Neutral
		}
	}
	return on(platform, "shell", "", "text/x-shellscript", "shell script")
}

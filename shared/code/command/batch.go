package command

import (
	"slices"
	"strings"

	"tribunal/shared/text"
)

// batch reads cmd's language, which has no grammar to break. So it also splits the lines that another parser refused,
// and is then told that they are foreign: a semicolon ends a command, # starts a comment, and single quotes hold a word.
func (r *reader) batch(source string, isForeign bool) (out value) {
	number, pending := 0, ""
	outerLoops := r.loops
	defer func() { r.loops = outerLoops }()
	for line := range strings.Lines(source) {
		number++
		line = pending + strings.TrimRight(line, "\r\n")
		continues := strings.HasSuffix(line, "^") || isForeign && (strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "`"))
		if continues && len(line) < maxTextBytes && r.affords(len(line)) {
			pending = line[:len(line)-1]
			continue
		}
		pending = ""
		r.at(number)
		loops := r.loops
		out = r.batchLine(line, isForeign)
		// A loop ends with its line, or with the block that its line opens.
		if line = strings.TrimSpace(line); line == ")" {
			r.loops = outerLoops
		} else if !strings.HasSuffix(line, "(") {
			r.loops = loops
		}
	}
	if pending != "" {
		out = r.batchLine(pending, isForeign)
	}
	return out
}

func (r *reader) batchLine(line string, isForeign bool) (out value) {
	var stdin value
	for line != "" && !r.Stopped {
		line = strings.TrimLeft(line, " \t@();,")
		lead, _, _ := strings.Cut(line[:min(len(line), len("rem "))], " ")
		if strings.HasPrefix(line, ":") || strings.EqualFold(lead, "rem") || strings.HasPrefix(line, "#") && (isForeign || !strings.HasPrefix(line, "#{")) {
			break
		}
		var c piece
		c, line = cutCommand(line, isForeign)
		out = r.batchCommand(c, stdin)
		stdin = value{}
		if c.piped {
			stdin = value{first(out.text, computed), out.from}
		}
	}
	return out
}

const maxLead = 400

// piece is the text of one command, in words.
type piece struct {
	words []string
	// lead is the first word as it is written.
	lead      string
	redirects []redirect
	piped     bool
}

type redirect struct{ operator, path string }

// cutCommand splits the first command off a line.
func cutCommand(line string, isForeign bool) (c piece, rest string) {
	var word []byte
	var quote byte
	var started bool
	var operator string
	open := 0
	c.lead = line[:strings.IndexByte(line[:min(len(line), maxLead)]+" ", ' ')]
	finish := func() {
		switch {
		case !started:
		case operator != "":
			c.redirects, operator = append(c.redirects, redirect{operator, string(word)}), ""
		default:
			c.words = append(c.words, string(word))
		}
		word, started = word[:0], false
	}
	for i := 0; i < len(line); i++ {
		b, next := line[i], line[min(i+1, len(line)):min(i+2, len(line))]
		switch {
		case b == '\\' && next == `"` && len(c.words) > 0 && isOneOf(Name(c.words[0]), "powershell pwsh"):
			word, started = append(word, '"'), true
			i++
		case quote != 0 && b == quote:
			quote = 0
		case quote != 0:
			word = append(word, b)
		case b == '"' || b == '\'' && isForeign:
			quote, started = b, true
		case b == '^' && !isForeign:
			word, started = append(word, next...), true
			i++
		case b == ' ' || b == '\t':
			finish()
		case b == '>' || b == '<':
			started = started && (len(word) != 1 || word[0] < '0' || word[0] > '9')
			finish()
			operator += string(b)
			if next == "&" {
				i++
			}
		case b == '&' || b == '|' || b == ')' && open == 0 || isForeign && strings.IndexByte(";{}", b) >= 0:
			finish()
			c.piped = b == '|' && next != "|"
			if b == '|' && next == "|" {
				i++
			}
			return c, line[i+1:]
		case b == '(' && !started && opensBlock(c.words):
		default:
			open += strings.Count(line[i:i+1], "(") - strings.Count(line[i:i+1], ")")
			word, started = append(word, b), true
		}
	}
	finish()
	return c, ""
}

// opensBlock reports whether a bracket after some words starts a block of commands.
func opensBlock(words []string) bool {
	return len(words) > 0 && isOneOf(text.Lower(words[0]), "if else for") && !strings.EqualFold(words[len(words)-1], "in")
}

func (r *reader) batchCommand(c piece, stdin value) (out value) {
	var words []value
	governed := r.withoutControl(c.words)
	if len(governed) < len(c.words) {
		c.lead = ""
	}
	for _, word := range governed {
		words = append(words, r.expanded(word))
	}
	for _, redirect := range c.redirects {
		if redirect.operator == "<" {
			stdin = r.read(r.expanded(redirect.path))
		}
	}
	words = withSwitchesApart(words)
	switch {
	case len(words) > 1 && strings.EqualFold(words[0].text, "set") && strings.Contains(joined(words, " ").text, "="):
		r.setBatchVariable(words[1:])
	case len(words) > 0 && strings.HasPrefix(c.words[0], "%") && strings.Contains(words[0].text, " ") && !strings.Contains(words[0].text, `\`):
		out = r.nested(joined(words, " "), Batch)
	default:
		command := callOf(words, stdin)
		command.written = c.lead
		out = r.run(command)
	}
	for _, redirect := range c.redirects {
		if strings.HasPrefix(redirect.operator, ">") && strings.Trim(redirect.path, "012") != "" {
			r.write(redirect.operator, r.expanded(redirect.path).text, out)
		}
	}
	return out
}

// withSwitchesApart parts a program from a switch that is written against it, as in cmd/c.
func withSwitchesApart(words []value) []value {
	if len(words) == 0 {
		return nil
	}
	program, rest, found := strings.Cut(words[0].text, "/")
	if !found || !isOneOf(Name(program), "cmd del dir rd start") {
		return words
	}
	return append([]value{{text: program}, {text: "/" + rest}}, words[1:]...)
}

func (r *reader) setBatchVariable(words []value) {
	if strings.HasPrefix(words[0].text, "/") {
		words = words[1:]
	}
	whole := joined(words, " ")
	name, data, _ := strings.Cut(whole.text, "=")
	r.setVariable("set", name, value{data, whole.from})
	r.assign(text.Lower(name), value{data, whole.from})
}

// withoutControl returns the command that if, else and for govern.
func (r *reader) withoutControl(words []string) []string {
	for len(words) > 0 {
		words[0] = strings.TrimLeft(words[0], "(@")
		switch keyword := text.Lower(words[0]); {
		case isOneOf(keyword, "else do then") || keyword == "":
			words = words[1:]
		case keyword == "if":
			words = afterCondition(words[1:])
		case keyword == "for":
			words = r.afterLoopHead(words)
		default:
			return words
		}
	}
	return nil
}

func afterCondition(words []string) []string {
	for len(words) > 0 && isOneOf(text.Lower(words[0]), "/i not") {
		words = words[1:]
	}
	switch {
	case len(words) < 2:
		return nil
	case isOneOf(text.Lower(words[0]), "exist defined errorlevel"):
		return words[2:]
	case isOneOf(text.Lower(words[1]), "== equ neq lss leq gtr geq"):
		return after(words, 3)
	}
	return words[1:]
}

// afterLoopHead gives the loop's variable its items, or the output of the command that is quoted there.
func (r *reader) afterLoopHead(words []string) []string {
	in := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "in") })
	do := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "do") })
	if in < 1 || do < in {
		return nil
	}
	items := r.expanded(strings.Trim(strings.Join(words[in+1:do], " "), "() "))
	if code := strings.Trim(items.text, "'`"); code != items.text {
		items = value{from: r.nested(value{code, items.from}, Batch).from}
	}
	r.assign("%"+strings.TrimLeft(words[in-1], "%"), items)
	r.loops++
	return words[do+1:]
}

// expanded fills in the variables that are known.
func (r *reader) expanded(word string) value {
	var parts []value
	for {
		at := strings.IndexAny(word, "%!")
		if at < 0 {
			return joined(append(parts, value{text: word}), "")
		}
		parts = append(parts, value{text: word[:at]})
		word = word[at:]
		name, length := variableAt(word)
		parts = append(parts, r.variable(name, word[:length]))
		word = word[length:]
	}
}

// variableAt returns the name of the variable with which a text starts, and the length of its reference.
func variableAt(word string) (name string, length int) {
	const longestName = 128
	if strings.HasPrefix(word, "%%") && len(word) > 2 {
		return word[1:3], 3
	}
	if end := strings.IndexByte(word[1:min(len(word), longestName)], word[0]); end > 0 {
		return text.Lower(word[1 : end+1]), end + 2
	}
	length = min(2, len(word))
	return word[:length], length
}

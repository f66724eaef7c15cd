package script

import (
	"slices"
	"strings"

	"tribunal/shared/text"
)

const (
	maxNesting   = 48
	maxQuoting   = 4
	maxVariables = 100_000
	// minWork is the work, in bytes touched, that any text may cost. A longer text may cost more.
	minWork = 32 << 20
)

// folding is a text with its constant string expressions replaced by their values.
type folding struct {
	text      string
	steps     []string
	disguises int
	exhausted bool
	work      int
}

func fold(source, language string) folding {
	f := &folding{work: minWork + 16*len(source)}
	lower := text.Lower(source)
	if language == "batch" || language == "" && strings.Contains(lower, "set ") || language == "" && strings.Count(source, "^") > 3 {
		source = f.expandBatch(source)
	}
	if language == "powershell" || language == "batch" || language == "" {
		source = f.dropEscapes(source, '`', "backticks")
	}
	backslashes := language == "javascript" || language == "python" ||
		language == "" && (strings.Contains(source, "var ") || strings.Contains(source, "function(") || strings.Contains(source, "import "))
	f.text = f.rewrite(source, backslashes, 0)
	f.exhausted = f.work < 0
	return *f
}

func (f *folding) step(name string) {
	if !slices.Contains(f.steps, name) {
		f.steps = append(f.steps, name)
	}
}

// spend charges work, and reports whether there was enough left.
func (f *folding) spend(bytes int) bool {
	f.work -= bytes
	return f.work >= 0
}

// dropEscapes removes an escape character from inside words, where it only disguises them.
func (f *folding) dropEscapes(source string, escape byte, step string) string {
	if strings.IndexByte(source, escape) < 0 {
		return source
	}
	kept, dropped := make([]byte, 0, len(source)), 0
	for i := range len(source) {
		if source[i] == escape && i > 0 && i+1 < len(source) {
			next, before := source[i+1], source[i-1]
			inWord := (isLetter(before) || strings.IndexByte("-/.:", before) >= 0) && (isLetter(next) || strings.IndexByte("-/.:", next) >= 0)
			if inWord && (escape != '`' || strings.IndexByte("nrt", next) < 0) {
				dropped++
				continue
			}
		}
		kept = append(kept, source[i])
	}
	if dropped < 2 {
		return source
	}
	f.step(step)
	if escape == '^' {
		f.disguises += dropped
	}
	return string(kept)
}

// variable is a name whose value is known. It is written out at its next use when it was built in pieces.
type variable struct {
	value  []byte
	pieced bool
}

// folder reads one text. Its methods leave the position anywhere when they fail.
type folder struct {
	*folding
	source      string
	at, nesting int
	backslashes bool
	variables   map[string]*variable
	// applied and split describe the expression being read.
	applied []string
	split   int
}

func (f *folding) rewrite(source string, backslashes bool, quoting int) string {
	p := &folder{folding: f, source: source, backslashes: backslashes, variables: map[string]*variable{}}
	var out strings.Builder
	copied, assigned, appending := 0, "", false
	for p.at < len(source) && f.work >= 0 {
		start, c := p.at, source[p.at]
		if !isWord(c) && c != '"' && c != '\'' && c != '(' && c != '[' {
			if p.at++; c != ' ' && c != '\t' {
				assigned = ""
			}
			continue
		}
		if name, appends, ok := p.assignment(); ok {
			if assigned, appending = name, appends; !appends {
				p.forget(name)
			}
			continue
		}
		p.at, p.applied, p.split = start, p.applied[:0], 0
		// The brackets of a call or an index belong to it, and stay.
		result, ok := value{}, false
		if isCall := (c == '(' || c == '[') && start > 0 && (isWord(source[start-1]) || source[start-1] == ')'); !isCall {
			result, ok = p.expression()
		}
		if !ok || result.isList || isDigit(c) {
			f.spend(p.at - start)
			for p.at, assigned = start+1, ""; isWord(c) && p.at < len(source) && isWord(source[p.at]); {
				p.at++
			}
			continue
		}
		p.assign(assigned, appending, result.text)
		if p.picksAPart() {
			delete(p.variables, assigned)
		}
		assigned = ""
		if literal, changed := p.literalOf(result.text, quoting); changed && f.spend(len(literal)) {
			out.WriteString(source[copied:start])
			out.WriteString(literal)
			copied = p.at
		}
	}
	if copied == 0 {
		return source
	}
	return out.String() + source[copied:]
}

// picksAPart says that an index or a cut follows, which could not be worked out. The whole is then not the value.
func (p *folder) picksAPart() bool {
	next := text.Lower(p.source[p.at:min(p.at+8, len(p.source))])
	return slices.ContainsFunc([]string{"[", ".char", ".substr", ".slice"}, func(pick string) bool { return strings.HasPrefix(next, pick) })
}

// literalOf quotes a value, after folding the code that it may hold itself.
func (p *folder) literalOf(content string, quoting int) (literal string, changed bool) {
	folded := content
	if quoting < maxQuoting && (strings.ContainsAny(content, `"'`) || strings.Contains(content, "har]")) && p.spend(len(content)) {
		folded = p.rewrite(content, false, quoting+1)
	}
	if lower := text.Lower(folded); strings.Contains(lower, "//:ptth") || strings.Contains(lower, "//:sptth") || strings.Contains(lower, "llehsrewop") {
		folded = reverse(folded)
		p.apply("reversal")
	}
	if len(p.applied) == 0 && folded == content {
		return "", false
	}
	for _, name := range p.applied {
		p.step(name)
	}
	p.disguises += p.split
	if quoting > 0 || strings.Contains(folded, `"`) {
		return "'" + folded + "'", true
	}
	return `"` + folded + `"`, true
}

func (p *folder) apply(step string) {
	if !slices.Contains(p.applied, step) {
		p.applied = append(p.applied, step)
	}
}

// assignment reads "name =", "name +=" or "name = name &".
func (p *folder) assignment() (name string, appends, ok bool) {
	if name = p.word(); name == "" {
		return "", false, false
	}
	if p.accept("+=") {
		return name, true, true
	}
	if !p.accept("=") || p.accept("=") {
		return "", false, false
	}
	p.skipSpace()
	afterEquals := p.at
	if p.word() == name && (p.accept("&") || p.accept("+")) {
		return name, true, true
	}
	p.at = afterEquals
	return name, false, true
}

// forget drops a variable that is being assigned, unless the new value is made from the old.
func (p *folder) forget(name string) {
	if p.variables[name] == nil {
		return
	}
	line, _, _ := strings.Cut(p.source[p.at:min(p.at+64, len(p.source))], "\n")
	line, _, _ = strings.Cut(line, ";")
	if !strings.Contains(text.Lower(line), name+".") && !strings.Contains(text.Lower(line), "("+name) && !strings.HasPrefix(text.Lower(line), name+" -") {
		delete(p.variables, name)
	}
}

func (p *folder) assign(name string, appending bool, content string) {
	switch known := p.variables[name]; {
	case name == "" || len(p.variables) >= maxVariables || !p.spend(len(content)):
	case appending && known != nil:
		known.value, known.pieced = append(known.value, content...), true
	default:
		p.variables[name] = &variable{value: []byte(content)}
	}
}

// word reads a name, in lower case.
func (p *folder) word() string {
	start := p.at
	for p.at < len(p.source) && isWord(p.source[p.at]) {
		p.at++
	}
	return strings.ToLower(p.source[start:p.at])
}

// skipSpace skips blanks, and the marks that continue a line.
func (p *folder) skipSpace() {
	start := p.at
	for p.at < len(p.source) {
		rest := p.source[p.at:]
		if rest[0] == ' ' || rest[0] == '\t' {
			p.at++
		} else if strings.IndexByte("_`\\", rest[0]) >= 0 && (strings.HasPrefix(rest[1:], "\n") || strings.HasPrefix(rest[1:], "\r\n")) {
			p.at += strings.IndexByte(rest, '\n') + 1
		} else {
			break
		}
	}
	p.spend(p.at - start)
}

// accept takes the token, in any letter case, when it comes next.
func (p *folder) accept(token string) bool {
	start := p.at
	p.skipSpace()
	if end := p.at + len(token); end <= len(p.source) && p.source[p.at]|0x20 == token[0]|0x20 && strings.EqualFold(p.source[p.at:end], token) {
		p.at = end
		return true
	}
	p.at = start
	return false
}

package python

import "slices"

type kind byte

// The kinds of node, with what their children are. A child that is left out is nil.
const (
	constant      kind = iota
	variable           // named by text
	attribute          // the holder; named by text
	subscript          // the holder and the key
	slicing            // start, stop and step
	calling            // the callee and the arguments
	keyed              // the value of a keyword argument, or the default of a parameter; named by text
	starred            // what is spread; text is "*" or "**"
	binary             // two operands
	unary              // one operand
	logical            // two operands
	comparison         // the first operand, then a unary for each further one
	conditional        // the test and two values
	listing            // the items; text is the opening bracket
	pairing            // a key and a value
	comprehension      // the item, then a loop or a test for each clause; text is the opening bracket
	formatted          // the parts of an f-string
	field              // the value and the format; text is the conversion
	yielding           // the value; text is "from" or empty
	defining           // the parameters, the body and the decorators; named by text
	assigning          // the value and the targets
	augmenting         // the target and the operand
	block              // statements
	branching          // the test and two blocks
	looping            // the target, the items, the body and the else block
	repeating          // the test, the body and the else block
	trying             // the body, the else block, the finally block and the handlers
	handling           // the class and the body; text is the name that is bound
	classDefining      // the bases, the body and the decorators; named by text
	importing          // the target; text is the dotted path
	jumping            // the value; text is the keyword
	annotating         // named by text
	declaring          // variables; text is the keyword
)

type node struct {
	kind  kind
	text  string
	value Value
	kids  []*node
	line  int
	// isGenerator and source describe a function.
	isGenerator bool
	source      string
}

const maxNesting = 300

// syntaxError unwinds the parser to the start of the statement.
type syntaxError struct{}

type parser struct {
	source  string
	tokens  []token
	at      int
	nesting int
	yields  bool
	// skipped counts the statements that could not be read.
	skipped int
}

// parse reads a module, and leaves out each statement that it cannot read.
func parse(source string) (module *node, skipped int) {
	p := &parser{source: source, tokens: tokenize(source)}
	module = p.make(block, "")
	for p.next().kind != tokenEnd {
		module.kids = append(module.kids, p.statements()...)
		p.take(tokenDedent)
	}
	return module, p.skipped
}

func (p *parser) next() *token { return &p.tokens[min(p.at, len(p.tokens)-1)] }

func (p *parser) make(k kind, text string, kids ...*node) *node {
	return &node{kind: k, text: text, kids: kids, line: p.next().line}
}

func (p *parser) sees(words ...string) bool {
	t := p.next()
	return (t.kind == tokenName || t.kind == tokenOperator) && slices.Contains(words, t.text)
}

func (p *parser) accept(word string) bool {
	found := p.sees(word)
	if found {
		p.at++
	}
	return found
}

func (p *parser) take(k tokenKind) bool {
	found := p.next().kind == k
	if found {
		p.at++
	}
	return found
}

func (p *parser) word() string {
	p.at++
	return p.tokens[min(p.at, len(p.tokens))-1].text
}

func demand(holds bool) {
	if !holds {
		panic(syntaxError{})
	}
}

func (p *parser) expect(word string) { demand(p.accept(word)) }

func (p *parser) name() string {
	demand(p.next().kind == tokenName)
	return p.word()
}

func (p *parser) deeper() {
	p.nesting++
	demand(p.nesting < maxNesting)
}

func (p *parser) statements() (list []*node) {
	for p.next().kind != tokenEnd && p.next().kind != tokenDedent {
		if !p.take(tokenNewline) {
			list = append(list, p.recovering()...)
		}
	}
	return list
}

// recovering reads a statement. If it is malformed, the block under it is still read.
func (p *parser) recovering() (list []*node) {
	nesting := p.nesting
	defer func() {
		p.nesting = nesting
		cause := recover()
		if _, isSyntax := cause.(syntaxError); cause != nil && !isSyntax {
			panic(cause)
		} else if cause == nil {
			return
		}
		p.skipped++
		for p.next().kind != tokenEnd && !p.take(tokenNewline) {
			p.at++
		}
	}()
	p.deeper()
	if p.take(tokenIndent) {
		list = p.statements()
		p.take(tokenDedent)
		return list
	}
	if compound := p.compound(); compound != nil {
		return []*node{compound}
	}
	return p.simpleLine()
}

func (p *parser) suite() *node {
	p.expect(":")
	if !p.take(tokenNewline) {
		return p.make(block, "", p.simpleLine()...)
	}
	demand(p.take(tokenIndent))
	body := p.make(block, "", p.statements()...)
	p.take(tokenDedent)
	return body
}

func (p *parser) clause(keyword string) *node {
	if p.accept(keyword) {
		return p.suite()
	}
	return nil
}

// Package powershell is the closed interpreter of PowerShell. It follows Windows PowerShell where versions differ.
package powershell

import (
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/coverage"
	syntax "tribunal/shared/formats/powershell"
)

type (
	value   = interpret.Value
	args    = interpret.Args
	list    = interpret.List
	unknown = interpret.Unknown
)

// output gathers what statements write to the pipeline.
type output []value

// jump is why statements stop following one another.
type jump int

const (
	onward jump = iota
	breaking
	continuing
	returning
	exiting
	throwing
)

type interpreter struct {
	*interpret.Machine
	scope, global *scope
	functions     map[string]*block
	aliases       map[string]string
	classes       map[string]*class
	callees       map[*syntax.Block]*interpret.Callee
	// branches has each branch that was met, by its first statement, and whether it was entered.
	branches map[syntax.Node]bool
	// cursors has how far MoveNext has come in each enumerator.
	cursors map[*list]int
	// declared is the C# that was given to Add-Type.
	declared string

	jump  jump
	label string
	// returned is the value of the last return, which is the result of a method.
	thrown, returned value
	// tries counts the try blocks that are under way, and layers the evaluations.
	tries, layers int
	line          int
	// unsure is set when a variable that was never set may still have a value, from another file or a path not taken.
	unsure bool
	// grown are the last arrays that += made, which have room to grow in place.
	grown [4]*list
}

// Interpret follows a script, and then its functions and branches that the script did not reach.
func Interpret(source string) *interpret.Record { return run(source).Finish() }

func run(source string) *interpreter {
	in := &interpreter{
		Machine:   interpret.New(source),
		cursors:   map[*list]int{},
		global:    &scope{},
		functions: map[string]*block{},
		aliases:   map[string]string{},
		classes:   map[string]*class{},
		callees:   map[*syntax.Block]*interpret.Callee{},
		branches:  map[syntax.Node]bool{},
	}
	in.Where = func() string { return "line " + strconv.Itoa(in.line) }
	script := in.parse(source)
	in.Run(in.fromTop(in.global, func(*output) {
		in.hoist(script.Statements)
		in.bind(script, &call{isBlind: true})
	}))
	for _, part := range [][]syntax.Node{script.Begin, script.Process, script.Statements} {
		for _, statement := range part {
			// Each has its own Run, so that one that takes too much memory does not hide the next.
			if !in.Spent() {
				in.Run(in.fromTop(in.global, func(out *output) { in.execute(statement, out) }))
			}
		}
	}
	in.Run(func() { in.sawVariables(in.global) })
	in.RunLater()
	return in
}

// fromTop returns work that starts afresh in a scope, and whose output is kept among the texts.
func (in *interpreter) fromTop(s *scope, work func(out *output)) func() {
	return func() {
		in.scope, in.jump, in.tries, in.layers = s, onward, 0, 0
		var out output
		work(&out)
		in.sawOutput(out)
	}
}

func (in *interpreter) sawOutput(out []value) {
	in.Saw(&list{Items: out})
	if len(out) > 1 {
		if _, isChar := out[0].(interpret.Char); isChar {
			in.Saw(in.Join(out, ""))
		}
	}
}

func (in *interpreter) parse(source string) *syntax.Block {
	script := syntax.Parse(source)
	if script.TooLarge {
		in.Unread.Add(coverage.Limit, "the PowerShell is too large or too deeply nested to be followed whole")
	}
	if len(script.Unparsed) > 0 {
		in.NotEvaluated("PowerShell that does not parse, first at line " + strconv.Itoa(script.Unparsed[0].Line))
	}
	return script.Block
}

// compile records text that is handed to an evaluator, and parses it if it is known.
func (in *interpreter) compile(via string, code value) value {
	if b, is := code.(*block); is {
		return b
	}
	code = in.text(code)
	source, known := in.Evaluate(via, "powershell", code, true)
	// Text in which only a value or two is unknown is still worth following.
	if !known && len(source) < 24 {
		return interpret.Derived(code)
	}
	in.Alloc(1024 + 8*len(source))
	b := in.newBlock(in.parse(source))
	b.isLayer = true
	return b
}

// evaluate is Invoke-Expression.
func (in *interpreter) evaluate(via string, code value, out *output) {
	compiled := in.compile(via, code)
	if b, is := compiled.(*block); is {
		in.invoke(b, &call{sameScope: true}, out)
		return
	}
	*out = append(*out, compiled)
}

// hoist declares the classes, which may be used before they stand.
func (in *interpreter) hoist(statements []syntax.Node) {
	for _, statement := range statements {
		if c, is := statement.(*syntax.Class); is {
			in.classes[strings.ToLower(c.Name)] = &class{Class: c, in: in}
		}
	}
}

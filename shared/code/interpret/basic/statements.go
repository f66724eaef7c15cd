package basic

import (
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	syntax "tribunal/shared/formats/basic"
)

func (in *interpreter) jumps() bool { return in.jump.Keyword != "" }

func (in *interpreter) labelIn(statements []syntax.Statement, name string) int {
	in.Step(len(statements) / 16)
	return slices.IndexFunc(statements, func(s syntax.Statement) bool {
		label, is := s.Action.(*syntax.Label)
		return is && label.Name == name
	})
}

// executeAll runs statements, and follows each GoTo whose label is among them.
func (in *interpreter) executeAll(statements []syntax.Statement) {
	in.executeFrom(statements, 0)
	if in.jump.Keyword != "goto" {
		return
	}
	in.Loop(false, func() bool {
		at := in.labelIn(statements, in.jump.Target)
		if at < 0 {
			return false
		}
		in.jump = syntax.Jump{}
		in.executeFrom(statements, at)
		return in.jump.Keyword == "goto"
	})
}

func (in *interpreter) executeFrom(statements []syntax.Statement, at int) {
	for ; at < len(statements) && !in.jumps(); at++ {
		in.execute(&statements[at])
	}
	// What a jump passes over may be reached by an error, or by a GoTo that depends on the unknown.
	if at > 0 && at < len(statements) {
		if _, isLabel := statements[at].Action.(*syntax.Label); isLabel {
			in.skip(statements[at:])
		}
	}
}

func (in *interpreter) execute(s *syntax.Statement) {
	in.Enter()
	if in.layers == 0 {
		in.line = s.Line
	}
	switch n := s.Action.(type) {
	case *syntax.Declaration:
		in.declare(n)
	case *syntax.Assignment:
		v := in.eval(n.Value)
		if _, isName := n.Value.(*syntax.Name); isName && !n.IsSet {
			v = in.copyOf(v)
		}
		if !in.jumps() {
			in.assign(n.Target, v)
		}
	case *syntax.Apply:
		in.apply(n)
	case *syntax.If:
		in.choose(n)
	case *syntax.Select:
		f, outer := in.frame, in.frame.subject
		f.subject = in.eval(n.Subject)
		in.executeAll(n.Cases)
		f.subject = outer
	case *syntax.With:
		f, outer := in.frame, in.frame.with
		f.with = in.eval(n.Object)
		in.executeAll(n.Body)
		f.with = outer
	case *syntax.For:
		in.forLoop(n)
	case *syntax.Do:
		in.doLoop(n)
	case *syntax.Jump:
		in.jumpBy(n)
	case *syntax.Label:
		in.branches[s] = true
		// In VBScript, which has no labels, "name:" is a call and the end of a statement.
		if proc, is := in.procedureNamed(n.Name); is && proc.Procedure != in.frame.proc {
			in.call(proc, nil)
		}
	}
	in.Leave()
}

func (in *interpreter) jumpBy(n *syntax.Jump) {
	switch {
	case n.Keyword == "error":
		in.frame.handler = ""
		if n.Target != "next" && n.Target != "0" && n.Target != "1" {
			in.frame.handler = n.Target
		}
	case n.Keyword == "gosub" && in.frame.proc != nil:
		if at := in.labelIn(in.frame.proc.Body, n.Target); at >= 0 {
			in.executeAll(in.frame.proc.Body[at:])
		}
		if in.jump.Keyword == "return" {
			in.jump = syntax.Jump{}
		}
	case n.Keyword == "resume" && n.Target != "" && n.Target != "next":
		in.jump = syntax.Jump{Keyword: "goto", Target: n.Target}
	default:
		in.jump = *n
	}
}

func (in *interpreter) branch(body []syntax.Statement) {
	if len(body) > 0 {
		in.branches[&body[0]] = true
		in.executeAll(body)
	}
}

// skip passes over a branch. If the code never enters it, it is visited at the end.
func (in *interpreter) skip(body []syntax.Statement) {
	if len(body) == 0 {
		return
	}
	if _, met := in.branches[&body[0]]; met {
		return
	}
	in.branches[&body[0]] = false
	passed := *in.frame
	in.Later(in.fromTop(&passed, func() {
		if !in.branches[&body[0]] {
			in.unsure = true
			in.Perhaps(func() { in.branch(body) })
			in.unsure = false
		}
	}))
}

func (in *interpreter) choose(n *syntax.If) {
	switch truth(in.eval(n.Condition)) {
	case true:
		in.skip(n.Else)
		in.branch(n.Then)
	case false:
		in.skip(n.Then)
		in.branch(n.Else)
	default:
		in.either(func() { in.branch(n.Then) }, func() { in.branch(n.Else) })
	}
}

// either follows two ways, of which it is not known which is taken.
func (in *interpreter) either(first, second func()) {
	var left syntax.Jump
	var result *variable
	var returned value
	if in.frame.proc != nil {
		result = in.find(in.frame.proc.Name)
	}
	way := func(work func()) func() bool {
		return func() bool {
			work()
			if !in.jumps() {
				return true
			}
			if result != nil && returned == nil {
				returned = result.Value
			}
			if left.Keyword == "" || left.Keyword == "end" {
				left = in.jump
			}
			in.jump = syntax.Jump{}
			return false
		}
	}
	if !in.Either(way(first), way(second)) {
		in.jump = left
		if result != nil {
			in.Assign(result.Cell, returned)
		}
	}
}

// round runs a loop's body, and reports whether the loop goes on.
func (in *interpreter) round(keyword string, body []syntax.Statement) bool {
	in.branch(body)
	goesOn := !in.jumps()
	if in.jump == (syntax.Jump{Keyword: "exit", Target: keyword}) {
		in.jump = syntax.Jump{}
	}
	return goesOn
}

func (in *interpreter) unknownRound(keyword string, body []syntax.Statement) {
	in.either(func() { in.round(keyword, body) }, func() {})
}

func (in *interpreter) forLoop(n *syntax.For) {
	if n.In != nil {
		in.forEach(n)
		return
	}
	limits := args{in.eval(n.From), in.eval(n.To), int64(1)}
	if n.Step != nil {
		limits[2] = in.eval(n.Step)
	}
	for i, limit := range limits {
		limits[i] = in.coerce("double", limit)
	}
	if !limits.Known() {
		in.assign(n.Counter, interpret.Derived(limits...))
		in.unknownRound("for", n.Body)
		return
	}
	in.assign(n.Counter, limits[0])
	direction, _ := interpret.CompareNumbers(limits[2], int64(0))
	in.skip(n.Body)
	in.Loop(true, func() bool {
		order, known := interpret.CompareNumbers(in.eval(n.Counter), limits[1])
		if !known || order != 0 && order == direction || !in.round("for", n.Body) {
			return false
		}
		in.assign(n.Counter, in.binary("+", in.eval(n.Counter), limits[2]))
		return true
	})
}

func (in *interpreter) forEach(n *syntax.For) {
	subject := in.eval(n.In)
	items, known := com.Items(in.Machine, subject)
	if c, is := subject.(*collection); is {
		items, known = c.items, true
	}
	if !known {
		in.assign(n.Counter, unknown{Name: interpret.NameOf(subject), From: interpret.Sources(subject)})
		in.unknownRound("for", n.Body)
		return
	}
	in.skip(n.Body)
	in.Loop(true, func() bool {
		if len(items) == 0 {
			return false
		}
		in.assign(n.Counter, items[0])
		items = items[1:]
		return in.round("for", n.Body)
	})
}

func (in *interpreter) doLoop(n *syntax.Do) {
	test, _ := n.Condition.(*syntax.Operation)
	compares := test != nil && slices.Contains([]string{"<", "<=", ">", ">="}, test.Operators[0])
	rounds := 0
	in.skip(n.Body)
	in.While(compares, func() bool {
		var holds value = !n.Until
		if n.Condition != nil && (rounds > 0 || !n.TestsLast) {
			holds = truth(in.eval(n.Condition))
		}
		rounds++
		if interpret.IsUnknown(holds) {
			if rounds == 1 {
				in.unknownRound("do", n.Body)
			}
			return false
		}
		return holds != n.Until && in.round("do", n.Body)
	})
}

package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	syntax "tribunal/shared/formats/powershell"
)

func (in *interpreter) executeAll(statements []syntax.Node, out *output) {
	for _, statement := range statements {
		if in.jump != onward {
			return
		}
		in.execute(statement, out)
	}
}

func (in *interpreter) execute(statement syntax.Node, out *output) {
	in.Enter()
	if in.layers == 0 {
		in.line = max(statement.Place().Line, 1)
	}
	switch n := statement.(type) {
	case *syntax.Pipeline:
		in.pipeline(n, out)
	case *syntax.Assignment:
		in.assignment(n)
	case *syntax.If:
		in.choose(in.truth(in.eval(n.Condition)), n.Then, n.Else, out)
	case *syntax.Loop:
		in.loop(n, out)
	case *syntax.ForEach:
		in.forEach(n, out)
	case *syntax.Switch:
		in.switchOn(n, out)
	case *syntax.Try:
		in.try(n, out)
	case *syntax.Function:
		_, name := in.scopeOf(strings.ToLower(n.Name))
		in.functions[name] = in.newBlock(n.Body)
	case *syntax.Class:
		for _, method := range n.Methods {
			in.newBlock(method.Body)
		}
	case *syntax.Jump:
		in.jumpBy(n, out)
	default:
		v := in.eval(n)
		if unary, is := n.(*syntax.Unary); in.jump != throwing && (!is || unary.Operator != "++" && unary.Operator != "--") {
			in.emit(v, out)
		}
	}
	in.Leave()
}

// emit writes a value to the pipeline, which takes an array item by item.
func (in *interpreter) emit(v value, out *output) {
	items, isArray := in.Items(v)
	if !isArray && v != nil {
		items = []value{v}
	}
	in.AllocEach(len(items), interpret.ItemSize)
	*out = append(*out, items...)
}

// collapse is the value of some output: nothing, its one item, or an array.
func collapse(out output) value {
	switch len(out) {
	case 0:
		return nil
	case 1:
		return out[0]
	}
	return &list{Items: out}
}

func (in *interpreter) jumpBy(n *syntax.Jump, out *output) {
	next := exiting
	switch n.Keyword {
	case "return":
		next = returning
		in.returned = in.eval(n.Value)
		in.emit(in.returned, out)
	case "throw":
		next, in.thrown = throwing, in.eval(n.Value)
		in.Saw(in.thrown)
	case "break", "continue":
		next, in.label = breaking, ""
		if n.Keyword == "continue" {
			next = continuing
		}
		if label, is := n.Value.(*syntax.Pipeline); is {
			if command, is := label.Elements[0].(*syntax.Command); is {
				in.label = strings.ToLower(interpret.Text(in.eval(command.Name)))
			}
		}
	}
	if in.jump == onward {
		in.jump = next
	}
}

// branch runs the statements of a branch.
func (in *interpreter) branch(body []syntax.Node, out *output) {
	if len(body) > 0 {
		in.branches[body[0]] = true
		in.executeAll(body, out)
	}
}

// skip passes over a branch. If the script never enters it, it is visited at the end.
func (in *interpreter) skip(body []syntax.Node) {
	if len(body) == 0 {
		return
	}
	if _, met := in.branches[body[0]]; met {
		return
	}
	in.branches[body[0]] = false
	in.Later(in.fromTop(in.scope, func(out *output) {
		if !in.branches[body[0]] {
			unsure := in.unsure
			in.unsure = true
			in.Perhaps(func() { in.branch(body, out) })
			in.unsure = unsure
		}
	}))
}

func (in *interpreter) choose(condition value, then, otherwise []syntax.Node, out *output) {
	switch condition {
	case true:
		in.skip(otherwise)
		in.branch(then, out)
	case false:
		in.skip(then)
		in.branch(otherwise, out)
	default:
		in.either(out, then, otherwise)
	}
}

// either follows all branches. The output is that of the first which goes on, or an unknown value if they differ.
func (in *interpreter) either(out *output, bodies ...[]syntax.Node) {
	var kept, returned []output
	var left jump
	var branches []func() bool
	for _, body := range bodies {
		branches = append(branches, func() bool {
			var own output
			in.branch(body, &own)
			in.sawOutput(own)
			ended := in.jump
			in.jump = onward
			if ended == onward {
				kept = append(kept, own)
				return true
			}
			if ended == returning && len(own) > 0 {
				returned = append(returned, own)
			}
			if left == onward || ended < left {
				left = ended
			}
			return false
		})
	}
	if !in.Either(branches...) {
		in.jump, kept = left, returned
	}
	kept = slices.DeleteFunc(kept, func(o output) bool { return len(o) == 0 })
	if len(kept) == 0 {
		return
	}
	if _, isFlag := kept[0][0].(bool); isFlag {
		kept[0] = output{unknown{}}
	}
	*out = append(*out, kept[0]...)
}

func (in *interpreter) switchOn(n *syntax.Switch, out *output) {
	subject := in.eval(n.Subject)
	items := in.enumerate(subject)
	if subject == nil {
		items = []value{nil}
	}
	defer in.define("_", in.load("_"))
	for _, item := range items {
		in.define("_", item)
		in.switchItem(n, item, out)
		if !in.goesOn(n.Label) {
			return
		}
	}
}

func (in *interpreter) switchItem(n *syntax.Switch, item value, out *output) {
	var possible [][]syntax.Node
	var fallback []syntax.Node
	matched := false
	for _, clause := range n.Clauses {
		if clause.Condition == nil {
			fallback = clause.Body
			continue
		}
		if in.jump != onward {
			in.skip(clause.Body)
			continue
		}
		wanted := in.eval(clause.Condition)
		var holds value
		if test, isBlock := wanted.(*block); isBlock {
			holds = in.truth(test.Invoke(item))
		} else {
			holds = in.truth(in.binary(n.Operator, item, wanted))
		}
		if interpret.IsUnknown(holds) {
			possible = append(possible, clause.Body)
			continue
		}
		matched = matched || holds == true
		in.choose(holds, clause.Body, nil, out)
	}
	if len(possible) > 0 && in.jump == onward {
		// A break ends the branch, and must not undo what the branch assigned.
		for i, body := range possible {
			if last := len(body) - 1; last >= 0 && isBreak(body[last]) {
				possible[i] = body[:last]
			}
		}
		in.either(out, append(possible, fallback)...)
		return
	}
	in.choose(!matched, fallback, nil, out)
}

func isBreak(n syntax.Node) bool {
	jump, is := n.(*syntax.Jump)
	return is && jump.Keyword == "break" && jump.Value == nil
}

func (in *interpreter) try(n *syntax.Try, out *output) {
	in.tries++
	in.executeAll(n.Body, out)
	in.tries--
	for _, handler := range n.Catches {
		if len(handler) == 0 || in.jump != throwing && in.branches[handler[0]] {
			if in.jump == throwing {
				in.jump = onward
			}
			continue
		}
		in.handle(handler, out)
	}
	pending := in.jump
	in.jump = onward
	in.executeAll(n.Finally, out)
	in.jump = max(in.jump, pending)
}

// handle runs a catch block if something was thrown. Otherwise it visits it, since what has no model may have failed.
func (in *interpreter) handle(handler []syntax.Node, out *output) {
	defer in.define("_", in.load("_"))
	if in.jump == throwing {
		in.jump = onward
		in.define("_", &failure{interpret.Bag{Name: "ErrorRecord"}, in.thrown})
		in.branch(handler, out)
		return
	}
	pending := in.jump
	in.jump = onward
	in.define("_", unknown{})
	var own output
	in.Perhaps(func() { in.branch(handler, &own) })
	in.sawOutput(own)
	in.jump = pending
}

// failure is an error that was caught.
type failure struct {
	interpret.Bag
	thrown value
}

func (f *failure) String() string { return interpret.Text(f.thrown) }

func (f *failure) Call(_ *interpret.Machine, member string, _ args) (value, bool) {
	if member == "exception" {
		return f, true
	}
	return f.thrown, member == "message" || member == "targetobject" || member == "tostring"
}

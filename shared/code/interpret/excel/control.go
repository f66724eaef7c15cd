package excel

import (
	"slices"

	"tribunal/shared/code/interpret"
)

// routine is one run down a column.
type routine struct {
	at place
	// next is where a jump goes on.
	next      *place
	arguments args
	result    value
	returned  bool
	loops     []loop
	// retests is set when a failed IF has jumped to its ELSE or ELSE.IF.
	retests bool
	// isRoot is set where no cell is running yet, and isOutermost in the routine that is started from there.
	isRoot, isOutermost bool
}

// loop is a WHILE, a FOR or a FOR.CELL that is under way.
type loop struct {
	head  place
	round int
}

func (in *interpreter) subroutine(start place, arguments args) value {
	in.Enter()
	outer := in.routine
	r := &routine{next: &start, arguments: arguments, isOutermost: outer.isRoot}
	in.routine = r
	in.Loop(false, in.untilBackwardJump)
	in.routine = outer
	in.Leave()
	return r.result
}

// untilBackwardJump runs cells, and reports whether the routine goes on.
func (in *interpreter) untilBackwardJump() bool {
	for {
		in.at, in.next = *in.next, nil
		if n := in.tree(in.at); n != nil {
			in.execute(in.cells[in.at], n)
		}
		if in.halted || in.returned {
			return false
		}
		if in.next != nil && (in.next.top() != in.at.top() || in.next.row <= in.at.row) {
			return true
		}
		if in.next == nil {
			below, has := in.below(in.at)
			// A later start ends where it runs on into what an earlier one has done.
			if !has || in.isOutermost && len(in.loops) == 0 && in.cells[below].start != 0 && in.cells[below].start != in.starts {
				return false
			}
			in.next = &below
		}
	}
}

func (in *interpreter) execute(c *cell, n node) {
	isFirst := c.start == 0
	c.start, c.isBusy = max(in.starts, 1), true
	// "name=value" is how Excel shows SET.NAME.
	if assignment, is := n.(*operation); is && assignment.operator == "=" {
		if target, isName := assignment.left.(name); isName {
			n = &call{name("SET.NAME"), []node{string(target), assignment.right}}
		}
	}
	v := in.eval(n)
	c.value, c.isSet, c.isBusy = v, true, false
	if isFirst {
		in.Saw(v)
	}
}

func (in *interpreter) keyword(at place) name {
	c, isCall := in.tree(at).(*call)
	if !isCall {
		return ""
	}
	keyword, _ := c.callee.(name)
	if keyword == "IF" && len(c.arguments) > 1 {
		return ""
	}
	return keyword
}

// matching finds the next cell with one of the keywords, outside any inner block.
func (in *interpreter) matching(openers []name, closer name, others ...name) place {
	at, has := in.below(in.at)
	for depth := 0; has; at, has = in.below(at) {
		switch keyword := in.keyword(at); {
		case depth == 0 && (keyword == closer || slices.Contains(others, keyword)):
			return at
		case keyword == closer:
			depth--
		case slices.Contains(openers, keyword):
			depth++
		}
	}
	at.row++
	return at
}

// skipTo jumps. What it passes over runs at the end, like every formula that was not reached.
func (in *interpreter) skipTo(at place) { in.next = &at }

func (in *interpreter) leaveLoop() {
	in.loops = in.loops[:max(len(in.loops)-1, 0)]
	end := in.matching([]name{"WHILE", "FOR", "FOR.CELL"}, "NEXT")
	end.row++
	in.skipTo(end)
}

// round returns how often the loop that starts here has come round.
func (in *interpreter) round() int {
	if last := len(in.loops) - 1; last >= 0 && in.loops[last].head == in.at {
		in.loops[last].round++
		return in.loops[last].round
	}
	in.Alloc(64)
	in.loops = append(in.loops, loop{head: in.at})
	return 0
}

// control runs the functions that choose what runs next. Their arguments are not yet worked out.
func (in *interpreter) control(keyword name, nodes args) (value, bool) {
	switch keyword {
	case "IF", "ELSE.IF", "ELSE":
		return in.choose(keyword, nodes), true
	case "END.IF":
		in.retests = false
	case "WHILE":
		round := in.round()
		if holds := truth(in.eval(nodes.At(0))); holds == false || holds != true && round > 0 {
			in.leaveLoop()
		}
	case "FOR", "FOR.CELL":
		in.count(keyword, nodes)
	case "NEXT":
		if len(in.loops) > 0 {
			in.skipTo(in.loops[len(in.loops)-1].head)
		}
	case "BREAK":
		in.leaveLoop()
	case "GOTO":
		if target, is := in.target(nodes.At(0)); is {
			in.skipTo(target.place)
		}
	case "RUN":
		if target, is := in.target(nodes.At(0)); is {
			return in.subroutine(target.place, nil), true
		}
	case "ON.TIME":
		if target, is := in.target(nodes.At(1)); is {
			in.startLater(target.place)
		}
	case "RETURN":
		in.result = in.eval(nodes.At(0))
		in.returned = true
	case "HALT", "CLOSE", "QUIT", "FILE.CLOSE":
		in.halted = true
	case "ARGUMENT":
		given := in.arguments.At(0)
		in.arguments = in.arguments[min(1, len(in.arguments)):]
		in.setName(in.eval(nodes.At(0)), given)
		if target, is := in.target(nodes.At(2)); is {
			in.setValue(target.place, in.valueOf(given))
		}
	default:
		return nil, false
	}
	return true, true
}

func (in *interpreter) choose(keyword name, nodes args) value {
	if len(nodes) > 1 {
		return in.pick(nodes)
	}
	openers := []name{"IF"}
	if keyword != "IF" && !in.retests {
		in.skipTo(in.matching(openers, "END.IF"))
		return true
	}
	// An unknown condition takes its first branch now. The others run at the end.
	in.retests = keyword != "ELSE" && truth(in.eval(nodes.At(0))) == false
	if in.retests {
		in.skipTo(in.matching(openers, "END.IF", "ELSE", "ELSE.IF"))
	}
	return true
}

// pick is IF with its branches as arguments. If the condition is unknown, both are followed, and a way that halts is not taken.
func (in *interpreter) pick(nodes args) value {
	switch truth(in.eval(nodes[0])) {
	case true:
		return in.refer(nodes[1])
	case false:
		return in.refer(nodes.At(2))
	}
	in.Doubt()
	var results args
	var jumps []*place
	for _, branch := range []node{nodes[1], nodes.At(2)} {
		results = append(results, in.eval(branch))
		in.Saw(results[len(results)-1])
		if in.next != nil {
			in.startLater(*in.next)
		}
		if !in.halted && !in.returned {
			jumps = append(jumps, in.next)
		}
		in.next, in.halted, in.returned = nil, false, false
	}
	if len(jumps) > 0 && !slices.Contains(jumps, nil) {
		in.next = jumps[0]
	}
	if results.Text(0) == results.Text(1) {
		return results[0]
	}
	return interpret.Derived(results...)
}

func (in *interpreter) count(keyword name, nodes args) {
	round := in.round()
	counter := in.eval(nodes.At(0))
	if keyword == "FOR.CELL" {
		cells, is := in.target(nodes.At(1))
		if !is {
			cells = in.selected
		}
		skipsBlanks := truth(in.eval(nodes.At(2))) == true
		for skipsBlanks && round < cells.rows*cells.columns && in.cells[cells.offset(round/cells.columns, round%cells.columns).place] == nil {
			in.Step(1)
			round = in.round()
		}
		if round >= cells.rows*cells.columns {
			in.leaveLoop()
			return
		}
		in.setName(counter, cells.offset(round/cells.columns, round%cells.columns))
		return
	}
	limits := args{in.eval(nodes.At(1)), in.eval(nodes.At(2)), in.eval(nodes.At(3))}
	step := limits.Int(2, 1)
	var now value = int64(limits.Int(0, 1) + round*step)
	goesOn := (int(now.(int64))-limits.Int(1, 0))*step <= 0
	if !limits.Known() {
		now, goesOn = unknown{}, round == 0
	}
	in.setName(counter, now)
	if !goesOn {
		in.leaveLoop()
	}
}

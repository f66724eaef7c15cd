package powershell

import (
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	syntax "tribunal/shared/formats/powershell"
)

func (in *interpreter) eval(node syntax.Node) value {
	switch n := node.(type) {
	case nil:
		return nil
	case *syntax.Literal:
		return n.Value
	case *syntax.Variable:
		in.Step(1)
		return in.load(n.Name)
	}
	in.Enter()
	v := in.evalCompound(node)
	in.Leave()
	return v
}

func (in *interpreter) evalCompound(node syntax.Node) value {
	switch n := node.(type) {
	case *syntax.Expandable:
		var joined value = ""
		for _, part := range n.Parts {
			joined = in.Concat(joined, in.text(in.eval(part)))
		}
		return joined
	case *syntax.Operation:
		return in.operation(n)
	case *syntax.Unary:
		return in.unary(n)
	case *syntax.Cast:
		return in.evalCast(n)
	case *syntax.Member:
		return in.evalMember(n)
	case *syntax.Index:
		return in.index(in.eval(n.Object), in.eval(n.Index))
	case *syntax.Array:
		return &list{Items: in.evalAll(n.Items)}
	case *syntax.Hash:
		table := &interpret.Map{IgnoresCase: true}
		for i, key := range n.Keys {
			table.Put(in.Machine, in.eval(key), in.eval(n.Values[i]))
		}
		return table
	case *syntax.Block:
		return in.newBlock(n)
	case *syntax.Assignment:
		return in.assignment(n)
	case *syntax.Group:
		if n.Kind == '(' && len(n.Statements) == 1 {
			return in.eval(n.Statements[0])
		}
		var out output
		in.executeAll(n.Statements, &out)
		if n.Kind == '@' && !interpret.IsUnknown(collapse(out)) {
			return &list{Items: out}
		}
		return collapse(out)
	case *syntax.Parameter, *syntax.Command:
		return unknown{}
	}
	var out output
	in.execute(node, &out)
	return collapse(out)
}

func (in *interpreter) evalAll(nodes []syntax.Node) []value {
	values := in.NewList(len(nodes)).Items
	for i, node := range nodes {
		values[i] = in.eval(node)
	}
	return values
}

func (in *interpreter) evalCast(n *syntax.Cast) value {
	if n.Operand == nil {
		return clr.Type{Name: n.Type}
	}
	if name, is := n.Operand.(*syntax.Variable); is && strings.EqualFold(n.Type, "ref") {
		target := in.find(name.Name)
		if target == nil {
			target = in.own(name.Name)
		}
		return &reference{name.Name, target}
	}
	return in.cast(n.Type, in.eval(n.Operand))
}

func (in *interpreter) operation(n *syntax.Operation) value {
	left := in.eval(n.Operands[0])
	for i, operator := range n.Operators {
		next := n.Operands[i+1]
		switch operator {
		case "and", "or":
			decisive := operator == "or"
			if left = in.truth(left); left != decisive {
				if right := in.truth(in.eval(next)); right == decisive || !interpret.IsUnknown(left) {
					left = right
				}
			}
		case "??":
			if left == nil {
				left = in.eval(next)
			}
		case "&&", "||":
			left = in.eval(next)
		case "shl":
			left = in.binary(operator, left, in.eval(next))
			if shifted, is := left.(int64); is && shifted>>32 == 0 && !in.isWide(n.Operands[0]) {
				left = int64(int32(shifted))
			}
		default:
			in.Step(1)
			left = in.binary(operator, left, in.eval(next))
		}
	}
	return left
}

// isWide reports whether an expression is declared as unsigned or as 64 bits. Values do not carry their width.
func (in *interpreter) isWide(node syntax.Node) bool {
	kind := ""
	switch n := node.(type) {
	case *syntax.Cast:
		kind = n.Type
	case *syntax.Variable:
		if v := in.find(n.Name); v != nil {
			kind = v.kind
		}
	case *syntax.Group:
		return len(n.Statements) == 1 && in.isWide(n.Statements[0])
	}
	kind = clr.ShortName(kind)
	return strings.HasPrefix(kind, "u") || kind == "long" || kind == "int64"
}

func (in *interpreter) unary(n *syntax.Unary) value {
	target := in.settled(n.Operand)
	v := in.eval(target)
	switch n.Operator {
	case "++", "--":
		changed := in.arithmetic(n.Operator[0], v, int64(1))
		in.assign(target, changed)
		if n.After {
			return in.arithmetic('+', v, int64(0))
		}
		return changed
	case "not":
		if holds, known := in.truth(v).(bool); known {
			return !holds
		}
		return interpret.Derived(v)
	case "bnot":
		return in.binary("bxor", v, int64(-1))
	case "join":
		return in.join(v, "")
	case "-", "+":
		return in.arithmetic(n.Operator[0], int64(0), v)
	}
	if s, known := in.text(v).(string); known {
		return in.Strings(strings.Fields(s))
	}
	return interpret.Derived(v)
}

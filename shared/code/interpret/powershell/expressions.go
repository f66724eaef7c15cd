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

func (in *interpreter) assignment(n *syntax.Assignment) value {
	if n.Operator == "=" {
		v := in.eval(n.Value)
		in.assign(n.Target, v)
		return v
	}
	right := in.eval(n.Value)
	target := in.settled(n.Target)
	left := in.eval(target)
	if name, is := n.Target.(*syntax.Variable); is {
		declared := in.find(name.Name)
		if declared == nil && !strings.Contains(name.Name, ":") {
			left = nil
		}
		if data, isBytes := left.(*interpret.Bytes); isBytes && n.Operator == "+=" && declared != nil && declared.kind != "" {
			if more, known := interpret.BytesOf(&list{Items: in.enumerate(right)}); known {
				in.AllocEach(len(more), 2)
				data.Data = append(data.Data, more...)
				return data
			}
		}
	}
	result := right
	if n.Operator != "??=" {
		result = in.binary(n.Operator[:1], left, right)
	} else if left != nil {
		result = left
	}
	in.assign(target, result)
	return result
}

// settled works out an element's index once, so that the element can be read and then written.
func (in *interpreter) settled(target syntax.Node) syntax.Node {
	if n, is := target.(*syntax.Index); is {
		return &syntax.Index{Object: &syntax.Literal{Value: in.eval(n.Object)}, Index: &syntax.Literal{Value: in.eval(n.Index)}}
	}
	return target
}

func (in *interpreter) assign(target syntax.Node, v value) {
	switch n := target.(type) {
	case *syntax.Variable:
		in.store(n.Name, v)
	case *syntax.Cast:
		if name, is := n.Operand.(*syntax.Variable); is {
			in.own(name.Name).kind = n.Type
			in.store(name.Name, v)
			return
		}
		in.assign(n.Operand, in.cast(n.Type, v))
	case *syntax.Group:
		if len(n.Statements) == 1 {
			in.assign(n.Statements[0], v)
		}
	case *syntax.Array:
		rest := args(in.enumerate(v))
		for i, item := range n.Items {
			switch {
			case interpret.IsUnknown(v):
				in.assign(item, interpret.Derived(v))
			case i == len(n.Items)-1:
				in.assign(item, collapse(output(rest[min(i, len(rest)):])))
			default:
				in.assign(item, rest.At(i))
			}
		}
	case *syntax.Index:
		in.setIndex(in.eval(n.Object), in.eval(n.Index), v)
	case *syntax.Member:
		object, name := in.eval(n.Object), interpret.Text(in.eval(n.Name))
		if c := in.classOf(object); c != nil {
			object = c.statics()
		}
		clr.Set(in.Machine, object, name, v)
	}
}

func (in *interpreter) setIndex(object, index, v value) {
	length, isArray := clr.Length(object)
	at, known := interpret.Int(index)
	switch {
	case isArray && known:
		clr.SetItem(object, fromEnd(at, length), v)
	case isArray:
		if data, isBytes := object.(*interpret.Bytes); isBytes {
			data.Spoil(index, v)
		}
	default:
		if result, modelled := clr.Member(in.Machine, object, "set_item", args{index, v}); !modelled || result != nil {
			in.Saw(v)
		}
	}
}

func fromEnd(at int64, length int) int {
	if at < 0 {
		return int(at) + length
	}
	return int(at)
}

func (in *interpreter) index(object, index value) value {
	if interpret.IsUnknown(object) || interpret.IsUnknown(index) {
		return interpret.Derived(object, index)
	}
	if grid, is := object.(*clr.Grid); is {
		return clr.Call(in.Machine, grid, "item", args{index})
	}
	if places, isArray := in.Items(index); isArray {
		picked := in.NewList(len(places))
		picked.Items = picked.Items[:0]
		_, isText := object.(string)
		in.Enter()
		for _, place := range places {
			if item := in.index(object, place); item != nil || isText {
				picked.Items = append(picked.Items, item)
			}
		}
		in.Leave()
		return picked
	}
	at, _ := interpret.Int(index)
	switch o := object.(type) {
	case string:
		units := in.Units(o)
		if place := fromEnd(at, len(units)); place >= 0 && place < len(units) {
			return interpret.Char(units[place])
		}
		return nil
	case *list, *interpret.Bytes:
		length, _ := clr.Length(o)
		item, _ := clr.Item(o, fromEnd(at, length))
		return item
	case *interpret.Map, interpret.Object:
		if item, modelled := clr.Member(in.Machine, o, "item", args{index}); modelled {
			return item
		}
	}
	if at == 0 || at == -1 {
		return object
	}
	return nil
}

package powershell

import (
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	syntax "tribunal/shared/formats/powershell"
)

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

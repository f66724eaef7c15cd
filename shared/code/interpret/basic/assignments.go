package basic

import (
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
	syntax "tribunal/shared/formats/basic"
)

func (in *interpreter) assign(target syntax.Expression, v value) {
	if kind, place, isSlot := in.slotOf(target); isSlot {
		in.writeSlot(kind, place, v)
		return
	}
	switch n := target.(type) {
	case *syntax.Name:
		found := in.find(n.Name)
		if found == nil {
			if proc, has := in.procedureNamed(procedureKey(n.Name, true)); has {
				in.callWith(proc, args{v})
				return
			}
			found = in.declareLocal(n.Name, "")
		}
		in.store(found, v)
	case *syntax.Member:
		com.Set(in.Machine, in.receiver(n), n.Name, nil, v)
	case *syntax.Apply:
		in.assignElement(n, v)
	}
}

func (in *interpreter) assignElement(n *syntax.Apply, v value) {
	indexes := in.evalAll(n.Arguments)
	switch callee := n.Callee.(type) {
	case *syntax.Name:
		if callee.Name == "mid" && len(indexes) > 1 {
			in.assign(n.Arguments[0], in.overwrite(indexes, v))
			return
		}
	case *syntax.Member:
		receiver := in.receiver(callee)
		o, isOwn := receiver.(*object)
		if !isOwn {
			com.Set(in.Machine, receiver, callee.Name, indexes, v)
			return
		}
		if proc, has := o.procedures[procedureKey(strings.ToLower(callee.Name), true)]; has {
			in.callWith(proc, append(indexes, v))
			return
		}
	}
	in.setElement(in.eval(n.Callee), indexes, v)
}

// overwrite is the Mid statement.
func (in *interpreter) overwrite(a args, with value) value {
	if !a.Known() || interpret.IsUnknown(with) {
		return interpret.Derived(append(a, with)...)
	}
	units := pure.Units(a.Text(0))
	in.Step(len(units) / 16)
	added := in.Units(interpret.Text(with))
	copy(units[min(max(a.Int(1, 1)-1, 0), len(units)):], added[:min(max(a.Int(2, len(added)), 0), len(added))])
	return in.NewText(pure.FromUnits(units))
}

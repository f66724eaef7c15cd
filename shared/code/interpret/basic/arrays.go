package basic

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
	syntax "tribunal/shared/formats/basic"
)

// shape describes an array that is not a plain list from zero. The first index changes fastest.
type shape struct {
	lower, length []int
	kind          string
}

func kindOf(v syntax.Variable) string {
	if v.IsArray {
		return v.Type + "()"
	}
	return v.Type
}

// initial is the value that a variable of a type starts with.
func (in *interpreter) initial(kind string) value {
	if class := in.classes[kind]; class != nil && len(class.Procedures) == 0 {
		return in.instantiate(kind)
	}
	if strings.HasSuffix(kind, "()") {
		return nil
	}
	return in.coerce(kind, nil)
}

// coerce converts a value to a declared type.
func (in *interpreter) coerce(kind string, v value) value {
	switch kind {
	case "string":
		return in.text(v)
	case "byte", "integer", "long", "longlong", "longptr":
		if n, ok := whole(v); ok {
			return n
		}
		return interpret.Derived(v)
	case "double", "single", "currency":
		if n, ok := number(v); ok {
			return n
		}
		return interpret.Derived(v)
	case "boolean":
		return truth(v)
	case "byte()":
		if _, isText := v.(string); isText {
			return in.Encode(pure.UTF16, v)
		}
	}
	return v
}

func (in *interpreter) store(target *variable, v value) {
	if target.kind != "" {
		v = in.coerce(target.kind, v)
	}
	in.Assign(target.Cell, v)
}

func (in *interpreter) declare(d *syntax.Declaration) {
	for _, declared := range d.Variables {
		target := in.frame.locals.byName[declared.Name]
		switch {
		case d.Resizes:
			target = in.find(declared.Name)
		case d.Static && in.frame.proc != nil:
			key := in.frame.proc.Name + "." + declared.Name
			if kept := in.frame.self.variables.byName[key]; kept != nil {
				in.frame.locals.add(&variable{kept.Cell, declared.Name, kept.kind})
				continue
			}
			target = in.declareLocal(declared.Name, kindOf(declared))
			in.frame.self.variables.add(&variable{target.Cell, key, target.kind})
		case target != nil && declared.Value == nil:
			// A declaration in a loop, or after the first use, does not clear the variable.
			continue
		}
		if target == nil {
			target = in.declareLocal(declared.Name, kindOf(declared))
		}
		switch {
		case len(declared.Bounds) > 0:
			in.resize(target, declared, d.Preserves)
		case declared.Value != nil:
			in.store(target, in.eval(declared.Value))
		case declared.IsNew:
			target.Value = in.instantiate(declared.Type)
		default:
			target.Value = in.initial(target.kind)
		}
	}
}

func (in *interpreter) resize(target *variable, declared syntax.Variable, preserves bool) {
	s := &shape{kind: cmp.Or(declared.Type, strings.TrimSuffix(target.kind, "()"))}
	total := 1
	for _, bound := range declared.Bounds {
		limits := args{in.eval(bound.From), in.eval(bound.To)}
		if !limits.Known() || preserves && interpret.IsUnknown(target.Value) {
			in.Assign(target.Cell, interpret.Derived(limits...))
			return
		}
		lower := limits.Int(0, in.frame.self.base)
		length := min(max(limits.Int(1, 0)-lower+1, 0), 1<<31)
		s.lower, s.length = append(s.lower, lower), append(s.length, length)
		total = min(total*length, 1<<31)
	}
	array := target.Value
	if !preserves || !isArray(array) {
		array = clr.NewArray(in.Machine, s.kind, 0)
		in.Alloc(192)
	}
	switch a := array.(type) {
	case *interpret.Bytes:
		in.Alloc(max(total-len(a.Data), 0))
		a.Data = append(a.Data, make([]byte, max(total-len(a.Data), 0))...)[:total]
	case *list:
		in.AllocEach(total-len(a.Items), interpret.ItemSize)
		a.Items = slices.Grow(a.Items[:min(total, len(a.Items))], max(total-len(a.Items), 0))
		for len(a.Items) < total {
			a.Items = append(a.Items, in.initial(s.kind))
		}
	}
	in.shapes[array] = s
	in.Assign(target.Cell, array)
}

func isArray(v value) bool {
	_, is := clr.Length(v)
	return is
}

func (in *interpreter) shapeOf(array value) *shape {
	if s := in.shapes[array]; s != nil {
		return s
	}
	length, _ := clr.Length(array)
	return &shape{lower: []int{0}, length: []int{length}}
}

// place returns where an element is in its array, or -1.
func (s *shape) place(indexes args) int {
	if len(indexes) != len(s.lower) {
		return -1
	}
	at := 0
	for i := range slices.Backward(indexes) {
		offset := indexes.Int(i, 0) - s.lower[i]
		if offset < 0 || offset >= s.length[i] {
			return -1
		}
		at = at*s.length[i] + offset
	}
	return at
}

const subscriptOutOfRange, divisionByZero, typeMismatch = int64(9), int64(11), int64(13)

// element applies arguments to a value: an array's indexes, or those of an object's default member.
func (in *interpreter) element(v value, indexes args) value {
	switch {
	case len(indexes) == 0:
		return v
	case !isArray(v):
		return com.Call(in.Machine, v, "", indexes)
	case !indexes.Known():
		return interpret.Derived(indexes...)
	}
	item, has := clr.Item(v, in.shapeOf(v).place(indexes))
	if !has {
		return in.fail(subscriptOutOfRange, nil, "Subscript out of range")
	}
	return item
}

func (in *interpreter) setElement(container value, indexes args, v value) {
	data, isBytes := container.(*interpret.Bytes)
	switch {
	case !isArray(container):
		com.Set(in.Machine, container, "", indexes, v)
	case indexes.Known():
		s := in.shapeOf(container)
		clr.SetItem(container, s.place(indexes), in.coerce(s.kind, v))
	case isBytes:
		data.Spoil(v)
	}
}

// copyOf copies an array, as assigning it does.
func (in *interpreter) copyOf(v value) value {
	if !isArray(v) {
		return v
	}
	copied := clr.Call(in.Machine, v, "Clone", nil)
	if s := in.shapes[v]; s != nil {
		in.Alloc(64)
		in.shapes[copied] = s
	}
	return copied
}

func (in *interpreter) bound(a args, upper bool) value {
	if !isArray(a.At(0)) {
		return interpret.Derived(a...)
	}
	s := in.shapeOf(a[0])
	dimension := min(max(a.Int(1, 1), 1), len(s.lower)) - 1
	if upper {
		return int64(s.lower[dimension] + s.length[dimension] - 1)
	}
	return int64(s.lower[dimension])
}

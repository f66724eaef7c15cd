package cil

import (
	"math"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/formats/dotnet"
)

// foreign is an object of the shared stand-ins.
type foreign struct {
	value interpret.Value
	of    *dotnet.Type
	how   *Scheme
}

func (m *machine) spoilForeign(x *foreign) {
	if class := interpret.NameOf(x.value); class == "StringBuilder" || class == "MemoryStream" {
		clr.Call(m.Machine, x.value, "Write", interpret.Args{interpret.Unknown{}})
	}
}

func isText(v interpret.Value) bool {
	what, isUnknown := v.(interpret.Unknown)
	_, is := v.(string)
	return is || isUnknown && what.Text != ""
}

// coreArguments leaves out those that only give a culture, which the stand-ins do not take.
func (c *libraryCall) coreArguments() (given interpret.Args) {
	for i, arg := range c.args {
		if of := c.param(i); of.Name != "System.IFormatProvider" && of.Name != "System.Globalization.CultureInfo" {
			given = append(given, c.toCore(arg, of))
		}
	}
	return given
}

// toCore converts a value of a declared type to the shared form.
func (m *machine) toCore(v value, of *dotnet.Type) interpret.Value {
	switch x := v.ref.(type) {
	case nil:
		return scalarToCore(v, storage(of))
	case *interpret.Unknown:
		return *x
	case *str:
		return m.textOf(x)
	case *boxed:
		if x.of.Kind == dotnet.ValueType || x.of.Kind == dotnet.Class {
			return m.enumName(x)
		}
		return scalarToCore(x.value, storage(x.of))
	case *foreign:
		return x.value
	case *delegate:
		return callback{m, x}
	case *array:
		if x.doubt.isUnknown() {
			return m.toCore(x.doubt, of)
		}
		if v.kind == address {
			return interpret.Unknown{}
		}
		if x.stored == dotnet.Uint8 {
			return x.bytes
		}
		return m.listToCore(m.itemsOf(x), x.of)
	case *collection:
		if !x.isOpen {
			return m.listToCore(x.items, x.of)
		}
	case *object:
		if of.Args != nil && shortName(of) == "IEnumerable" {
			return m.listToCore(m.sequence(v), of.Args[0])
		}
		if of.Name == "System.IO.Stream" && x.base.ref == nil {
			return m.toCore(m.drained(v), of)
		}
		if method, owner := m.override(x.of, lateBound(of, "ToString", true)); method != nil && of.Kind == dotnet.Object {
			return m.toCore(m.call(callee{method, generics{ofType: owner.Args}}, []value{v}), dotnet.BuiltIn(dotnet.String))
		}
		if x.base.ref != nil {
			return m.toCore(x.base, of)
		}
	}
	return interpret.Unknown{}
}

func scalarToCore(v value, of dotnet.Element) interpret.Value {
	switch {
	case v.isUnknown():
		return interpret.Unknown{}
	case v.kind == floatKind:
		return v.float()
	case of == dotnet.Char:
		return interpret.Char(v.n)
	case of == dotnet.Bool:
		return v.n != 0
	case v.isNull():
		return nil
	}
	return exactly(v, of)
}

func (m *machine) listToCore(items []value, of *dotnet.Type) *interpret.List {
	m.Enter()
	defer m.Leave()
	list := m.NewList(len(items))
	for i, item := range items {
		list.Items[i] = m.toCore(item, of)
	}
	return list
}

// fromCore converts a shared value to one of a declared type.
func (m *machine) fromCore(v interpret.Value, to *dotnet.Type, how Scheme) value {
	switch x := v.(type) {
	case nil:
		return value{}
	case interpret.Unknown:
		return vague(x)
	case string:
		return m.newText(x, how|Joined)
	case bool, int64, float64, interpret.Char:
		return scalarFromCore(v, to, how)
	case *interpret.Bytes:
		if x.Taint != nil {
			return vague(*x.Taint)
		}
		return refer(byteArray(x, how))
	case *interpret.List:
		return m.listFromCore(x, to, how)
	}
	m.Alloc(valueSize)
	return refer(&foreign{value: v, of: to, how: &how})
}

func scalarFromCore(v interpret.Value, to *dotnet.Type, how Scheme) value {
	if widthOf(to.Kind) == 0 && to.Kind != dotnet.NativeInt {
		natural := dotnet.Named(interpret.NameOf(clr.TypeOf(v)))
		if number := scalarFromCore(v, natural, how); to.Kind == dotnet.Object {
			return box(number, natural)
		}
		to = natural
	}
	n, _ := interpret.Int(v)
	result := narrow(n, to.Kind)
	if isFloat(to.Kind) {
		f, known := interpret.Float(v)
		if !known {
			f = math.NaN()
		}
		result = float(f)
	}
	result.how = how &^ Joined
	return result
}

func (m *machine) listFromCore(list *interpret.List, to *dotnet.Type, how Scheme) value {
	m.Enter()
	defer m.Leave()
	of := itemType(to)
	if to.Name == "System.CharEnumerator" {
		of = dotnet.BuiltIn(dotnet.Char)
	}
	m.AllocEach(len(list.Items), valueSize)
	items := make([]value, len(list.Items))
	for i, item := range list.Items {
		items[i] = m.fromCore(item, of, how)
	}
	if to.Kind != dotnet.Vector {
		return refer(&collection{of: of, items: items, how: how})
	}
	a := m.arrayOf(of, items)
	a.how, a.changed = how, false
	return refer(a)
}

// itemType is the type of what an array or a collection of a type holds.
func itemType(t *dotnet.Type) *dotnet.Type {
	switch {
	case t.Of != nil:
		return t.Of
	case t.Args != nil:
		return t.Args[0]
	}
	return dotnet.BuiltIn(dotnet.Object)
}

// drained reads all of a stream that the assembly defines, and returns a stream of those bytes.
func (m *machine) drained(stream value) value {
	const chunk = 4096
	var data []byte
	buffer := m.newArray(dotnet.BuiltIn(dotnet.Uint8), chunk)
	read := lateBound(dotnet.Named("System.IO.Stream"), "Read", true)
	read.Params = []*dotnet.Type{typeOf(refer(buffer)), dotnet.BuiltIn(dotnet.Int32), dotnet.BuiltIn(dotnet.Int32)}
	for target := m.dispatch(callee{Member: read}, stream); target.Def != nil; {
		count := m.call(target, []value{stream, refer(buffer), integer(0), integer(chunk)})
		if count.isUnknown() || buffer.doubt.isUnknown() {
			break
		}
		if count.n <= 0 {
			stream.ref.(*object).how = buffer.how
			return m.fromCore(clr.NewStream(data), read.Owner, buffer.how)
		}
		m.Alloc(chunk)
		data = append(data, buffer.bytes.Data[:min(count.n, chunk)]...)
	}
	return unknown()
}

// callback lets the shared stand-ins call a delegate.
type callback struct {
	m        *machine
	function *delegate
}

// Invoke implements clr.Callback.
func (c callback) Invoke(arguments ...interpret.Value) interpret.Value {
	anything := dotnet.BuiltIn(dotnet.Object)
	args := make([]value, len(arguments))
	for i, argument := range arguments {
		args[i] = c.m.fromCore(argument, anything, 0)
	}
	return c.m.toCore(c.m.apply(refer(c.function), args...), anything)
}

// Package clr stands in for .NET's class library. What is pure is worked out, and what reaches the machine is recorded.
// What has no model gives an unknown value. Names of types and members may be in any case.
package clr

import (
	"math/big"
	"strings"

	"tribunal/shared/code/interpret"
)

type (
	value   = interpret.Value
	machine = interpret.Machine
	args    = interpret.Args
	list    = interpret.List
)

// Callback is a function of the code, given to the library as a delegate.
type Callback interface {
	Invoke(arguments ...value) value
}

// ShortName returns a type's name in lower case, without its namespace, assembly or type arguments. An array keeps its [].
func ShortName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name[:min(len(name), 1024)]))
	suffix := ""
	if strings.HasSuffix(name, "[]") {
		suffix = "[]"
	}
	if end := strings.IndexAny(name, "[<`,"); end >= 0 {
		name = name[:end]
	}
	return name[strings.LastIndexAny(name, ".+/")+1:] + suffix
}

// memberName lowers a member's name, and makes a property's getter the property.
func memberName(member string) string { return strings.TrimPrefix(strings.ToLower(member), "get_") }

// New stands for a constructor.
func New(m *machine, typeName string, a args) value {
	m.Alloc(128)
	m.Weigh(a)
	short := ShortName(typeName)
	if strings.HasSuffix(typeName, ",]") {
		grid := &Grid{Bag: interpret.Bag{Name: typeName}, lengths: a}
		grid.zero, _ = Item(NewArray(m, short, 1), 0)
		return grid
	}
	for _, family := range []func(*machine, string, args) (value, bool){newValue, newText, newCollection, newStream, newCrypto, newHost} {
		if made, modelled := family(m, short, a); modelled {
			return made
		}
	}
	return m.Opaque(strings.TrimPrefix(typeName, "System."), nil, a)
}

// Static calls a static method, or reads a static property or a value of an enumeration.
func Static(m *machine, typeName, member string, a args) value {
	m.Step(4)
	m.Weigh(a)
	short, lower := ShortName(typeName), memberName(member)
	if lower == "new" || lower == ".ctor" {
		return New(m, typeName, a)
	}
	families := []func(*machine, string, string, args) (value, bool){
		staticValue, staticString, staticConvert, staticMath, staticArray, staticRegex, staticCrypto, staticHost, staticFile, staticBasic, staticEnum,
	}
	for _, family := range families {
		if result, modelled := family(m, short, lower, a); modelled {
			return result
		}
	}
	return m.Opaque(strings.TrimPrefix(typeName, "System.")+"."+member, nil, a)
}

// Call calls a method of a value, or reads its property.
func Call(m *machine, receiver value, member string, a args) value {
	if name, isSetter := strings.CutPrefix(strings.ToLower(member), "set_"); isSetter && len(a) == 1 {
		Set(m, receiver, name, a[0])
		return nil
	}
	if result, modelled := Member(m, receiver, member, a); modelled {
		return result
	}
	return m.Opaque(interpret.NameOf(receiver)+"."+member, receiver, a)
}

// Member is Call, except that it reports false for what has no model.
func Member(m *machine, receiver value, member string, a args) (result value, modelled bool) {
	m.Step(2)
	m.Weigh(a)
	lower := memberName(member)
	switch r := receiver.(type) {
	case string:
		result, modelled = callString(m, r, lower, a)
	case *list, *interpret.Bytes:
		result, modelled = callArray(m, r, lower, a)
	case *interpret.Map:
		result, modelled = callMap(m, r, lower, a)
	case *big.Int:
		result, modelled = callBig(m, r, lower)
	case interpret.Unknown:
		return callUnknown(m, r, lower, a)
	case interpret.Object:
		result, modelled = r.Call(m, lower, a)
	}
	if modelled {
		return result, true
	}
	switch lower {
	case "tostring":
		return formatValue(m, receiver, a.Text(0)), true
	case "dispose", "close", "flush", "clear":
		return nil, true
	case "gettype":
		return TypeOf(receiver), true
	case "equals":
		return interpret.Text(receiver) == a.Text(0), a.Known()
	}
	return nil, false
}

// Set writes a property.
func Set(m *machine, receiver value, member string, v value) {
	switch r := receiver.(type) {
	case interpret.Object:
		r.Set(m, strings.ToLower(member), v)
	case *interpret.Map:
		r.Put(m, member, v)
	default:
		m.Opaque(interpret.NameOf(receiver)+"."+member, receiver, args{v})
	}
}

// Type is a type as a value.
type Type struct{ Name string }

// Class implements interpret.Object.
func (t Type) Class() string { return t.Name }

// String returns the type's name.
func (t Type) String() string { return t.Name }

// Set implements interpret.Object.
func (t Type) Set(m *machine, member string, v value) { m.Opaque(t.Name+"."+member, nil, args{v}) }

// Call implements interpret.Object, for reflection.
func (t Type) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "name":
		return t.Name[strings.LastIndex(t.Name, ".")+1:], true
	case "fullname":
		return t.Name, true
	case "getmethod", "getproperty":
		return &method{interpret.Bag{Name: t.Name + "." + a.Text(0)}, t, a.Text(0)}, a.Known()
	case "assembly":
		return interpret.Unknown{Name: "Assembly"}, true
	case "invokemember":
		given, _ := m.Items(a.At(4))
		return (&method{owner: t, name: a.Text(0)}).invoke(m, a.At(3), given), a.Known()
	}
	return nil, false
}

// method is a MethodInfo or a PropertyInfo.
type method struct {
	interpret.Bag
	owner Type
	name  string
}

func (f *method) Call(m *machine, member string, a args) (value, bool) {
	if member != "invoke" && member != "getvalue" {
		return nil, false
	}
	given, isArray := m.Items(a.At(len(a) - 1))
	if _, isBytes := a.At(1).(*interpret.Bytes); len(a) == 2 && a.At(1) != nil && (!isArray || isBytes) {
		given = a[1:]
	}
	return f.invoke(m, a.At(0), given), true
}

func (f *method) invoke(m *machine, receiver value, a args) value {
	m.Enter()
	defer m.Leave()
	if receiver == nil {
		return Static(m, f.owner.Name, f.name, a)
	}
	return Call(m, receiver, f.name, a)
}

// TypeOf returns the type of a value.
func TypeOf(v value) value {
	switch v := v.(type) {
	case string:
		return Type{"System.String"}
	case int64:
		return Type{"System.Int32"}
	case float64:
		return Type{"System.Double"}
	case bool:
		return Type{"System.Boolean"}
	case interpret.Char:
		return Type{"System.Char"}
	case *interpret.Bytes:
		return Type{"System.Byte[]"}
	case *list:
		return Type{"System.Object[]"}
	case *interpret.Map:
		return Type{"System.Collections.Hashtable"}
	case interpret.Object:
		return Type{v.Class()}
	}
	return interpret.Unknown{}
}

// enumerations lists the values that the models here look at.
const enumerations = " ciphermode.cbc=1 ciphermode.ecb=2 ciphermode.ofb=3 ciphermode.cfb=4 paddingmode.none=1 paddingmode.pkcs7=2" +
	" paddingmode.zeros=3 paddingmode.ansix923=4 paddingmode.iso10126=5 compressionmode.decompress=0 compressionmode.compress=1" +
	" cryptostreammode.read=0 cryptostreammode.write=1 seekorigin.begin=0 seekorigin.current=1 seekorigin.end=2" +
	" processwindowstyle.normal=0 processwindowstyle.hidden=1 stringsplitoptions.none=0 stringsplitoptions.removeemptyentries=1" +
	" numberstyles.hexnumber=515 numberstyles.allowhexspecifier=512 numberstyles.integer=7 regexoptions.none=0 regexoptions.ignorecase=1" +
	" regexoptions.multiline=2 regexoptions.singleline=16 regexoptions.righttoleft=64 stringcomparison.ordinal=4" +
	" stringcomparison.ordinalignorecase=5 stringcomparison.invariantcultureignorecase=3 stringcomparison.currentcultureignorecase=1 "

// enum returns a value of an enumeration, given as a number or by its name.
func enum(kind string, v value, fallback int) int {
	if name, isName := v.(string); isName {
		if _, rest, listed := strings.Cut(enumerations, " "+kind+"."+strings.ToLower(name)+"="); listed {
			v, _, _ = strings.Cut(rest, " ")
		}
	}
	return args{v}.Int(0, fallback)
}

func staticEnum(_ *machine, kind, member string, _ args) (value, bool) {
	if kind == "specialfolder" || kind == "hashalgorithmname" {
		return member, true
	}
	n := enum(kind, member, -1)
	return int64(n), n >= 0
}

// span cuts bytes to the offset and count that stand at a place among the arguments, if they do.
func span(v value, a args, place int) value {
	data, known := interpret.BytesOf(v)
	if !known || !a.Known() {
		return interpret.Derived(append(args{v}, a...)...)
	}
	start, end := bounds(len(data), a.Int(place, 0), a.Int(place+1, len(data)))
	return &interpret.Bytes{Data: data[start:end]}
}

// bounds brings a start and a count within a length.
func bounds(length, start, count int) (from, to int) {
	from = min(max(start, 0), length)
	return from, from + min(max(count, 0), length-from)
}

package powershell

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/com"
	syntax "tribunal/shared/formats/powershell"
)

func (in *interpreter) evalMember(n *syntax.Member) value {
	object := in.eval(n.Object)
	name := interpret.Text(in.text(in.eval(n.Name)))
	name = name[:min(len(name), 200)]
	given := args(in.evalAll(n.Arguments))
	switch {
	case n.Static && n.Called:
		return in.static(object, name, given)
	case n.Called:
		return in.method(object, name, given)
	case n.Static:
		return in.staticProperty(object, name)
	}
	return in.property(object, name)
}

// bound is a method that was named and not called.
type bound struct {
	name   string
	invoke func(args) value
}

// String gives the start of the signature from which scripts pick letters.
func (b *bound) String() string {
	switch strings.ToLower(b.name) {
	case "insert":
		return "string Insert(int startIndex, string value)"
	case "chars":
		return "char Chars(int index) {get;}"
	}
	return interpret.Text(unknown{})
}

// getter is a ScriptProperty.
type getter struct{ body *block }

func (in *interpreter) classOf(v value) *class {
	if t, is := v.(clr.Type); is {
		return in.classes[strings.ToLower(t.Name)]
	}
	return nil
}

func typeName(v value) string {
	if t, is := clr.TypeOf(v).(clr.Type); is {
		return t.Name
	}
	return interpret.NameOf(v)
}

// methodVerbs start the names of methods, which reading as a property must not call.
const methodVerbs = "get to from download upload open create load start write read replace split join concat substring insert " +
	"remove trim invoke new parse reverse transform compute run exec shell add append copy format index send save pad chars"

func isMethodName(name string) bool {
	name = strings.ToLower(name)
	if slices.Contains([]string{"startinfo", "newline", "index", "readystate", "runspace"}, name) {
		return false
	}
	for verb := range strings.FieldsSeq(methodVerbs) {
		if strings.HasPrefix(name, verb) {
			return true
		}
	}
	return false
}

func (in *interpreter) staticProperty(owner value, name string) value {
	if c := in.classOf(owner); c != nil {
		v, _ := c.statics().Get(name)
		return v
	}
	if isMethodName(name) {
		return &bound{name, func(a args) value { return in.static(owner, name, a) }}
	}
	return in.static(owner, name, nil)
}

func (in *interpreter) static(owner value, name string, a args) value {
	lower := strings.ToLower(name)
	if c := in.classOf(owner); c != nil {
		if lower == "new" {
			return c.construct(a)
		}
		return c.call(c.method(lower, len(a)), nil, a)
	}
	kind := typeName(owner)
	switch clr.ShortName(kind) + "." + lower {
	case "scriptblock.create":
		return in.compile("ScriptBlock.Create", a.At(0))
	case "powershell.create":
		return &engine{Bag: interpret.Bag{Name: "PowerShell"}, in: in}
	case "type.gettypefromprogid", "type.gettypefromclsid":
		return com.New(in.Machine, a.At(0))
	case "activator.createinstance":
		if _, isType := a.At(0).(clr.Type); !isType {
			return a.At(0)
		}
	}
	if parsed, is := a.At(len(a) - 1).(*reference); is && lower == "tryparse" && clr.IsScalar(clr.ShortName(kind)) {
		in.Assign(parsed.target.Cell, clr.Convert(in.Machine, clr.ShortName(kind), a.At(0)))
		if !a.Known() {
			return unknown{}
		}
		return !interpret.IsUnknown(parsed.target.Value)
	}
	in.Scan(len(in.declared))
	if strings.Contains(in.declared, "dllimport") && strings.Contains(in.declared, " "+lower+"(") {
		return in.Native(name, a)
	}
	result := clr.Static(in.Machine, kind, name, a)
	in.spoilReferences(result, a)
	return result
}

// spoilReferences makes unknown what a call without a model may have written.
func (in *interpreter) spoilReferences(result value, a args) {
	for _, v := range a {
		if r, is := v.(*reference); is && interpret.IsUnknown(result) {
			in.Assign(r.target.Cell, result)
		}
	}
}

func (in *interpreter) property(object value, name string) value {
	lower := strings.ToLower(name)
	isCount := lower == "count" || lower == "length"
	switch o := object.(type) {
	case nil:
		if isCount {
			return int64(0)
		}
		return nil
	case *interpret.Map:
		v, has := o.Get(name)
		if g, is := v.(getter); is {
			return in.valueOf(g.body, &call{this: o})
		}
		if !has && lower == "psobject" {
			view := &interpret.Map{IgnoresCase: true}
			view.Put(in.Machine, "properties", clr.Call(in.Machine, o, "GetEnumerator", nil))
			return view
		}
		if has || !slices.Contains([]string{"count", "keys", "values"}, lower) {
			return v
		}
	case *block:
		switch lower {
		case "ast", "extent":
			return o
		case "text":
			return "{" + o.Text + "}"
		}
	case *instance:
		v, _ := o.Get(name)
		return v
	case *list:
		if lower == "current" {
			return args(o.Items).At(in.cursors[o] - 1)
		}
		if !isCount && lower != "longlength" {
			return in.each(o.Items, func(item value) value { return in.property(item, name) })
		}
	case string, int64, interpret.Char:
		if _, isText := o.(string); isCount && (lower == "count" || !isText) {
			return int64(1)
		}
	case unknown:
		if path, isKey := strings.CutPrefix(o.Name, registryPrefix); isKey {
			return in.Registry("Get-ItemProperty", clr.JoinPath(in.Machine, args{path, name}))
		}
		if o.Name == "$myinvocation.MyCommand" && (lower == "path" || lower == "definition") {
			return unknown{Text: interpret.OwnPath}
		}
	}
	if !isMethodName(name) || interpret.IsUnknown(object) && !strings.HasPrefix(lower, "download") {
		return clr.Call(in.Machine, object, name, nil)
	}
	if bag, is := object.(interface{ Get(string) value }); is && bag.Get(lower) != nil {
		return bag.Get(lower)
	}
	if e, is := object.(*engine); is && lower == "invokecommand" {
		return e
	}
	return &bound{name, func(a args) value { return in.method(object, name, a) }}
}

// each gathers what a function gives for each item.
func (in *interpreter) each(items []value, f func(value) value) value {
	in.Enter()
	var out output
	for _, item := range items {
		in.Step(1)
		in.emit(f(item), &out)
	}
	in.Leave()
	return collapse(out)
}

func (in *interpreter) method(object value, name string, a args) value {
	lower := strings.ToLower(name)
	if table, is := object.(*interpret.Map); is {
		if found, _ := table.Get(name); found != nil {
			if b, isBlock := found.(*block); isBlock {
				return in.valueOf(b, &call{positional: a, this: table})
			}
		}
	}
	switch o := object.(type) {
	case *instance:
		return o.class.call(o.class.method(lower, len(a)), o, a)
	case *bound:
		if lower == "invoke" {
			return o.invoke(a)
		}
	case *block:
		return in.blockMethod(o, lower, a)
	}
	if lower == "foreach" || lower == "where" {
		return in.collectionMethod(object, lower == "where", a)
	}
	if data, isBytes := object.(*interpret.Bytes); isBytes && lower == "getenumerator" {
		return &list{Items: in.enumerate(data)}
	}
	if l, isList := object.(*list); isList {
		if lower == "movenext" {
			in.Alloc(32)
			in.cursors[l]++
			return in.cursors[l] <= len(l.Items)
		}
		if result, modelled := clr.Member(in.Machine, l, name, a); modelled {
			return result
		}
		return in.each(l.Items, func(item value) value { return in.method(item, name, a) })
	}
	if cipher, is := object.(interface{ Get(string) value }); is && lower == "createdecryptor" {
		if key, known := interpret.BytesOf(cmp.Or(a.At(0), cipher.Get("key"))); known && len(key) <= 32 {
			in.Do(effect.Calls, "SymmetricAlgorithm.CreateDecryptor", "hex:"+hex.EncodeToString(key))
		}
	}
	result := com.Call(in.Machine, object, name, a)
	in.spoilReferences(result, a)
	return result
}

func (in *interpreter) blockMethod(b *block, name string, a args) value {
	switch name {
	case "invoke", "invokereturnasis":
		if l, isList := a.At(0).(*list); isList && len(a) == 1 {
			a = l.Items
		}
		return in.valueOf(b, &call{positional: a})
	case "getnewclosure":
		closure := *b
		closure.captured = &scope{outer: in.global}
		outer := in.scope
		in.scope = closure.captured
		for _, v := range outer.inOrder {
			in.define(v.name, v.Value)
		}
		in.scope = outer
		return &closure
	case "tostring":
		return b.Text
	}
	return unknown{}
}

func (in *interpreter) collectionMethod(object value, filters bool, a args) value {
	c := &call{input: in.enumerate(object), positional: a[:min(1, len(a))]}
	var out output
	if t, isType := a.At(0).(clr.Type); isType {
		return in.castArray(clr.ShortName(t.Name), object)
	}
	if filters {
		in.whereObject(c, &out)
	} else {
		c.positional = a
		in.forEachObject(c, &out)
	}
	if interpret.IsUnknown(object) {
		return interpret.Derived(object)
	}
	return &list{Items: out}
}

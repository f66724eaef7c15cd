package python

import (
	"cmp"
	"math/big"
	"strings"

	"tribunal/shared/code/interpret"
)

// builtin is a function or a type of the library, by its dotted path.
type builtin string

// members is the __dict__ of something.
type members struct{ of Value }

// named returns what a dotted path of the library stands for.
func (p *interpreter) named(path string) Value {
	for _, prefix := range []string{"builtins.", "__builtins__.", "__builtin__.", "Cryptodome.", "Crypto."} {
		path = strings.TrimPrefix(path, prefix)
	}
	if value, ok := constants()[path]; ok {
		return value
	}
	if library()[path] != nil {
		return builtin(path)
	}
	return interpret.Unknown{Name: path[max(len(path)-120, 0):]}
}

func isModelled(path string) bool {
	return library()[path] != nil || strings.HasPrefix(path, "subprocess.") || path == "os.system"
}

func (p *interpreter) member(c *class, name string) (Value, bool) {
	if value, ok := c.members[name]; ok {
		return value, true
	}
	return p.fromBases(c, name)
}

func (p *interpreter) fromBases(c *class, name string) (Value, bool) {
	p.enter()
	defer func() { p.depth-- }()
	for _, base := range c.bases {
		if own, ok := base.(*class); ok {
			if value, ok := p.member(own, name); ok {
				return value, true
			}
		}
	}
	return nil, false
}

// bound gives a member of a class as it is seen through an instance, or through the class when that is nil.
func (p *interpreter) bound(found Value, ok bool, self Value, owner *class) Value {
	f, isFunction := found.(*function)
	switch {
	case !ok:
		return interpret.Unknown{}
	case !isFunction || f.isStatic:
		return found
	case f.isOfClass:
		return method{owner, f}
	case self == nil:
		return f
	case f.isProperty:
		return p.call(f, given(self))
	}
	return method{self, f}
}

func (p *interpreter) attribute(holder Value, name string) Value {
	switch name {
	case "__dict__":
		return members{holder}
	case "__call__":
		return holder
	case "__class__":
		return typeOf(holder)
	case "__name__":
		return nameOf(holder)
	}
	switch h := holder.(type) {
	case *instance:
		if value, ok := h.members[name]; ok {
			return value
		}
		found, ok := p.member(h.class, name)
		return p.bound(found, ok, h, h.class)
	case *class:
		found, ok := p.member(h, name)
		return p.bound(found, ok, nil, h)
	case inherited:
		found, ok := p.fromBases(h.class, name)
		return p.bound(found, ok, h.self, h.class)
	case object:
		if value, ok := h[name]; ok {
			return value
		}
		return interpret.Unknown{}
	case *scope:
		if cell := h.find(name); cell != nil {
			return cell.Value
		}
		return p.named(name)
	case builtin:
		if name == "__self__" {
			return interpret.Unknown{Name: "builtins"}
		} else if path := string(h) + "." + name; library()[path] != nil {
			return builtin(path)
		}
		return native(func(c call) Value { return p.callMethod(c.At(0), name, call{c.Args[min(1, len(c.Args)):], c.keywords}) })
	case interpret.Unknown:
		if h.Text == "" {
			value := p.named(strings.TrimPrefix(h.Name+"."+name, "."))
			if unknown, ok := value.(interpret.Unknown); ok || h.Name == "" {
				return interpret.Unknown{Name: cmp.Or(unknown.Name, "."+name), From: h.From}
			}
			return value
		}
	case *function:
		if name == "__globals__" {
			return members{h.outer.module}
		}
		return interpret.Unknown{}
	}
	return native(func(c call) Value { return p.callMethod(holder, name, c) })
}

func (p *interpreter) setAttribute(holder Value, name string, value Value) {
	p.Alloc(8)
	switch h := holder.(type) {
	case *instance:
		if _, has := h.members[name]; !has {
			p.Alloc(64)
		}
		h.members[name] = value
	case *class:
		h.members[name] = value
	case *scope:
		p.hold(h, name, value)
	case interpret.Unknown:
		if strings.Contains(h.Name, "builtins") {
			p.hold(p.scope.module, name, value)
		}
	}
}

func typeOf(v Value) Value {
	switch v := v.(type) {
	case *instance:
		return v.class
	case string:
		return builtin("str")
	case bool:
		return builtin("bool")
	case int64, *big.Int:
		return builtin("int")
	case float64:
		return builtin("float")
	case *interpret.Bytes:
		return builtin("bytes")
	case *interpret.List:
		return builtin("list")
	case tuple:
		return builtin("tuple")
	case *dict:
		if v.isSet {
			return builtin("set")
		}
		return builtin("dict")
	case *function:
		return builtin("types.FunctionType")
	}
	return interpret.Derived(v)
}

func nameOf(v Value) Value {
	switch v := v.(type) {
	case builtin:
		return string(v[strings.LastIndexByte(string(v), '.')+1:])
	case *class:
		return v.name
	case *function:
		if v.node != nil {
			return v.node.text
		}
	}
	return interpret.Unknown{}
}

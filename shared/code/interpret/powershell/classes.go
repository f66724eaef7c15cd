package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	syntax "tribunal/shared/formats/powershell"
)

// class is a class that the script declares.
type class struct {
	*syntax.Class
	in     *interpreter
	shared *interpret.Map
}

type instance struct {
	interpret.Map
	class *class
}

func (i *instance) Class() string { return i.class.Name }

func (i *instance) Set(m *interpret.Machine, member string, v value) {
	for _, property := range i.class.Properties {
		if property.Name == member && property.Type != "" {
			v = i.class.in.cast(property.Type, v)
		}
	}
	i.Put(m, member, v)
}

func (i *instance) Call(_ *interpret.Machine, member string, _ args) (value, bool) {
	return i.Get(member)
}

// lineage returns the class and its bases, the class first.
func (c *class) lineage() []*class {
	var classes []*class
	for ; c != nil && len(classes) < 16; c = c.in.classes[strings.ToLower(c.Base)] {
		classes = append(classes, c)
	}
	return classes
}

func (c *class) statics() *interpret.Map {
	if c.shared == nil {
		c.shared = &interpret.Map{IgnoresCase: true}
		for _, property := range c.Properties {
			if property.Static {
				c.shared.Put(c.in.Machine, property.Name, c.in.cast(property.Type, c.in.eval(property.Default)))
			}
		}
	}
	return c.shared
}

func (c *class) method(name string, count int) *syntax.Function {
	for _, owner := range c.lineage() {
		c.in.Step(len(owner.Methods) / 4)
		for _, method := range owner.Methods {
			if len(method.Body.Params) == count && strings.EqualFold(method.Name, name) {
				return method
			}
		}
	}
	return nil
}

func (c *class) construct(a args) value {
	made := &instance{Map: interpret.Map{IgnoresCase: true}, class: c}
	for _, owner := range slices.Backward(c.lineage()) {
		for _, property := range owner.Properties {
			made.Set(c.in.Machine, property.Name, c.in.eval(property.Default))
		}
		if constructor := owner.method(owner.Name, len(a)); constructor != nil {
			c.call(constructor, made, a)
		} else if constructor := owner.method(owner.Name, 0); constructor != nil {
			c.call(constructor, made, nil)
		}
	}
	return made
}

// call calls a method, whose only output is what it returns.
func (c *class) call(method *syntax.Function, this value, a args) value {
	if method == nil {
		return c.in.Opaque(c.Name, nil, a)
	}
	c.in.returned = nil
	c.in.valueOf(c.in.newBlock(method.Body), &call{positional: a, this: this})
	return c.in.returned
}

package powershell

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	syntax "tribunal/shared/formats/powershell"
)

// block is a script block or a function.
type block struct {
	*syntax.Block
	in       *interpreter
	callee   *interpret.Callee
	captured *scope
	// isLayer is set for code that was made from text.
	isLayer bool
}

func (b *block) String() string { return b.Text }

// Invoke implements clr.Callback.
func (b *block) Invoke(arguments ...value) value {
	return b.in.valueOf(b, &call{positional: arguments, isDelegate: true})
}

// newBlock makes a block, which is visited at the end if nothing calls it.
func (in *interpreter) newBlock(n *syntax.Block) *block {
	b := &block{Block: n, in: in, callee: in.callees[n], isLayer: in.layers > 0}
	if b.callee == nil {
		b.callee = &interpret.Callee{}
		in.callees[n] = b.callee
		in.Later(in.fromTop(in.scope, func(out *output) {
			if b.callee.Calls == 0 {
				in.invoke(b, &call{isBlind: true}, out)
			}
		}))
	}
	return b
}

// argument is a parameter that was given by its name.
type argument struct {
	name  string
	value value
}

// call is what a command or a block is given.
type call struct {
	named      []argument
	positional args
	input      []value
	// words are all the arguments as a program would get them.
	words []value
	this  value

	isPiped, sameScope, isDelegate bool
	// isBlind is set when the caller is not known, and so neither are the arguments.
	isBlind bool
}

// find returns the argument whose name starts one of the names, as PowerShell allows.
func (c *call) find(names ...string) (value, bool) {
	for _, given := range c.named {
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, given.name) }) {
			return given.value, true
		}
	}
	return nil, false
}

func (c *call) has(name string) bool {
	v, given := c.find(name)
	return given && v != false
}

// take returns an argument by its name, or else the next one that has none.
func (c *call) take(names ...string) value {
	if v, given := c.find(names...); given {
		return v
	}
	v := c.positional.At(0)
	c.positional = c.positional[min(1, len(c.positional)):]
	return v
}

// takeOrInput is take for a parameter that the pipeline can fill.
func (c *call) takeOrInput(names ...string) value {
	if v := c.take(names...); v != nil {
		return v
	}
	return collapse(c.input)
}

func (in *interpreter) valueOf(b *block, c *call) value {
	var out output
	in.invoke(b, c, &out)
	return collapse(out)
}

func (in *interpreter) invoke(b *block, c *call, out *output) {
	given := slices.Concat(c.positional, c.input[:min(len(c.input), 1)])
	for _, named := range c.named {
		given = append(given, named.value)
	}
	var own output
	_, called := in.Visit(b.callee, given, func() value {
		in.enter(b, c, &own)
		return args(own).At(0)
	})
	if !called {
		own = output{in.Opaque("a function of the script", nil, given)}
	}
	if len(own) == 1 {
		in.Saw(own[0])
	}
	*out = append(*out, own...)
}

func (in *interpreter) enter(b *block, c *call, out *output) {
	outer, layers, line := in.scope, in.layers, in.line
	if !c.sameScope {
		in.scope = &scope{outer: cmp.Or(b.captured, outer)}
	}
	if b.isLayer {
		in.layers++
		in.hoist(b.Statements)
	}
	if !c.sameScope || len(b.Params) > 0 || len(c.positional) > 0 || c.isPiped {
		in.bind(b.Block, c)
	}
	in.part(b.Begin, out)
	items := c.input
	if !c.isPiped && len(b.Process) > 0 {
		in.part(b.Process, out)
	}
	for _, item := range items {
		if len(b.Process) > 0 {
			in.define("_", item)
		}
		if at := slices.IndexFunc(b.Params, func(p syntax.Param) bool { return p.FromPipe }); at >= 0 {
			in.store(b.Params[at].Name, item)
		}
		in.part(b.Process, out)
	}
	in.part(b.Statements, out)
	if !c.sameScope && b.callee.Calls <= 2 {
		in.sawVariables(in.scope)
	}
	in.scope, in.layers, in.line = outer, layers, line
}

// part runs statements that a return ends.
func (in *interpreter) part(statements []syntax.Node, out *output) {
	in.executeAll(statements, out)
	if in.jump == returning {
		in.jump = onward
	}
}

func (in *interpreter) bind(b *syntax.Block, c *call) {
	if c.isDelegate {
		in.define("_", c.positional.At(0))
	}
	if c.this != nil {
		in.define("this", c.this)
	}
	for _, param := range b.Params {
		v, given := c.find(param.Name)
		// A name that is whole belongs to its own parameter, and not to a longer one.
		for _, named := range c.named {
			if named.name == param.Name {
				v, given = named.value, true
				break
			}
			if strings.HasPrefix(param.Name, named.name) && slices.ContainsFunc(b.Params, func(p syntax.Param) bool { return p.Name == named.name }) {
				given = false
			}
		}
		switch {
		case given:
		case len(c.positional) > 0 && !isSwitch(param):
			v = c.take()
		case param.Default != nil:
			v = in.eval(param.Default)
		case c.isBlind:
			v = unknown{}
		default:
			v = nil
		}
		if param.Type != "" && (v != nil || !param.FromPipe) {
			v = in.cast(param.Type, v)
		}
		target := in.own(param.Name)
		target.Value, target.kind = v, param.Type
	}
	if c.isBlind {
		for _, name := range []string{"args", "input", "_", "this"} {
			in.define(name, unknown{})
		}
		return
	}
	in.define("args", &list{Items: c.positional})
	if c.isPiped {
		in.define("input", &list{Items: c.input})
	}
}

func isSwitch(p syntax.Param) bool { return strings.EqualFold(p.Type, "switch") }

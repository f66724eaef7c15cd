package python

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/marshal"
)

// runText is exec and eval.
func (p *interpreter) runText(via string, c call) Value {
	home := p.scope
	switch names := c.get(1, "globals").(type) {
	case members:
		if s, ok := names.of.(*scope); ok {
			home = s
		}
	case *dict:
		home = newModule()
		for _, k := range p.keywordsOf(names) {
			p.store(home, k.name, k.value)
		}
		defer func() {
			for _, name := range slices.Sorted(maps.Keys(home.cells)) {
				p.put(names, name, home.cells[name].Value)
			}
		}()
	}
	code := c.At(0)
	if compiled, ok := code.(*marshal.Code); ok {
		return p.runModule(via, compiled, home)
	}
	if data, isBytes := code.(*interpret.Bytes); isBytes && data.Taint != nil {
		code = *data.Taint
	} else if isBytes {
		code = raw(data)
	}
	source, isKnown := code.(string)
	// Obfuscators spell single names this way, which are no layers.
	if !isKnown || strings.ContainsAny(source, "(\n") {
		if p.isTrial && !isKnown && len(interpret.Sources(code)) == 0 {
			return interpret.Unknown{} // it may be only an argument that nothing gave
		}
		p.Evaluate(via, "python", code, true)
	}
	if !isKnown {
		return interpret.Derived(code)
	}
	return p.evaluateText(source, home)
}

// evaluateText runs source in a scope, and returns its value if it is one expression.
func (p *interpreter) evaluateText(source string, home *scope) (value Value) {
	p.pay(len(source) / 4)
	p.AllocEach(strings.Count(source, ",")+strings.Count(source, "(")+strings.Count(source, "\n")+1, 256)
	module := p.parse(strings.TrimLeft(source, " \t"))
	p.within(home, func() {
		if len(module.kids) == 1 && module.kids[0].kind <= formatted {
			value = p.evaluate(module.kids[0])
			return
		}
		// A failure may be the model's and not the code's, so what follows it is read too.
		for _, statement := range module.kids {
			p.catch(func() { p.execute(statement) })
		}
		p.leave(home)
	})
	return value
}

func (p *interpreter) unmarshal(c call) Value {
	data, ok := interpret.BytesOf(c.At(0))
	if !ok {
		return interpret.Derived(c.At(0))
	}
	p.AllocEach(len(data), 4)
	loaded, _, err := marshal.Load(data)
	if err != nil {
		p.Unread.Add(coverage.Unsupported, "marshalled data could not be read: %v", err)
		raise("ValueError")
	}
	if code, ok := loaded.(*marshal.Code); ok {
		outline, unread := marshal.Outline(code)
		p.Unread.Put(unread...)
		p.AddLayer(interpret.Layer{Via: "marshal.loads", Language: "python", Text: p.NewText(outline), Followed: true})
	}
	return p.fromMarshal(loaded)
}

func (p *interpreter) fromMarshal(v any) Value {
	p.enter()
	defer func() { p.depth-- }()
	each := func(items []any) []Value {
		values := p.NewList(len(items)).Items
		for i, item := range items {
			values[i] = p.fromMarshal(item)
		}
		return values
	}
	switch v := v.(type) {
	case nil, bool, int64, float64, string, *marshal.Code:
		return v
	case *big.Int:
		return shrunk(v)
	case []byte:
		return p.NewBytes(slices.Clone(v))
	case marshal.Tuple:
		return tuple(each(v))
	case marshal.List:
		return &interpret.List{Items: each(v)}
	case marshal.Set:
		return p.setOf(each(v))
	case marshal.Dict:
		return p.dictOfRow(each(v))
	case marshal.Slice:
		parts := interpret.Args(each(v))
		return bounds{parts.At(0), parts.At(1), parts.At(2)}
	}
	return interpret.Unknown{}
}

// dictOfRow takes keys and values in turn.
func (p *interpreter) dictOfRow(row []Value) *dict {
	var pairs []Value
	for pair := range slices.Chunk(row, 2) {
		pairs = append(pairs, tuple(pair))
	}
	return p.dictOf(pairs)
}

func (p *interpreter) runModule(via string, code *marshal.Code, home *scope) (value Value) {
	p.Do(effect.Evaluates, via, "marshalled code")
	p.within(home, func() { value = p.runCode(code) })
	p.leave(home)
	return value
}

func (p *interpreter) functionOfCode(c call) Value {
	code, ok := c.At(0).(*marshal.Code)
	if !ok {
		return interpret.Derived(c.At(0))
	}
	if code.Name == "<module>" {
		return native(func(call) Value { return p.runModule("types.FunctionType", code, p.scope.module) })
	}
	return p.compiledFunction(code, p.scope.module)
}

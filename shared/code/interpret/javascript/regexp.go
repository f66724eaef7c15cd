package javascript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"tribunal/shared/code/interpret/pattern"
)

// ticketStart opens what the engine is given in place of a pattern. It would compile each, which for some takes megabytes.
const ticketStart = "\x00ticket"

// tickets holds the patterns that the engine knows only by number.
type tickets struct {
	sources []string
	numbers map[string]int
}

func (t *tickets) issue(source string) string {
	number, known := t.numbers[source]
	if !known {
		number, t.numbers[source] = len(t.sources), len(t.sources)
		t.sources = append(t.sources, source)
	}
	return ticketStart + strconv.Itoa(number)
}

func (t *tickets) redeem(ticket string) string {
	digits, isTicket := strings.CutPrefix(ticket, ticketStart)
	if number, err := strconv.Atoi(digits); isTicket && err == nil && number >= 0 && number < len(t.sources) {
		return t.sources[number]
	}
	return ticket
}

func (e *engine) installRegExp() {
	original, prototype := e.objectAt("RegExp"), e.objectAt("RegExp.prototype")
	e.replace(prototype, "exec", e.exec)
	_ = prototype.Delete("compile")
	ticketOf, _ := goja.AssertFunction(rethrow(e.describe(goja.Undefined(), prototype, e.vm.ToValue("source"))).(*goja.Object).Get("get"))
	source := func(call goja.FunctionCall) goja.Value {
		return e.vm.ToValue(e.tickets.redeem(rethrow(ticketOf(call.This)).String()))
	}
	_ = prototype.DefineAccessorProperty("source", e.vm.ToValue(source), nil, goja.FLAG_TRUE, goja.FLAG_FALSE)
	construct := func(_ *goja.Object, arguments []goja.Value, _ *goja.Object) *goja.Object {
		arguments = slices.Clone(arguments)
		if given, isObject := (goja.FunctionCall{Arguments: arguments}).Argument(0).(*goja.Object); len(arguments) > 0 && (!isObject || given.ClassName() != "RegExp") {
			arguments[0] = e.vm.ToValue(e.tickets.issue(e.NewText(arguments[0].String())))
		}
		e.pay(400)
		e.Alloc(2 << 10)
		made, err := e.vm.New(original, arguments...)
		return rethrow(made, err).(*goja.Object)
	}
	guarded := e.vm.NewProxy(original, &goja.ProxyTrapConfig{
		Construct: construct, GetSym: e.symbolsOf,
		Get: func(_ *goja.Object, key string, _ goja.Value) goja.Value {
			if number, err := strconv.Atoi(strings.TrimPrefix(key, "$")); err == nil && number > 0 && number < len(e.lastGroups) {
				return e.vm.ToValue(e.lastGroups[number])
			}
			return cmp.Or(original.Get(key), goja.Undefined())
		},
		Apply: func(_ *goja.Object, _ goja.Value, arguments []goja.Value) goja.Value {
			return construct(nil, arguments, nil)
		},
	})
	_ = prototype.Set("constructor", guarded)
	_ = e.vm.GlobalObject().Set("RegExp", guarded)
}

// exec stands in for RegExp.prototype.exec, through which the engine then does all matching, so that each step is counted.
func (e *engine) exec(call goja.FunctionCall) goja.Value {
	this := call.This.ToObject(e.vm)
	subject, isText := call.Argument(0).(goja.String)
	if !isText {
		subject = e.vm.ToValue(call.Argument(0).String()).(goja.String)
	}
	if e.isUnknown(subject) {
		e.touch()
	}
	flags := this.Get("flags").String()
	compiled := e.pattern(this.Get("source").String(), flags)
	isSticky, from := strings.Contains(flags, "y"), 0
	keepsPlace := isSticky || strings.Contains(flags, "g")
	if keepsPlace {
		from = int(max(this.Get("lastIndex").ToInteger(), 0))
	}
	e.pay(20)
	bounds := compiled.Find(subject, from, isSticky, e.pay)
	if bounds == nil {
		_ = this.Set("lastIndex", 0)
		return goja.Null()
	}
	if keepsPlace {
		_ = this.Set("lastIndex", bounds[1])
	}
	e.Alloc(objectBytes + e.replacement)
	groups := make([]any, len(compiled.Names))
	named := goja.Undefined()
	for i, word := range compiled.Names {
		groups[i] = goja.Undefined()
		if start, end := bounds[2*i], bounds[2*i+1]; start >= 0 && end >= start {
			e.Alloc(end - start)
			groups[i] = subject.Substring(start, end)
		}
		if word == "" {
			continue
		}
		if goja.IsUndefined(named) {
			named = e.vm.NewObject()
		}
		_ = named.(*goja.Object).Set(word, groups[i])
	}
	e.lastGroups = groups
	match := e.vm.NewArray(groups...)
	_, _, _ = match.Set("index", bounds[0]), match.Set("input", subject), match.Set("groups", named)
	return match
}

func (e *engine) pattern(source, flags string) *pattern.Pattern {
	key := flags + "/" + source
	e.pay(len(key) / 16)
	if known := e.patterns[key]; known != nil {
		return known
	}
	compiled, err := pattern.Compile(source, pattern.Flags{
		IgnoreCase: strings.Contains(flags, "i"), Multiline: strings.Contains(flags, "m"), DotAll: strings.Contains(flags, "s"),
		Unicode: strings.Contains(flags, "u"),
	})
	if err != nil {
		e.pay(100_000)
		e.NotEvaluated("a regular expression")
		e.throw("SyntaxError", err.Error())
	}
	e.AllocEach(compiled.Size(), 64)
	e.patterns[key] = compiled
	return compiled
}

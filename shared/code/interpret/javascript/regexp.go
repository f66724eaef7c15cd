package javascript

import (
	"strings"

	"github.com/dop251/goja"

	"tribunal/shared/code/interpret/pattern"
)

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

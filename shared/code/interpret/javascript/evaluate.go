package javascript

import (
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
)

// installEvaluators replaces every way to compile text, so that no code runs without hooks.
func (e *engine) installEvaluators() {
	e.eval = e.replace(e.vm.GlobalObject(), "eval", func(call goja.FunctionCall) goja.Value { return e.evaluate("eval", call.Argument(0), nil) })
	kinds, err := e.vm.RunProgram(functionKinds())
	for i, keyword := range []string{"function", "async function", "function*", "async function*"} {
		sample, ok := rethrow(kinds, err).(*goja.Object).Get(strconv.Itoa(i)).(*goja.Object)
		if !ok {
			continue
		}
		constructor := e.vm.ToValue(func(call goja.ConstructorCall) *goja.Object { return e.newFunction(keyword, call.Arguments) }).(*goja.Object)
		_ = constructor.DefineDataProperty("name", e.vm.ToValue("Function"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		_ = constructor.Set("prototype", sample.Prototype())
		_ = sample.Prototype().DefineDataProperty("constructor", constructor, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		if i == 0 {
			_ = e.vm.GlobalObject().Set("Function", constructor)
		}
	}
}

var functionKinds = sync.OnceValue(func() *goja.Program {
	all, err := goja.Compile("", "[function(){}, async function(){}, function*(){}, async function*(){}]", false)
	if err != nil {
		return goja.MustCompile("", "[function(){}, async function(){}, function*(){}]", false)
	}
	return all
})

// onEval returns an eval that sees the caller's variables.
func (e *engine) onEval(call goja.FunctionCall) goja.Value {
	if call.Argument(0) != goja.Value(e.eval) {
		return call.Argument(0)
	}
	scope := call.Argument(1).ToObject(e.vm)
	_ = scope.SetPrototype(nil)
	return e.vm.ToValue(func(call goja.FunctionCall) goja.Value { return e.evaluate("eval", call.Argument(0), scope) })
}

func (e *engine) evaluate(via string, code, scope goja.Value) goja.Value {
	if _, isText := code.(goja.String); !isText && !e.isUnknown(code) {
		return code
	}
	if !e.noteCode(via, code) {
		return e.value(interpret.Derived(e.export(code)))
	}
	if scope == nil {
		return e.runText(code.String(), asEvaluated)
	}
	e.scope = scope
	return e.runText(code.String(), asScoped)
}

// noteCode records a text that is handed to an evaluator, and reports whether there is any code in it to follow.
func (e *engine) noteCode(via string, code goja.Value) bool {
	const minCode = 20
	exported := e.export(code)
	source := interpret.Text(exported)
	if interpret.IsUnknown(exported) {
		// In a trial it may be only an argument that nothing gave.
		if e.isTrial && len(interpret.Sources(exported)) == 0 && !e.isThorough {
			return false
		}
		e.Evaluate(via, "javascript", exported, true)
		return false
	}
	// These are the ways to find the global object, and the probes of debug protection.
	isIdiom := len(source) < minCode && !strings.Contains(source, "(") || len(source) < 80 && strings.Contains(source, "return this")
	if !isIdiom {
		e.Evaluate(via, "javascript", source, true)
	}
	return source != effect.Unknown
}

func (e *engine) runText(source string, as form) goja.Value {
	if len(source) > maxSource {
		panic(stopped("memory"))
	}
	e.pay(len(source) / 16)
	if e.units[unitKey{source, as}] == nil {
		e.pay(200 + compileSteps*len(source))
		e.AllocEach(len(source)+32, 16)
	}
	u := e.compile(source, as)
	if errors.Is(u.err, errTooDeep) {
		panic(stopped("depth"))
	} else if u.err != nil {
		e.throw("SyntaxError", "the text is not code")
	}
	e.pay(u.cost.steps + 20)
	e.Alloc(u.cost.bytes)
	e.Enter()
	defer e.Leave()
	return rethrow(e.vm.RunProgram(u.statements[0]))
}

func (e *engine) newFunction(keyword string, arguments []goja.Value) *goja.Object {
	var parameters []string
	body := e.vm.ToValue("")
	for i, argument := range arguments {
		if i < len(arguments)-1 {
			parameters = append(parameters, argument.String())
		} else if body = argument; !e.isUnknown(body) {
			body = e.vm.ToValue(argument.String())
		}
	}
	if !e.noteCode("Function", body) {
		return e.value(interpret.Derived(e.export(body))).(*goja.Object)
	}
	made := e.runText("("+keyword+" anonymous("+strings.Join(parameters, ",")+"\n) {\n"+body.String()+"\n})", asEvaluated)
	return made.ToObject(e.vm)
}

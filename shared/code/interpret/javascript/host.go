package javascript

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
)

// hostGlobals gives the names that the code does not define itself. It is the prototype of the global object.
type hostGlobals struct{ *engine }

// hostNames are there even for code that asks first.
const hostNames = " window self top parent globalThis global document navigator location console process require module exports WScript WSH " +
	"ActiveXObject GetObject XMLHttpRequest WebSocket fetch atob btoa Buffer TextDecoder TextEncoder crypto Blob URL setTimeout setInterval "

func namesHost(word string) bool { return strings.Contains(hostNames, " "+word+" ") }

func (h hostGlobals) Get(key string) goja.Value {
	if known, ok := h.globals[key]; ok {
		return known
	}
	h.globals[key] = nil // a library that is being loaded may ask too
	h.globals[key] = h.global(key)
	return h.globals[key]
}

func (h hostGlobals) Has(key string) bool       { return h.globals[key] != nil }
func (hostGlobals) Set(string, goja.Value) bool { return true }
func (hostGlobals) Delete(string) bool          { return true }
func (hostGlobals) Keys() []string              { return nil }

func (e *engine) global(key string) goja.Value {
	switch key {
	case "window", "self", "top", "parent", "global", "frames":
		return e.vm.GlobalObject()
	case "WScript", "WSH":
		return e.fromCOM(com.WScript())
	case "exports":
		return e.vm.NewObject()
	case "then", "toJSON", "length", "define", "prototype", "__esModule":
		return nil
	}
	if value := e.modelled(key); value != nil {
		return value
	}
	// Any other name is taken for the host's, or another script's, unless the code tests whether it is there.
	if e.vm.NewObject().Get(key) != nil || e.probed[key] && !namesHost(key) || !e.isHostsName(key) {
		return nil
	}
	return e.named(key)
}

// isHostsName is false of a name that obfuscated code reads only to fail on it, or to learn that it is not set yet.
func (e *engine) isHostsName(key string) bool {
	if namesHost(key) || !e.isThorough {
		return true
	}
	const common = " alert prompt confirm print open app util screen history localStorage sessionStorage addEventListener attachEvent onload " +
		"setImmediate clearTimeout clearInterval requestAnimationFrame queueMicrotask execScript importScripts performance $ jQuery chrome " +
		"axios event info getField getAnnots submitForm exportDataObject close resizeTo moveTo __dirname __filename CreateObject Enumerator Image "
	return strings.Contains(common, " "+key+" ") || e.pass > 0 || e.isLenient
}

// modelled returns the value at a path that has a model, or nil.
func (e *engine) modelled(path string) goja.Value {
	switch path {
	case "module.exports":
		return e.vm.Get("exports")
	case "require.main":
		return e.vm.Get("module")
	case "document.location", "document.defaultView", "process.mainModule":
		return e.vm.Get(map[string]string{"document.location": "location", "document.defaultView": "window", "process.mainModule": "module"}[path])
	case "module.require":
		return e.vm.Get("require")
	}
	if variable, ok := strings.CutPrefix(path, "process.env."); ok && !strings.Contains(variable, ".") {
		return e.wrap(&standIn{value: interpret.Unknown{Text: "%" + variable + "%", Name: "variable"}})
	}
	return e.fromLibrary(path)
}

func (e *engine) exportAll(arguments []goja.Value) interpret.Args {
	args := make(interpret.Args, len(arguments))
	for i, argument := range arguments {
		args[i] = e.export(argument)
	}
	return args
}

// call calls a stand-in. The functions that it is given are called later.
func (e *engine) call(s *standIn, arguments []goja.Value) goja.Value {
	e.pay(40)
	given := goja.FunctionCall{Arguments: arguments}
	if value := e.callAsLanguage(s, given); value != nil {
		return value
	}
	args := e.exportAll(arguments)
	if _, isObject := s.value.(interpret.Object); isObject {
		return e.fromCOM(com.Call(e.Machine, s.value, "", args))
	}
	if s.isCOM && s.receiver != nil {
		return e.callCOM(s, args)
	}
	if value := e.callBrowser(s, given, args); value != nil {
		return value
	}
	e.touch()
	result := e.act(s, args)
	unknown, isUnknown := result.(interpret.Unknown)
	for _, argument := range arguments {
		call, ok := goja.AssertFunction(argument)
		if !ok || e.standInOf(argument) != nil {
			continue
		}
		back := callback{call: call, source: argument.String(), argument: interpret.Derived(result, s.value)}
		back.argument.Name = unknown.Name
		if !isUnknown {
			back.given = []goja.Value{goja.Null(), e.value(result)}
		}
		e.callbacks = append(e.callbacks, back)
	}
	return e.value(result)
}

// callAsLanguage models what the language itself does with an unknown function or promise. It returns nil for any other call.
func (e *engine) callAsLanguage(s *standIn, given goja.FunctionCall) goja.Value {
	if s.receiver == nil || s.isCOM {
		return nil
	}
	switch s.member {
	case "call":
		return e.call(s.receiver, given.Arguments[min(1, len(given.Arguments)):])
	case "apply":
		var spread []goja.Value
		for i := range min(e.lengthOf(given.Argument(1)), 64) {
			spread = append(spread, cmp.Or(given.Argument(1).ToObject(e.vm).Get(strconv.Itoa(i)), goja.Undefined()))
		}
		return e.call(s.receiver, spread)
	case "bind", "promisify":
		if s.member == "promisify" {
			return given.Argument(0)
		}
		return e.wrap(s.receiver)
	case "toString", "valueOf":
		e.touch()
		return e.textOf(s.receiver)
	case "constructor":
		return e.newFunction("function", given.Arguments)
	case "then":
		result, _ := s.receiver.value.(interpret.Unknown)
		if next, ok := goja.AssertFunction(given.Argument(0)); ok {
			returned, _ := next(goja.Undefined(), e.settled(result))
			result = interpret.Derived(result, e.export(returned))
		}
		return e.value(result)
	}
	return nil
}

func (e *engine) callCOM(s *standIn, args interpret.Args) goja.Value {
	switch strings.ToLower(s.member) {
	case "sleep":
		e.touch()
		e.clock = e.clock.Add(time.Duration(args.Int(0, 0)) * time.Millisecond)
	case "quit":
		e.exit()
	}
	result := com.Call(e.Machine, s.receiver.value, s.member, args)
	if interpret.IsUnknown(result) {
		e.touch()
	}
	return e.fromCOM(result)
}

// exit ends the statement at hand. Those after it are still read, since the code may have left on a wrong guess about its host.
func (e *engine) exit() {
	e.touch()
	e.throw("Error", "the code has ended")
}

// callBrowser models the calls that return values of the engine. It returns nil for any other.
func (e *engine) callBrowser(s *standIn, given goja.FunctionCall, args interpret.Args) goja.Value {
	switch name := s.name(); name {
	case "require", "module.createRequire()":
		module := strings.TrimSuffix(strings.TrimPrefix(args.Text(0), "node:"), "/promises")
		if module == "crypto" || module == "process" || module == "console" {
			return e.vm.Get(module)
		}
		return cmp.Or(e.fromLibrary(module), e.named(module))
	case "ActiveXObject", "CreateObject":
		return e.fromCOM(com.New(e.Machine, args.At(0)))
	case "GetObject":
		return e.fromCOM(com.GetObject(e.Machine, args.At(0)))
	case "setTimeout", "setInterval", "setImmediate", "requestAnimationFrame", "queueMicrotask", "process.nextTick", "app.setTimeOut":
		if call, ok := goja.AssertFunction(given.Argument(0)); ok {
			e.callbacks = append(e.callbacks, callback{call: call, source: given.Argument(0).String(), repeats: name == "setInterval", given: append([]goja.Value{}, given.Arguments[min(2, len(args)):]...)})
		} else {
			e.evaluate(name, given.Argument(0), nil)
		}
		if wait := args.Int(1, 0); wait >= 1000 {
			e.Do(effect.Calls, name, int64(wait))
		}
		return e.vm.ToValue(1)
	case "execScript", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script", "vm.compileFunction", "module._compile", "$.globalEval":
		if strings.HasPrefix(strings.ToLower(args.Text(1)), "vb") {
			e.Evaluate(name, "vbscript", args.At(0), false)
		} else {
			e.evaluate(name, e.vm.ToValue(given.Argument(0).String()), nil)
		}
		return e.named(name + "()")
	case "process.exit":
		e.exit()
	case "document.write", "document.writeln", "process.stdout.write":
		for i := range args {
			e.page.WriteString(e.NewText(args.Text(i)))
		}
		return goja.Undefined()
	case "document.getElementById", "document.querySelector", "$", "jQuery":
		return e.element(strings.TrimPrefix(args.Text(0), "#"))
	case "document.createElement":
		return e.named(strings.ToLower(args.Text(0)) + " element")
	}
	if s.member == "setAttribute" {
		e.store(s.receiver, args.Text(0), given.Argument(1))
		return goja.Undefined()
	}
	return nil
}

// element returns an element of the page with its text and attributes, or nil.
func (e *engine) element(id string) goja.Value {
	found, ok := e.elements[id]
	if !ok {
		return nil
	}
	e.pay(len(found.Text)/32 + 100)
	s, data := &standIn{value: interpret.Unknown{Name: "element"}}, e.vm.NewObject()
	for key := range strings.FieldsSeq("textContent innerText innerHTML value") {
		s.put(key, e.vm.ToValue(found.Text))
	}
	for _, key := range slices.Sorted(maps.Keys(found.Attributes)) {
		s.put(key, e.vm.ToValue(found.Attributes[key]))
		_ = data.Set(strings.TrimPrefix(key, "data-"), found.Attributes[key])
	}
	attribute := e.vm.ToValue(func(key string) string { return found.Attributes[strings.ToLower(key)] })
	s.put("dataset", data)
	s.put("getAttribute", attribute)
	s.put("attr", attribute)
	return e.wrap(s)
}

// store sets a member of a stand-in.
func (e *engine) store(s *standIn, key string, value goja.Value) {
	e.pay(20)
	if call, ok := goja.AssertFunction(value); ok && e.standInOf(value) == nil {
		s.put(key, value)
		e.callbacks = append(e.callbacks, callback{call: call, source: value.String(), argument: interpret.Derived(s.value)})
		return
	}
	if s.isCOM {
		com.Set(e.Machine, s.value, key, nil, e.export(value))
		return
	}
	s.put(key, value)
	if _, isText := value.(goja.String); !isText {
		return
	}
	switch exported, via := e.export(value), strings.TrimPrefix(s.name()+"."+key, "."); {
	case key == "innerHTML" || key == "outerHTML" || key == "srcdoc":
		e.addMarkup(via, interpret.Text(exported))
	case s.name() == "script element" && (key == "text" || key == "textContent"):
		e.Evaluate(via, "javascript", exported, false)
	case (key == "src" || key == "location" || via == "location.href") && strings.Contains(interpret.Text(exported), "//"):
		e.Do(effect.Fetches, via, exported)
	case key == "download":
		e.Do(effect.Writes, via, exported)
	default:
		e.Saw(exported)
	}
}

// addMarkup keeps what the code puts in its page. Markup that holds code or asks for something is a layer.
func (e *engine) addMarkup(via, markup string) {
	lower := strings.ToLower(markup)
	if strings.Contains(lower, "<script") || strings.Contains(lower, "<form") || strings.Contains(lower, "<iframe") {
		e.AddLayer(interpret.Layer{Via: via, Language: "html", Text: markup})
	} else {
		e.Saw(markup)
	}
}

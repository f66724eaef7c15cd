package javascript

import (
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"tribunal/shared/code/interpret"
)

// guarded lists the built-in functions whose work grows with their operands.
var guarded = []struct{ holder, names string }{
	{"String.prototype", "concat indexOf lastIndexOf includes startsWith endsWith replace replaceAll slice split substr substring " +
		"toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim repeat padStart padEnd normalize localeCompare match matchAll search"},
	{"String", "fromCharCode fromCodePoint raw"},
	{"Array.prototype", "concat join toString toLocaleString reverse slice splice sort indexOf lastIndexOf includes fill copyWithin flat flatMap map filter forEach " +
		"reduce reduceRight some every find findIndex findLast findLastIndex unshift shift push keys values entries toReversed toSorted toSpliced with"},
	{"Array", "from"},
	{"Object", "keys values entries assign getOwnPropertyNames fromEntries"},
	{"JSON", "parse stringify"},
	{"Function.prototype", "apply"},
	{"Reflect", "apply construct ownKeys"},
	{"", "unescape escape decodeURI decodeURIComponent encodeURI encodeURIComponent"},
}

// objectAt returns the object at a dotted path from the global one.
func (e *engine) objectAt(path string) *goja.Object {
	object := e.vm.GlobalObject()
	for key := range strings.SplitSeq(path, ".") {
		if key != "" {
			object = object.Get(key).(*goja.Object)
		}
	}
	return object
}

// replace puts another function in the place of a built-in one, under its name.
func (e *engine) replace(holder *goja.Object, key string, with native) *goja.Object {
	function := e.vm.ToValue(with).(*goja.Object)
	_ = function.DefineDataProperty("name", e.vm.ToValue(key), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	_ = holder.DefineDataProperty(key, function, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	return function
}

func (e *engine) guardBuiltIns() {
	for _, group := range guarded {
		e.guardAll(e.objectAt(group.holder), group.names)
	}
	e.guardAll(e.objectAt("Uint8Array.prototype").Prototype(), "join fill set slice sort reverse map filter indexOf includes forEach copyWithin")
	for key := range strings.FieldsSeq("ArrayBuffer Uint8Array Int8Array Uint8ClampedArray Uint16Array Int16Array Uint32Array Int32Array " +
		"Float16Array Float32Array Float64Array BigInt64Array BigUint64Array") {
		e.guardConstructor(key)
	}
	// A promise and its job cost as much as many steps.
	then := e.objectAt("Promise.prototype.then").Export().(native)
	e.replace(e.objectAt("Promise.prototype"), "then", func(call goja.FunctionCall) goja.Value {
		e.Alloc(4 * objectBytes)
		return then(call)
	})
	e.installRegExp()
	// The machine's time zone must not show.
	date := e.objectAt("Date.prototype")
	for part := range strings.FieldsSeq("FullYear Month Date Day Hours Minutes") {
		_ = date.Set("get"+part, date.Get("getUTC"+part))
	}
	for key := range strings.FieldsSeq("toString toDateString toTimeString toLocaleString toLocaleDateString toLocaleTimeString") {
		_ = date.Set(key, date.Get("toUTCString"))
	}
	e.replace(date, "getTimezoneOffset", func(goja.FunctionCall) goja.Value { return e.value(interpret.Unknown{}) })
}

func (e *engine) guardAll(holder *goja.Object, names string) {
	for key := range strings.FieldsSeq(names) {
		if function := holder.Get(key); function != nil {
			e.replace(holder, key, e.guard(key, function.Export().(native)))
		}
	}
}

// guard has a built-in function pay before it works, and looks at the string that it returns.
func (e *engine) guard(key string, run native) native {
	id := -1
	isDecoder := key == "parse" || strings.HasPrefix(key, "decode") || key == "unescape"
	return func(call goja.FunctionCall) goja.Value {
		if isDecoder && e.isWhollyUnknown(call.Argument(0)) || key == "stringify" && e.isUnknown(call.Argument(0)) {
			return e.value(interpret.Derived(e.export(call.Argument(0))))
		}
		e.payBefore(key, &call)
		e.nesting++
		defer func() { e.nesting, e.replacement = e.nesting-1, 0 }()
		if e.nesting > maxCalls {
			panic(stopped("depth"))
		}
		result := run(call)
		switch made := result.(type) {
		case goja.String:
			if made.Length() < minKept {
				break
			}
			if id < 0 {
				id, e.sites = len(e.sites), append(e.sites, site{})
			}
			_, s := e.stateAt(id)
			// Slices of a text show nothing new, and are many.
			if key == "apply" || key == "slice" || key == "substr" || key == "substring" {
				e.pay(made.Length() / 64)
			} else {
				e.made(s, made)
			}
		case *goja.Object:
			if result != call.This && key != "apply" && key != "reduce" && !strings.HasPrefix(key, "find") {
				e.AllocEach(e.lengthOf(made), propertyBytes)
			}
		}
		return result
	}
}

// payBefore pays for a pass over a function's operands, and refuses one whose result would not fit.
func (e *engine) payBefore(key string, call *goja.FunctionCall) {
	size := e.lengthOf(call.This)
	_, isText := call.This.(goja.String)
	work := size
	switch key {
	case "push":
		e.Alloc(propertyBytes * len(call.Arguments))
		work = 0
	case "shift", "unshift", "indexOf", "lastIndexOf", "includes":
		work = size / 16
	case "slice", "substr", "substring", "startsWith", "endsWith":
		e.fits(float64(size))
		work = 0
	case "repeat":
		e.fits(float64(size) * call.Argument(0).ToFloat())
	case "padStart", "padEnd":
		e.fits(call.Argument(0).ToFloat())
	case "fill", "split":
		e.fits(float64(size) * propertyBytes)
	case "sort", "toSorted":
		work = size * 16
	case "replace", "replaceAll":
		e.payForReplacing(key, *call)
	case "join", "toString", "toLocaleString":
		e.fits(float64(size)*float64(e.lengthOf(call.Argument(0))) + float64(e.weigh(call.This, 1)))
	case "flat", "flatMap":
		e.fits(float64(e.weigh(call.This, 64)) * propertyBytes)
	case "stringify":
		// A list of keys cannot go with a replacer, so it is left out.
		call.Arguments = []goja.Value{call.Argument(0), e.vm.ToValue(e.countingReplacer(call.Argument(1))), call.Argument(2)}
	}
	if isText {
		work /= 8
	}
	for _, argument := range call.Arguments {
		if key != "push" {
			work += e.lengthOf(argument) / 2
			e.fits(float64(work))
		}
	}
	e.pay(4 + work)
}

func (e *engine) payForReplacing(key string, call goja.FunctionCall) {
	with, ok := call.Argument(1).(goja.String)
	if !ok || with.Length() < 2 {
		return
	}
	size, each := float64(e.lengthOf(call.This)), float64(with.Length())
	each += size * float64(strings.Count(with.String(), "$`")+strings.Count(with.String(), "$'"))
	each += size * float64(max(strings.Count(with.String(), "$")-16, 0))
	if old, ok := call.Argument(0).(goja.String); !ok {
		e.replacement = int(each) // each match pays
	} else if key == "replaceAll" {
		e.fits(each * float64(strings.Count(call.This.String(), old.String())))
	} else {
		e.fits(each)
	}
}

// countingReplacer pays for each value that JSON.stringify visits, since shared parts are written again and again.
func (e *engine) countingReplacer(own goja.Value) native {
	replacer, hasOwn := goja.AssertFunction(own)
	return func(call goja.FunctionCall) goja.Value {
		value := call.Argument(1)
		e.pay(16)
		e.AllocEach(1+e.lengthOf(value), 4)
		if e.isUnknown(value) {
			return value.ToString()
		} else if hasOwn {
			return rethrow(replacer(call.This, call.Arguments...))
		}
		return value
	}
}

// weigh adds up the lengths of what an array holds, to some depth.
func (e *engine) weigh(value goja.Value, depth int) int {
	size := e.lengthOf(value)
	array, ok := value.(*goja.Object)
	if !ok || depth == 0 || array.ClassName() != "Array" {
		return size
	}
	e.pay(2 * size)
	total := size
	for i := range size {
		if item := array.Get(strconv.Itoa(i)); item != nil {
			total += e.weigh(item, depth-1)
		}
	}
	return total
}

func (e *engine) fits(size float64) {
	if size > float64(min(e.Room(), 4*maxString)) {
		panic(stopped("memory"))
	}
}

// lengthOf returns the length of a string or of anything like an array, and else zero.
func (e *engine) lengthOf(value goja.Value) int {
	switch v := value.(type) {
	case goja.String:
		return v.Length()
	case *goja.Object:
		if e.standIns[v] != nil || v == e.vm.GlobalObject() {
			return 0
		}
		var length goja.Value
		_ = e.vm.Try(func() { length = v.Get("length") }) // the prototype of a typed array throws
		if length != nil && !e.isUnknown(length) {
			return int(max(min(length.ToInteger(), math.MaxUint32), 0))
		}
	}
	return 0
}

// guardConstructor has a typed array paid for before it is made.
func (e *engine) guardConstructor(key string) {
	original, ok := e.vm.GlobalObject().Get(key).(*goja.Object)
	if !ok {
		return
	}
	construct, _ := goja.AssertConstructor(original)
	itemBytes := 8
	if strings.Contains(key, "8") || key == "ArrayBuffer" {
		itemBytes = 1
	}
	guardedOne := e.vm.ToValue(e.vm.NewProxy(original, &goja.ProxyTrapConfig{
		GetSym: e.symbolsOf,
		Construct: func(_ *goja.Object, arguments []goja.Value, target *goja.Object) *goja.Object {
			if len(arguments) > 0 {
				length := e.lengthOf(arguments[0])
				if _, isObject := arguments[0].(*goja.Object); !isObject {
					length = int(min(arguments[0].ToInteger(), math.MaxUint32))
				}
				e.AllocEach(length, itemBytes)
			}
			made, err := construct(target, arguments...)
			return rethrow(made, err).(*goja.Object)
		},
	})).(*goja.Object)
	_ = original.Get("prototype").(*goja.Object).Set("constructor", guardedOne)
	_ = e.vm.GlobalObject().Set(key, guardedOne)
}

// symbolsOf has a guarded constructor stand for the original in instanceof, and wherever the engine makes more of its kind.
func (e *engine) symbolsOf(original *goja.Object, key *goja.Symbol, guarded goja.Value) goja.Value {
	switch key {
	case goja.SymHasInstance:
		return e.vm.ToValue(func(value goja.Value) bool { return e.vm.InstanceOf(value, original) })
	case goja.SymSpecies:
		return guarded
	}
	return goja.Undefined()
}

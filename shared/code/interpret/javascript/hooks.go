package javascript

import (
	"math/big"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

const (
	maxString = 48 << 20
	maxBits   = 1 << 20
	// minKept is the length from which a string is worth keeping, and maxKept how many are kept from one place.
	minKept, maxKept = 8, 400
)

type way byte

const (
	wentTrue way = 1 << iota
	wentFalse
)

// state is what one pass knows of a site.
type state struct {
	// text is the last string that was made here, and has not been kept yet.
	text goja.String
	kept int
	// rounds counts a loop's rounds that depended on the host, and touches is the engine's count at its last.
	rounds, touches int
	function        goja.Value
	isEntered       bool
}

// closure is a function of the code, ready to be called.
type closure struct {
	function, this goja.Value
	source         string
	isClass        bool
}

type native = func(goja.FunctionCall) goja.Value

func (e *engine) installHooks() {
	hooks := []struct {
		name string
		run  native
	}{
		{hookEnter, e.onEnter}, {hookCount, e.onCount}, {hookWhile, e.onWhile}, {hookOperand, e.onOperand}, {hookBranch, e.onBranch},
		{hookSwitch, e.onSwitch}, {hookText, e.onText}, {hookNumber, e.onNumber}, {hookSpread, e.onSpread},
		{hookFunction, e.onFunction}, {hookMethods, e.onMethods}, {hookEval, e.onEval}, {hookTerm, e.onTerm},
		{hookRound, func(call goja.FunctionCall) goja.Value { e.spend(call); return goja.Undefined() }},
		{hookMark, func(goja.FunctionCall) goja.Value { return e.vm.ToValue(e.touches & 0xff) }},
		{hookScope, func(goja.FunctionCall) goja.Value { return e.scope }},
	}
	for _, h := range hooks {
		_ = e.vm.GlobalObject().DefineDataProperty(h.name, e.vm.ToValue(h.run), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE)
	}
}

// stateOf returns the site that a hook's first argument names.
func (e *engine) stateOf(call goja.FunctionCall) (int, *state) {
	return e.stateAt(int(call.Argument(0).ToInteger()))
}

func (e *engine) stateAt(id int) (int, *state) {
	if id >= len(e.states) {
		e.states = append(e.states, make([]state, len(e.sites)-len(e.states))...)
	}
	return id, &e.states[id]
}

func (e *engine) spend(call goja.FunctionCall) (int, *state) {
	id, s := e.stateOf(call)
	e.pay(e.sites[id].steps)
	if bytes := e.sites[id].bytes; bytes > 0 {
		e.Alloc(bytes)
	}
	return id, s
}

func (e *engine) onEnter(call goja.FunctionCall) goja.Value {
	id, s := e.spend(call)
	if !s.isEntered {
		s.isEntered, e.entered[e.sites[id].source] = true, true
	}
	e.calls++
	if e.isTrial && !e.isThorough && e.calls%64 == 0 && len(e.vm.CaptureCallStack(maxTrialCalls, nil)) >= maxTrialCalls {
		panic(stopped("depth"))
	}
	if e.calls%512 == 0 {
		depth := len(e.vm.CaptureCallStack(0, nil))
		e.pay(depth)
		if depth >= maxCalls {
			e.calls--
			e.throw("RangeError", stackMessage)
		}
	}
	return goja.Undefined()
}

// onCount lets a loop over an unknown number of things have one round.
func (e *engine) onCount(call goja.FunctionCall) goja.Value {
	isUnknown := e.touches > 0 && e.touchedAt == e.allowance
	_, s := e.spend(call)
	goesOn := call.Argument(1)
	if isUnknown && s.rounds == 0 && !goesOn.ToBoolean() && e.lastNumberAt == e.touches {
		goesOn = e.vm.ToValue(true)
	}
	s.rounds++
	if !goesOn.ToBoolean() {
		s.rounds = 0
	}
	return goesOn
}

func (e *engine) isTouchedSince(mark goja.Value) bool {
	return int64(e.touches&0xff) != mark.ToInteger()
}

func (e *engine) onWhile(call goja.FunctionCall) goja.Value {
	const unknownRounds = 2
	_, s := e.spend(call)
	goesOn := call.Argument(2).ToBoolean()
	switch {
	case e.isTouchedSince(call.Argument(1)):
		s.rounds++
		goesOn = s.rounds == 1 || goesOn && s.rounds <= unknownRounds
	case e.touches != s.touches:
		s.rounds++
		goesOn = goesOn && s.rounds <= e.waits
	default:
		s.rounds = 0
	}
	s.touches = e.touches
	if !goesOn {
		s.rounds = 0
	}
	return e.vm.ToValue(goesOn)
}

func (e *engine) onOperand(call goja.FunctionCall) goja.Value {
	if e.isUnknown(call.Argument(0)) {
		e.touch()
	}
	return call.Argument(0)
}

func (e *engine) onBranch(call goja.FunctionCall) goja.Value {
	id := int(call.Argument(0).ToInteger())
	if !e.sites[id].isAboutHost && !e.isTouchedSince(call.Argument(1)) {
		return call.Argument(2)
	}
	isTrue := call.Argument(2).ToBoolean()
	switch e.taken[id] {
	case wentTrue:
		isTrue = isTrue && e.pass == 0
	case wentFalse:
		isTrue = isTrue || e.pass > 0
	case wentTrue | wentFalse:
		// What lies behind this choice was new in the pass before, and has choices of its own.
		isTrue = e.lastWay[id]
	}
	e.lastWay[id] = isTrue
	if isTrue {
		e.taken[id] |= wentTrue
	} else {
		e.taken[id] |= wentFalse
	}
	e.hasMore = e.hasMore || e.taken[id] != wentTrue|wentFalse
	return e.vm.ToValue(isTrue)
}

// onSwitch takes another case in each pass, when the value is not known.
func (e *engine) onSwitch(call goja.FunctionCall) goja.Value {
	if cases := call.Arguments[1:]; e.pass < len(cases) && e.isUnknown(call.Argument(0)) {
		e.hasMore = true
		return cases[e.pass]
	}
	return call.Argument(0)
}

func (e *engine) onText(call goja.FunctionCall) goja.Value {
	if made, ok := call.Argument(1).(goja.String); ok && made.Length() >= minKept {
		_, s := e.stateOf(call)
		e.made(s, made)
	}
	return call.Argument(1)
}

// made pays for a string, and keeps the one before it unless this one has grown out of it.
func (e *engine) made(s *state, made goja.String) {
	const shortText = 2 << 10
	length, before := made.Length(), 0
	if length > maxString {
		panic(stopped("memory"))
	}
	if s.text != nil && s.text.Length() < length {
		before = s.text.Length()
		// Comparing joins the engine's pieces of a string, which a long one that grows by a letter cannot afford.
		if length < shortText && length-before > 4 && !strings.Contains(made.String(), s.text.String()) {
			before = 0
		}
	}
	e.Alloc(length - before)
	if before == 0 {
		e.keep(s)
	}
	s.text = made
}

func (e *engine) keep(s *state) {
	if s.text != nil && s.text.Length() > maxSource {
		s.text = nil // only a runaway makes one so long, and hands it to nothing
	}
	if s.text != nil && (s.kept < maxKept || s.text.Length() >= 8*minKept && s.kept < 2*maxKept) {
		count := len(e.Texts)
		e.Saw(unmarked(s.text.String()))
		s.kept += len(e.Texts) - count
	}
	s.text = nil
}

// flush keeps the strings that are still held, and the page that the code wrote.
func (e *engine) flush() {
	for i := range e.states {
		e.states[i].kept = 0
		e.keep(&e.states[i])
	}
	e.addMarkup("document.write", e.page.String())
}

func (e *engine) onNumber(call goja.FunctionCall) goja.Value {
	if goja.IsBigInt(call.Argument(0)) {
		bits := call.Argument(0).Export().(*big.Int).BitLen()
		if bits > maxBits {
			panic(stopped("memory"))
		}
		e.pay(bits / 16)
	}
	return call.Argument(0)
}

func (e *engine) onSpread(call goja.FunctionCall) goja.Value {
	e.AllocEach(e.lengthOf(call.Argument(0)), propertyBytes)
	return call.Argument(0)
}

func (e *engine) onFunction(call goja.FunctionCall) goja.Value {
	id, s := e.stateOf(call)
	if s.function == nil {
		e.closures = append(e.closures, closure{function: call.Argument(1), source: e.sites[id].source})
		e.declared[e.sites[id].source] = call.Argument(1)
	}
	s.function = call.Argument(1)
	return s.function
}

// onMethods registers the methods of an object or a class.
func (e *engine) onMethods(call goja.FunctionCall) goja.Value {
	const maxClosures = 50_000
	object, ok := call.Argument(0).(*goja.Object)
	if !ok || len(e.closures) > maxClosures || e.isLibraryLoading {
		return call.Argument(0)
	}
	holders := []*goja.Object{object}
	if prototype, ok := object.Get("prototype").(*goja.Object); ok && object.ClassName() == "Function" {
		holders = append(holders, prototype)
		e.closures = append(e.closures, closure{function: object, source: object.String(), isClass: true})
	}
	for _, holder := range holders {
		names := holder.GetOwnPropertyNames()
		e.pay(20 * len(names))
		for _, key := range slices.DeleteFunc(names, func(key string) bool { return key == "constructor" }) {
			description := rethrow(e.describe(goja.Undefined(), holder, e.vm.ToValue(key))).ToObject(e.vm)
			if method, ok := description.Get("value").(*goja.Object); ok && method.ClassName() == "Function" && e.standIns[method] == nil {
				e.closures = append(e.closures, closure{function: method, this: holder, source: method.String()})
			}
		}
	}
	return object
}

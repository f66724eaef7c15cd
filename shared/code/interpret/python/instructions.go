package python

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/marshal"
)

// access loads and stores. It and the functions like it report whether the instruction is theirs.
func (f *frame) access(name string, n int) bool {
	switch name {
	case "LOAD_CONST":
		f.push(f.constants.At(n))
	case "LOAD_SMALL_INT":
		f.push(int64(n))
	case "LOAD_NAME":
		f.push(f.load(nameAt(f.Names, n)))
	case "LOAD_GLOBAL":
		var value Value
		f.within(f.scope.module, func() { value = f.load(nameAt(f.Names, f.unflagged(n, 311))) })
		f.pushCallable(value, f.Version >= 311 && n&1 == 1)
	case "LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_AND_CLEAR", "LOAD_FAST_BORROW":
		f.push(f.load(nameAt(f.Locals, n)))
	case "LOAD_FAST_LOAD_FAST", "LOAD_FAST_BORROW_LOAD_FAST_BORROW":
		return f.access("LOAD_FAST", n>>4) && f.access("LOAD_FAST", n&15)
	case "STORE_FAST_LOAD_FAST":
		return f.access("STORE_FAST", n>>4) && f.access("LOAD_FAST", n&15)
	case "STORE_FAST_STORE_FAST":
		return f.access("STORE_FAST", n>>4) && f.access("STORE_FAST", n&15)
	case "LOAD_DEREF", "LOAD_CLOSURE", "LOAD_CLASSDEREF":
		f.push(f.load(nameAt(f.Cells, n)))
	case "STORE_NAME":
		f.hold(f.scope, nameAt(f.Names, n), f.pop())
	case "STORE_GLOBAL":
		f.hold(f.scope.module, nameAt(f.Names, n), f.pop())
	case "STORE_FAST":
		f.hold(f.scope, nameAt(f.Locals, n), f.pop())
	case "STORE_DEREF":
		if cell := f.scope.find(nameAt(f.Cells, n)); cell != nil && cell != f.scope.module.cells[f.Cells[n]] {
			f.Assign(cell, f.pop())
		} else {
			f.hold(f.scope, f.Cells[n], f.pop())
		}
	case "LOAD_ATTR":
		f.pushCallable(f.attribute(f.pop(), nameAt(f.Names, f.unflagged(n, 312))), f.Version >= 312 && n&1 == 1)
	case "LOAD_METHOD":
		f.pushCallable(f.attribute(f.pop(), nameAt(f.Names, n)), true)
	case "STORE_ATTR":
		f.setAttribute(f.pop(), nameAt(f.Names, n), f.saw(f.pop()))
	case "IMPORT_NAME":
		path := nameAt(f.Names, n)
		if f.popMany(2)[1] == nil {
			path, _, _ = strings.Cut(path, ".")
		}
		f.push(f.named(path))
	case "IMPORT_FROM":
		f.push(f.attribute(*f.top(1), nameAt(f.Names, n)))
	default:
		return false
	}
	return true
}

// unflagged takes the flag out of an argument, in the versions that have it.
func (f *frame) unflagged(n int, since marshal.Version) int {
	if f.Version >= since {
		return n >> 1
	}
	return n
}

func (f *frame) pushCallable(value Value, isCalled bool) {
	if isCalled {
		f.push(absent{})
	}
	f.push(value)
}

func (f *frame) shuffle(name string, n int) bool {
	switch name {
	case "NOP", "RESUME", "PRECALL", "MAKE_CELL", "COPY_FREE_VARS", "GEN_START", "POP_BLOCK", "SETUP_FINALLY", "SETUP_LOOP", "SETUP_EXCEPT", "TO_BOOL",
		"NOT_TAKEN", "DELETE_NAME", "DELETE_FAST", "DELETE_GLOBAL", "SETUP_ANNOTATIONS":
	case "POP_TOP", "POP_ITER", "IMPORT_STAR":
		f.pop()
	case "END_FOR":
		f.pop()
		if f.Version == 312 {
			f.pop()
		}
	case "PUSH_NULL", "RETURN_GENERATOR":
		f.push(absent{})
	case "DUP_TOP", "COPY":
		f.push(*f.top(max(n, 1)))
	case "DUP_TOP_TWO":
		f.push(*f.top(2), *f.top(1))
	case "SWAP":
		*f.top(1), *f.top(n) = *f.top(n), *f.top(1)
	case "ROT_TWO", "ROT_THREE", "ROT_FOUR":
		values := f.popMany(2 + slices.Index([]string{"ROT_TWO", "ROT_THREE", "ROT_FOUR"}, name))
		f.push(values[len(values)-1])
		f.push(values[:len(values)-1]...)
	case "UNPACK_SEQUENCE", "UNPACK_EX":
		count, star := min(n, 1<<16), -1
		if name == "UNPACK_EX" {
			count, star = n&0xff+n>>8&0xff+1, n&0xff
		}
		f.pay(count)
		values := f.unpack(f.pop(), count, star)
		slices.Reverse(values)
		f.push(values...)
	case "YIELD_VALUE":
		f.handOn(f.pop())
		f.push(nil)
	case "BEFORE_WITH", "SETUP_WITH":
		entered := f.unary("with", f.pop())
		f.push(native(func(call) Value { return nil }), entered)
	default:
		return false
	}
	return true
}

var (
	// numberedOperators are those of BINARY_OP, and namedOperators those that had an instruction each before it.
	numberedOperators = []string{"+", "&", "//", "<<", "@", "*", "%", "|", "**", ">>", "-", "/", "^"}
	namedOperators    = []string{"ADD", "AND", "FLOOR_DIVIDE", "LSHIFT", "MATRIX_MULTIPLY", "MULTIPLY", "MODULO", "OR", "POWER", "RSHIFT", "SUBTRACT", "TRUE_DIVIDE", "XOR"}
	comparisons       = []string{"<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not"}
)

func (f *frame) compute(name string, n int) bool {
	const subscripting = 26
	kind, operation, _ := strings.Cut(name, "_")
	if at := slices.Index(namedOperators, operation); at >= 0 && kind == "BINARY" {
		name, n = "BINARY_OP", at
	} else if at >= 0 && kind == "INPLACE" {
		name, n = "BINARY_OP", at+len(namedOperators)
	}
	switch name {
	case "BINARY_OP", "BINARY_SUBSCR":
		right, left := f.pop(), f.pop()
		switch {
		case name == "BINARY_SUBSCR" || n >= subscripting:
			f.push(f.item(left, right))
		case n < len(numberedOperators):
			f.push(f.operate(numberedOperators[n], left, right))
		default:
			f.push(f.inPlace(numberedOperators[n-len(numberedOperators)], left, right))
		}
	case "COMPARE_OP", "CONTAINS_OP", "IS_OP":
		if name != "COMPARE_OP" {
			n += slices.Index(comparisons, map[string]string{"CONTAINS_OP": "in", "IS_OP": "is"}[name])
		} else if f.Version >= 312 {
			n >>= min(f.Version-308, 5)
		}
		right, left := f.pop(), f.pop()
		f.push(f.compare(nameAt(comparisons, n), left, right))
	case "UNARY_NOT", "UNARY_NEGATIVE", "UNARY_INVERT", "UNARY_POSITIVE":
		f.push(f.unary(map[string]string{"NOT": "not", "NEGATIVE": "-", "INVERT": "~", "POSITIVE": "+"}[operation], f.pop()))
	case "BINARY_SLICE":
		return f.build("BUILD_SLICE", 2) && f.compute("BINARY_SUBSCR", 0)
	case "STORE_SLICE":
		return f.build("BUILD_SLICE", 2) && f.compute("STORE_SUBSCR", 0)
	case "STORE_SUBSCR":
		values := f.popMany(3)
		f.setItem(values[1], values[2], values[0])
	case "GET_ITER":
		f.push(&iterator{f.iterate(f.pop())})
	case "FORMAT_VALUE", "FORMAT_SIMPLE", "FORMAT_WITH_SPEC", "CONVERT_VALUE":
		format := ""
		if name == "FORMAT_WITH_SPEC" || name == "FORMAT_VALUE" && n&4 != 0 {
			format = raw(f.pop())
		}
		f.push(f.formatField(f.pop(), string("ssra"[n&3]), format))
	default:
		return false
	}
	return true
}

func (f *frame) build(name string, n int) bool {
	const listToTuple = 6
	switch name {
	case "BUILD_TUPLE":
		f.push(f.collect("(", f.popMany(n)))
	case "BUILD_LIST":
		f.push(f.listOf(f.popMany(n)))
	case "BUILD_SET":
		f.push(f.setOf(f.popMany(n)))
	case "BUILD_MAP":
		f.push(f.dictOfRow(f.popMany(2 * n)))
	case "BUILD_CONST_KEY_MAP":
		keys := f.pop()
		f.push(f.dictOf(f.items(f.zip(given(keys, tuple(f.popMany(n)))))))
	case "BUILD_STRING":
		f.push(f.Join(f.popMany(n), ""))
	case "BUILD_SLICE":
		parts := interpret.Args(f.popMany(n))
		f.push(bounds{parts.At(0), parts.At(1), parts.At(2)})
	case "LIST_APPEND", "LIST_EXTEND", "SET_ADD", "DICT_UPDATE", "DICT_MERGE", "SET_UPDATE":
		added := f.pop()
		f.callMethod(*f.top(n), strings.ToLower(strings.Replace(name[strings.IndexByte(name, '_')+1:], "MERGE", "update", 1)), given(added))
	case "MAP_ADD":
		pair := f.popMany(2)
		f.setItem(*f.top(n), pair[0], pair[1])
	case "LIST_TO_TUPLE", "CALL_INTRINSIC_1":
		if name == "LIST_TO_TUPLE" || n == listToTuple {
			f.push(tuple(f.items(f.pop())))
		}
	default:
		return false
	}
	return true
}

func (f *frame) invocation(name string, n int) bool {
	switch name {
	case "KW_NAMES":
		f.keywords, _ = f.constants.At(n).(tuple)
	case "CALL_KW", "CALL_FUNCTION_KW":
		f.keywords, _ = f.pop().(tuple)
		return f.invocation(strings.TrimSuffix(name, "_KW"), n)
	case "CALL", "CALL_METHOD", "CALL_FUNCTION":
		var c call
		names := f.keywords[:min(len(f.keywords), n)]
		f.keywords = nil
		for i, value := range f.popMany(len(names)) {
			c.keywords = append(c.keywords, keywordArgument{raw(names[i]), value})
		}
		c.Args = f.popMany(n - len(names))
		f.callTop(c, name != "CALL_FUNCTION")
	case "CALL_FUNCTION_EX":
		var c call
		if n&1 == 1 || f.Version >= 314 {
			c.keywords = f.keywordsOf(f.pop())
		}
		c.Args = f.items(f.pop())
		f.callTop(c, f.Version >= 311)
	case "MAKE_FUNCTION":
		f.makeFunction(n)
	case "SET_FUNCTION_ATTRIBUTE":
		made, value := f.pop(), f.pop()
		if function, ok := made.(*function); ok && n == 1 {
			function.setLastDefaults(f.items(value))
		}
		f.push(made)
	case "LOAD_BUILD_CLASS":
		f.push(native(func(c call) Value {
			body, ok := c.At(0).(*function)
			if !ok || body.code == nil {
				return interpret.Unknown{}
			}
			f.calls[body.key()]++
			return f.newClass(c.Text(1), c.Args[min(2, len(c.Args)):], body.outer, func() { f.runCode(body.code) })
		}))
	default:
		return false
	}
	return true
}

// callTop calls what is on the stack. With two slots, one is empty or else the second is the first argument.
func (f *frame) callTop(c call, hasTwoSlots bool) {
	callee := f.pop()
	if hasTwoSlots {
		lower := f.pop()
		if _, isAbsent := callee.(absent); isAbsent {
			callee = lower
		} else if _, isAbsent := lower.(absent); !isAbsent {
			callee, c = lower, c.after(callee)
		}
	}
	f.push(f.call(callee, c))
}

func (f *frame) makeFunction(flags int) {
	if f.Version <= 310 {
		f.pop()
	}
	code, ok := f.pop().(*marshal.Code)
	if !ok {
		raise("SystemError")
	}
	made := f.compiledFunction(code, f.scope)
	for bit := 8; bit > 0 && f.Version <= 312; bit >>= 1 {
		if flags&bit == 0 {
			continue
		}
		if value := f.pop(); bit == 1 {
			made.setLastDefaults(f.items(value))
		}
	}
	f.push(made)
}

func (f *function) setLastDefaults(values []Value) {
	for i, value := range values {
		if at := len(f.parameters) - len(values) + i; at >= 0 {
			f.setDefault(f.parameters[at], value)
		}
	}
}

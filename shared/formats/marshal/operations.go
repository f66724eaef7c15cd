package marshal

import "strings"

// step applies one instruction to the stack of expressions.
func (f *frame) step(name string, argument int) {
	if !f.load(name, argument) && !f.store(name, argument) && !f.call(name, argument) && !f.build(name, argument) && !f.branch(name, argument) {
		f.operate(name, argument)
	}
}

func nameAt(names []string, index int) string {
	if index < len(names) && names[index] != "" {
		return strings.TrimPrefix(names[index], ".")
	}
	return "_"
}

// flagged splits an argument whose lowest bit, from a version on, asks for the slot beside a callable.
func (f *frame) flagged(argument int, since Version) (index int, hasSlot bool) {
	if f.code.Version < since {
		return argument, false
	}
	return argument >> 1, argument&1 != 0
}

func (f *frame) pushCallable(expression string, hasSlot bool) {
	f.push(expression)
	if hasSlot {
		f.push("")
	}
}

func (f *frame) load(name string, argument int) bool {
	code := f.code
	switch name {
	case "LOAD_CONST":
		f.push(f.constant(argument))
	case "LOAD_SMALL_INT":
		f.push(f.literal(int64(argument), 0))
	case "LOAD_NAME":
		f.push(nameAt(code.Names, argument))
	case "LOAD_GLOBAL":
		index, hasSlot := f.flagged(argument, 311)
		f.pushCallable(nameAt(code.Names, index), hasSlot)
	case "LOAD_ATTR":
		index, hasSlot := f.flagged(argument, 312)
		f.pushCallable(f.pop()+"."+nameAt(code.Names, index), hasSlot)
	case "LOAD_METHOD":
		f.pushCallable(f.pop()+"."+nameAt(code.Names, argument), code.Version >= 311)
	case "LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_BORROW":
		f.push(nameAt(code.Locals, argument))
	case "LOAD_FAST_LOAD_FAST", "LOAD_FAST_BORROW_LOAD_FAST_BORROW":
		f.push(nameAt(code.Locals, argument>>4))
		f.push(nameAt(code.Locals, argument&0xf))
	case "LOAD_DEREF", "LOAD_CLOSURE", "LOAD_CLASSDEREF":
		f.push(nameAt(code.Cells, argument))
	case "LOAD_BUILD_CLASS":
		f.push("__build_class__")
	case "PUSH_NULL":
		f.push("")
	case "IMPORT_NAME":
		f.popMany(2)
		module := nameAt(code.Names, argument)
		if f.lastTuple == nil {
			f.line("import " + module)
		}
		f.push(imported + module)
	case "IMPORT_FROM":
		module, member := f.pop(), nameAt(code.Names, argument)
		f.line("from " + strings.TrimPrefix(module, imported) + " import " + member)
		f.push(module)
		f.push(member)
	case "IMPORT_STAR":
		f.line("from " + strings.TrimPrefix(f.pop(), imported) + " import *")
	default:
		return false
	}
	return true
}

// imported marks a module on the stack. The blank does no harm wherever the expression ends up.
const imported = " "

func (f *frame) assign(target string) {
	value := f.pop()
	if module, ok := strings.CutPrefix(value, imported); ok {
		value, _, _ = strings.Cut(module, ".")
	}
	if value != target && value != "" {
		f.line(target + " = " + value)
	}
}

func (f *frame) store(name string, argument int) bool {
	code := f.code
	switch name {
	case "STORE_NAME", "STORE_GLOBAL":
		f.assign(nameAt(code.Names, argument))
	case "STORE_FAST":
		f.assign(nameAt(code.Locals, argument))
	case "STORE_FAST_STORE_FAST":
		f.assign(nameAt(code.Locals, argument>>4))
		f.assign(nameAt(code.Locals, argument&0xf))
	case "STORE_FAST_LOAD_FAST":
		f.assign(nameAt(code.Locals, argument>>4))
		f.push(nameAt(code.Locals, argument&0xf))
	case "STORE_DEREF":
		f.assign(nameAt(code.Cells, argument))
	case "STORE_ATTR":
		f.assign(f.pop() + "." + nameAt(code.Names, argument))
	case "STORE_SUBSCR":
		pair := f.popMany(2)
		f.assign(pair[0] + "[" + pair[1] + "]")
	case "POP_TOP", "PRINT_ITEM":
		if value := f.pop(); !strings.HasPrefix(value, imported) {
			f.discard(value)
		}
	case "RETURN_VALUE":
		if value := f.pop(); value != "None" {
			f.line("return " + value)
		}
	case "RETURN_CONST":
		f.push(f.constant(argument))
		f.store("RETURN_VALUE", 0)
	case "EXEC_STMT":
		f.line("exec(" + f.popMany(3)[0] + ")")
	default:
		return false
	}
	return true
}

func (f *frame) call(name string, argument int) bool {
	switch name {
	case "KW_NAMES":
		f.constant(argument)
		f.keywords = f.lastTuple
	case "CALL_KW", "CALL_FUNCTION_KW":
		f.pop()
		if f.code.Version >= 306 {
			f.keywords = f.lastTuple
		}
		f.call("CALL", argument)
	case "CALL", "CALL_FUNCTION", "CALL_METHOD":
		if f.code.Version < 306 {
			argument = argument&0xff + 2*(argument>>8)
		}
		arguments := f.popMany(argument)
		for i, keyword := range f.keywords {
			if text, ok := keyword.(string); ok && len(f.keywords) <= len(arguments) {
				at := len(arguments) - len(f.keywords) + i
				arguments[at] = text + "=" + arguments[at]
			}
		}
		f.keywords = nil
		f.apply(arguments)
	case "CALL_FUNCTION_EX":
		var named string
		if argument&1 != 0 || f.code.Version >= 314 {
			named = f.pop()
		}
		arguments := []string{"*" + f.pop()}
		if named != "" {
			arguments = append(arguments, "**"+named)
		}
		f.apply(arguments)
	case "MAKE_FUNCTION":
		if f.code.Version >= 303 && f.code.Version < 311 {
			f.pop() // the qualified name
		}
		f.keepTop(f.functionExtras(argument))
	case "SET_FUNCTION_ATTRIBUTE":
		f.keepTop(1)
	default:
		return false
	}
	return true
}

// functionExtras counts the defaults, annotations and cells that lie under a function's code.
func (f *frame) functionExtras(argument int) int {
	switch {
	case f.code.Version < 306:
		return argument & 0xff
	case f.code.Version < 313:
		return argument&1 + argument>>1&1 + argument>>2&1 + argument>>3&1
	}
	return 0
}

// keepTop discards values from under the top of the stack.
func (f *frame) keepTop(under int) {
	top := f.pop()
	for _, value := range f.popMany(under) {
		if strings.Contains(value, "'") {
			f.line(value)
		}
	}
	f.push(top)
}

// apply takes the callable. From 3.11 on it has a second slot, which is empty or holds its first argument.
func (f *frame) apply(arguments []string) {
	callable := f.pop()
	if f.code.Version >= 311 {
		switch below := f.pop(); {
		case callable == "":
			callable = below
		case below != "" && below != "_":
			callable, arguments = below, append([]string{callable}, arguments...)
		}
	}
	f.push(callable + "(" + strings.Join(arguments, ", ") + ")")
}

func (f *frame) build(name string, argument int) bool {
	joined := func(count int) string { return strings.Join(f.popMany(count), ", ") }
	switch name {
	case "BUILD_TUPLE":
		f.push("(" + joined(argument) + strings.Repeat(",", min(argument, 1)) + ")")
	case "BUILD_LIST", "BUILD_SET":
		f.push("[" + joined(argument) + "]")
	case "BUILD_MAP":
		if f.code.Version < 306 {
			argument = 0
		}
		values := f.popMany(2 * argument)
		var pairs []string
		for ; len(values) > 1; values = values[2:] {
			pairs = append(pairs, values[0]+": "+values[1])
		}
		f.push("{" + strings.Join(pairs, ", ") + "}")
	case "BUILD_CONST_KEY_MAP":
		keys := f.pop()
		f.push("dict(zip(" + keys + ", [" + joined(argument) + "]))")
	case "BUILD_SLICE":
		f.push("slice(" + joined(argument) + ")")
	case "BUILD_STRING":
		f.push("(" + strings.Join(f.popMany(argument), " + ") + ")")
	case "FORMAT_VALUE", "FORMAT_SIMPLE", "FORMAT_WITH_SPEC":
		count := 1
		if name == "FORMAT_WITH_SPEC" || name == "FORMAT_VALUE" && argument&4 != 0 {
			count = 2
		}
		f.push("format(" + joined(count) + ")")
	case "LIST_EXTEND", "SET_UPDATE":
		if pair := f.popMany(2); pair[0] == "[]" {
			f.push("list(" + pair[1] + ")")
		} else {
			f.push("[*" + pair[0] + ", *" + pair[1] + "]")
		}
	case "LIST_APPEND", "SET_ADD":
		f.discard(f.pop())
	case "MAP_ADD", "STORE_MAP":
		f.line(joined(2))
	case "DICT_MERGE", "DICT_UPDATE":
		pair := f.popMany(2)
		f.push("{**" + pair[0] + ", **" + pair[1] + "}")
	default:
		return false
	}
	return true
}

func (f *frame) branch(name string, argument int) bool {
	switch {
	case strings.HasPrefix(name, "POP_JUMP"), strings.HasSuffix(name, "_OR_POP"):
		if condition := f.pop(); strings.ContainsAny(condition, "('") {
			f.line("if " + condition + ": pass")
		}
	case name == "FOR_ITER":
		f.line("for _ in " + f.pop() + ": pass")
		f.push("_")
	case name == "DUP_TOP", name == "COPY" && argument == 1:
		top := f.pop()
		if strings.Contains(top, "(") {
			f.line("_ = " + top)
			top = "_"
		}
		f.push(top)
		f.push(top)
	case name == "BEFORE_WITH", name == "SETUP_WITH":
		// What a context manager gives is nearly always itself.
	default:
		return false
	}
	return true
}

// leavesValues lists the operations that change no value on the stack, or only its form.
const leavesValues = " NOP RESUME PRECALL TO_BOOL NOT_TAKEN GET_ITER CONVERT_VALUE LIST_TO_TUPLE CALL_INTRINSIC_1 MAKE_CELL COPY_FREE_VARS " +
	"POP_BLOCK SETUP_FINALLY SETUP_EXCEPT SETUP_LOOP GET_AWAITABLE "

func (f *frame) operate(name string, argument int) {
	operator := f.operator(name, argument)
	switch {
	case operator == "[]":
		pair := f.popMany(2)
		f.push(pair[0] + "[" + pair[1] + "]")
	case operator != "":
		pair := f.popMany(2)
		f.push("(" + pair[0] + " " + operator + " " + pair[1] + ")")
	case name == "BINARY_SLICE":
		values := f.popMany(3)
		f.push(values[0] + "[" + values[1] + ":" + values[2] + "]")
	case name == "UNARY_NOT":
		f.push("(not " + f.pop() + ")")
	case name == "UNARY_NEGATIVE":
		f.push("(-" + f.pop() + ")")
	case !strings.Contains(leavesValues, " "+name+" "):
		f.spill()
	}
}

var (
	binaryNames   = [...]string{"ADD", "AND", "FLOOR_DIVIDE", "LSHIFT", "MATRIX_MULTIPLY", "MULTIPLY", "MODULO", "OR", "POWER", "RSHIFT", "SUBTRACT", "TRUE_DIVIDE", "XOR"}
	binarySymbols = [...]string{"+", "&", "//", "<<", "@", "*", "%", "|", "**", ">>", "-", "/", "^"}
	comparisons   = [...]string{"<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "is"}
)

// operator returns the symbol of an operation on two values, or "".
func (f *frame) operator(name string, argument int) string {
	switch name {
	case "BINARY_SUBSCR":
		return "[]"
	case "BINARY_OP":
		if argument == 2*len(binarySymbols) {
			return "[]"
		}
		return binarySymbols[argument%len(binarySymbols)]
	case "COMPARE_OP":
		if f.code.Version >= 312 {
			argument >>= min(f.code.Version-308, 5)
		}
		return comparisons[argument%len(comparisons)]
	case "CONTAINS_OP":
		return comparisons[6+argument&1]
	case "IS_OP":
		return comparisons[8+argument&1]
	}
	kind, operation, _ := strings.Cut(name, "_")
	for i, known := range binaryNames {
		if operation == known && (kind == "BINARY" || kind == "INPLACE") {
			return binarySymbols[i]
		}
	}
	return ""
}

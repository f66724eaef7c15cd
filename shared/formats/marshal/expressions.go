package marshal

import "strings"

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
		f.line("if " + f.pop() + ": pass")
		f.endCertainty()
	case name == "FOR_ITER":
		f.line("for _ in " + f.pop() + ": pass")
		f.endCertainty()
		f.push("_")
	case name == "DUP_TOP", name == "COPY" && argument == 1:
		top := f.pop()
		if strings.Contains(top, "(") {
			f.line("_ = " + top)
			top = "_"
		}
		f.push(top)
		f.push(top)
	case name == "SWAP" && argument > 0 && argument <= len(f.stack):
		top, other := len(f.stack)-1, len(f.stack)-argument
		f.stack[top], f.stack[other] = f.stack[other], f.stack[top]
	case name == "BEFORE_WITH", name == "SETUP_WITH":
		// What a context manager gives is nearly always itself.
	default:
		return false
	}
	return true
}

// endCertainty keeps an interpreter from running the rest of a function, which without its branches is another program.
func (f *frame) endCertainty() {
	if f.indent != "" && !f.hasBranched {
		f.line("return _  # what follows depends on branches that are not shown")
	}
	f.hasBranched = true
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

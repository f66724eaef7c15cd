package marshal

import (
	"slices"
	"strings"
)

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
		if hasSlot && code.Version < 313 {
			f.push("")
		}
		f.pushCallable(nameAt(code.Names, index), hasSlot && code.Version >= 313)
	case "LOAD_SPECIAL":
		f.pushCallable(f.pop()+"."+nameAt([]string{"__enter__", "__exit__", "__aenter__", "__aexit__"}, argument), true)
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
	if (callable == "None" || callable == "_") && slices.Contains(arguments, "None") { // the end of a with statement
		f.push("_")
		return
	}
	f.push(callable + "(" + strings.Join(arguments, ", ") + ")")
}

package marshal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tribunal/shared/coverage"
)

// maxOutlineWork bounds the bytes that are put together, since one constant may be named any number of times.
const maxOutlineWork = 64 << 20

// Outline writes code back as Python: its imports, assignments, calls and functions, in order, and every constant.
// It is no decompiler. Branches and loops show only their conditions, and `_` stands for a value that was not followed.
func Outline(module *Code) (source string, unread coverage.Gaps) {
	o := &outline{written: map[*Code]bool{}}
	o.block(module, "")
	if !module.Version.HasOpcodes() {
		unread.Add(coverage.Unsupported, "the bytecode of Python %s is not supported, so only its names and constants were read", module.Version)
	}
	if o.isSpent() {
		unread.Add(coverage.Limit, "its bytecode is past the limit of work")
	}
	return o.source.String(), unread
}

type outline struct {
	source  strings.Builder
	written map[*Code]bool
	work    int
}

func (o *outline) isSpent() bool { return o.work > maxOutlineWork }

// frame follows one code object. Its stack holds expressions, and "" for the empty slot beside a callable.
type frame struct {
	*outline
	code   *Code
	indent string
	stack  []string
	used   []bool
	// keywords name the last arguments of the next call.
	keywords Tuple
	// lastTuple is the constant that was loaded last, if it was a tuple.
	lastTuple   Tuple
	hasBranched bool
}

func (o *outline) block(code *Code, indent string) {
	o.written[code] = true
	f := &frame{outline: o, code: code, indent: indent, used: make([]bool, len(code.Constants))}
	start := o.source.Len()
	if code.Version.HasOpcodes() {
		for next := range code.Instructions() {
			o.work++
			if o.isSpent() {
				return
			}
			f.step(next.Name, next.Argument)
		}
	} else {
		f.line(strings.Join(code.Names, ", "))
	}
	f.spill()
	for i := range code.Constants {
		if !f.used[i] {
			f.discard(f.constant(i))
		}
	}
	if o.source.Len() == start {
		f.line("pass")
	}
}

func (f *frame) line(statement string) {
	f.work += len(f.indent) + len(statement)
	if statement != "" && !f.isSpent() {
		f.source.WriteString(f.indent + statement + "\n")
	}
}

func (f *frame) push(expression string) {
	f.work += len(expression)/2 + 16
	f.stack = append(f.stack, expression)
}

func (f *frame) pop() string { return f.popMany(1)[0] }

// popMany returns the top of the stack in the order of its pushing.
func (f *frame) popMany(count int) []string {
	const mostMissing = 8
	held := min(count, len(f.stack))
	values := slices.Repeat([]string{"_"}, min(count-held, mostMissing))
	values = append(values, f.stack[len(f.stack)-held:]...)
	f.stack = f.stack[:len(f.stack)-held]
	return values
}

// discard keeps an expression as a statement, if it says anything.
func (f *frame) discard(expression string) {
	if strings.ContainsAny(expression, "('.") {
		f.line(expression)
	}
}

// spill empties the stack, when what an operation does to it is not followed.
func (f *frame) spill() {
	for _, expression := range f.popMany(len(f.stack)) {
		f.discard(expression)
	}
}

func (f *frame) constant(index int) string {
	if index >= len(f.used) {
		return "_"
	}
	f.used[index] = true
	f.lastTuple, _ = f.code.Constants[index].(Tuple)
	return f.literal(f.code.Constants[index], 0)
}

func (f *frame) literal(value any, depth int) string {
	f.work += 8
	if f.isSpent() || depth > maxDepth {
		f.work = maxOutlineWork + 1
		return "_"
	}
	items := func(values []any) string {
		texts := make([]string, len(values))
		for i, item := range values {
			texts[i] = f.literal(item, depth+1)
		}
		return strings.Join(texts, ", ")
	}
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[value]
	case string:
		return f.quote(value, false)
	case []byte:
		if f.code.Version < 300 {
			return f.quote(string(value), true)
		}
		return "b" + f.quote(string(value), true)
	case Tuple:
		if len(value) == 1 {
			return "(" + items(value) + ",)"
		}
		return "(" + items(value) + ")"
	case List:
		return "[" + items(value) + "]"
	case Set:
		return "{" + items(value) + "}"
	case Dict:
		return "dict(" + items(value) + ")"
	case Slice:
		return "slice(" + items(value) + ")"
	case Ellipsis:
		return "..."
	case complex128:
		return fmt.Sprintf("complex(%v, %v)", real(value), imag(value))
	case *Code:
		return f.function(value)
	}
	return fmt.Sprint(value)
}

// function writes a definition where the code is first met, and returns its name.
func (f *frame) function(code *Code) string {
	name := identifier(code.Name)
	if len(f.indent) > 4*maxDepth {
		f.work = maxOutlineWork + 1
	} else if !f.written[code] {
		f.line("def " + name + "(" + strings.Join(code.Locals[:min(code.Arguments, len(code.Locals))], ", ") + "):")
		f.block(code, f.indent+"    ")
	}
	return name
}

func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

// quote leaves a text's line breaks as they are, so that a script in a string still reads as one.
func (f *frame) quote(text string, isBytes bool) string {
	f.work += len(text)
	mark := "'"
	if !isBytes && strings.Contains(text, "\n") {
		mark = "'''"
	}
	quoted := []byte(mark)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\\' || c == '\'':
			quoted = append(quoted, '\\', c)
		case c >= ' ' && c < 0x7f, !isBytes && (c == '\n' || c == '\t' || c > 0x7f):
			quoted = append(quoted, c)
		default:
			quoted = append(quoted, `\x`...)
			quoted = append(quoted, strconv.FormatUint(0x100|uint64(c), 16)[1:]...)
		}
	}
	return string(quoted) + mark
}

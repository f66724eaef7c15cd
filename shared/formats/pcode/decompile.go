package pcode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/formats/fields"
)

// skippedName is the place after which some projects of VBA 7 leave out a number.
const skippedName = 0xbe

// The instructions that the table alone does not describe.
const (
	coerce, context, dim                        = 88, 90, 93
	endFunction, endProperty, endSub, procedure = 105, 109, 111, 150
	firstLiteral, date, single, double          = 169, 170, 182, 183
	smallNumber, stringLiteral, specialValue    = 184, 185, 186
	onError, resume, variable                   = 204, 232, 245
)

type decompiler struct {
	*Project
	declarations []byte
	skipsName    bool
	// work is what is left of the bytes that may be written.
	work int

	current    line
	stack      []string
	statements []string
	isConstant bool
}

// instruction is an operation with its operands.
type instruction struct {
	operation
	number, flags, name, count int
	// value holds the words of a number, or a place among the declarations.
	value uint64
	data  []byte
}

func (d *decompiler) line(code fields.Reader) (line, bool) {
	d.current, d.stack, d.statements, d.isConstant = line{}, nil, nil, false
	for d.work -= len(code); len(code) > 1; {
		next, ok := d.decode(&code)
		if !ok || d.work < 0 {
			return line{}, false
		}
		d.apply(next)
	}
	d.current.text = strings.Join(append(d.statements, d.stack...), "\n")
	return d.current, d.work >= 0
}

func (d *decompiler) decode(code *fields.Reader) (i instruction, ok bool) {
	const hasLength = 0x10
	word := code.Number(2)
	i.number, i.flags = word&0x3ff, word>>10
	if !d.is64Bit {
		i.number = widened(i.number)
	}
	if i.number > lastOperation {
		return i, false
	}
	i.operation = operations()[i.number]
	for at, kind := range i.operands {
		switch kind {
		case 'n':
			i.name = code.Number(2)
		case 'c':
			i.count = code.Number(2)
		case 'w':
			i.value |= uint64(code.Number(2)) << (16 * at)
		case 'd':
			i.value = uint64(code.Number(4))
		case 'v':
			i.data = code.Take(code.Number(2))
			code.Take(len(i.data) & 1)
		}
	}
	if i.number == context {
		code.Take(d.wide(4))
	} else if i.number == variable && i.flags&hasLength != 0 {
		code.Take(2)
	}
	return i, true
}

func (d *decompiler) apply(i instruction) {
	switch n := i.number; {
	case n == stringLiteral:
		literal := decode(i.data)
		d.current.literals = append(d.current.literals, literal)
		d.push(`"` + strings.ReplaceAll(literal, `"`, `""`) + `"`)
	case n == specialValue:
		d.push([...]string{"False", "True", "Null", "Empty"}[i.flags&3])
	case n >= firstLiteral && n <= smallNumber && i.form == "":
		d.push(d.literal(i))
	case n == coerce:
		d.push(cmp.Or(conversions[i.flags], "CVar") + "(" + d.pop() + ")")
	case n == procedure:
		d.current.startsProcedure = true
		d.state(d.procedure(int(i.value), i.flags))
	case n == dim:
		d.isConstant = i.flags&1 != 0
	case n == variable:
		d.state(d.variable(int(i.value)))
	case n == onError && i.flags != 0:
		d.state([...]string{"On Error GoTo 0", "On Error Resume Next"}[i.flags&1])
	case n == resume && i.flags != 0:
		d.state("Resume Next")
	case i.isStatement:
		d.current.endsProcedure = d.current.endsProcedure || n == endFunction || n == endProperty || n == endSub
		d.state(d.write(i))
	case i.form != "":
		d.push(d.write(i))
	}
}

func (d *decompiler) literal(i instruction) string {
	switch i.number {
	case smallNumber:
		return strconv.Itoa(i.flags)
	case single:
		return fmt.Sprint(math.Float32frombits(uint32(i.value)))
	case double, date:
		return fmt.Sprint(math.Float64frombits(i.value))
	case firstLiteral: // currency
		return fmt.Sprint(float64(int64(i.value)) / 10_000)
	}
	d.current.numbers = append(d.current.numbers, i.value)
	return strconv.FormatUint(i.value, 10)
}

// write fills in an operation's form.
func (d *decompiler) write(i instruction) string {
	// An assignment's value is pushed first, then the arguments, then their owner.
	target, isAssignment := strings.CutSuffix(i.form, " = $")
	isAssignment = isAssignment && i.isStatement && !strings.HasPrefix(target, "Open")
	if !isAssignment {
		target = i.form
	}
	var owner string
	if strings.Contains(target, "$") && strings.Contains(target, "@") {
		owner = d.pop()
	}
	var parts []string
	for _, c := range slices.Backward([]byte(target)) {
		part := string(c)
		switch {
		case c == '$' && owner != "":
			part = owner
		case c == '$':
			part = d.pop()
		case c == '#':
			part = d.name(i.name)
		case c == '@':
			part = d.popList(i.count)
		case c == '+' && i.operands == "c":
			part = d.popList(i.count + 1)
		case c == '*' && i.isStatement:
			part = d.popList(len(d.stack))
		}
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	if isAssignment {
		parts = append(parts, " = ", d.pop())
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

func (d *decompiler) push(value string) {
	d.work -= len(value) / 64
	d.stack = append(d.stack, value)
}

func (d *decompiler) state(statement string) {
	d.work -= len(statement)
	d.statements = append(d.statements, statement)
}

func (d *decompiler) pop() string { return d.popList(1) }

func (d *decompiler) popList(count int) string {
	first := max(len(d.stack)-count, 0)
	list := strings.Join(d.stack[first:], ", ")
	d.stack = d.stack[:first]
	return list
}

func (d *decompiler) name(code int) string {
	number := code >> 1
	index := number - d.firstName
	if d.skipsName && index > skippedName {
		index--
	}
	if index < 0 || index >= len(d.names) {
		if d.version >= firstVBA7 && number >= 0xc3 {
			number--
		}
		if number < len(keywords) && keywords[number] != "" {
			return keywords[number]
		}
		return fmt.Sprintf("name_%d", number)
	}
	d.work -= len(d.names[index])
	d.current.names = append(d.current.names, d.names[index])
	return d.names[index]
}

func (d *decompiler) declared(at int) string { return d.name(fields.NumberAt(d.declarations, at+2, 2)) }

func (d *decompiler) variable(at int) string {
	switch {
	case d.isConstant:
		return "Const " + d.declared(at) + " = " + d.pop()
	case len(d.stack) > 0:
		return "Dim " + d.declared(at) + "(" + d.popList(len(d.stack)) + ")"
	}
	return "Dim " + d.declared(at)
}

func (d *decompiler) procedure(at, flags int) string {
	const plain, getter, returnsValue, mostParameters = 0x1000, 0x2000, 2, 60
	kind := "Sub "
	switch declared := fields.NumberAt(d.declarations, at, 2); {
	case declared&plain != 0 && flags&returnsValue != 0:
		kind = "Function "
	case declared&plain == 0 && declared&getter != 0:
		kind = "Property Get "
	case declared&plain == 0:
		kind = "Property Let "
	}
	var parameters []string
	next := fields.NumberAt(d.declarations, at+40+d.wide(16), 4)
	for next > 0 && next < len(d.declarations) && len(parameters) < mostParameters {
		parameters = append(parameters, d.declared(next))
		next = fields.NumberAt(d.declarations, next+20+d.wide(4), 4)
	}
	d.stack = nil // the values of optional parameters
	return kind + d.declared(at) + "(" + strings.Join(parameters, ", ") + ")"
}

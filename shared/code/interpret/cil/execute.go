package cil

import (
	"tribunal/shared/formats/dotnet"
)

const maxStack = 4096

// frame is one call of a method.
type frame struct {
	*routine
	generics
	args, locals, stack []value
	// at is the place in the code of the instruction at hand, and next that of the one to follow.
	at, next int
	// caught is the exception that a handler is working on.
	caught value
	*doubts
}

func (f *frame) push(v value) { f.stack = append(f.stack, v) }

func (f *frame) pop() value {
	last := len(f.stack) - 1
	if last < 0 {
		panic(deadEnd{})
	}
	v := f.stack[last]
	f.stack = f.stack[:last]
	return v
}

func (f *frame) popAll(count int) []value {
	if count > len(f.stack) {
		panic(deadEnd{})
	}
	values := append([]value(nil), f.stack[len(f.stack)-count:]...)
	f.stack = f.stack[:len(f.stack)-count]
	return values
}

func variable(all []value, number int64) *value {
	if number >= int64(len(all)) {
		panic(deadEnd{})
	}
	return &all[number]
}

// execute follows the code from f.next to a return or the end of a handler, or up to a place.
func (m *machine) execute(f *frame, until int) value {
	for f.next != until {
		if f.next < 0 || f.next >= len(f.Code) || len(f.stack) > maxStack {
			panic(deadEnd{})
		}
		f.at = f.next
		f.next++
		m.tick()
		if f.doubts != nil {
			f.visit()
		}
		switch in := &f.Code[f.at]; in.Op {
		case dotnet.Nop, dotnet.Constrained, dotnet.Ckfinite, dotnet.Castclass:
		case dotnet.Ldarg:
			f.push(m.copied(*variable(f.args, in.Value)))
		case dotnet.Ldloc:
			f.push(m.copied(*variable(f.locals, in.Value)))
		case dotnet.Ldarga:
			f.push(addressOf(variable(f.args, in.Value)))
		case dotnet.Ldloca:
			f.push(addressOf(variable(f.locals, in.Value)))
		case dotnet.Starg:
			*variable(f.args, in.Value) = f.pop()
		case dotnet.Stloc:
			*variable(f.locals, in.Value) = f.pop()
		case dotnet.Ldnull:
			f.push(value{})
		case dotnet.Ldc:
			f.push(constant(in))
		case dotnet.Ldstr:
			f.push(m.literal(dotnet.Token(in.Value)))
		case dotnet.Dup:
			top := f.pop()
			f.stack = append(f.stack, top, m.copied(top))
		case dotnet.Pop:
			m.report(f.pop())
		case dotnet.Add, dotnet.Sub, dotnet.Mul, dotnet.Div, dotnet.Rem, dotnet.And, dotnet.Or, dotnet.Xor, dotnet.Shl, dotnet.Shr:
			b, a := f.pop(), f.pop()
			f.push(m.binary(in.Opcode, a, b))
		case dotnet.Neg, dotnet.Not:
			f.push(unary(in.Op, f.pop()))
		case dotnet.Conv:
			f.push(m.convert(in.Opcode, f.pop()))
		case dotnet.Ceq, dotnet.Cgt, dotnet.Clt:
			f.push(comparison(f, in))
		case dotnet.Br, dotnet.Brfalse, dotnet.Brtrue, dotnet.Beq, dotnet.Bge, dotnet.Bgt, dotnet.Ble, dotnet.Blt, dotnet.Bne:
			m.branch(f, in)
		case dotnet.Switch:
			m.choose(f, in)
		case dotnet.Leave:
			m.leave(f, in)
		case dotnet.Ldelem, dotnet.Ldelema, dotnet.Stelem:
			m.element(f, in)
		case dotnet.Call, dotnet.Callvirt, dotnet.Newobj, dotnet.Calli:
			m.callFrom(f, in)
		case dotnet.Jmp:
			return m.call(m.callee(in, f.generics), f.args)
		case dotnet.Ret:
			if f.method.Returns.Kind == dotnet.Void {
				return value{}
			}
			return f.pop()
		case dotnet.Endfinally:
			return value{}
		case dotnet.Endfilter:
			return f.pop()
		case dotnet.Throw:
			panic(thrown{f.pop()})
		case dotnet.Rethrow:
			panic(thrown{f.caught})
		case dotnet.Ldfld, dotnet.Ldflda, dotnet.Stfld, dotnet.Ldsfld, dotnet.Ldsflda, dotnet.Stsfld:
			m.accessField(f, in)
		case dotnet.Ldind, dotnet.Stind, dotnet.Ldobj, dotnet.Stobj, dotnet.Cpobj, dotnet.Initobj, dotnet.Localloc, dotnet.Cpblk, dotnet.Initblk:
			m.accessMemory(f, in)
		default:
			m.useType(f, in)
		}
	}
	return f.pop()
}

func constant(in *dotnet.Instruction) value {
	if isFloat(in.Kind) {
		return value{kind: floatKind, n: in.Value}
	}
	return narrow(in.Value, in.Kind)
}

func comparison(f *frame, in *dotnet.Instruction) value {
	b, a := f.pop(), f.pop()
	if is, known := holds(in.Opcode, a, b); known {
		return boolean(is)
	}
	return derived(a, b)
}

func (m *machine) accessField(f *frame, in *dotnet.Instruction) {
	if in.Member == nil {
		panic(deadEnd{})
	}
	if field := in.Member.Def; in.Op == dotnet.Ldsflda && field != nil && field.RVA != 0 {
		f.push(value{kind: address, ref: m.fieldData(field)})
		return
	}
	var stored value
	isStore := in.Op == dotnet.Stfld || in.Op == dotnet.Stsfld
	if isStore {
		stored = f.pop()
	}
	var place *value
	if in.Op == dotnet.Ldfld || in.Op == dotnet.Ldflda || in.Op == dotnet.Stfld {
		place = m.instanceField(f.pop(), in.Member)
	} else {
		place = m.staticField(in.Member)
	}
	switch {
	case isStore:
		m.report(stored)
		*place = stored
	case in.Op == dotnet.Ldflda || in.Op == dotnet.Ldsflda:
		f.push(addressOf(place))
	default:
		f.push(m.copied(*place))
	}
}

func (m *machine) accessMemory(f *frame, in *dotnet.Instruction) {
	as := in.Kind
	if in.Type != nil {
		as = storage(m.bind(in.Type, f.generics))
	}
	switch in.Op {
	case dotnet.Ldind, dotnet.Ldobj:
		f.push(m.copied(m.load(f.pop(), as)))
	case dotnet.Stind, dotnet.Stobj:
		v, to := f.pop(), f.pop()
		m.store(to, as, v)
	case dotnet.Cpobj:
		from, to := f.pop(), f.pop()
		m.store(to, as, m.copied(m.load(from, as)))
	case dotnet.Initobj:
		m.store(f.pop(), as, m.zero(m.bind(in.Type, f.generics)))
	case dotnet.Localloc:
		block := unknown()
		if size := f.pop(); !size.isUnknown() {
			block = value{kind: address, ref: m.newArray(dotnet.BuiltIn(dotnet.Uint8), int(size.n))}
		}
		f.push(block)
	default:
		count, from, to := f.pop(), f.pop(), f.pop()
		m.fillBlock(in.Op, to, from, count)
	}
}

// fillBlock does cpblk and initblk.
func (m *machine) fillBlock(op dotnet.Op, to, from, count value) {
	target, _ := to.ref.(*array)
	source, _ := from.ref.(*array)
	switch {
	case target == nil || target.width == 0 || count.isUnknown():
		m.spoil(to)
	case op == dotnet.Initblk:
		for i := range count.n {
			m.tick()
			m.write(target, int(to.n+i), dotnet.Uint8, from)
		}
	case source == nil || source.width == 0:
		m.spoil(to)
	default:
		m.copyBytes(source, int(from.n), target, int(to.n), int(count.n))
	}
}

// useType does the instructions that make, test and convert objects.
func (m *machine) useType(f *frame, in *dotnet.Instruction) {
	t := m.bind(in.Type, f.generics)
	pops, _ := in.Stack()
	var operand value
	if pops > 0 {
		operand = f.pop()
	}
	result := derived(operand)
	switch held := operand.ref; {
	case in.Op == dotnet.Ldtoken:
		result = refer(m.mirrorOf(t, in.Member))
	case in.Op == dotnet.Sizeof && widthOf(storage(t)) > 0:
		result = integer(widthOf(storage(t)))
	case in.Op == dotnet.Ldftn || in.Op == dotnet.Ldvirtftn:
		target := m.callee(in, f.generics)
		if in.Op == dotnet.Ldvirtftn {
			target = m.dispatch(target, operand)
		}
		result = refer(&delegate{method: target.Member, generics: target.generics})
	case operand.isUnknown():
		if in.Op != dotnet.Newarr && in.Op != dotnet.Ldlen {
			result = operand
		}
	case in.Op == dotnet.Newarr:
		result = refer(m.newArray(t, int(operand.n)))
	case in.Op == dotnet.Ldlen:
		if a, is := held.(*array); is {
			result = integer(a.length())
		} else if held == nil {
			m.raise(nullReference)
		}
	case in.Op == dotnet.Box:
		m.Alloc(valueSize)
		result = box(operand, t)
	case in.Op == dotnet.Unbox && in.Kind == dotnet.Object:
		result = m.copied(m.fitted(operand, t))
	case in.Op == dotnet.Unbox:
		result = addressOf(new(unboxed(operand)))
	case in.Op == dotnet.Isinst:
		// A value whose type cannot be told goes on, as it does in the code that casts it.
		if is, known := m.isInstance(operand, t); is || !known && held != nil && typeOf(operand) == nil {
			result = operand
		} else if known {
			result = value{}
		} else if _, isForeign := held.(*foreign); isForeign {
			result = operand
		}
	}
	f.push(result)
}

// fitted takes a number out of its box, unless the type is one of references.
func (m *machine) fitted(v value, to *dotnet.Type) value {
	if to.Kind == dotnet.Object || to.Kind == dotnet.Invalid {
		return v
	}
	return unboxed(v)
}

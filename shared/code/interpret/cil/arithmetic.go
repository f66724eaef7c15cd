package cil

import (
	"cmp"
	"math"
	"math/big"

	"tribunal/shared/formats/dotnet"
)

const overflow = "System.OverflowException"

func (m *machine) binary(op *dotnet.Opcode, a, b value) value {
	switch {
	case a.isUnknown() || b.isUnknown():
		return derived(a, b)
	case a.ref != nil || b.ref != nil:
		return m.offset(op.Op, a, b)
	case a.kind == floatKind || b.kind == floatKind:
		result := floatArithmetic(op.Op, a.float(), b.float())
		result.how = a.how | b.how | Arithmetic
		return result
	}
	isShift := op.Op == dotnet.Shl || op.Op == dotnet.Shr
	isWide := a.kind == int64Kind || b.kind == int64Kind && !isShift
	x, y, shift := a.n, b.n, uint(b.n&63)
	if !isWide {
		shift &= 31
		if op.Unsigned {
			x, y = int64(uint32(x)), int64(uint32(y))
		}
	}
	result := value{kind: int64Kind, how: a.how | b.how | Arithmetic}
	switch op.Op {
	case dotnet.Add:
		result.n = x + y
	case dotnet.Sub:
		result.n = x - y
	case dotnet.Mul:
		result.n = x * y
	case dotnet.Div, dotnet.Rem:
		result.n = m.divide(op, x, y)
	case dotnet.And:
		result.n = x & y
	case dotnet.Or:
		result.n = x | y
	case dotnet.Xor:
		result.n, result.how = x^y, a.how|b.how|Xor
	case dotnet.Shl:
		result.n = x << shift
	case dotnet.Shr:
		result.n = x >> shift
		if op.Unsigned {
			result.n = int64(uint64(x) >> shift)
		}
	}
	if op.Checked && overflows(op, x, y, result.n, isWide) {
		m.raise(overflow)
	}
	if !isWide {
		result.kind, result.n = int32Kind, int64(int32(result.n))
	}
	return result
}

func (m *machine) divide(op *dotnet.Opcode, x, y int64) int64 {
	switch {
	case y == 0:
		m.raise("System.DivideByZeroException")
	case op.Unsigned && op.Op == dotnet.Div:
		return int64(uint64(x) / uint64(y))
	case op.Unsigned:
		return int64(uint64(x) % uint64(y))
	case op.Op == dotnet.Rem:
		return x % y
	}
	return x / y
}

func overflows(op *dotnet.Opcode, x, y, result int64, isWide bool) bool {
	switch {
	case !isWide && op.Unsigned:
		return uint64(result) > math.MaxUint32
	case !isWide:
		return result != int64(int32(result))
	}
	exactly := func(n int64) *big.Int {
		if op.Unsigned {
			return new(big.Int).SetUint64(uint64(n))
		}
		return big.NewInt(n)
	}
	exact := exactly(x)
	switch op.Op {
	case dotnet.Add:
		exact.Add(exact, exactly(y))
	case dotnet.Sub:
		exact.Sub(exact, exactly(y))
	default:
		exact.Mul(exact, exactly(y))
	}
	return exact.Cmp(exactly(result)) != 0
}

func floatArithmetic(op dotnet.Op, x, y float64) value {
	switch op {
	case dotnet.Add:
		return float(x + y)
	case dotnet.Sub:
		return float(x - y)
	case dotnet.Mul:
		return float(x * y)
	case dotnet.Div:
		return float(x / y)
	case dotnet.Rem:
		return float(math.Mod(x, y))
	}
	return unknown()
}

// offset moves an address among an array's numbers, or measures between two.
func (m *machine) offset(op dotnet.Op, a, b value) value {
	if op == dotnet.Add && a.ref == nil {
		a, b = b, a
	}
	within, isArray := a.ref.(*array)
	switch {
	case !isArray || a.kind != address || within.width == 0:
		m.spoil(a)
	case op == dotnet.Sub && b.ref == a.ref:
		return value{kind: int64Kind, n: a.n - b.n}
	case op == dotnet.Add && b.ref == nil:
		a.n += b.n
		return a
	case op == dotnet.Sub && b.ref == nil:
		a.n -= b.n
		return a
	}
	return unknown()
}

func unary(op dotnet.Op, v value) value {
	switch {
	case v.isUnknown() || v.ref != nil:
		return derived(v)
	case v.kind == floatKind:
		v.n ^= math.MinInt64
	case op == dotnet.Not:
		v.n = ^v.n
	case v.kind == int64Kind:
		v.n = -v.n
	default:
		v.n = int64(-int32(v.n))
	}
	v.kind, v.how = max(v.kind, int32Kind), v.how|Arithmetic
	return v
}

func (m *machine) convert(op *dotnet.Opcode, v value) value {
	if s, isText := v.ref.(*str); isText {
		return m.pin(s)
	}
	if v.isUnknown() {
		return derived(v)
	}
	if v.ref != nil {
		return v
	}
	toUnsigned := op.Kind == dotnet.Uint64 || op.Kind == dotnet.NativeUint
	n := v.n
	if v.kind == int32Kind && (op.Unsigned || toUnsigned && !op.Checked) {
		n = int64(uint32(n))
	}
	var result value
	switch {
	case isFloat(op.Kind) && op.Unsigned && v.kind != floatKind:
		result = float(float64(uint64(n)))
	case op.Kind == dotnet.Float32:
		result = float(float64(float32(v.float())))
	case op.Kind == dotnet.Float64:
		result = float(v.float())
	case v.kind == floatKind && !(math.Abs(v.float()) < 1<<63):
		return unknown() // processors differ here
	default:
		if v.kind == floatKind {
			n = int64(v.float())
		}
		result = narrow(n, op.Kind)
		if op.Checked && (exactly(result, op.Kind) != n || n < 0 && toUnsigned != op.Unsigned) {
			m.raise(overflow)
		}
	}
	result.how = v.how
	return result
}

// exactly returns the number that a value means as a type.
func exactly(v value, as dotnet.Element) int64 {
	if as == dotnet.Uint32 {
		return int64(uint32(v.n))
	}
	if as != dotnet.Int32 && widthOf(as) > 0 {
		return narrow(v.n, as).n
	}
	return v.n
}

// pin returns the address of a string's characters.
func (m *machine) pin(s *str) value {
	if s.pinned == nil {
		units := m.unitsOf(s)
		s.pinned, s.place = m.charArray(append(units[:len(units):len(units)], 0), s.how), m.here()
	}
	return value{kind: address, ref: s.pinned}
}

// holds evaluates the condition of a comparison or a branch, if it can be known.
func holds(op *dotnet.Opcode, a, b value) (is, known bool) {
	if a.isUnknown() || b.isUnknown() {
		return false, false
	}
	var order int
	switch {
	case a.ref != b.ref:
		order = 1 // any object is above null, and differs from any other
		if a.ref == nil {
			order = -1
		}
	case a.kind == floatKind || b.kind == floatKind:
		if math.IsNaN(a.float()) || math.IsNaN(b.float()) {
			return op.Unsigned, true
		}
		order = cmp.Compare(a.float(), b.float())
	case op.Unsigned:
		order = cmp.Compare(uint64(a.n), uint64(b.n))
	default:
		order = cmp.Compare(a.n, b.n)
	}
	switch op.Op {
	case dotnet.Beq, dotnet.Ceq:
		return order == 0, true
	case dotnet.Bge:
		return order >= 0, true
	case dotnet.Bgt, dotnet.Cgt:
		return order > 0, true
	case dotnet.Ble:
		return order <= 0, true
	case dotnet.Blt, dotnet.Clt:
		return order < 0, true
	}
	return order != 0, true
}

package interpret

import (
	"cmp"
	"math"
	"math/big"
	"strings"
)

// Arithmetic works out +, -, *, / or % on two numbers. Whole numbers stay whole while the result is exact.
// It reports false for what is no number, and for a division by zero.
func Arithmetic(operator byte, a, b Value) (Value, bool) {
	a, okA := Number(a)
	b, okB := Number(b)
	if !okA || !okB {
		return nil, false
	}
	i, wholeA := a.(int64)
	j, wholeB := b.(int64)
	x, _ := Float(a)
	y, _ := Float(b)
	var inexact float64
	var exact int64
	switch operator {
	case '+':
		inexact, exact = x+y, i+j
	case '-':
		inexact, exact = x-y, i-j
	case '*':
		inexact, exact = x*y, i*j
	case '/':
		return Whole(x / y), y != 0
	default:
		if wholeA && wholeB && j != 0 {
			return i % j, true
		}
		return Whole(math.Mod(x, y)), y != 0
	}
	if wholeA && wholeB && math.Abs(inexact) < 1<<63 {
		return exact, true
	}
	return inexact, true
}

// CompareNumbers orders two values, and reports whether both are numbers.
func CompareNumbers(a, b Value) (int, bool) {
	i, wholeA := a.(int64)
	j, wholeB := b.(int64)
	if wholeA && wholeB {
		return cmp.Compare(i, j), true
	}
	x, okA := Float(a)
	y, okB := Float(b)
	return cmp.Compare(x, y), okA && okB
}

// Big returns a whole number of any size.
func Big(v Value) (*big.Int, bool) {
	if n, is := v.(*big.Int); is {
		return n, true
	}
	n, ok := Int(v)
	return big.NewInt(n), ok
}

// BigArithmetic is Arithmetic for whole numbers of any size. It also has &, |, ^, and < and > for shifts.
func (m *Machine) BigArithmetic(operator byte, a, b Value) (Value, bool) {
	x, okX := Big(a)
	y, okY := Big(b)
	isShift := operator == '<' || operator == '>'
	if !okX || !okY || y.Sign() == 0 && (operator == '/' || operator == '%') || isShift && (y.Sign() < 0 || y.BitLen() > 12) {
		return nil, false
	}
	m.Step(len(x.Bits()) * (1 + len(y.Bits())) / 16)
	m.Alloc(8 * (len(x.Bits()) + len(y.Bits()) + 4))
	z := new(big.Int)
	switch operator {
	case '<':
		z.Lsh(x, uint(y.Int64()))
	case '>':
		z.Rsh(x, uint(y.Int64()))
	default:
		operations := []func(x, y *big.Int) *big.Int{z.Add, z.Sub, z.Mul, z.Quo, z.Rem, z.And, z.Or, z.Xor}
		operations[strings.IndexByte("+-*/%&|^", operator)](x, y)
	}
	// A longer number would be slow to word.
	return z, z.BitLen() <= 1<<18
}

package interpret

import (
	"cmp"
	"math"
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

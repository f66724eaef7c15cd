package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/interpret"
)

const maxBits = 1 << 21

func asInt(v Value) (int64, bool) {
	switch v := v.(type) {
	case int64:
		return v, true
	case bool:
		return interpret.Int(v)
	}
	return 0, false
}

func asBig(v Value) (*big.Int, bool) {
	if n, ok := asInt(v); ok {
		return big.NewInt(n), true
	}
	n, ok := v.(*big.Int)
	return n, ok
}

func asFloat(v Value) (float64, bool) {
	if n, ok := asBig(v); ok {
		f, _ := n.Float64()
		return f, true
	}
	f, ok := v.(float64)
	return f, ok
}

func shrunk(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// truth reports what a test makes of a value.
func (p *interpreter) truth(v Value) (isTrue, isKnown bool) {
	switch v := v.(type) {
	case nil:
		return false, true
	case bool:
		return v, true
	case int64:
		return v != 0, true
	case float64:
		return v != 0, true
	case string:
		return v != "", true
	case interpret.Unknown:
		return false, false
	}
	length, ok := p.length(v).(int64)
	return !ok || length > 0, true
}

func (p *interpreter) unary(operator string, v Value) Value {
	switch operator {
	case "not":
		if isTrue, isKnown := p.truth(v); isKnown {
			return !isTrue
		}
		return interpret.Derived(v)
	case "with":
		if entered, ok := p.special(v, "__enter__", call{}); ok {
			return entered
		}
	case "-", "+":
		return p.operate(operator, int64(0), v)
	case "~":
		return p.operate("-", int64(-1), v)
	}
	return v
}

func (p *interpreter) operate(operator string, left, right Value) Value {
	a, isInt := asInt(left)
	if b, ok := asInt(right); ok && isInt {
		if result, fits := small(operator, a, b); fits {
			return result
		}
	}
	x, isBig := asBig(left)
	if y, ok := asBig(right); ok && isBig && operator != "/" && (operator != "**" || y.Sign() >= 0) {
		return p.large(operator, x, y)
	}
	f, isFloat := asFloat(left)
	if g, ok := asFloat(right); ok && isFloat {
		return inexact(operator, f, g)
	}
	if result, ok := p.special(left, operatorMethods()[operator], given(right)); ok {
		return result
	}
	switch operator {
	case "+":
		return p.add(left, right)
	case "*":
		if isInt {
			left, right = right, left
		}
		if count, ok := asInt(right); ok {
			return p.times(left, int(max(count, 0)))
		}
	case "%":
		if isText(left) {
			return sameKind(left, p.percent(raw(left), right))
		}
	case "|", "&", "-":
		a, isFirst := left.(*dict)
		if b, isSecond := right.(*dict); isFirst && isSecond {
			return p.combine(operator, a, b)
		}
	case "/":
		if isText(right) {
			return p.Join([]Value{left, right}, "/")
		}
	}
	return interpret.Derived(left, right)
}

var operatorMethods = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__", "%": "__mod__", "@": "__matmul__",
		"**": "__pow__", "^": "__xor__", "&": "__and__", "|": "__or__", "<<": "__lshift__", ">>": "__rshift__",
	}
})

// small works on numbers whose result surely fits.
func small(operator string, a, b int64) (int64, bool) {
	const half = 1 << 31
	isShort := a > -half && a < half && b > -half && b < half
	switch operator {
	case "+":
		return a + b, (a+b > a) == (b > 0)
	case "-":
		return a - b, (a-b < a) == (b > 0)
	case "*":
		return a * b, isShort
	case "^":
		return a ^ b, true
	case "&":
		return a & b, true
	case "|":
		return a | b, true
	case ">>":
		return a >> max(b, 0), true
	case "<<":
		return a << max(b, 0), isShort && b < 32
	case "%":
		return a % max(b, 1), a >= 0 && b > 0
	case "//":
		return a / max(b, 1), a >= 0 && b > 0
	}
	return 0, false
}

func (p *interpreter) large(operator string, a, b *big.Int) Value {
	p.pay(4 + (a.BitLen()+b.BitLen())/256)
	fits := func(bits float64) {
		if bits > maxBits {
			panic(stopped("memory"))
		}
		p.pay(int(bits / 64 * math.Sqrt(bits/4096)))
	}
	amount, _ := b.Float64()
	result := new(big.Int)
	switch operator {
	case "+":
		result.Add(a, b)
	case "-":
		result.Sub(a, b)
	case "^":
		result.Xor(a, b)
	case "&":
		result.And(a, b)
	case "|":
		result.Or(a, b)
	case "*":
		fits(float64(a.BitLen() + b.BitLen()))
		result.Mul(a, b)
	case "**":
		fits(float64(max(a.BitLen()-1, 0)) * min(amount, math.MaxInt64))
		result.Exp(a, b, nil)
	case "<<":
		fits(float64(a.BitLen()) + max(amount, 0))
		result.Lsh(a, uint(max(amount, 0)))
	case ">>":
		result.Rsh(a, uint(min(max(amount, 0), 2*maxBits)))
	case "//", "%":
		if b.Sign() == 0 {
			raise("ZeroDivisionError")
		}
		p.pay(a.BitLen() / 64 * b.BitLen() / 4096)
		quotient, rest := result.QuoRem(a, b, new(big.Int))
		if rest.Sign() != 0 && rest.Sign() != b.Sign() {
			quotient.Sub(quotient, big.NewInt(1))
			rest.Add(rest, b)
		}
		if operator == "%" {
			result = rest
		}
	default:
		return interpret.Unknown{}
	}
	if result.BitLen() > 1<<16 {
		p.Alloc(result.BitLen() / 8)
	}
	return shrunk(result)
}

func inexact(operator string, a, b float64) Value {
	if b == 0 && (operator == "/" || operator == "//" || operator == "%") {
		raise("ZeroDivisionError")
	}
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "//":
		return math.Floor(a / b)
	case "%":
		return a - float64(b*math.Floor(a/b))
	case "**":
		return math.Pow(a, b)
	}
	return interpret.Unknown{}
}

func (p *interpreter) add(left, right Value) Value {
	_, isString := right.(string)
	switch a := left.(type) {
	case string:
		if isString || interpret.IsUnknown(right) {
			return p.Concat(a, right)
		}
	case interpret.Unknown:
		if unknown, _ := right.(interpret.Unknown); isString || a.Text != "" || unknown.Text != "" {
			return p.Concat(a, right)
		}
	case *interpret.Bytes:
		if b, ok := right.(*interpret.Bytes); ok {
			// A loop that adds to bytes takes linear time.
			if len(a.Data) < 64 || len(a.Data) != len(p.grown) || &a.Data[0] != &p.grown[0] {
				p.Alloc(len(a.Data))
				p.grown = slices.Clone(a.Data)
			}
			p.Alloc(2 * len(b.Data))
			p.grown = append(p.grown, b.Data...)
			return &interpret.Bytes{Data: slices.Clip(p.grown), Taint: cmp.Or(a.Taint, b.Taint)}
		}
	case *interpret.List:
		return p.listOf(slices.Concat(a.Items, p.items(right)))
	case tuple:
		return p.collect("(", slices.Concat(a, p.items(right)))
	}
	return interpret.Derived(left, right)
}

func (p *interpreter) times(v Value, count int) Value {
	switch v.(type) {
	case string, *interpret.Bytes:
		p.AllocEach(count, len(raw(v)))
		return sameKind(v, strings.Repeat(raw(v), count))
	case *interpret.List, tuple:
		items := p.items(v)
		p.AllocEach(count, len(items)*interpret.ItemSize)
		if len(items) == 0 {
			return v
		}
		return sameSequence(v, slices.Repeat(items, count))
	}
	return interpret.Derived(v)
}

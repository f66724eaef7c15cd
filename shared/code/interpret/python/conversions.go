package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"tribunal/shared/code/interpret"
)

func inBase(verb string) model {
	return func(p *interpreter, c call) Value { return p.formatField(c.At(0), "", "#"+verb) }
}

func ofFloat(change func(float64) float64, isWhole bool) model {
	return func(_ *interpreter, c call) Value {
		f, ok := asFloat(c.At(0))
		switch {
		case !ok:
			return interpret.Unknown{}
		case isWhole:
			return interpret.Whole(change(f))
		}
		return change(f)
	}
}

// conversions holds the functions of numbers, letters and bytes.
func conversions() models {
	all := models{
		"chr unichr": func(_ *interpreter, c call) Value { return string(rune(c.Int(0, 0))) },
		"ord": func(_ *interpreter, c call) Value {
			if data := c.Bytes(0); len(data) > 0 {
				return int64(data[0])
			}
			r, _ := utf8.DecodeRuneInString(c.Text(0))
			return int64(r)
		},
		"int long": (*interpreter).toInt,
		"float": func(_ *interpreter, c call) Value {
			f, _ := interpret.Float(c.At(0))
			return f
		},
		"hex": inBase("x"), "bin": inBase("b"), "oct": inBase("o"),
		"abs": func(p *interpreter, c call) Value {
			if p.order(c.At(0), int64(0)) < 0 {
				return p.unary("-", c.At(0))
			}
			return c.At(0)
		},
		"round": ofFloat(math.RoundToEven, true), "math.floor": ofFloat(math.Floor, true), "math.ceil": ofFloat(math.Ceil, true), "math.sqrt": ofFloat(math.Sqrt, false),
		"math.isqrt": ofFloat(func(f float64) float64 { return math.Floor(math.Sqrt(f)) }, true), "math.log2": ofFloat(math.Log2, false),
		"divmod": func(p *interpreter, c call) Value {
			return tuple{p.operate("//", c.At(0), c.At(1)), p.operate("%", c.At(0), c.At(1))}
		},
		"math.gcd": func(p *interpreter, c call) Value {
			a, isFirst := asBig(c.At(0))
			b, isSecond := asBig(c.At(1))
			if !isFirst || !isSecond {
				return interpret.Unknown{}
			}
			p.pay(a.BitLen() + b.BitLen())
			return shrunk(new(big.Int).GCD(nil, nil, a, b))
		},
		"pow math.pow": (*interpreter).power,
		"bytes bytearray": func(p *interpreter, c call) Value {
			switch source := c.At(0).(type) {
			case nil:
				return newBytes("")
			case string:
				return p.recode(source, c.text(1, "encoding", "utf-8"), true)
			case int64:
				return p.times(newBytes("\x00"), int(max(source, 0)))
			}
			return p.toBytes(c.At(0))
		},
		"int.from_bytes Util.number.bytes_to_long": func(p *interpreter, c call) Value {
			data := []byte(raw(p.toBytes(c.At(0))))
			if c.text(1, "byteorder", "big") == "little" {
				slices.Reverse(data)
			}
			return shrunk(new(big.Int).SetBytes(data))
		},
		"str.maketrans": (*interpreter).makeTranslation,
		"bytes.maketrans bytearray.maketrans": func(p *interpreter, c call) Value {
			table, _ := p.toBytes(interval{0, 256, 1}).(*interpret.Bytes)
			for i, to := range c.Bytes(1)[:min(len(c.Bytes(0)), len(c.Bytes(1)))] {
				table.Data[c.Bytes(0)[i]] = to
			}
			return table
		},
		"range xrange": func(_ *interpreter, c call) Value {
			if len(c.Args) == 1 {
				return interval{0, c.Int(0, 0), 1}
			}
			return interval{c.Int(0, 0), c.Int(1, 0), cmp.Or(c.Int(2, 1), 1)}
		},
		"slice":            func(_ *interpreter, c call) Value { return bounds{c.At(0), c.At(1), c.At(2)} },
		"operator.getitem": func(p *interpreter, c call) Value { return p.item(c.At(0), c.At(1)) },
		"operator.itemgetter": func(p *interpreter, keys call) Value {
			return native(func(c call) Value {
				var picked tuple
				for _, key := range keys.Args {
					picked = append(picked, p.item(c.At(0), key))
				}
				if len(picked) == 1 {
					return picked[0]
				}
				return picked
			})
		},
	}
	for operator, special := range operatorMethods() {
		name := strings.Trim(special, "_")
		all["operator."+name+" operator."+name+"_"] = func(p *interpreter, c call) Value { return p.operate(operator, c.At(0), c.At(1)) }
	}
	return all
}

func (p *interpreter) toInt(c call) Value {
	switch v := c.At(0).(type) {
	case nil:
		return int64(0)
	case float64:
		return interpret.Whole(math.Trunc(v))
	case int64, *big.Int, bool:
		return p.unary("+", v)
	}
	if !isText(c.At(0)) {
		return interpret.Unknown{}
	}
	digits, base := strings.ToLower(strings.TrimSpace(raw(c.At(0)))), c.number(1, "base", 10)
	p.pay(len(digits) + len(digits)*len(digits)/4096)
	digits = strings.TrimPrefix(digits, map[int]string{2: "0b", 8: "0o", 16: "0x"}[base])
	if base < 0 || base == 1 || base > 36 {
		raise("ValueError")
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		raise("ValueError")
	}
	return shrunk(n)
}

func (p *interpreter) power(c call) Value {
	base, isBase := asBig(c.At(0))
	exponent, isExponent := asBig(c.At(1))
	modulus, isModulus := asBig(c.At(2))
	if !isBase || !isExponent || !isModulus || modulus.Sign() == 0 {
		return p.operate("**", c.At(0), c.At(1))
	}
	words := max(modulus.BitLen(), base.BitLen())/64 + 1
	p.pay((exponent.BitLen() + 8) * (words*words/16 + 1))
	if result := new(big.Int).Exp(base, exponent, modulus); result != nil {
		return shrunk(result)
	}
	return raise("ValueError")
}

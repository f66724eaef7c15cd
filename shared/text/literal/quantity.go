package literal

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/text/lazy"
)

// quantity is a decimal number with what its sentence says of it.
type quantity struct {
	amount float64
	unit   string
	// slack is by how much the evidence may differ, in the same unit, since the writer rounded.
	slack float64
	// from is the start of a range that ends in the amount.
	from float64
}

const (
	unitPort = "port"
	// leastBare is the least number that is checked with no unit. Smaller ones are mostly the writer's own counts.
	leastBare = 256
)

// scales are the numbers by which a program or a tool may hold one of each unit. Windows also counts time in 100 ns.
var scales = map[string][]float64{
	"ms": {1, 1e3, 1e4, 1e6, 1e-3}, "s": {1, 1e3, 1e6, 1e7, 1e9}, "min": {1, 60, 6e4, 6e8, 6e10}, "h": {1, 60, 3600, 3.6e6, 3.6e10}, "day": {1, 24, 86400, 8.64e7},
	"kb": {1, 1e3, 1 << 10}, "mb": {1, 1 << 10, 1e6, 1 << 20}, "gb": {1, 1e3, 1 << 10, 1 << 20, 1e9, 1 << 30},
}

var unitNames = map[string]string{
	"ms": "ms", "millisecond": "ms", "s": "s", "sec": "s", "second": "s", "min": "min", "minute": "min", "h": "h", "hour": "h", "day": "day",
	"kb": "kb", "kib": "kb", "mb": "mb", "mib": "mb", "gb": "gb", "gib": "gb",
}

var (
	decimal = lazy.Regexp(`(?:^|[\s(=~≈<>]|\d(?:-|–))(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?:[ -]?([A-Za-z]+))?`)
	// These say that the writer worked the number out, so that no entry need hold it.
	derived = lazy.Regexp(`(?i)\b(?:total\w*|in all|altogether|overall|combined|cumulative\w*|average|entropy)\b|[×*]|\d\w* ?[x+] ?\d|\d \w+ \+ \d`)
	hedged  = lazy.Regexp(`(?i)(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under|than|least|most|up to) |[~≈<>] ?)$`)
	ported  = lazy.Regexp(`(?i)\b(?:ports?|tcp|udp)(?: number)? (?:\d+(?:, | and | or |, and ))*$`)
	ranged  = lazy.Regexp(`(\d+) ?(?:-|–|to|and) ?$`)
	// A number behind one of these is part of a name.
	named = lazy.Regexp(`(?i)\b(?:rfc|iso|windows|server|office|excel|word|outlook|studio|aes|rsa|sha|cve|page|curve|since|in|http)[ -]$`)
)

// Numbers returns the decimal numbers of a sentence that evidence must hold: ports, times, sizes, and any other from 256 up.
func Numbers(sentence string) (values []Value) {
	if !decimal().MatchString(sentence) {
		return nil
	}
	prose := masked(sentence)
	for from := 0; from < len(prose); {
		at := decimal().FindStringSubmatchIndex(prose[from:])
		if at == nil {
			break
		}
		start, end, word := from+at[2], from+max(at[3], at[5]), ""
		if at[6] >= 0 {
			word = prose[from+at[6] : from+at[7]]
		}
		if value, ok := numberAt(prose, start, end, word); ok && !slices.Contains(values, value) {
			values = append(values, value)
		}
		// The last digit may open a range.
		from = max(end-1, from+1)
		if !strings.HasPrefix(prose[end:], "-") && !strings.HasPrefix(prose[end:], "–") {
			from = end
		}
	}
	return values
}

// masked blanks the values of other kinds, whose digits are checked with them.
func masked(sentence string) string {
	for _, value := range In(sentence) {
		sentence = strings.ReplaceAll(sentence, value.Text, "_")
	}
	return sentence
}

func numberAt(prose string, start, end int, word string) (Value, bool) {
	written, before, after := prose[start:end], prose[max(0, start-40):start], prose[end:]
	lower := strings.ToLower(word)
	unit := unitNames[lower]
	if unit == "" && len(lower) > 3 {
		unit = unitNames[strings.TrimSuffix(lower, "s")]
	}
	isJoined := after != "" && (isAlphanumeric(after[0]|0x20) && unit == "" || strings.ContainsAny(after[:1], ".:/_") && continues(after[1:], "") || after[0] == '%')
	amount, err := strconv.ParseFloat(strings.ReplaceAll(written, ",", ""), 64)
	if ported().MatchString(before) {
		unit = unitPort
	}
	isChecked := unit != "" || amount >= leastBare && !strings.HasPrefix(lower, "bit") && !strings.Contains(written, ".") && !named().MatchString(before)
	if err != nil || isJoined || !isChecked || amount == 0 || derived().MatchString(clauseAround(prose, start)) {
		return Value{}, false
	}
	q := quantity{amount: amount, unit: unit}
	if _, fraction, _ := strings.Cut(written, "."); unit != "" && unit != unitPort {
		q.slack = 0.5 / math.Pow10(len(fraction))
	}
	if hedged().MatchString(before) && unit != unitPort {
		q.slack = max(q.slack, amount/4)
	}
	if match := ranged().FindStringSubmatch(before); match != nil && unit != unitPort {
		q.from, _ = strconv.ParseFloat(match[1], 64)
	}
	return Value{Kind: Number, Text: written, quantity: q}, true
}

func clauseAround(prose string, at int) string {
	start := max(strings.LastIndex(prose[:at], ". "), strings.LastIndex(prose[:at], "; "), 0)
	rest, _, _ := strings.Cut(prose[at:], ". ")
	return prose[start:at] + rest
}

func (t Text) holdsQuantity(q quantity) bool {
	known := t.numerals()
	whole := uint64(q.amount)
	if float64(whole) == q.amount && known.has(whole) {
		return true
	}
	if q.unit == unitPort {
		// A program holds a port in the network's order, also in one word with the address family.
		swapped := uint64(bits.ReverseBytes16(uint16(whole)))
		return whole <= math.MaxUint16 && (known.values[swapped] || known.values[swapped<<16|2])
	}
	if q.from > 0 && q.from < q.amount {
		// A range is mostly a least value and a spread.
		spread := quantity{amount: q.amount - q.from, unit: q.unit, slack: 1}
		if t.holdsQuantity(spread) {
			return true
		}
	}
	return q.slack > 0 && t.holdsScaled(q)
}

func (t Text) holdsScaled(q quantity) bool {
	known, factors := t.numerals(), scales[q.unit]
	if factors == nil {
		factors = []float64{1}
	}
	for _, factor := range factors {
		if exact := q.amount * factor; exact == math.Trunc(exact) && exact >= leastBare && (known.has(uint64(exact)) || q.unit != "" && known.hasSum(uint64(exact))) {
			return true
		}
		for value := range known.values {
			if q.mayRound(value, factor) && math.Abs(float64(value)/factor-q.amount) <= q.slack {
				return true
			}
		}
	}
	return false
}

// mayRound reports whether a writer might round a value in this scale. Near any amount there is some address or count.
func (q quantity) mayRound(value uint64, factor float64) bool {
	switch q.unit {
	case "":
		return true
	case "kb", "gb":
		return factor > 1
	case "mb":
		return factor >= 1e6
	}
	// A tool gives times in seconds, and a program holds round numbers.
	return factor <= 3600 && q.slack > 0.5 || value%10 == 0 && math.Mod(float64(value), max(factor/120, 1)) == 0
}

// hasSum accepts two round amounts together, such as one wait after another.
func (n numerals) hasSum(sum uint64) bool {
	const round = 1000
	for value := range n.values {
		if sum%round == 0 && value%round == 0 && value > 0 && value < sum && n.values[sum-value] {
			return true
		}
	}
	return false
}

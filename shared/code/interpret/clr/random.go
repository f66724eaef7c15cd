package clr

import (
	"math"

	"tribunal/shared/code/interpret"
)

// random is System.Random with a seed: Knuth's subtractive generator. Decoders draw their keys from it.
type random struct {
	interpret.Bag
	state      [56]int32
	next, lead int
}

func newRandom(seed int) *random {
	r := &random{Bag: interpret.Bag{Name: "Random"}, lead: 21}
	previous := 161803398 - int32(min(max(seed, -seed), math.MaxInt32))
	r.state[55] = previous
	current := int32(1)
	for i := 1; i < 55; i++ {
		r.state[21*i%55] = current
		previous, current = current, positive(previous-current)
	}
	for range 4 {
		for i := 1; i < 56; i++ {
			r.state[i] = positive(r.state[i] - r.state[1+(i+30)%55])
		}
	}
	return r
}

func positive(n int32) int32 {
	if n < 0 {
		return n + math.MaxInt32
	}
	return n
}

func (r *random) draw() int32 {
	r.next, r.lead = r.next%55+1, r.lead%55+1
	n := r.state[r.next] - r.state[r.lead]
	if n == math.MaxInt32 {
		n--
	}
	r.state[r.next] = positive(n)
	return r.state[r.next]
}

func (r *random) fraction() float64 { return float64(r.draw()) * (1.0 / math.MaxInt32) }

func (r *random) Call(m *machine, member string, a args) (value, bool) {
	switch {
	case member == "nextdouble":
		return r.fraction(), true
	case member == "nextbytes":
		data := a.Bytes(0)
		m.Step(len(data) / 8)
		for i := range data {
			data[i] = byte(r.draw())
		}
		return nil, true
	case member != "next" || !a.Known():
		return nil, false
	case len(a) == 0:
		return int64(r.draw()), true
	case len(a) == 1:
		return int64(r.fraction() * float64(a.Int(0, 0))), true
	}
	return int64(r.fraction()*float64(a.Int(1, 0)-a.Int(0, 0))) + int64(a.Int(0, 0)), true
}

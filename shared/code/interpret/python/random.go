package python

import (
	"crypto/sha512"
	bin "encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// twister is Python's Mersenne Twister. Decoders seed it to get a key or an order.
type twister struct {
	state [624]uint32
	at    int
}

func newTwister(seed *big.Int) *twister {
	var key []uint32
	for rest := new(big.Int).Abs(seed); rest.Sign() > 0 && len(key) < 624 || key == nil; rest.Rsh(rest, 32) {
		key = append(key, uint32(new(big.Int).And(rest, big.NewInt(1<<32-1)).Uint64()))
	}
	t := &twister{at: 624}
	s := &t.state
	s[0] = 19650218
	for i := 1; i < len(s); i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	i := 1
	for round := range 2*len(s) - 1 {
		if mixed := s[i-1] ^ s[i-1]>>30; round < len(s) {
			s[i] = (s[i] ^ mixed*1664525) + key[round%len(key)] + uint32(round%len(key))
		} else {
			s[i] = (s[i] ^ mixed*1566083941) - uint32(i)
		}
		i++
		if i == len(s) {
			s[0], i = s[len(s)-1], 1
		}
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) word() uint32 {
	s := &t.state
	if t.at == len(s) {
		for i := range s {
			y := s[i]&(1<<31) | s[(i+1)%len(s)]&(1<<31-1)
			s[i] = s[(i+397)%len(s)] ^ y>>1 ^ y&1*0x9908b0df
		}
		t.at = 0
	}
	y := s[t.at]
	t.at++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// bits gives at most 63.
func (t *twister) bits(count int) int64 {
	if count <= 32 {
		return int64(t.word() >> (32 - count))
	}
	low := t.word()
	return t.bits(count-32)<<32 | int64(low)
}

func (t *twister) below(end int) int {
	if end <= 0 {
		raise("ValueError")
	}
	for {
		if n := int(t.bits(bits.Len(uint(end)))); n < end {
			return n
		}
	}
}

var randomMethods = []string{"seed", "random", "randint", "randrange", "getrandbits", "randbytes", "choice", "shuffle", "sample"}

func randomness() models {
	all := models{"random.Random": func(p *interpreter, seed call) Value {
		var own *twister
		p.draw(&own, "seed", seed)
		generator := object{}
		for _, name := range randomMethods {
			generator[name] = native(func(c call) Value { return p.draw(&own, name, c) })
		}
		return generator
	}}
	for _, name := range randomMethods {
		all["random."+name] = func(p *interpreter, c call) Value { return p.draw(&p.random, name, c) }
	}
	return all
}

// draw gives unknown values, unless the code has seeded the generator.
func (p *interpreter) draw(generator **twister, name string, c call) Value {
	if name == "seed" {
		p.pay(1000)
		p.Alloc(4096)
		*generator = nil
		if seed, ok := asBig(c.At(0)); ok {
			*generator = newTwister(seed)
		} else if s := []byte(raw(c.At(0))); isText(c.At(0)) {
			*generator = newTwister(new(big.Int).SetBytes(append(s, pure.Sum(sha512.New(), s)...)))
		}
		return nil
	}
	t := *generator
	if t == nil || !c.Known() {
		*generator = nil
		return interpret.Unknown{}
	}
	switch name {
	case "random":
		return float64(t.bits(27)<<26|t.bits(26)) / (1 << 53)
	case "randint":
		return int64(c.Int(0, 0) + t.below(c.Int(1, 0)-c.Int(0, 0)+1))
	case "randrange":
		r, _ := p.callBuiltin("range", c).(interval)
		return int64(r.start + r.step*t.below(r.length()))
	case "getrandbits":
		if count := c.Int(0, 0); count > 0 && count < 64 {
			return t.bits(count)
		}
	case "randbytes":
		p.Alloc(c.Int(0, 0))
		var data []byte
		for left := c.Int(0, 0); left > 0; left -= 4 {
			data = bin.LittleEndian.AppendUint32(data, uint32(t.bits(8*min(left, 4))))
		}
		return &interpret.Bytes{Data: data[:c.Int(0, 0)]}
	case "choice":
		items := p.items(c.At(0))
		return items[t.below(len(items))]
	case "shuffle":
		items := p.items(c.At(0))
		p.pay(len(items))
		for i := len(items) - 1; i > 0; i-- {
			j := t.below(i + 1)
			items[i], items[j] = items[j], items[i]
		}
		return nil
	case "sample":
		// Only a sample of everything is drawn this way.
		if pool := slices.Clone(p.items(c.At(0))); c.number(1, "k", 0) == len(pool) {
			drawn := p.NewList(len(pool))
			for i := range pool {
				j := t.below(len(pool) - i)
				drawn.Items[i], pool[j] = pool[j], pool[len(pool)-i-1]
			}
			return drawn
		}
	}
	*generator = nil
	return interpret.Unknown{}
}

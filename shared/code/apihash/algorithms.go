package apihash

import (
	"hash/crc32"
	"math/bits"
	"slices"
	"sync"
)

// algorithm is a hash that takes a byte at a time.
type algorithm struct {
	name string
	seed uint64
	step func(h uint64, c byte) uint64
	// undo reverses step, and finish and its inverse unfinish wrap up. Each may be nil.
	undo     func(h uint32, c byte) uint32
	finish   func(h uint32) uint32
	unfinish func(h uint32) uint32
	wide     bool // 64 bits
	// usual algorithms are tried on every name, even when no common name hits.
	usual bool
	// signs are immediates of which the code of the hash has at least one.
	signs []uint64
}

const (
	fnvPrime32 = 0x01000193
	fnvBasis32 = 0x811c9dc5
	fnvPrime64 = 0x100000001b3
	fnvBasis64 = 0xcbf29ce484222325
)

var algorithms = sync.OnceValue(func() []algorithm {
	invert := func(h uint32) uint32 { return ^h }
	list := []algorithm{
		crc("crc32", crc32.IEEE, invert), crc("jamcrc", crc32.IEEE, nil), crc("crc32c", crc32.Castagnoli, invert),
		rotateAdd("ror13", -13), rotateAdd("ror7", -7), rotateAdd("rol7", 7), rotateAdd("rol5", 5),
		rotateXor("ror13-xor", -13), rotateXor("rol7-xor", 7), rotateXor("rol5-xor", 5),
		{
			name: "add-ror13", signs: []uint64{13, 19},
			step: func(h uint64, c byte) uint64 { return uint64(bits.RotateLeft32(uint32(h)+uint32(c), -13)) },
			undo: func(h uint32, c byte) uint32 { return bits.RotateLeft32(h, 13) - uint32(c) },
		},
		multiplyAdd("djb2", 5381, 33, 5, 2), multiplyAdd("sdbm", 0, 65599, 6), multiplyAdd("mul31", 0, 31, 5), multiplyAdd("mul131", 0, 131),
		multiplyXor("djb2-xor", 5381, 33, 5, 2), multiplyXor("fnv1", fnvBasis32, fnvPrime32),
		{
			name: "fnv1a", seed: fnvBasis32, signs: []uint64{fnvPrime32},
			step: func(h uint64, c byte) uint64 { return (h ^ uint64(c)) * fnvPrime32 },
			undo: func(h uint32, c byte) uint32 { return h*0x359c449b ^ uint32(c) },
		},
		// A compiler that inlines FNV-1a may move its last multiplication into the constant.
		multiplyXor("fnv1a-unfinished", fnvBasis32*0x359c449b&0xffffffff, fnvPrime32),
		{
			name: "one-at-a-time", signs: []uint64{10, 1025},
			step:   func(h uint64, c byte) uint64 { x := (uint32(h) + uint32(c)) * 1025; return uint64(x ^ x>>6) },
			finish: func(h uint32) uint32 { h *= 9; return (h ^ h>>11) * 32769 },
		},
		{name: "fnv1a-64", seed: fnvBasis64, wide: true, signs: []uint64{fnvPrime64}, step: func(h uint64, c byte) uint64 { return (h ^ uint64(c)) * fnvPrime64 }},
	}
	for _, a := range []algorithm{multiplyXor("fnv1-64", fnvBasis64, fnvPrime64), multiplyAdd("djb2-64", 5381, 33, 5), multiplyAdd("sdbm-64", 0, 65599, 6)} {
		a.wide, a.undo = true, nil
		list = append(list, a)
	}
	for i := range list {
		list[i].usual = slices.Contains([]string{"crc32", "ror13", "djb2", "fnv1", "fnv1a", "sdbm"}, list[i].name)
	}
	return list
})

func crc(name string, polynomial uint32, finish func(uint32) uint32) algorithm {
	var table [256]uint32
	var byTop [256]byte
	for i := range table {
		entry := uint32(i)
		for range 8 {
			entry = entry>>1 ^ polynomial*(entry&1)
		}
		table[i], byTop[entry>>24] = entry, byte(i)
	}
	return algorithm{
		name: name, seed: 0xffffffff, finish: finish, unfinish: finish, signs: []uint64{uint64(polynomial), uint64(table[1])},
		step: func(h uint64, c byte) uint64 { return uint64(table[byte(h)^c] ^ uint32(h)>>8) },
		undo: func(h uint32, c byte) uint32 { i := byTop[h>>24]; return (h^table[i])<<8 | uint32(i^c) },
	}
}

func rotationSigns(n int) []uint64 { return []uint64{uint64(n & 31), uint64(-n & 31)} }

func rotateAdd(name string, n int) algorithm {
	return algorithm{
		name: name, signs: rotationSigns(n),
		step: func(h uint64, c byte) uint64 { return uint64(bits.RotateLeft32(uint32(h), n) + uint32(c)) },
		undo: func(h uint32, c byte) uint32 { return bits.RotateLeft32(h-uint32(c), -n) },
	}
}

func rotateXor(name string, n int) algorithm {
	return algorithm{
		name: name, signs: rotationSigns(n),
		step: func(h uint64, c byte) uint64 { return uint64(bits.RotateLeft32(uint32(h), n) ^ uint32(c)) },
		undo: func(h uint32, c byte) uint32 { return bits.RotateLeft32(h^uint32(c), -n) },
	}
}

func multiplyAdd(name string, seed, factor uint64, shifts ...uint64) algorithm {
	back := inverse(uint32(factor))
	return algorithm{
		name: name, seed: seed, signs: append(shifts, factor),
		step: func(h uint64, c byte) uint64 { return h*factor + uint64(c) },
		undo: func(h uint32, c byte) uint32 { return (h - uint32(c)) * back },
	}
}

func multiplyXor(name string, seed, factor uint64, shifts ...uint64) algorithm {
	back := inverse(uint32(factor))
	return algorithm{
		name: name, seed: seed, signs: append(shifts, factor),
		step: func(h uint64, c byte) uint64 { return h*factor ^ uint64(c) },
		undo: func(h uint32, c byte) uint32 { return (h ^ uint32(c)) * back },
	}
}

// inverse returns the number that multiplies an odd one to 1, by Newton's method.
func inverse(odd uint32) uint32 {
	x := odd
	for range 4 {
		x *= 2 - odd*x
	}
	return x
}

func (a *algorithm) result(h uint64) uint64 {
	switch {
	case a.wide:
		return h
	case a.finish != nil:
		return uint64(a.finish(uint32(h)))
	}
	return uint64(uint32(h))
}

func (a *algorithm) feed(h uint64, text string, fold *[256]byte, utf16 bool) uint64 {
	for i := range len(text) {
		if h = a.step(h, fold[text[i]]); utf16 {
			h = a.step(h, 0)
		}
	}
	return h
}

// The cases in which a name may be hashed.
const (
	asWritten = iota
	lowerCase
	upperCase
	cases
)

var folds = sync.OnceValue(func() (tables *[cases][256]byte) {
	tables = new([cases][256]byte)
	for i := range 256 {
		c := byte(i)
		tables[asWritten][i], tables[lowerCase][i], tables[upperCase][i] = c, c, c
		if c|0x20 >= 'a' && c|0x20 <= 'z' {
			tables[lowerCase][i], tables[upperCase][i] = c|0x20, c&^0x20
		}
	}
	return tables
})

package code

import (
	"slices"

	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/text/distinct"
)

// mostNearby bounds the functions that are taken to have to do with an address.
const mostNearby = 32

// referringTo returns the functions that mention an address, a pointer to it, or else the start of what it is in.
func (r *recovered) referringTo(addr uint64) (functions []*index.Function) {
	for _, reach := range []uint64{0, 64, 4096} {
		leads := func(ref uint64) bool {
			for at := uint64(0); at <= reach; at += uint64(r.PointerSize()) {
				if target, ok := r.Pointer(ref + at); ok && target == addr {
					return true
				}
			}
			return addr-ref <= reach
		}
		for _, f := range r.Own() {
			if len(functions) < mostNearby && slices.ContainsFunc(f.Refs, leads) {
				functions = append(functions, f)
			}
		}
		if functions != nil {
			break
		}
	}
	return functions
}

func (r *recovered) withCallees(functions []*index.Function) []*index.Function {
	for _, f := range functions {
		for _, addr := range f.Calls {
			if callee := r.Starting(addr); callee != nil && !callee.Library && len(functions) < mostNearby {
				functions = distinct.Append(functions, callee)
			}
		}
	}
	return functions
}

func (r *recovered) withCallers(functions []*index.Function) []*index.Function {
	for _, f := range functions {
		for _, caller := range r.Callers(f) {
			if !caller.Library && len(functions) < mostNearby {
				functions = distinct.Append(functions, caller)
			}
		}
	}
	return functions
}

// constantsIn returns the immediates of the functions, whole and in halves, and the low byte of those that extend one.
func (r *recovered) constantsIn(functions []*index.Function) map[uint64]bool {
	constants := map[uint64]bool{}
	scanner := instruction.New(r.Image)
	for _, f := range functions {
		scanner.Each(f.Start, min(f.End, f.Start+1<<16), func(_ uint64, step *instruction.Step) bool {
			if step.ImmSize == 0 {
				return true
			}
			constants[step.Imm], constants[step.Imm>>32], constants[uint64(uint32(step.Imm))] = true, true, true
			if int32(step.Imm) == int32(int8(step.Imm)) {
				constants[step.Imm&0xff] = true
			}
			return true
		})
	}
	return constants
}

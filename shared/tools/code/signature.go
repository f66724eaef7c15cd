package code

import (
	"encoding/hex"
	"slices"
	"strings"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
)

const (
	mostSignatureBytes = 64
	mostDecoders       = 3
)

// decoderEntry is the loop of a function that decodes strings.
type decoderEntry struct {
	Function string `json:"function"`
	// Code is in hex, with ?? for each byte of an instruction that depends on where things lie.
	Code string `json:"code"`
}

// encodedStart returns the first bytes of a string as the file stores it under a key, in hex.
func encodedStart(p *index.Program, s deobfuscate.String) string {
	const most = 24
	if s.Addr == 0 || plainness(s) != 0 {
		return ""
	}
	return hex.EncodeToString(p.Slice(s.Addr, min(s.Size, most)))
}

// decodersOf looks for a rewriting loop in the functions that use encoded strings, and in those that they call.
func decodersOf(p *index.Program, decoded []deobfuscate.String) (decoders []decoderEntry) {
	tried := map[uint64]bool{}
	for _, s := range decoded {
		if plainness(s) != 0 || len(s.Functions) == 0 || p.Starting(s.Functions[0]) == nil {
			continue
		}
		for _, start := range slices.Concat(s.Functions[:1], p.Starting(s.Functions[0]).Calls) {
			f := p.Starting(start)
			if tried[start] || f == nil || f.Library || f.Shape&(index.XorLoop|index.RewriteLoop) == 0 || len(decoders) == mostDecoders {
				continue
			}
			tried[start] = true
			if code := loopCode(p, f); code != "" {
				decoders = append(decoders, decoderEntry{hexOrEmpty(start), code})
			}
		}
	}
	return decoders
}

// loopCode gives a function's code from the start of its first loop that computes and stores.
func loopCode(p *index.Program, f *index.Function) string {
	var loop, computed, stored uint64
	instruction.New(p.Image).Each(f.Start, f.End, func(addr uint64, step *instruction.Step) bool {
		if step.Mark&(instruction.Xor|instruction.Arithmetic) != 0 {
			computed = addr
		}
		if step.Mark&instruction.Store != 0 {
			stored = addr
		}
		if step.Flow == instruction.Branch && step.Target >= f.Start && step.Target <= min(computed, stored) {
			loop = step.Target
		}
		return loop == 0
	})
	if loop == 0 {
		return ""
	}
	var code strings.Builder
	instruction.New(p.Image).Each(loop, min(f.End, loop+mostSignatureBytes), func(addr uint64, step *instruction.Step) bool {
		if step.Ref != 0 || step.Slot != 0 || step.Target != 0 && step.Flow != instruction.Branch {
			code.WriteString(strings.Repeat("??", int(step.Len)))
		} else {
			code.WriteString(hex.EncodeToString(p.Slice(addr, int(step.Len))))
		}
		return true
	})
	return strings.Trim(code.String(), "?")
}

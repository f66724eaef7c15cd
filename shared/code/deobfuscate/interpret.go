package deobfuscate

import (
	"bytes"
	"slices"
	"strings"

	"tribunal/shared/code/emulate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/text/distinct"
)

// Bounds on interpretation, in instructions. Each decoded string earns more, so that programs with many get them all.
const (
	totalSteps    = 400_000
	earnedSteps   = 40_000
	maxEarned     = 30_000_000
	functionSteps = 60_000
	// fewFunctions is the size of program in which every function is interpreted.
	fewFunctions = 150
)

type interpreter struct {
	program *index.Program
	machine *emulate.Machine
	found   []String
	byText  map[string]int
	root    *index.Function
	// inRun are the strings of the current run, and sources the encoded forms that were themselves text.
	inRun   []int
	sources map[string]bool
	decoded int
	// judged counts how often the current run has weighed each text, since a loop yields the same ones without end.
	judged map[string]int
	// decoders are the functions that read the encoded bytes of the strings so far. short are the texts that wait on that.
	decoders map[*index.Function]bool
	short    []shortText
}

func interpret(p *index.Program) (found []String, skipped int) {
	in := interpreter{program: p, machine: emulate.New(p), byText: map[string]int{}, sources: map[string]bool{}, decoders: map[*index.Function]bool{}}
	in.machine.OnText = in.note
	roots := chooseRoots(p)
	runs := map[uint64][]*index.Function{}
	// again is the work of the longer second runs, which an endless loop would otherwise take from the other functions.
	again := 0
	for i, f := range roots {
		left := totalSteps + min(in.decoded*earnedSteps+again, maxEarned) - in.machine.Steps
		if left <= 0 || len(in.found) >= maxStrings {
			skipped = len(roots) - i
			break
		}
		in.root, in.inRun, in.judged = f, nil, map[string]int{}
		before, start := in.decoded, in.machine.Steps
		if in.machine.Explore(f, min(left, functionSteps)); in.decoded > before && in.machine.Steps-start >= min(left, functionSteps) {
			start = in.machine.Steps
			in.machine.Explore(f, maxEarned/8)
			again += in.machine.Steps - start
		}
		if len(in.inRun) > 0 || len(in.short) > 0 && in.short[len(in.short)-1].root == f {
			runs[f.Start] = slices.Clone(in.machine.Entered)
		}
	}
	in.acceptShort()
	for _, s := range in.found {
		if in.sources[s.Text] {
			continue
		}
		// A caller finds what its callees find, and only the innermost uses the string.
		all := slices.Clone(s.Functions)
		s.Functions = slices.DeleteFunc(s.Functions, func(f uint64) bool {
			return slices.ContainsFunc(runs[f], func(callee *index.Function) bool { return callee.Start != f && slices.Contains(all, callee.Start) })
		})
		if len(s.Functions) == 0 {
			s.Functions = all
		}
		slices.Sort(s.Functions)
		found = append(found, s)
	}
	return found, skipped
}

// chooseRoots orders the functions by how likely they are to build or decode text.
func chooseRoots(p *index.Program) (roots []*index.Function) {
	own := p.Own()
	chosen := map[*index.Function]bool{}
	choose := func(f *index.Function) {
		if !chosen[f] && !f.Library {
			chosen[f], roots = true, append(roots, f)
		}
	}
	// withCallers adds the small functions of a shape, which may be decoders, with two levels of their callers.
	withCallers := func(shape index.Shape, maxBytes uint64, among []*index.Function) {
		for _, f := range among {
			if f.Shape&shape == 0 || f.End-f.Start > maxBytes {
				continue
			}
			choose(f)
			for _, caller := range p.Callers(f) {
				choose(caller)
				if callers := p.Callers(caller); caller.End-caller.Start <= 512 && len(callers) <= 256 {
					for _, outer := range callers {
						choose(outer)
					}
				}
			}
		}
	}
	each := func(shape index.Shape, among []*index.Function) {
		for _, f := range among {
			if f.Shape&shape != 0 || shape == 0 {
				choose(f)
			}
		}
	}
	tiers := [][]*index.Function{own}
	if p.Go {
		n := 0
		for n < len(own) && strings.HasPrefix(p.Names[own[n].Start], "main.") {
			n++
		}
		tiers = [][]*index.Function{own[:n], own[n:]}
	}
	for _, tier := range tiers {
		withCallers(index.XorLoop, 400, tier)
		each(index.BuildsText, tier)
		withCallers(index.XorLoop, 2048, tier)
		each(index.XorLoop, tier)
		withCallers(index.RewriteLoop|index.XorScan, 400, tier)
		each(index.RewriteLoop|index.BuildsBytes, tier)
		if len(tier) <= fewFunctions {
			each(0, tier)
		}
	}
	return roots
}

func (in *interpreter) note(text emulate.Text) {
	at, known := in.byText[text.Value]
	if !known && text.Cut && text.Origin&emulate.Computed != 0 && in.decoded > 0 {
		return
	}
	if !known || in.found[at].Scheme == Custom && !slices.Contains(in.inRun, at) {
		const mostTimes = 3
		if in.judged[text.Value]++; in.judged[text.Value] > mostTimes {
			return
		}
		s, ok := in.judge(text)
		if !ok || len(in.found) >= maxStrings {
			in.noteShort(text)
			return
		}
		in.noteDecoder(text, s)
		if at, known = in.byText[s.Text]; known {
			s.Functions = in.found[at].Functions
			in.found[at] = s
		} else {
			at = len(in.found)
			in.byText[s.Text], in.found = at, append(in.found, s)
		}
		if !known && s.Scheme != Stack {
			in.decoded++
		}
	}
	in.inRun = distinct.Append(in.inRun, at)
	if s := &in.found[at]; !slices.Contains(s.Functions, in.root.Start) {
		s.Functions = append(s.Functions, in.root.Start)
	}
}

// judge decides whether a text was hidden in the program, as opposed to copied or left over, and names its scheme.
func (in *interpreter) judge(text emulate.Text) (String, bool) {
	s, n := String{Text: text.Value, Wide: text.Wide}, float32(len(text.Value))
	computed := text.Origin&emulate.Computed != 0
	// A compiler takes the odd ends of a stack string in small pieces, but a string that is mostly such is a copy.
	if !computed && 3*text.Copied > len(text.Value) || len(text.Value) < emulate.MinTextChars {
		return s, false
	}
	rating := rate(text.Value)
	if rating.distinct < 4 || rating.bits < -2*n {
		return s, false
	}
	if !computed {
		s.Scheme = Stack
		reads := rating.bits >= 4 && n >= 5 && text.Terminated || rating.bits >= 9 && n >= 8 && (n >= 12 || in.program.Go || text.Origin == 0 && rating.bits >= 1.5*n) || rating.bits >= -n && n >= 12 && text.Terminated && rating.distinct >= 9 && text.Origin == 0
		s.Plain = reads && text.Origin != 0 && in.isCopy(text)
		return s, reads && (!s.Plain || text.Terminated)
	}
	in.machine.Steps += 200
	source, ok := explain(text, &s)
	if s.Scheme == Custom {
		in.machine.Steps += min(len(text.Reads), keyLookBack) // every key was tried
	}
	// A variable that lies against the buffer may pass for its first or last character.
	for cut := 0; cut < 2 && ok && s.Scheme == Custom && n > 6; cut++ {
		part, trimmed := text, s
		part.Value, part.When = text.Value[1-cut:len(text.Value)-cut], text.When[1-cut:len(text.When)-cut]
		if trimmed.Text = part.Value; rating.bits > 0 {
			if from, fits := explain(part, &trimmed); fits && trimmed.Scheme != Custom {
				s, source = trimmed, from
			}
		}
	}
	if s.Addr -= in.program.Base; in.program.Bytes(s.Addr) == nil {
		s.Addr, s.Size = 0, 0
	}
	if s.Scheme == Custom && s.Addr == 0 {
		if sources := in.sourcesOf(text); len(sources) == 1 {
			s.Addr, s.Size = sources[0].addr, len(encodeText(text.Value, text.Wide))
		}
	}
	switch {
	case !ok, text.Unstored && (s.Scheme == Custom || rating.bits < 8 || 2*len(s.Key) > len(s.Text) && s.Scheme != RC4):
		return s, false
	case s.Scheme == Custom:
		return s, rating.bits >= 14 && rating.bits >= 0.7*n && (text.Terminated || n >= 12) && isWording([]byte(s.Text), s.Cipher)
	case rating.bits >= 6 && (n >= 10 || text.Terminated && n >= 5 || in.program.Go), rating.bits >= 0 && text.Terminated && n >= 5, n >= 9 && rating.distinct >= 8 && (rating.bits >= -min(n, 24)/2 || s.Scheme != Add && isAlphanumeric(s.Text) && 2*rating.distinct >= min(len(s.Text), 32) && n <= 64):
		if len(source) == len(s.Text) && s.Scheme != Base64 && (rate(source).bits > max(rating.bits, 0) || wasPlain(source, []byte(s.Text), false) && rating.bits < 20) {
			return s, false // this code encodes
		}
		in.sources[string(source)] = true
		in.restoreFirst(text, &s)
		return s, true
	}
	return s, false
}

// restoreFirst puts back a first character that the compiler worked out itself, and left out of the loop.
func (in *interpreter) restoreFirst(text emulate.Text, s *String) {
	encoded := in.program.Slice(s.Addr-1, s.Size+1)
	if s.Addr == 0 || s.Wide || len(encoded) <= s.Size || len(s.Key) == 0 || s.Scheme != Xor && s.Scheme != Add && s.Scheme != RollingXor {
		return
	}
	cipher, last := s.Cipher, len(s.Key)-1
	cipher.Key = slices.Concat(s.Key[last:], s.Key[:last])
	for i := range cipher.Key {
		cipher.Key[i] -= s.Step
	}
	decoded, _ := cipher.Decode(encoded)
	if first := decoded[0]; image.Printable(first) && string(decoded[1:]) == s.Text &&
		(first == text.Before || text.Unstored && s.Addr%8 == 1 && encoded[0] != 0 && model().class[first] != symbol) {
		s.Text, s.Cipher, s.Addr, s.Size = string(decoded), cipher, s.Addr-1, s.Size+1
	}
}

// isAlphanumeric reports text that is nearly free of rare symbols, as random names and passwords are.
func isAlphanumeric(text string) bool {
	symbols := 0
	for i := range len(text) {
		if model().class[text[i]] == symbol {
			symbols++
		}
	}
	return 8*symbols <= len(text)
}

// isCopy reports whether the text stands whole in the file, where the code read a piece of it.
func (in *interpreter) isCopy(text emulate.Text) bool {
	const lookBack = 64
	whole := encodeText(text.Value, text.Wide)
	first, last := text.Span()
	for _, read := range text.Reads[max(0, first-lookBack):last] {
		if bytes.HasPrefix(in.program.Bytes(read.Addr-in.program.Base), whole) {
			return true
		}
	}
	return false
}

func encodeText(text string, wide bool) []byte {
	if !wide {
		return []byte(text)
	}
	encoded := make([]byte, 2*len(text))
	for i := range len(text) {
		encoded[2*i] = text[i]
	}
	return encoded
}

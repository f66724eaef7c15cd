package code

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/emulate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/trace"
	"tribunal/shared/code/x86"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const (
	decoderSteps     = 20_000_000
	maxResults       = 12
	maxDecoderInputs = 8
)

type decoderArgs struct {
	Address   reference   `json:"address" jsonschema:"of the encoded bytes"`
	Function  reference   `json:"function,omitempty" jsonschema:"the decoder. Left out, the code that uses the address is run"`
	Arguments []reference `json:"arguments,omitempty" jsonschema:"for the decoder, in order: data (the address), out (an empty buffer), a number, or at:ADDRESS. Left out, its callers give them"`
}

type decoderOutput struct {
	tools.Facts
	Address string          `json:"address"`
	Results []decoderResult `json:"results,omitempty"`
}

type decoderResult struct {
	Text  string `json:"text,omitempty"`
	Hex   string `json:"hex,omitempty"`
	Bytes int    `json:"bytes"`
	// Decoder read the address. WrittenTo is absent for the stack and the heap.
	Decoder   string `json:"decoder"`
	WrittenTo string `json:"written_to,omitempty"`
}

func runDecoder() tools.Tool {
	return tools.New(tools.Spec{
		Name: "run_decoder", Version: "1", FileTypes: programTypes,
		Description: "Interprets the program's own decoder on the bytes at an address, and shows what it writes. For any cipher; nothing runs natively.",
	}, runRunDecoder)
}

// decoding is one use of the tool.
type decoding struct {
	*recovered
	addr    uint64
	walker  *emulate.Walker
	written []emulate.Written
	cut     bool
}

func runRunDecoder(_ context.Context, file *tools.File, args decoderArgs) (out decoderOutput, err error) {
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return out, err
	}
	d := decoding{recovered: r, walker: trace.NewWalker(r.Program, r.hashes)}
	if d.addr, _, err = r.encodedBytes(decodeArgs{Address: args.Address, Length: 1}); err != nil {
		return out, err
	}
	var decoder *index.Function
	if args.Function != "" {
		if decoder, err = args.Function.requiredFunction(r.Program); err != nil {
			return out, err
		}
	} else if len(args.Arguments) > 0 {
		return out, tools.BadArgs("arguments need the function that takes them")
	}
	d.walker.Assume(r.trace.Slots)
	d.walker.Watch(d.addr, d.note)
	vouched := true
	if len(args.Arguments) == 0 {
		d.runUsers(decoder)
	} else if vouched, err = d.runWith(decoder, args.Arguments); err != nil {
		return out, err
	}
	out = d.output(file)
	if !vouched && len(out.Results) > 0 {
		out.MarkSupplied("choice of arguments", "leave them out, and the program's own callers give them")
	}
	return out, nil
}

func (d *decoding) note(w emulate.Written) {
	isKnown := slices.ContainsFunc(d.written, func(earlier emulate.Written) bool { return bytes.Equal(earlier.Data, w.Data) })
	if !isKnown && len(d.written) < 8*maxResults && !bytes.HasPrefix(d.Bytes(d.addr), w.Data) {
		d.written = append(d.written, w)
	}
}

// runUsers walks the code that uses the address, and if that shows nothing, its callers, which may hold the key.
func (d *decoding) runUsers(decoder *index.Function) {
	roots := d.referringTo(d.addr)
	if decoder != nil {
		roots = d.withCallers([]*index.Function{decoder})
	}
	walked := map[*index.Function]bool{}
	for range 3 {
		near := d.withCallees(slices.Clone(roots))
		d.walker.Follows = func(f *index.Function) bool { return f == decoder || slices.Contains(near, f) }
		for _, f := range roots {
			if left := decoderSteps - d.walker.Steps(); !walked[f] {
				walked[f] = true
				d.cut = !d.walker.Walk(f, left/2) || d.cut
			}
		}
		if d.written != nil {
			return
		}
		roots = d.withCallers(roots)
	}
}

// runWith reports whether the program vouches for the arguments: whether the decoder's callers hold each, or it is a length.
func (d *decoding) runWith(decoder *index.Function, given []reference) (vouched bool, err error) {
	if len(given) > maxDecoderInputs {
		return false, tools.BadArgs("give at most %d arguments", maxDecoderInputs)
	}
	callers := d.withCallers([]*index.Function{decoder})
	constants := d.constantsIn(callers[1:])
	var operands []emulate.Operand
	var free []uint64
	vouched = true
	for _, argument := range given {
		written := strings.ToLower(strings.TrimSpace(string(argument)))
		place, isPlace := strings.CutPrefix(written, "at:")
		n, numberErr := strconv.ParseUint(written, 0, 64)
		switch {
		case written == "data":
			operands = append(operands, emulate.Operand{Number: d.Base + d.addr})
		case written == "out":
			operands = append(operands, emulate.Operand{Buffer: true})
		case isPlace:
			addr, isAddress, err := reference(place).address(d.Program)
			if err != nil || !isAddress {
				return false, tools.BadArgs("at: must be followed by an address in the program, as in at:0x4020")
			}
			operands = append(operands, emulate.Operand{Number: d.Base + addr})
			vouched = vouched && slices.ContainsFunc(callers, func(f *index.Function) bool { return slices.Contains(f.Refs, addr) })
		case numberErr != nil:
			return false, tools.BadArgs("an argument is data, out, a number such as 32 or 0x5a, or at:ADDRESS")
		default:
			operands = append(operands, emulate.Operand{Number: n})
			if !constants[n] {
				free = append(free, n)
			}
		}
	}
	// 32-bit code passes arguments on the stack, or for a private function, as gcc or the others do in registers.
	for _, registers := range [][]uint8{nil, {x86.AX, x86.DX, x86.CX}, {x86.CX, x86.DX}} {
		if d.written == nil && (registers == nil || d.Arch == image.X86) {
			d.cut = !d.walker.Run(decoder, decoderSteps/3, registers, operands...)
		}
	}
	isLength := len(free) == 1 && slices.ContainsFunc(d.written, func(w emulate.Written) bool { return free[0]-uint64(len(w.Data))+1 <= 2 })
	return vouched && (len(free) == 0 || isLength), nil
}

func (d *decoding) output(file *tools.File) decoderOutput {
	// shortestBinary leaves out the counters and pointers that code writes beside its result.
	const shortestBinary = 12
	out, reading := decoderOutput{Address: image.Hex(d.addr)}, newTextReading(file)
	var texts, others []decoderResult
	for _, w := range d.written {
		result := decoderResult{Bytes: len(w.Data), Decoder: image.Hex(w.Reader.Start), WrittenTo: hexOrEmpty(w.Addr)}
		if text := deobfuscate.TextAtStart(append(slices.Clip(w.Data), 0, 0)); len(text) > 1 && (len(text) >= len(w.Data)/2 || len(text) >= shortestBinary) {
			result.Text = text
			if len(w.Data) > 2*len(text)+2 {
				result.Hex = hex.EncodeToString(w.Data[:min(len(w.Data), maxHexBytes)])
			}
			texts = append(texts, result)
			reading.add(deobfuscate.String{Text: text, Cipher: deobfuscate.Cipher{Scheme: deobfuscate.Custom}, Addr: d.addr})
		} else if len(w.Data) >= shortestBinary {
			result.Hex = hex.EncodeToString(w.Data[:min(len(w.Data), maxHexBytes)])
			others = append(others, result)
		}
	}
	out.Facts, out.Results = reading.facts(), slices.Concat(texts, others)
	out.Results = out.Results[:min(len(out.Results), maxResults)]
	out.Summary = fmt.Sprintf("After reading %s, the code wrote %s. Later ones may come from other data.", out.Address, plural.Count(len(out.Results), "result"))
	if len(out.Results) == 0 {
		out.Summary = fmt.Sprintf("No code was seen to read %s and write a known result. The key may depend on input; or give function and arguments.", out.Address)
	}
	if d.cut {
		out.Summary += " The bound on work cut the run short."
	}
	return out
}

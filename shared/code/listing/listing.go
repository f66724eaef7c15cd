// Package listing writes a function as short lines of disassembly, with what is known in comments.
package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/trace"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/printable"
)

const (
	maxQuotedChars = 120
	maxBytes       = 1 << 20
)

// Writer lists the functions of one program.
type Writer struct {
	*index.Program
	Hashes  []apihash.Resolved
	Strings []deobfuscate.String
	Trace   trace.Result
}

// Lines returns up to count lines from the first-th on, and how many the function has. Padding is left out.
func (w Writer) Lines(f *index.Function, first, count int) (lines []string, total int) {
	f = w.Read(f)
	sites := w.sites(f)
	jumps, labels := w.switchNotes(f)
	previous := instruction.Next
	instruction.New(w.Image).Each(f.Start, min(f.End, f.Start+maxBytes), func(addr uint64, step *instruction.Step) bool {
		if labels[addr] == "" && (step.Flow == instruction.Padding || step.Flow == instruction.Trap && previous >= instruction.Jump) {
			return true
		}
		previous = step.Flow
		if total++; total > first && len(lines) < count {
			line := image.Hex(addr) + " " + w.instruction(addr, step)
			for _, comment := range []string{labels[addr], cmp.Or(jumps[addr], w.comment(f, step, sites[addr]))} {
				if comment != "" {
					line += " ; " + comment
				}
			}
			lines = append(lines, line)
		}
		return true
	})
	return lines, total
}

// relative matches an address that a disassembler gives as a distance from its instruction.
var relative = lazy.Regexp(`rip[+-]0x[0-9a-f]+|\.[+-]0x[0-9a-f]+`)

// instruction writes one instruction, with every address in its one form.
func (w Writer) instruction(addr uint64, step *instruction.Step) string {
	code := w.Slice(addr, int(step.Len))
	text := fmt.Sprintf("db %x", code)
	if w.Arch == image.ARM64 {
		if in, err := arm64asm.Decode(code); err == nil {
			text = strings.TrimSpace(arm64asm.GNUSyntax(in))
		}
	} else if string(code[:min(len(code), 3)]) == "\xf3\x0f\x1e" {
		text = "endbr"
	} else if in, err := x86asm.Decode(code, 8*w.PointerSize()); err == nil && in.Op != 0 && in.Len == len(code) {
		text = unsigned(strings.ReplaceAll(x86asm.IntelSyntax(in, addr, nil), "ptr ", ""), in)
	}
	if step.Ref != 0 && w.Base != 0 {
		text = strings.Replace(text, image.Hex(w.Base+step.Ref), image.Hex(step.Ref), 1)
	}
	return relative().ReplaceAllStringFunc(text, func(offset string) string {
		from := addr
		if offset[0] == 'r' {
			return image.Hex(max(step.Ref, step.Slot))
		} else if strings.HasPrefix(text, "adrp") {
			from &^= 0xfff
		}
		n, _ := strconv.ParseUint(offset[len(".+0x"):], 16, 64)
		if offset[1] == '-' {
			n = -n
		}
		return image.Hex(from + n)
	})
}

var negativeOperand = lazy.Regexp(` -0x[0-9a-f]+$`)

// unsigned writes a last operand that is a constant as the bits that the instruction works on, as hashes, masks and flags
// are known. What is added or subtracted is left signed if it is small.
func unsigned(text string, in x86asm.Inst) string {
	const smallOffset = -0x10000
	at := slices.IndexFunc(in.Args[:], func(arg x86asm.Arg) bool { _, ok := arg.(x86asm.Imm); return ok })
	if at < 0 {
		return text
	}
	n := int64(in.Args[at].(x86asm.Imm))
	if (in.Op == x86asm.ADD || in.Op == x86asm.SUB || in.Op == x86asm.IMUL) && n > smallOffset {
		return text
	}
	bits := in.DataSize
	if register, ok := in.Args[0].(x86asm.Reg); ok && register <= x86asm.R15B || in.MemBytes == 1 {
		bits = 8
	} else if in.Op == x86asm.PUSH {
		bits = in.Mode
	}
	return negativeOperand().ReplaceAllString(text, " "+image.Hex(uint64(n)<<(64-bits)>>(64-bits)))
}

func (w Writer) comment(f *index.Function, step *instruction.Step, call *site) string {
	leaves := step.Flow == instruction.Call || step.Flow == instruction.Jump && step.Target-f.Start >= f.End-f.Start
	switch {
	case leaves:
		return w.call(f, step, call)
	case step.Mark&instruction.PEB != 0:
		return "the PEB"
	case step.Ref != 0:
		note := w.describe(f, step.Ref)
		if step.Indexed && note != "" {
			note = "indexed from " + note
		}
		if w.Arch == image.ARM64 {
			note = strings.TrimSpace(image.Hex(step.Ref) + " " + note)
		}
		return note
	case step.ImmSize != 0:
		return w.constant(step.Imm)
	}
	return ""
}

// describe says what is at an address.
func (w Writer) describe(f *index.Function, addr uint64) string {
	if name := w.Imports[addr]; name != "" {
		return name
	}
	if name := w.Trace.Slots[addr]; name != "" {
		return "slot of " + name
	}
	if callee := w.Starting(addr); callee != nil {
		return w.Name(callee)
	}
	pointed, isPointer := w.Pointer(addr)
	for _, s := range w.Strings {
		if s.Addr != 0 && (s.Addr == addr || isPointer && s.Addr == pointed) {
			return s.Scheme + ":" + quote(s.Text)
		}
	}
	for _, h := range w.Hashes {
		if h.InTable && h.Addr == addr {
			return h.Algorithm + "(" + h.Name + ")"
		}
	}
	text := w.Text(addr, 0)
	if at := slices.Index(f.Refs, addr); at >= 0 {
		text = w.TextAt(f, at)
	}
	if text == "" {
		return ""
	}
	note := quote(text)
	if isPointer {
		note = "&" + note
	}
	if w.Segment(addr).Writable {
		note += " in the file" // the program may have changed it since
	}
	return note
}

// constant says what a number is a hash of, or what text it spells.
func (w Writer) constant(value uint64) string {
	for _, h := range w.Hashes {
		if h.Hash == value || h.Hash == uint64(uint32(value)) && int64(value) == int64(int32(value)) {
			return h.Algorithm + "(" + h.Name + ")"
		}
	}
	var spelt []byte
	for ; value != 0 && image.Printable(byte(value)); value >>= 8 {
		spelt = append(spelt, byte(value))
	}
	if value != 0 || len(spelt) < 4 {
		return ""
	}
	return quote(string(spelt))
}

// quote keeps backslashes single, so that a path reads as it is.
func quote(text string) string {
	text = printable.Clip(text, maxQuotedChars)
	return `"` + strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text) + `"`
}

package index

import (
	"encoding/binary"
	"slices"
	"strconv"

	"tribunal/shared/code/image"
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/x86"
)

// switchReach is how many instructions before a jump may check its index.
const switchReach = 16

// Switch is a jump through a table.
type Switch struct {
	At, Table uint64
	// Targets has the address of each case in order.
	Targets []uint64
	// First is the value of the first case, and Default where other values go. Both are known only if Default is set.
	First   int64
	Default uint64
}

type placed struct {
	addr uint64
	instruction.Step
}

// Switches returns the jumps of f that go through a table of its own labels.
func (p *Program) Switches(f *Function) (switches []Switch) {
	const mostSwitches = 256
	var steps []placed
	instruction.New(p.Image).Each(f.Start, min(f.End, f.Start+maxFunctionBytes/4), func(addr uint64, step *instruction.Step) bool {
		steps = append(steps, placed{addr, *step})
		return true
	})
	for i, step := range steps {
		if step.Flow != instruction.Jump || step.Target != 0 || p.Imports[step.Slot] != "" || len(switches) == mostSwitches {
			continue
		}
		read := p.x86Switch
		if p.Arch == image.ARM64 {
			read = p.arm64Switch
		}
		if s := read(f, steps, i); len(s.Targets) > 1 {
			switches = append(switches, s)
		}
	}
	return switches
}

func (p *Program) decode(addr uint64) (in x86.Inst) {
	x86.Decode(p.Bytes(addr), p.Arch == image.AMD64, &in)
	return in
}

// readTargets reads count rows, or with no count, as long as they lead into f. One case may lie in a cold part.
func (p *Program) readTargets(f *Function, steps []placed, count int, row func(i int) (uint64, bool)) (targets []uint64) {
	outside := map[uint64]bool{}
	for i := 0; i < maxTableCases && (count == 0 || i < count); i++ {
		target, ok := row(i)
		_, isLabel := slices.BinarySearchFunc(steps, target, func(s placed, addr uint64) int { return int(int64(s.addr - addr)) })
		if isLabel = isLabel && target != f.Start; ok && !isLabel && count > 0 && p.IsCode(target) {
			outside[target] = true
		} else if !ok || !isLabel {
			break
		}
		targets = append(targets, target)
	}
	if len(targets) < count || len(outside) > 1 {
		return nil
	}
	return targets
}

func (p *Program) x86Switch(f *Function, steps []placed, jump int) Switch {
	s := Switch{At: steps[jump].addr}
	count, check := p.x86Bound(steps, jump, &s)
	tables := p.x86Tables(steps, check, jump)
	offsets := func(table, from uint64) func(int) (uint64, bool) {
		return func(i int) (uint64, bool) {
			row := p.Slice(table+4*uint64(i), 4)
			if len(row) < 4 {
				return 0, false
			}
			return from + uint64(int32(binary.LittleEndian.Uint32(row))), true
		}
	}
	for _, table := range tables {
		pointers := func(i int) (uint64, bool) { return p.Pointer(table + uint64(i*p.PointerSize())) }
		for _, row := range []func(int) (uint64, bool){pointers, offsets(table, table), offsets(table, p.GOT)} {
			if s.Table, s.Targets = table, p.readTargets(f, steps, count, p.throughBytes(steps[check:jump], row)); len(s.Targets) > 1 {
				return s
			}
		}
	}
	return Switch{}
}

// throughBytes reads the rows by way of a table of bytes, if the code has one, as Microsoft's does for sparse cases.
func (p *Program) throughBytes(steps []placed, row func(int) (uint64, bool)) func(int) (uint64, bool) {
	for _, step := range steps {
		if in := p.decode(step.addr); in.Op == 0x1b6 && in.Mem && in.Disp > 0xfff && p.Format == "pe" {
			indexes := p.Bytes(max(step.Ref, uint64(in.Disp)*uint64(p.PointerSize()/8)))
			return func(i int) (uint64, bool) {
				if i >= len(indexes) {
					return 0, false
				}
				return row(int(indexes[i]))
			}
		}
	}
	return row
}

// x86Bound finds the check before a jump, and returns the number of cases, or zero, with the step from which to seek the table.
func (p *Program) x86Bound(steps []placed, jump int, s *Switch) (count, check int) {
	const notBelow, above, add, subtract, compare = 3, 7, 0, 5, 7
	operation := func(in *x86.Inst) (kind, register uint8, ok bool) {
		switch {
		case in.Op >= 0x80 && in.Op <= 0x83:
			return in.Reg & 7, in.RM, true
		case in.Op < 0x40 && in.Op&6 == 4:
			return uint8(in.Op >> 3), x86.AX, true
		}
		return 0, 0, false
	}
	check = jump
	for check > max(0, jump-switchReach) && steps[check-1].Flow <= instruction.Padding {
		check--
	}
	if check < 2 || steps[check-1].Flow != instruction.Branch {
		return 0, check
	}
	at := check - 2
	for ; at > 0 && at > check-5 && p.decode(steps[at].addr).Op&^3 == 0x88; at-- { // moves leave the flags
	}
	condition, in := p.decode(steps[check-1].addr).Op&15, p.decode(steps[at].addr)
	kind, register, ok := operation(&in)
	if !ok || kind != compare && kind != subtract || condition != above && condition != notBelow || steps[at].Imm >= maxTableCases {
		return 0, check
	}
	count, s.Default = int(steps[at].Imm)+int(condition/above), steps[check-1].Target
	size := in.Size
	if in.Op&1 == 0 {
		size = 1
	}
	for at--; at >= 0 && at > check-switchReach && !in.Mem && steps[at].Flow <= instruction.Padding; at-- {
		earlier := p.decode(steps[at].addr)
		kind, target, ok := operation(&earlier)
		switch {
		case ok && !earlier.Mem && target == register && kind == add:
			s.First = -earlier.Imm
		case ok && !earlier.Mem && target == register && kind == subtract:
			s.First = earlier.Imm
		case earlier.Op == 0x8d && earlier.Reg == register && earlier.Index == x86.None:
			s.First = -earlier.Disp
		case earlier.RM == register && !earlier.Mem && (earlier.Op&^1 == 0xfe && earlier.Reg&7 == 1 || earlier.Op&^7 == 0x48):
			s.First = 1
		case earlier.Op == 0x89 && !earlier.Mem && earlier.RM == register:
			register = earlier.Reg
			continue
		case earlier.Reg == register && (earlier.Op&^1 == 0x8a || earlier.Op&^9 == 0x1b6 || earlier.Op == 0x63):
			in.Mem, register = earlier.Mem, earlier.RM
			continue
		default:
			continue
		}
		break
	}
	if size == 1 {
		s.First &= 0xff
	}
	return count, check
}

// x86Tables returns the addresses that may be the table: those that the jump's block mentions, and else those that
// were put earlier in a register that it indexes by.
func (p *Program) x86Tables(steps []placed, check, jump int) (tables []uint64) {
	for at := jump; at >= check; at-- {
		in := p.decode(steps[at].addr)
		switch indexed := in.Mem && in.Index != x86.None; {
		case steps[at].Ref != 0 && (steps[at].Taken || in.Index != x86.None || in.Base != x86.None && in.Base != x86.RIP):
			tables = append(tables, steps[at].Ref)
		case indexed && in.Disp > 0xfff: // Microsoft's, from the image's base
			tables = append(tables, uint64(in.Disp))
		case indexed && in.Disp == 0:
			for earlier := at - 1; earlier >= max(0, at-4096); earlier-- {
				if !steps[earlier].Taken {
					continue
				}
				if lea := p.decode(steps[earlier].addr); lea.Op == 0x8d && int8(lea.Reg) == in.Base {
					tables = append(tables, steps[earlier].Ref)
					break
				}
			}
		}
	}
	return tables
}

// arm64Switch reads a table of bytes or halfwords, each the distance of a case from a label, in instructions.
func (p *Program) arm64Switch(f *Function, steps []placed, jump int) Switch {
	s := Switch{At: steps[jump].addr}
	var label uint64
	count, width, signed, register := 0, 0, false, uint32(32)
	for at := jump - 1; at >= max(0, jump-switchReach) && steps[at].Flow != instruction.Call; at-- {
		code := p.Slice(steps[at].addr, 4)
		if len(code) < 4 {
			break
		}
		switch word := binary.LittleEndian.Uint32(code); {
		case word&0x9f000000 == 0x10000000 && label == 0: // adr
			label = steps[at].Ref
		case word&0xffe0c000 == 0x8b208000: // add with a signed extension
			signed = true
		case word&0xbfe00c00 == 0x38600800 && width == 0: // ldrb or ldrh by a register
			width = 1 + int(word>>30)
		case steps[at].Taken && s.Table == 0:
			s.Table = steps[at].Ref
		case word&0xff00001f == 0x54000008 && s.Default == 0: // b.hi
			s.Default = steps[at].Target
		case word&0x7fc0001f == 0x7100001f && count == 0 && s.Default != 0: // cmp
			count, register = int(steps[at].Imm)+1, instruction.Field(word, 5, 5)
		case word&0x5fc00000 == 0x51000000 && word&31 == register: // sub
			s.First, register = int64(steps[at].Imm), 32
		}
	}
	if label == 0 || width == 0 || count == 0 {
		return Switch{}
	}
	s.Targets = p.readTargets(f, steps, count, func(i int) (uint64, bool) {
		row := p.Slice(s.Table+uint64(i*width), width)
		if len(row) < width {
			return 0, false
		}
		distance := uint32(row[0]) | uint32(row[width-1])<<(8*width-8)
		if signed {
			return label + 4*instruction.SignedField(distance, 0, uint(8*width)), true
		}
		return label + 4*uint64(distance), true
	})
	return s
}

// CaseName writes the value of a case.
func CaseName(value int64) string {
	if value < 10 {
		return strconv.FormatInt(value, 10)
	}
	return image.Hex(uint64(value))
}

package index

import (
	"encoding/binary"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/instruction"
)

const (
	maxTableCases = 1024
	// reach is how far a switch may jump.
	reach = 1 << 16
	// maxJumps bounds the memory that a hostile run of jumps or switches can take.
	maxJumps = 4 << 20
)

// piece is a run of instructions that nothing falls into.
type piece struct {
	start, end uint64
	// first marks the first piece of a gap, and closed one that ends by leaving.
	first, closed, invalid bool
}

type jump struct {
	from, to uint64
	// local marks a jump that cannot be a tail call.
	local bool
}

// divider splits undeclared code into pieces, then joins the pieces that jumps tie together.
type divider struct {
	image          *image.Image
	scanner, probe *instruction.Scanner
	pieces         []piece
	jumps          []jump
	// certain holds addresses that are known to start a function, and stops says which callees never return.
	certain, stops map[uint64]bool
	// afterCalls holds the addresses that follow a call and its padding, where a function may start unnoticed.
	afterCalls []uint64
	tables     map[uint64]uint64
	lastTaken  uint64
	// lastImm is the latest small constant, and cases the bound that the check at checkedAt put on a switch.
	lastImm, cases, checkedAt uint64
}

// sweep returns how far it got.
func (d *divider) sweep(gap image.Range) uint64 {
	var step instruction.Step
	open, first, afterCall := false, true, false
	d.scanner.Reset()
	for addr := gap.Start; addr < gap.End; addr += step.Len {
		if len(d.pieces) >= image.MaxFunctions || len(d.certain) >= image.MaxFunctions || len(d.afterCalls) >= maxJumps {
			return addr
		}
		if end := d.tables[addr]; end != 0 {
			step.Len, open = end-addr, false
			continue
		}
		d.scanner.At(addr, &step)
		if !open && d.image.Arch != image.ARM64 && d.image.Bytes(addr)[0] == 0 {
			step.Len = 1
			continue
		}
		if entry := d.image.Entry; addr < entry && entry < addr+step.Len {
			step.Len, open = entry-addr, false
			continue
		}
		if !d.certain[addr] && (step.Flow == instruction.Padding || !open && step.Flow == instruction.Trap) {
			continue
		}
		if open && afterCall && d.isPrologue(addr) { // the callee does not return
			d.pieces[len(d.pieces)-1].closed, open = true, false
		}
		const nearLabel = 64
		if step.Taken && step.Ref-addr > nearLabel && d.image.Arch != image.X86 && d.image.IsCode(step.Ref) && d.image.Segment(step.Ref).Name != "" {
			d.certain[step.Ref] = true
		}
		if !open || d.certain[addr] {
			d.pieces = append(d.pieces, piece{start: addr, first: first})
			open, first = true, false
		} else if afterCall {
			d.afterCalls = append(d.afterCalls, addr)
		}
		current := &d.pieces[len(d.pieces)-1]
		current.end, afterCall = min(addr+step.Len, gap.End), step.Flow == instruction.Call
		if step.Flow == instruction.Invalid {
			current.invalid, open = true, false
		} else if d.leaves(addr, &step) {
			current.closed, open = true, false
		}
	}
	return gap.End
}

// isPrologue reports whether the code at an address is how functions begin, and not how they go on after a call.
func (d *divider) isPrologue(addr uint64) bool {
	code := d.image.Slice(addr, 4)
	if len(code) < 4 {
		return false
	}
	word := binary.LittleEndian.Uint32(code)
	switch d.image.Arch {
	case image.ARM64: // a push of a pair, room on the stack, or a landing pad
		return word&0xffe003e0 == 0xa9a003e0 || word&0xff8003ff == 0xd10003ff || word == 0xd503233f || word == 0xd503245f
	case image.AMD64: // a push of a saved register, room on the stack, or endbr64
		return addr%16 == 0 && (code[0] == 0x53 || code[0] == 0x55 || word&0xfcff == 0x5441 || word&0xfffdff == 0xec8148 || word == 0xfa1e0ff3)
	}
	return word&0xffffff == 0xe58955 || word&0xffffff == 0xec8b55 || word == 0x8b55ff8b
}

// leaves notes where an instruction goes, and reports whether it never goes on to the next.
func (d *divider) leaves(addr uint64, step *instruction.Step) bool {
	switch step.Flow {
	case instruction.Call:
		if step.Target != 0 {
			d.certain[step.Target] = true
		}
		return d.neverReturns(step)
	case instruction.Branch, instruction.Jump:
		if len(d.jumps) >= maxJumps {
			break
		}
		if code := d.image.Slice(addr, 2); len(code) == 2 && (code[0] == 0x77 || code[0] == 0x0f && code[1] == 0x87) { // ja
			d.cases, d.checkedAt = d.lastImm+1, addr
		}
		if step.Target != 0 {
			d.jumps = append(d.jumps, jump{addr, step.Target, step.Flow == instruction.Branch})
		} else if step.Ref != 0 && step.Slot == 0 {
			d.readTable(addr, step.Ref)
		} else if step.Slot == 0 && d.image.Arch == image.AMD64 {
			d.readOffsets(addr, d.lastTaken)
		}
	}
	if step.ImmSize != 0 {
		d.lastImm = step.Imm
	}
	if step.Taken {
		d.lastTaken = step.Ref
	}
	return step.Flow >= instruction.Jump
}

func (d *divider) neverReturns(step *instruction.Step) bool {
	if step.Target == 0 {
		return NeverReturns(d.image.Imports[step.Slot])
	}
	stops, known := d.stops[step.Target]
	if !known {
		stops = NeverReturns(thunkAt(d.probe, d.image, step.Target))
		d.stops[step.Target] = stops
	}
	return stops
}

// NeverReturns reports whether the import or Go function of that name ends the program or the thread, or throws.
func NeverReturns(name string) bool {
	switch name {
	case "exit", "_exit", "abort", "ExitProcess", "ExitThread", "__stack_chk_fail", "__assert_fail", "__cxa_throw",
		"_Unwind_Resume", "_CxxThrowException", "longjmp", "pthread_exit", "runtime.gopanic", "runtime.throw", "os.Exit":
		return true
	}
	return strings.HasPrefix(name, "runtime.panic") || strings.HasPrefix(name, "runtime.goPanic") || strings.HasPrefix(name, "runtime.morestack")
}

// rows bounds the table of a switch, which the next function's may follow at once.
func (d *divider) rows(jump uint64) uint64 {
	const near = 40
	if jump-d.checkedAt < near {
		return min(d.cases, maxTableCases)
	}
	return maxTableCases
}

func (d *divider) readTable(from, table uint64) {
	at, size := table, uint64(d.image.PointerSize())
	for ; at < table+d.rows(from)*size && len(d.jumps) < maxJumps; at += size {
		target, ok := d.image.Pointer(at)
		if !ok || !d.image.IsCode(target) || target-from+reach > 2*reach {
			break
		}
		d.jumps = append(d.jumps, jump{from, target, true})
	}
	if at > table && d.image.IsCode(table) {
		if d.tables == nil {
			d.tables = map[uint64]uint64{}
		}
		d.tables[table] = at
	}
}

// readOffsets reads a position-independent switch, whose table has the distance of each case from the table.
func (d *divider) readOffsets(from, table uint64) {
	for rows := d.image.Slice(table, 4*int(d.rows(from))); len(rows) >= 4 && len(d.jumps) < maxJumps; rows = rows[4:] {
		target := table + uint64(int32(binary.LittleEndian.Uint32(rows)))
		if !d.image.IsCode(target) || target-from+reach > 2*reach {
			return
		}
		d.jumps = append(d.jumps, jump{from, target, true})
	}
}

// isLoaderStub reports the stub of a delay-loaded import that the headers do not list: lea rax, then jmp.
func (d *divider) isLoaderStub(p piece) bool {
	code := d.image.Slice(p.start, 12)
	return d.image.Format == "pe" && p.end-p.start == 12 && len(code) == 12 && string(code[:3]) == "\x48\x8d\x05" && code[7] == 0xe9
}

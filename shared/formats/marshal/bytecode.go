package marshal

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
	"sync"
)

//go:embed opcodes.txt
var opcodeList string

var opcodeNames = sync.OnceValue(func() map[Version][]string {
	names := map[Version][]string{}
	for line := range strings.Lines(opcodeList) {
		fields := strings.Fields(line)
		major, minor, _ := strings.Cut(fields[0], ".")
		if release, err := strconv.Atoi(minor); err == nil {
			names[Version(100*int(major[0]-'0')+release)] = fields[1:]
		}
	}
	return names
})

// HasOpcodes reports whether Instructions can name the version's operations.
func (v Version) HasOpcodes() bool { return opcodeNames()[v] != nil }

// Instruction is one operation, with the whole of its argument.
type Instruction struct {
	Offset int
	// Name is as the module `dis` has it, or "-" for a number that the version does not use.
	Name     string
	Argument int
}

// Instructions decodes the bytecode, leaving out caches and EXTENDED_ARG.
func (c *Code) Instructions() iter.Seq[Instruction] {
	const firstWithArgument = 90
	names := opcodeNames()[c.Version]
	return func(yield func(Instruction) bool) {
		for at, high := 0, 0; at < len(c.Bytecode); {
			opcode, next := int(c.Bytecode[at]), Instruction{Offset: at, Name: "-"}
			if opcode < len(names) {
				next.Name = names[opcode]
			}
			width := 1
			if c.Version < 306 {
				width = 2 * min(opcode/firstWithArgument, 1)
			}
			for i := range min(width, len(c.Bytecode)-at-1) {
				next.Argument |= int(c.Bytecode[at+1+i]) << (8 * i)
			}
			next.Argument |= high << (8 * width) & 0x7fffffff
			at, high = at+1+width, 0
			if next.Name == "EXTENDED_ARG" {
				high = next.Argument
			} else if next.Name != "CACHE" && !yield(next) {
				return
			}
		}
	}
}

// guessVersion tells apart the versions that marshal code alike, by the one under which the bytecode makes most sense.
func guessVersion(code *Code) Version {
	alike := map[Version][]Version{311: {314, 313, 312, 311}, 308: {310, 309, 308}}[code.Version]
	best, most := code.Version, 0
	for _, version := range alike {
		trial, sense := *code, 0
		trial.Version = version
		for next := range trial.Instructions() {
			switch next.Name {
			case "-", "BINARY_OP_INPLACE_ADD_UNICODE":
				sense -= 4
			case "RESUME", "RETURN_CONST", "RETURN_VALUE", "PRECALL", "CALL", "LOAD_CONST", "LOAD_NAME", "STORE_NAME":
				sense++
			}
		}
		if sense > most {
			best, most = version, sense
		}
	}
	return best
}

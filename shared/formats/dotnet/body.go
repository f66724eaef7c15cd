package dotnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"tribunal/shared/formats/extent"
)

const (
	// MaxBodySize is that of the longest method that is decoded.
	MaxBodySize = 4 << 20
	maxHandlers = 4096
)

// Body is a method's code.
type Body struct {
	Code     []Instruction
	Locals   []*Type
	Handlers []Handler
	// Size is the number of bytes of IL, and Start their address.
	Size, Start uint32
}

// Instruction is one instruction, with its operand resolved.
type Instruction struct {
	*Opcode
	Offset uint32
	// Value is a number, the bits of a float64, a token, or the offset of a branch's target.
	Value int64
	// Member or Type is what a token names. Both are nil if it names nothing.
	Member *Member
	Type   *Type
	// Targets are the offsets of a switch's cases.
	Targets []uint32
}

// HandlerKind says when a handler runs.
type HandlerKind uint32

// The kinds of handler.
const (
	Catch   HandlerKind = 0
	Filter  HandlerKind = 1
	Finally HandlerKind = 2
	Fault   HandlerKind = 4
)

// Handler is a clause that guards the code from Try to TryEnd. Inner ones come first.
type Handler struct {
	Kind                    HandlerKind
	Try, TryEnd, Start, End uint32
	// Catches is set for a Catch, and FilterStart for a Filter.
	Catches     *Type
	FilterStart uint32
}

// Guards reports whether the clause covers an offset.
func (h Handler) Guards(offset uint32) bool { return offset >= h.Try && offset < h.TryEnd }

// Index returns the place in Code of the instruction at an offset.
func (b *Body) Index(offset uint32) (int, bool) {
	return slices.BinarySearchFunc(b.Code, offset, func(in Instruction, offset uint32) int { return int(in.Offset) - int(offset) })
}

// Branches reports whether Value is the offset of a target.
func (in *Instruction) Branches() bool { return in.operand == nearOperand || in.operand == farOperand }

// Stack returns how many values the instruction pops and pushes. It does not know those of ret and calli.
func (in *Instruction) Stack() (pops, pushes int) {
	if in.Member == nil || in.Op != Call && in.Op != Callvirt && in.Op != Newobj {
		return in.pops, in.pushes
	}
	pops = len(in.Member.Params)
	if in.Op == Newobj {
		return pops, 1
	}
	if in.Member.HasThis {
		pops++
	}
	if in.Member.Returns.Kind != Void {
		pushes = 1
	}
	return pops, pushes
}

// Body decodes a method. With an error, it returns the instructions before the fault.
func (m *Module) Body(method *Member) (*Body, error) { return m.BodyInto(method, nil) }

// BodyInto is Body, and uses the room of earlier instructions that are no longer needed.
func (m *Module) BodyInto(method *Member, room []Instruction) (*Body, error) {
	const tiny, fat, moreSections, fatHeader = 2, 3, 8, 12
	body := &Body{Code: room[:0]}
	if !method.HasIL {
		return body, nil
	}
	header := m.Data(method.RVA, fatHeader)
	switch {
	case len(header) > 0 && header[0]&3 == tiny:
		body.Start, body.Size = method.RVA+1, uint32(header[0]>>2)
	case len(header) == fatHeader && header[0]&3 == fat:
		c := extent.Little(header, 4)
		body.Start, body.Size = method.RVA+4*uint32(header[1]>>4), c.U32()
		if locals := m.Signature(Token(c.U32())); locals != nil {
			body.Locals = locals.Params
		}
		if header[0]&moreSections != 0 {
			body.Handlers = m.handlers((body.Start + body.Size + 3) &^ 3)
		}
	default:
		return body, errors.New("its header is not that of a method")
	}
	if body.Size > MaxBodySize {
		return body, fmt.Errorf("it declares more than %d MiB of code", MaxBodySize>>20)
	}
	code := m.Data(body.Start, body.Size)
	if err := m.decode(body, code); err != nil {
		return body, err
	}
	if len(code) < int(body.Size) {
		return body, errors.New("its code is cut off")
	}
	return body, nil
}

func (m *Module) handlers(rva uint32) (found []Handler) {
	const isTable, isFat, smallClause, fatClause = 1, 0x40, 12, 24
	head := extent.Little(m.Data(rva, 4), 0).U32()
	size, clause := head>>8&0xff, uint32(smallClause)
	if head&isFat != 0 {
		size, clause = head>>8, fatClause
	}
	if head&isTable == 0 {
		return nil
	}
	for c := extent.Little(m.Data(rva+4, min(size/clause, maxHandlers)*clause), 0); len(c.Rest) >= int(clause); {
		var h Handler
		if clause == fatClause {
			h = Handler{Kind: HandlerKind(c.U32()), Try: c.U32(), TryEnd: c.U32(), Start: c.U32(), End: c.U32()}
		} else {
			h = Handler{Kind: HandlerKind(c.U16()), Try: uint32(c.U16()), TryEnd: uint32(c.U8()), Start: uint32(c.U16()), End: uint32(c.U8())}
		}
		h.TryEnd += h.Try
		h.End += h.Start
		if last := c.U32(); h.Kind == Catch {
			h.Catches = m.Type(Token(last))
		} else {
			h.FilterStart = last
		}
		found = append(found, h)
	}
	return found
}

func (m *Module) decode(body *Body, code []byte) error {
	const longOpcode = 0xfe
	table := opcodes()
	for c := extent.Little(code, 0); len(c.Rest) > 0; {
		offset, number := uint32(len(code)-len(c.Rest)), int(c.U8())
		if number == longOpcode {
			number = 0x100 + int(c.U8())
		}
		in := Instruction{Opcode: table[number], Offset: offset}
		if in.Opcode == nil {
			return fmt.Errorf("the byte at %s is no instruction", Label(offset))
		}
		m.readOperand(&in, c, len(code))
		if c.Short {
			return fmt.Errorf("the instruction at %s is cut off", Label(offset))
		}
		body.Code = append(body.Code, in)
	}
	return nil
}

func (m *Module) readOperand(in *Instruction, c *extent.Cursor, size int) {
	switch in.operand {
	case noOperand:
		in.Value = in.implied
	case byteOperand:
		in.Value = int64(c.U8())
	case wordOperand:
		in.Value = int64(c.U16())
	case int8Operand, nearOperand:
		in.Value = int64(int8(c.U8()))
	case int32Operand, farOperand:
		in.Value = int64(int32(c.U32()))
	case int64Operand, float64Operand:
		in.Value = int64(c.U64())
	case float32Operand:
		in.Value = int64(math.Float64bits(float64(math.Float32frombits(c.U32()))))
	case switchOperand:
		for cases := extent.Little(c.Take(4*uint64(c.U32())), 0); len(cases.Rest) > 0; {
			in.Targets = append(in.Targets, uint32(size-len(c.Rest))+cases.U32())
		}
	case stringOperand, signatureOperand:
		in.Value = int64(c.U32())
	case tokenOperand:
		in.Value = int64(c.U32())
		in.Member = m.Member(Token(in.Value))
		if in.Member == nil {
			in.Type = m.Type(Token(in.Value))
		}
	}
	if in.Branches() {
		in.Value = int64(uint32(in.Value + int64(size-len(c.Rest))))
	}
}

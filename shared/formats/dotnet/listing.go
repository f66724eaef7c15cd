package dotnet

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tribunal/shared/text"
)

// Label writes an offset in a method.
func Label(offset uint32) string { return fmt.Sprintf("IL_%04x", offset) }

// Text returns the string of an ldstr, or as many characters of it as the limit allows.
func (m *Module) Text(t Token, limit int) string {
	literal := m.Literal(t)
	return text.UTF16LE.Decode(literal[:min(len(literal), 2*limit)])
}

// Format writes an instruction in the manner of ildasm, with no more than so many characters of a string.
func (m *Module) Format(in *Instruction, limit int) string {
	return strings.TrimSpace(Label(in.Offset) + ": " + in.Name + " " + m.formatOperand(in, limit))
}

func (m *Module) formatOperand(in *Instruction, limit int) string {
	switch in.operand {
	case noOperand:
		return ""
	case nearOperand, farOperand:
		return Label(uint32(in.Value))
	case float32Operand:
		return strconv.FormatFloat(math.Float64frombits(uint64(in.Value)), 'g', -1, 32)
	case float64Operand:
		return strconv.FormatFloat(math.Float64frombits(uint64(in.Value)), 'g', -1, 64)
	case switchOperand:
		labels := make([]string, min(len(in.Targets), limit))
		for i := range labels {
			labels[i] = Label(in.Targets[i])
		}
		return "(" + strings.Join(labels, ", ") + ")" + more(len(in.Targets), limit, "cases")
	case stringOperand:
		return strconv.Quote(m.Text(Token(in.Value), limit)) + more(len(m.Literal(Token(in.Value)))/2, limit, "characters")
	case signatureOperand, tokenOperand:
		return m.formatToken(in)
	}
	return strconv.FormatInt(in.Value, 10)
}

func more(total, shown int, unit string) string {
	if total <= shown {
		return ""
	}
	return fmt.Sprintf("… (%d %s)", total, unit)
}

func (m *Module) formatToken(in *Instruction) string {
	switch signature := m.Signature(Token(in.Value)); {
	case in.Member != nil:
		return in.Member.String()
	case in.Type != nil && in.Type.Kind != Invalid:
		return in.Type.String()
	case signature != nil:
		var b strings.Builder
		writeList(&b, signature.Returns.String()+"(", signature.Params, ")")
		return b.String()
	}
	return fmt.Sprintf("unknown (token %#x)", in.Value)
}

// String writes the clause as one line.
func (h Handler) String() string {
	kind := "fault"
	switch h.Kind {
	case Catch:
		kind = "catch " + h.Catches.String()
	case Filter:
		kind = "filter " + Label(h.FilterStart)
	case Finally:
		kind = "finally"
	}
	return fmt.Sprintf(".try %s to %s %s handler %s to %s", Label(h.Try), Label(h.TryEnd), kind, Label(h.Start), Label(h.End))
}

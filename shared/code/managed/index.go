// Package managed indexes the methods of a .NET assembly: what each calls, holds and does.
package managed

import (
	"slices"

	"tribunal/shared/formats/dotnet"
)

// maxIndexed bounds the bytes of IL that are read, since any number of methods can share one body.
const maxIndexed = 48 << 20

// Index has every method of a module, in the order of their tokens. It does not change once it is built.
type Index struct {
	*dotnet.Module
	All []*Method
	// Skipped counts the methods past the bound on work.
	Skipped int
	// Assigned holds the static fields that are written outside their type's constructor.
	Assigned map[*dotnet.Member]bool
}

// Method is a method with what its code refers to, each thing once.
type Method struct {
	*dotnet.Member
	// Size is the number of bytes of IL, and Start their address.
	Size, Start uint32
	// Calls are the methods that it calls, Pointers those whose address it takes, and Fields those that it uses.
	Calls, Pointers, Fields []*dotnet.Member
	Literals                []dotnet.Token
	Callers                 []*Method
	Loops, Xors             bool
	// Narrows is set when it cuts the result of arithmetic to a byte or a character, as decoders do.
	Narrows bool
	// CallsIndirectly is set when it has a calli, or a call whose token names nothing.
	CallsIndirectly bool
	// Fault says why its body could not be decoded to its end.
	Fault   error
	Skipped bool
}

// Build reads every method's body once.
func Build(module *dotnet.Module) *Index {
	x := &Index{Module: module, Assigned: map[*dotnet.Member]bool{}}
	var room []dotnet.Instruction
	seen := map[int64]*Method{}
	left := int64(maxIndexed)
	for _, member := range module.Methods {
		m := &Method{Member: member, Skipped: left < 0 && member.HasIL}
		x.All = append(x.All, m)
		if m.Skipped {
			x.Skipped++
			continue
		}
		body, err := module.BodyInto(member, room)
		m.Size, m.Start, m.Fault, room = body.Size, body.Start, err, body.Code
		left -= int64(min(body.Size, dotnet.MaxBodySize)) + int64(24*len(body.Handlers))
		x.scan(m, body.Code, seen)
	}
	for _, m := range x.All {
		for _, used := range slices.Concat(m.Calls, m.Pointers) {
			if callee := x.Of(used); callee != nil && (callee.Callers == nil || callee.Callers[len(callee.Callers)-1] != m) {
				callee.Callers = append(callee.Callers, m)
			}
		}
	}
	return x
}

// scan notes in seen the last method that used each token.
func (x *Index) scan(m *Method, code []dotnet.Instruction, seen map[int64]*Method) {
	isNew := func(in *dotnet.Instruction) bool {
		last := seen[in.Value]
		seen[in.Value] = m
		return last != m
	}
	for i := range code {
		switch in := &code[i]; in.Op {
		case dotnet.Call, dotnet.Callvirt, dotnet.Newobj, dotnet.Jmp, dotnet.Calli:
			if in.Member == nil {
				m.CallsIndirectly = true
			} else if isNew(in) {
				m.Calls = append(m.Calls, in.Member)
			}
		case dotnet.Ldftn, dotnet.Ldvirtftn:
			if in.Member != nil {
				m.Pointers = append(m.Pointers, in.Member)
			}
		case dotnet.Ldstr:
			if isNew(in) {
				m.Literals = append(m.Literals, dotnet.Token(in.Value))
			}
		case dotnet.Xor:
			m.Xors = true
		case dotnet.Conv:
			isNarrow := in.Kind == dotnet.Uint8 || in.Kind == dotnet.Uint16
			m.Narrows = m.Narrows || isNarrow && i > 0 && code[i-1].Op >= dotnet.Add && code[i-1].Op <= dotnet.Not
		default:
			m.Loops = m.Loops || in.Branches() && in.Value <= int64(in.Offset)
			if in.Member == nil || !in.Member.IsField {
				continue
			}
			if isNew(in) {
				m.Fields = append(m.Fields, in.Member)
			}
			if (in.Op == dotnet.Stsfld || in.Op == dotnet.Ldsflda) && m.Name != ".cctor" {
				x.Assigned[in.Member.Def] = true
			}
		}
	}
}

// Of returns the method that a reference means, or nil if it is a field or another assembly's.
func (x *Index) Of(reference *dotnet.Member) *Method {
	if reference == nil || reference.Def == nil {
		return nil
	}
	return x.At(reference.Def.Token)
}

// At returns the method of a token, or nil.
func (x *Index) At(token dotnet.Token) *Method {
	if len(x.All) == 0 || token < x.All[0].Token || token > x.All[len(x.All)-1].Token {
		return nil
	}
	return x.All[token-x.All[0].Token]
}

// Outside names what a reference reaches outside the assembly: a native function or another assembly's method. Otherwise it is empty.
func Outside(reference *dotnet.Member) string {
	switch {
	case reference.Def == nil:
		return reference.FullName()
	case reference.Def.Import != nil:
		return reference.Def.Import.Library + "!" + reference.Def.Import.Name
	}
	return ""
}

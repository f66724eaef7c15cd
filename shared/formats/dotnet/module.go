package dotnet

import (
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/pe"
)

// Token names a row of the metadata: its table in the top byte, and its place from 1 in the rest.
type Token uint32

func token(table int, row uint32) Token { return Token(table)<<24 | Token(row&0xffffff) }

func (t Token) table() int { return int(t >> 24) }

// at returns the item of a token's row, or nil.
func at[T any](items []*T, t Token) *T {
	if row := int(t & 0xffffff); row >= 1 && row <= len(items) {
		return items[row-1]
	}
	return nil
}

func typeToken(coded uint32) Token {
	return token([]int{typeDef, typeRef, typeSpec, unused}[coded&3], coded>>2)
}

func methodToken(coded uint32) Token { return token([]int{methodDef, memberRef}[coded&1], coded>>1) }

// Module is an assembly's code, with every name resolved. It does not change once it is made.
type Module struct {
	*Assembly
	Defs    []*TypeDef
	Methods []*Member
	Fields  []*Member
	// Entry is nil for a library.
	Entry      *Member
	Attributes []Attribute
	// Unread says which parts of the metadata were past a limit.
	Unread coverage.Gaps

	typeRefs, typeSpecs     []*Type
	memberRefs, methodSpecs []*Member
	standAlone              []*Signature
}

// TypeDef is a type that the assembly defines.
type TypeDef struct {
	// Type refers to this definition. Base is of the kind Invalid for a type without one.
	Type, Base      *Type
	Methods, Fields []*Member
	// Overrides pairs methods with those that they implement under another name.
	Overrides []Override
	// Size is the number of bytes that its layout declares, or zero.
	Size uint32
}

// Attribute is a custom attribute of a type, of a member, or with neither, of the assembly.
type Attribute struct {
	OfType                *TypeDef
	OfMember, Constructor *Member
	// Arguments are as they are stored.
	Arguments []byte
}

// Override says that Body implements Declared.
type Override struct{ Body, Declared *Member }

// Member is a method or a field, defined here or referred to.
type Member struct {
	Token Token
	Owner *Type
	Name  string
	*Signature
	// Def is the definition in this assembly, which for a definition is itself. It is nil for another assembly's member.
	Def *Member
	// Args are those of a generic method.
	Args []*Type

	// The rest is set only in definitions.
	IsStatic, IsVirtual, IsPublic bool
	// HasIL is false of abstract and native methods, and of those that the runtime provides.
	HasIL bool
	// RVA is the address of a method's body, or of a field's first value.
	RVA    uint32
	Import *PInvoke
	// Constant is the value of a constant field, as it is stored.
	Constant []byte
}

// FullName is written "System.Net.WebClient::DownloadData".
func (m *Member) FullName() string {
	if m.Owner.Name == "" {
		return m.Owner.String() + "::" + m.Name
	}
	return m.Owner.Name + "::" + m.Name
}

// String writes the member with its signature, as listings do.
func (m *Member) String() string {
	var b strings.Builder
	if m.HasThis {
		b.WriteString("instance ")
	}
	b.WriteString(m.Returns.String() + " " + m.Owner.String() + "::" + m.Name)
	if len(m.Args) > 0 {
		writeList(&b, "<", m.Args, ">")
	}
	if !m.IsField {
		writeList(&b, "(", m.Params, ")")
	}
	return b.String()
}

// SameParams reports whether two members take parameters of the same types.
func (m *Member) SameParams(other *Member) bool {
	if m.Signature == other.Signature {
		return true
	}
	if len(m.Params) != len(other.Params) {
		return false
	}
	for i, param := range m.Params {
		if !param.Same(other.Params[i]) {
			return false
		}
	}
	return true
}

// Same reports whether two types are written alike.
func (t *Type) Same(other *Type) bool {
	if t == other || t == nil || other == nil {
		return t == other
	}
	if t.Kind != other.Kind || t.Name != other.Name || t.Def != other.Def || t.Number != other.Number || len(t.Args) != len(other.Args) {
		return false
	}
	for i, arg := range t.Args {
		if !arg.Same(other.Args[i]) {
			return false
		}
	}
	return t.Of.Same(other.Of)
}

// Type returns the type of a token. It is of the kind Invalid if there is none.
func (m *Module) Type(t Token) *Type {
	var found *Type
	switch t.table() {
	case typeDef:
		if def := at(m.Defs, t); def != nil {
			found = def.Type
		}
	case typeRef:
		found = at(m.typeRefs, t)
	case typeSpec:
		found = at(m.typeSpecs, t)
	}
	if found == nil {
		return BuiltIn(Invalid)
	}
	return found
}

// Member returns the method or field of a token, or nil.
func (m *Module) Member(t Token) *Member {
	switch t.table() {
	case methodDef:
		return at(m.Methods, t)
	case field:
		return at(m.Fields, t)
	case memberRef:
		return at(m.memberRefs, t)
	case methodSpec:
		return at(m.methodSpecs, t)
	}
	return nil
}

// Signature returns that of a list of locals or of an indirect call, or nil.
func (m *Module) Signature(t Token) *Signature {
	if t.table() != standAloneSig {
		return nil
	}
	return at(m.standAlone, t)
}

// Literal returns the string of a token, in UTF-16.
func (m *Module) Literal(t Token) []byte {
	data := heapItem(m.streams["#US"], uint32(t&0xffffff))
	return data[:len(data)&^1]
}

// Data reads up to size bytes at an address, such as a field's first value.
func (m *Module) Data(rva, size uint32) []byte { return m.file.Data(rva, size) }

// File is the program that holds the module.
func (m *Module) File() *pe.File { return m.file }

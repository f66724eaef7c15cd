package dotnet

import (
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

const (
	maxCodeRows       = 500_000
	maxSignatureTypes = 2_000_000
	maxNesting        = 16
	maxComparisons    = 20_000_000
)

type loader struct {
	*Module
	tables
	blobs      []byte
	signatures map[uint32]*Signature
	builtIn    [len(builtIn)]*Type
	// typesLeft bounds the types in signatures, and comparisonsLeft the search for what references mean.
	typesLeft, comparisonsLeft int
}

// Code resolves the assembly's types, members and signatures. It reads no method's body.
func (a *Assembly) Code() *Module {
	l := &loader{Module: &Module{Assembly: a}, tables: *a.tables, blobs: a.streams["#Blob"], signatures: map[uint32]*Signature{},
		typesLeft: maxSignatureTypes, comparisonsLeft: maxComparisons}
	l.namesLeft, l.rowLimit = 2*maxNamesSize, maxCodeRows
	for kind := range l.builtIn {
		l.builtIn[kind] = BuiltIn(Element(kind))
	}
	l.loadTypes()
	l.loadMembers()
	l.loadReferences()
	l.loadDetails()
	l.loadValues()
	if l.entry.table() == methodDef {
		l.Entry = l.Member(l.entry)
	}
	isLong := func(table int) bool { return len(l.data[table]) > 0 && l.counts[table] > maxCodeRows }
	if l.namesLeft < 0 || l.typesLeft <= 0 || l.comparisonsLeft < 0 || slices.ContainsFunc([]int{typeRef, typeDef, field, methodDef, memberRef, typeSpec, methodSpec}, isLong) {
		l.Unread.Add(coverage.Limit, "the .NET metadata has more members, names or signatures than are read")
	}
	return l.Module
}

func (l *loader) loadTypes() {
	enclosing := map[*Type]Token{}
	for row := range l.rows(typeRef) {
		t := Named(l.typeName(row))
		l.typeRefs = append(l.typeRefs, t)
		if row[0]&3 == 3 {
			enclosing[t] = token(typeRef, row[0]>>2)
		}
	}
	var bases []Token
	for row := range l.rows(typeDef) {
		def := &TypeDef{}
		def.Type = &Type{Kind: Class, Name: l.typeName(row), Def: def}
		l.Defs, bases = append(l.Defs, def), append(bases, typeToken(row[3]))
	}
	for row := range l.rows(nestedClass) {
		enclosing[l.Type(token(typeDef, row[0]))] = token(typeDef, row[1])
	}
	l.nameNested(enclosing)
	for i, def := range l.Defs {
		if base := l.Type(bases[i]).Name; base == "System.Enum" || base == "System.ValueType" && def.Type.Name != "System.Enum" {
			def.Type.Kind = ValueType
		}
	}
	for row := range l.rows(typeSpec) {
		l.typeSpecs = append(l.typeSpecs, l.readType(extent.Big(heapItem(l.blobs, row[0]), 0), 0))
	}
	for i, def := range l.Defs {
		def.Base = l.Type(bases[i])
	}
}

func (l *loader) nameNested(enclosing map[*Type]Token) {
	names := map[*Type]string{}
	for nested := range enclosing {
		name, inner := nested.Name, nested
		for depth := 0; depth < maxNesting && enclosing[inner] != 0 && len(name) < extent.MaxName; depth++ {
			inner = l.Type(enclosing[inner])
			name = inner.Name + "/" + name
		}
		names[nested] = name
	}
	for nested, name := range names {
		nested.Name = name
	}
}

func (l *loader) loadMembers() {
	const access, public, static, virtual, codeType = 7, 6, 0x10, 0x40, 3
	define := func(table, count int, flags, name, signature uint32) *Member {
		m := &Member{Token: token(table, uint32(count+1)), Owner: l.builtIn[Invalid], Name: l.text(name), Signature: l.signature(signature),
			IsStatic: flags&static != 0, IsPublic: flags&access == public}
		m.Def = m
		return m
	}
	for row := range l.rows(field) {
		l.Fields = append(l.Fields, define(field, len(l.Fields), row[0], row[1], row[2]))
	}
	for row := range l.rows(methodDef) {
		m := define(methodDef, len(l.Methods), row[2], row[3], row[4])
		m.RVA, m.HasIL, m.IsVirtual = row[0], row[0] != 0 && row[1]&codeType == 0, row[2]&virtual != 0
		l.Methods = append(l.Methods, m)
	}
	const fieldList, methodList = 4, 5
	for i, fields := range l.share(l.inOrder(l.Fields, fieldPtr), fieldList) {
		l.Defs[i].Fields = fields
	}
	for i, methods := range l.share(l.inOrder(l.Methods, methodPtr), methodList) {
		l.Defs[i].Methods = methods
	}
}

// inOrder applies the table of pointers that uncompressed metadata may put between types and their members.
func (l *loader) inOrder(members []*Member, pointers int) []*Member {
	var ordered []*Member
	for row := range l.rows(pointers) {
		if m := at(members, Token(row[0])); m != nil {
			ordered = append(ordered, m)
		}
	}
	if ordered == nil {
		return members
	}
	return ordered
}

// share gives each type its members, which run from its row's first to the next row's.
func (l *loader) share(members []*Member, column int) [][]*Member {
	var starts []int
	last := 0
	for row := range l.rows(typeDef) {
		last = min(max(int(row[column])-1, last), len(members))
		starts = append(starts, last)
	}
	shares := make([][]*Member, min(len(starts), len(l.Defs)))
	starts = append(starts, len(members))
	for i := range shares {
		shares[i] = members[starts[i]:starts[i+1]]
		for _, m := range shares[i] {
			m.Owner = l.Defs[i].Type
		}
	}
	return shares
}

func (l *loader) loadReferences() {
	for row := range l.rows(memberRef) {
		parent := token([]int{typeDef, typeRef, moduleRef, methodDef, typeSpec, unused, unused, unused}[row[0]&7], row[0]>>3)
		m := &Member{Token: token(memberRef, uint32(len(l.memberRefs)+1)), Owner: l.Type(parent), Name: l.text(row[1]), Signature: l.signature(row[2])}
		if variadic := l.Member(parent); variadic != nil {
			m.Owner, m.Def = variadic.Owner, variadic
		} else if m.Owner.Def != nil {
			m.Def = l.definitionOf(m)
		}
		l.memberRefs = append(l.memberRefs, m)
	}
	for row := range l.rows(methodSpec) {
		var instance *Member
		if generic := l.Member(methodToken(row[0])); generic != nil {
			instance = &Member{Token: token(methodSpec, uint32(len(l.methodSpecs)+1)), Owner: generic.Owner, Name: generic.Name,
				Signature: generic.Signature, Def: generic.Def, Args: l.signature(row[1]).Params}
		}
		l.methodSpecs = append(l.methodSpecs, instance)
	}
	for row := range l.rows(standAloneSig) {
		l.standAlone = append(l.standAlone, l.signature(row[0]))
	}
}

func (l *loader) definitionOf(reference *Member) *Member {
	candidates := reference.Owner.Def.Methods
	if reference.IsField {
		candidates = reference.Owner.Def.Fields
	}
	for _, m := range candidates {
		l.comparisonsLeft--
		if l.comparisonsLeft < 0 {
			break
		}
		if m.Name != reference.Name {
			continue
		}
		l.comparisonsLeft -= len(m.Params)
		if m.SameParams(reference) && m.Returns.Same(reference.Returns) {
			return m
		}
	}
	return nil
}

func (l *loader) loadDetails() {
	for row := range l.rows(fieldRVA) {
		if f := at(l.Fields, Token(row[1])); f != nil {
			f.RVA = row[0]
		}
	}
	for row := range l.rows(classLayout) {
		if def := at(l.Defs, Token(row[2])); def != nil {
			def.Size = row[1]
		}
	}
	for row := range l.rows(methodImpl) {
		def, body, declared := at(l.Defs, Token(row[0])), l.Member(methodToken(row[1])), l.Member(methodToken(row[2]))
		if def != nil && body != nil && body.Def != nil && declared != nil {
			def.Overrides = append(def.Overrides, Override{body.Def, declared})
		}
	}
	var libraries []*string
	for row := range l.rows(moduleRef) {
		libraries = append(libraries, new(l.text(row[0])))
	}
	for row := range l.rows(implMap) {
		if m, library := at(l.Methods, Token(row[1]>>1)), at(libraries, Token(row[3])); m != nil && library != nil && row[1]&1 == 1 {
			m.Import = &PInvoke{*library, l.text(row[2])}
		}
	}
}

func (l *loader) loadValues() {
	for row := range l.rows(constant) {
		if f := at(l.Fields, Token(row[1]>>2)); f != nil && row[1]&3 == 0 {
			f.Constant = heapItem(l.blobs, row[2])
		}
	}
	const ofMethod, ofField, ofType, ofAssembly = 0, 1, 3, 14
	for row := range l.rows(customAttribute) {
		a := Attribute{Constructor: l.Member(methodToken(row[1]>>3<<1 | row[1]&1)), Arguments: heapItem(l.blobs, row[2])}
		switch parent := Token(row[0] >> 5); row[0] & 31 {
		case ofMethod:
			a.OfMember = at(l.Methods, parent)
		case ofField:
			a.OfMember = at(l.Fields, parent)
		case ofType:
			a.OfType = at(l.Defs, parent)
		}
		if a.Constructor != nil && (a.OfMember != nil || a.OfType != nil || row[0]&31 == ofAssembly) {
			l.Attributes = append(l.Attributes, a)
		}
	}
}

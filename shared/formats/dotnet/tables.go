package dotnet

import (
	"iter"
	"math/bits"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

// The metadata tables, in the order in which they are stored.
const (
	module = iota
	typeRef
	typeDef
	fieldPtr
	field
	methodPtr
	methodDef
	paramPtr
	param
	interfaceImpl
	memberRef
	constant
	customAttribute
	fieldMarshal
	declSecurity
	classLayout
	fieldLayout
	standAloneSig
	eventMap
	eventPtr
	event
	propertyMap
	propertyPtr
	property
	methodSemantics
	methodImpl
	moduleRef
	typeSpec
	implMap
	fieldRVA
	encLog
	encMap
	assembly
	assemblyProcessor
	assemblyOS
	assemblyRef
	assemblyRefProcessor
	assemblyRefOS
	file
	exportedType
	manifestResource
	nestedClass
	genericParam
	methodSpec
	genericParamConstraint
	unused = 63
)

type tables struct {
	counts  [64]uint32
	widths  [][]int
	data    [][]byte
	strings []byte
	// namesLeft bounds the text made from rows, which can all point at one long name.
	namesLeft int
	rowLimit  int
}

func (a *Assembly) readTables(streams map[string][]byte) *tables {
	const extraData = 0x40
	stream, ok := streams["#~"]
	if !ok {
		stream = streams["#-"]
	}
	t := &tables{strings: streams["#Strings"], namesLeft: maxNamesSize, rowLimit: maxRows}
	c := extent.Little(stream, 6)
	heaps, _, present, _ := c.U8(), c.U8(), c.U64(), c.U64()
	for table := range t.counts {
		if present>>table&1 == 1 {
			t.counts[table] = c.U32()
		}
	}
	if heaps&extraData != 0 {
		c.U32()
	}
	t.widths = t.columnWidths(heaps)
	for table, widths := range t.widths {
		rowSize := 0
		for _, width := range widths {
			rowSize += width
		}
		t.data = append(t.data, c.Take(uint64(rowSize)*uint64(t.counts[table])))
	}
	if c.Short {
		a.Anomalies.Add("the .NET tables declare more rows than the file holds")
	}
	for _, table := range []int{typeRef, typeDef, memberRef, moduleRef, implMap, assemblyRef, manifestResource} {
		if t.counts[table] > maxRows {
			a.Missing.Add(coverage.Limit, "only the first %d rows of a .NET table were read", maxRows)
		}
	}
	return t
}

// columnWidths lays out the tables up to the last one that is read. An index widens with what it can point to.
func (t *tables) columnWidths(heaps uint8) [][]int {
	heap := func(bit uint8) int { return 2 + 2*int(heaps>>bit&1) }
	index := func(targets ...int) int {
		for _, table := range targets {
			if t.counts[table] >= 1<<(16-bits.Len(uint(len(targets)-1))) {
				return 4
			}
		}
		return 2
	}
	text, guid, blob := heap(0), heap(1), heap(2)
	anyType, anyMethod, implementation := index(typeDef, typeRef, typeSpec), index(methodDef, memberRef), index(file, assemblyRef, exportedType)
	attributed := index(methodDef, field, typeRef, typeDef, param, interfaceImpl, memberRef, module, declSecurity, property, event,
		standAloneSig, moduleRef, typeSpec, assembly, assemblyRef, file, exportedType, manifestResource, genericParam, genericParamConstraint, methodSpec)
	return [][]int{
		module:               {2, text, guid, guid, guid},
		typeRef:              {index(module, moduleRef, assemblyRef, typeRef), text, text},
		typeDef:              {4, text, text, anyType, index(field), index(methodDef)},
		fieldPtr:             {index(field)},
		field:                {2, text, blob},
		methodPtr:            {index(methodDef)},
		methodDef:            {4, 2, 2, text, blob, index(param)},
		paramPtr:             {index(param)},
		param:                {2, 2, text},
		interfaceImpl:        {index(typeDef), anyType},
		memberRef:            {index(typeDef, typeRef, moduleRef, methodDef, typeSpec), text, blob},
		constant:             {2, index(field, param, property), blob},
		customAttribute:      {attributed, index(unused, unused, methodDef, memberRef, unused), blob},
		fieldMarshal:         {index(field, param), blob},
		declSecurity:         {2, index(typeDef, methodDef, assembly), blob},
		classLayout:          {2, 4, index(typeDef)},
		fieldLayout:          {4, index(field)},
		standAloneSig:        {blob},
		eventMap:             {index(typeDef), index(event)},
		eventPtr:             {index(event)},
		event:                {2, text, anyType},
		propertyMap:          {index(typeDef), index(property)},
		propertyPtr:          {index(property)},
		property:             {2, text, blob},
		methodSemantics:      {2, index(methodDef), index(event, property)},
		methodImpl:           {index(typeDef), anyMethod, anyMethod},
		moduleRef:            {text},
		typeSpec:             {blob},
		implMap:              {2, index(field, methodDef), text, index(moduleRef)},
		fieldRVA:             {4, index(field)},
		encLog:               {4, 4},
		encMap:               {4},
		assembly:             {4, 2, 2, 2, 2, 4, blob, text, text},
		assemblyProcessor:    {4},
		assemblyOS:           {4, 4, 4},
		assemblyRef:          {2, 2, 2, 2, 4, blob, text, text, blob},
		assemblyRefProcessor: {4, index(assemblyRef)},
		assemblyRefOS:        {4, 4, 4, index(assemblyRef)},
		file:                 {4, text, blob},
		exportedType:         {4, 4, text, text, implementation},
		manifestResource:     {4, 4, text, implementation},
		nestedClass:          {index(typeDef), index(typeDef)},
		genericParam:         {2, 2, index(typeDef, methodDef), text},
		methodSpec:           {anyMethod, blob},
	}
}

// rows yields each row's columns, in a slice that the next row overwrites.
func (t *tables) rows(table int) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		c, row := extent.Little(t.data[table], 0), make([]uint32, len(t.widths[table]))
		for range t.rowLimit {
			for column, width := range t.widths[table] {
				if width == 2 {
					row[column] = uint32(c.U16())
				} else {
					row[column] = c.U32()
				}
			}
			if c.Short || t.namesLeft < 0 || !yield(row) {
				return
			}
		}
	}
}

func (t *tables) text(index uint32) string {
	name := extent.Name(t.strings, uint64(index))
	t.namesLeft -= len(name)
	return name
}

// typeName serves TypeDef and TypeRef rows, which both hold a name and then a namespace.
func (t *tables) typeName(row []uint32) string {
	if namespace := t.text(row[2]); namespace != "" {
		return namespace + "." + t.text(row[1])
	}
	return t.text(row[1])
}

// Package dotnet reads the metadata, the IL and the resources of a .NET assembly (ECMA-335, partitions II and III).
package dotnet

import (
	"errors"
	"fmt"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/pe"
	"tribunal/shared/text"
)

const (
	maxMetadataSize = 128 << 20
	maxNamesSize    = 32 << 20
	maxStreams      = 64
	maxRows         = 200_000
	maxUserStrings  = 500_000
)

// ErrNotManaged means that the program has no .NET header.
var ErrNotManaged = errors.New("not a .NET assembly")

// Assembly is what the metadata declares.
type Assembly struct {
	Runtime, Name, Version string
	// MVID identifies one build of the module.
	MVID       string
	References []string
	Types      []string
	TypeRefs   []string
	// MemberRefs are written "System.Net.WebClient::DownloadData".
	MemberRefs  []string
	PInvokes    []PInvoke
	Resources   []Resource
	UserStrings []string
	Anomalies   extent.Notes
	// Missing names metadata that was past a limit.
	Missing coverage.Gaps

	file    *pe.File
	tables  *tables
	streams map[string][]byte
	entry   Token
}

// PInvoke is a native function that the assembly declares.
type PInvoke struct{ Library, Name string }

// Resource is a managed resource that is stored in the file.
type Resource struct {
	Name string
	extent.Extent
	RVA uint32
}

// Read parses the metadata of a managed program.
func Read(f *pe.File) (*Assembly, error) {
	if f.Directories[pe.DirCLR].RVA == 0 {
		return nil, ErrNotManaged
	}
	header := extent.Little(f.Data(f.Directories[pe.DirCLR].RVA, 72), 8)
	rva, size, flags, entry, resources := header.U32(), header.U32(), header.U32(), header.U32(), header.U32()
	data := f.Data(rva, min(size, maxMetadataSize))
	root := extent.Little(data, 0)
	if string(root.Take(4)) != "BSJB" {
		return nil, errors.New("the .NET header points to no metadata")
	}
	root.Take(8)
	a := &Assembly{Runtime: extent.Name(root.Take(uint64(root.U32())), 0)}
	if len(data) == maxMetadataSize {
		a.Missing.Add(coverage.Limit, "only the first %d MB of .NET metadata were read", maxMetadataSize>>20)
	} else if len(data) < int(size) {
		a.Anomalies.Add("only %d of %d bytes of .NET metadata could be read", len(data), size)
	}
	streams := a.readStreams(data, root)
	a.readUserStrings(streams["#US"])
	t := a.readTables(streams)
	a.readNames(t)
	a.file, a.tables, a.streams = f, t, streams
	const nativeEntry = 0x10
	if flags&nativeEntry == 0 {
		a.entry = Token(entry)
	}
	if guids := streams["#GUID"]; len(guids) >= 16 {
		c := extent.Little(guids, 0)
		a.MVID = fmt.Sprintf("%08x-%04x-%04x-%x-%x", c.U32(), c.U16(), c.U16(), c.Take(2), c.Take(6))
	}
	for row := range t.rows(manifestResource) {
		if at := resources + row[0]; row[3] == 0 && resources != 0 {
			a.Resources = append(a.Resources, Resource{t.text(row[2]), f.Locate(at+4, extent.Little(f.Data(at, 4), 0).U32()), at + 4})
		}
	}
	if t.namesLeft < 0 {
		a.Missing.Add(coverage.Limit, "only the first %d MB of .NET names were read", maxNamesSize>>20)
	}
	return a, nil
}

// readStreams chooses among streams of one name as the runtime does, since obfuscators add false ones: the last,
// unless the tables are in their uncompressed form.
func (a *Assembly) readStreams(data []byte, root *extent.Cursor) map[string][]byte {
	first, last := map[string][]byte{}, map[string][]byte{}
	root.U16()
	for range min(root.U16(), maxStreams) {
		offset, size, name := root.U32(), root.U32(), extent.Name(root.Rest, 0)
		root.Take(uint64(len(name)+4) &^ 3)
		last[name] = extent.Little(data, uint64(offset)).Take(uint64(size))
		if _, repeated := first[name]; repeated {
			a.Anomalies.Add("the .NET stream %.32q appears twice", name)
		} else {
			first[name] = last[name]
		}
	}
	if _, uncompressed := first["#-"]; uncompressed {
		return first
	}
	return last
}

func (a *Assembly) readNames(t *tables) {
	for row := range t.rows(assembly) {
		a.Name, a.Version = t.text(row[7]), fmt.Sprintf("%d.%d.%d.%d", row[1], row[2], row[3], row[4])
	}
	for row := range t.rows(assemblyRef) {
		a.References = append(a.References, t.text(row[6]))
	}
	for row := range t.rows(typeDef) {
		a.Types = append(a.Types, t.typeName(row))
	}
	for row := range t.rows(typeRef) {
		a.TypeRefs = append(a.TypeRefs, t.typeName(row))
	}
	for row := range t.rows(memberRef) {
		// Members of generic instances have a signature for a parent, and no name.
		if tag, index := row[0]&7, int(row[0]>>3); tag == 1 && index >= 1 && index <= len(a.TypeRefs) {
			a.MemberRefs = append(a.MemberRefs, a.TypeRefs[index-1]+"::"+t.text(row[1]))
			t.namesLeft -= len(a.TypeRefs[index-1])
		}
	}
	var modules []string
	for row := range t.rows(moduleRef) {
		modules = append(modules, t.text(row[0]))
	}
	for row := range t.rows(implMap) {
		if name, index := t.text(row[2]), int(row[3]); name != "" && index >= 1 && index <= len(modules) {
			a.PInvokes = append(a.PInvokes, PInvoke{modules[index-1], name})
		}
	}
}

func (a *Assembly) readUserStrings(heap []byte) {
	for c := extent.Big(heap, 1); len(c.Rest) > 0; {
		data := c.Take(uint64(Compressed(c)))
		if len(data) < 2 {
			continue
		}
		if len(a.UserStrings) == maxUserStrings {
			a.Missing.Add(coverage.Limit, "only the first %d .NET strings were read", maxUserStrings)
			return
		}
		a.UserStrings = append(a.UserStrings, text.UTF16LE.Decode(data))
	}
}

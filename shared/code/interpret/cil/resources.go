package cil

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/formats/dotnet"
)

// resource is an entry of a set of resources.
type resource struct {
	kind dotnet.EntryKind
	data []byte
}

// resourceManager reads the entries of one set.
type resourceManager map[string]resource

// manifestResource returns a copy of a resource, and whether there is one of that name.
func (m *machine) manifestResource(name string) ([]byte, bool) {
	m.Step(len(m.index.Resources) / 8)
	at := slices.IndexFunc(m.index.Resources, func(r dotnet.Resource) bool { return r.Name == name })
	if at < 0 {
		return nil, false
	}
	stored := m.index.Resources[at]
	m.Alloc(int(stored.Size))
	return m.index.Data(stored.RVA, uint32(stored.Size)), true
}

func (m *machine) resourceSet(name string) *resourceManager {
	if known := m.sets[name]; known != nil {
		return known
	}
	data, _ := m.manifestResource(name + ".resources")
	set, err := dotnet.ReadResourceSet(data)
	if err != nil {
		panic(untold{})
	}
	entries := resourceManager{}
	for _, e := range set.Entries {
		entries[e.Name] = resource{e.Kind, data[e.Value.Offset:e.Value.End()]}
	}
	m.sets[name] = &entries
	return &entries
}

func (c *libraryCall) ofResources() (value, bool) {
	if c.Name == ".ctor" && strings.HasSuffix(c.owner, "ResourceManager") {
		if r, isType := c.arg(0).ref.(*mirror); isType {
			return refer(c.resourceSet(r.typeOnly().Name)), true
		}
		return refer(c.resourceSet(c.text(0))), true
	}
	switch x := c.this.ref.(type) {
	case *resourceManager:
		return c.entry(x), true
	case *mirror:
		return c.ofManifest()
	}
	return value{}, false
}

func (c *libraryCall) stream(data []byte) value {
	return c.fromCore(clr.NewStream(data), dotnet.Named("System.IO.Stream"), 0)
}

func (c *libraryCall) entry(set *resourceManager) value {
	e, has := (*set)[c.text(0)]
	if !has {
		return unknown() // a satellite assembly may have it
	}
	c.Alloc(len(e.data))
	switch e.kind {
	case dotnet.TextEntry:
		return c.newText(string(e.data), 0)
	case dotnet.BytesEntry:
		return refer(byteArray(&interpret.Bytes{Data: slices.Clone(e.data)}, 0))
	case dotnet.StreamEntry:
		return c.stream(slices.Clone(e.data))
	}
	return unknown()
}

func (c *libraryCall) ofManifest() (value, bool) {
	switch c.Name {
	case "GetManifestResourceNames":
		var names []value
		for _, r := range c.index.Resources {
			names = append(names, c.newText(r.Name, 0))
		}
		return refer(c.arrayOf(dotnet.BuiltIn(dotnet.String), names)), true
	case "GetManifestResourceStream":
		name := c.text(len(c.args) - 1)
		if scope, isScoped := c.args[0].ref.(*mirror); isScoped {
			full := scope.typeOnly().Name
			name = full[:strings.LastIndexByte(full, '.')+1] + name
		}
		if data, has := c.manifestResource(name); has {
			return c.stream(data), true
		}
		return value{}, true
	}
	return value{}, false
}

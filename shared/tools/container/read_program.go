package container

import (
	"cmp"
	stdelf "debug/elf"
	"fmt"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/carve"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/macho"
	"tribunal/shared/formats/pe"
)

func programReaders() []reader {
	return []reader{
		{"pe", ofType("pe"), (*tree).readPE},
		{"elf", ofType("elf"), (*tree).readELF},
		{"macho", ofType("macho"), (*tree).readMachO},
		{"resources", isResourceSet, (*tree).readResourceSet},
		{"shortcut", ofType("lnk"), (*tree).readShortcut},
	}
}

// tableResources are the types of resource that are the program's own tables, and no files.
const tableResources = "STRING MENU DIALOG VERSION ACCELERATOR MESSAGETABLE GROUP_ICON GROUP_CURSOR MANIFEST"

// program is what the formats of native code have in common. What the loader maps is content, and the rest of the
// program proper is structure. A damaged program's gaps are its own reader's to state.
type program struct {
	*node
	parts []layout.Part
}

func newProgram(n *node, trailing ...extent.Extent) *program {
	from := int64(0)
	for _, part := range trailing {
		if part.Size > 0 {
			n.claims.Claim(coverage.Structure, from, part.Offset-from)
			from = part.End()
		}
	}
	n.claims.Claim(coverage.Structure, from, n.Size-from)
	return &program{node: n}
}

func (p *program) part(name string, at extent.Extent, role layout.Role) {
	if at.Size >= minLeftover {
		p.parts = append(p.parts, layout.Part{Name: name, Stored: at, Role: role})
	}
}

// dataSection makes a part of a section that is nothing but a script or a compressed stream.
func (p *program) dataSection(name string, at extent.Extent) {
	const maxChecked = 64
	p.sections = append(p.sections, at)
	if at.Size < minLeftover || len(p.sections) > maxChecked {
		return
	}
	if isScript(filetype.Identify(at.Reader(p), at.Size)) || carve.Unsigned(at.Reader(p), at.Size) != "" {
		p.part("section "+name, at, layout.Spare)
	}
}

func isDebugging(section string) bool {
	return strings.Contains(section, "debug") || strings.HasPrefix(section, "/") || strings.HasPrefix(section, "__DWARF")
}

func (t *tree) visitProgram(p *program) error {
	if err := t.openPacked(p.node); err != nil {
		return err
	}
	failure := t.visitPayloads(p)
	for _, run := range p.runsOf(unclaimed) {
		t.markUnsupported(p.node, run.Extent)
	}
	return cmp.Or(t.takeLayout(p.node, layout.Layout{Parts: p.parts}), failure)
}

func (t *tree) readPE(n *node) error {
	file, err := pe.Read(n, n.Size)
	if err != nil {
		return t.readOther(n)
	}
	p := newProgram(n, file.Trailing...)
	for _, section := range file.Sections {
		if !isDebugging(section.Name) {
			n.claim(coverage.Content, section.Extent)
		}
		if !section.Executable() {
			p.dataSection(section.Name, section.Extent)
		}
	}
	const certificateHeader = 8
	p.part("signature", extent.Extent{Offset: file.Certificates.Offset + certificateHeader, Size: file.Certificates.Size - certificateHeader}, layout.Interpreted)
	resources, _, _ := file.Resources()
	for _, resource := range resources {
		if !oneOf(resource.Type, tableResources) || carve.Signed(n.read(resource.Offset, minLeftover)) {
			p.part(fmt.Sprintf("resource %s/%s", resource.Type, resource.Name), resource.Extent, layout.Spare)
		}
	}
	if assembly, err := dotnet.Read(file); err == nil {
		for _, resource := range assembly.Resources {
			p.part("resource "+resource.Name, resource.Extent, layout.Spare)
		}
		p.parts = append(p.parts, decodedByIL(n)...)
	}
	return t.visitProgram(p)
}

func (t *tree) readELF(n *node) error {
	file, err := elf.Read(n, n.Size)
	if err != nil {
		return t.readOther(n)
	}
	p := newProgram(n, file.Overlay)
	for _, segment := range file.Segments {
		if segment.Type == stdelf.PT_LOAD {
			n.claim(coverage.Content, segment.Extent)
		}
	}
	for _, section := range file.Sections {
		holdsBytes := section.Type == stdelf.SHT_PROGBITS || section.Type == stdelf.SHT_NOTE
		switch {
		case section.Flags&stdelf.SHF_ALLOC != 0:
			n.claim(coverage.Content, section.Extent)
			if holdsBytes && section.Flags&stdelf.SHF_EXECINSTR == 0 {
				p.dataSection(section.Name, section.Extent)
			}
		case holdsBytes && !isDebugging(section.Name):
			p.part("section "+section.Name, section.Extent, layout.Spare)
		}
	}
	return t.visitProgram(p)
}

func (t *tree) readMachO(n *node) error {
	file, err := macho.Read(n, n.Size)
	if err != nil {
		return t.readOther(n)
	}
	p := newProgram(n, file.Overlay)
	for _, image := range file.Images {
		for _, segment := range image.Segments {
			// The first segment starts with the image's header, which is structure.
			if start := max(segment.Offset, image.Offset+minLeftover); !isDebugging(segment.Name) {
				n.claims.Claim(coverage.Content, start, segment.End()-start)
			}
		}
		for _, section := range image.Sections {
			if !section.HasInstructions() && !isDebugging(section.Name) {
				p.dataSection(section.Name, section.Extent)
			}
		}
	}
	return t.visitProgram(p)
}

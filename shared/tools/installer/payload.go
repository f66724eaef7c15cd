package installer

import (
	"io"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/autoit"
	"tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/install"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/macho"
	"tribunal/shared/formats/msi"
	"tribunal/shared/formats/netbundle"
	"tribunal/shared/formats/nsis"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/pe"
	"tribunal/shared/formats/pyinstaller"
	"tribunal/shared/formats/rpm"
	"tribunal/shared/tools"
)

// Payload is what a program carries for its own code to unpack.
type Payload struct {
	extent.Extent
	// Walk visits its files, once. It is nil for a self-extractor, whose archive is found as any other is.
	Walk func(*layout.Layout, archive.Visitor) error
	// Plan is nil when the format says nothing of what runs.
	Plan *install.Plan
}

// Plans returns what a file would run, for each kind of installer or package that it is.
func Plans(file *tools.File) (plans []*install.Plan, err error) {
	switch file.FileType {
	case "zip", "tar", "gzip", "deb":
		return install.OfArchive(file.FileType, file, file.Size), nil
	case "crx":
		zip, err := install.ZipOfCRX(file, file.Size)
		return install.OfArchive("zip", zip.Reader(file), zip.Size), err
	case "rpm":
		header, err := rpm.Read(file, file.Size)
		if err != nil {
			return nil, err
		}
		return []*install.Plan{header.Plan()}, nil
	case "ole":
		return planOfDatabase(file)
	}
	payloads, err := Payloads(file)
	for _, payload := range payloads {
		if payload.Plan != nil {
			plans = append(plans, payload.Plan)
		}
	}
	return plans, err
}

func planOfDatabase(file *tools.File) ([]*install.Plan, error) {
	if file.Subtype != "msi" {
		return nil, nil
	}
	compound, err := ole.Open(file, file.Size)
	if err != nil {
		return nil, err
	}
	database, err := msi.Open(compound, "")
	if err != nil {
		return nil, err
	}
	return []*install.Plan{database.Plan()}, nil
}

// Payloads finds those of a program, or of an installer's data that stands alone.
// An error means that one was recognised and cannot be opened.
func Payloads(file *tools.File) ([]Payload, error) {
	s := &search{r: file, size: file.Size}
	switch file.FileType {
	case "nsis", "autoit":
		s.inWindowsData(extent.Extent{Size: file.Size})
	case "pe":
		s.inPE()
	case "elf":
		s.inELF()
	case "macho":
		s.inMachO()
	}
	return s.found, s.err
}

type search struct {
	r     io.ReaderAt
	size  int64
	found []Payload
	err   error
}

func (s *search) inPE() {
	program, err := pe.Read(s.r, s.size)
	if err != nil {
		return
	}
	resources, _, _ := program.Resources()
	for _, resource := range resources {
		if resource.Type == "RCDATA" && string(resource.Bytes(s.r, int64(len(autoit.Mark)))) == autoit.Mark {
			s.inWindowsData(resource.Extent)
			break
		}
	}
	for _, trailing := range program.Trailing {
		if !s.inWindowsData(trailing) {
			s.inTail(trailing)
		}
	}
	if len(s.found) > 0 || s.err != nil {
		return
	}
	if plan := install.OfExtractor(s.r, program.Overlay, resources); plan != nil {
		s.found = append(s.found, Payload{Plan: plan})
	}
}

func (s *search) inELF() {
	program, err := elf.Read(s.r, s.size)
	if err != nil {
		return
	}
	for _, section := range program.Sections {
		if section.Name == "pydata" {
			s.inTail(section.Extent)
			break
		}
	}
	s.inTail(program.Overlay)
}

// inMachO looks in the last segment too, which is stretched over a payload so that it can be signed.
func (s *search) inMachO() {
	program, err := macho.Read(s.r, s.size)
	if err != nil {
		return
	}
	for _, image := range program.Images {
		if last := len(image.Segments) - 1; last >= 0 {
			s.inTail(image.Segments[last].Extent)
		}
	}
	s.inTail(program.Overlay)
}

// isOwn is false of a payload that belongs to another program, which is stored whole in the range before it.
func (s *search) isOwn(within extent.Extent, start int64) bool {
	return extent.Index(s.r, "PE\x00\x00", within.Offset, start) == start
}

func (s *search) inWindowsData(within extent.Extent) (found bool) {
	if start, ok := nsis.Find(s.r, within); ok && s.isOwn(within, start) {
		data, err := nsis.Open(s.r, extent.Extent{Offset: start, Size: within.End() - start})
		if err != nil {
			s.err = err
		} else {
			s.found = append(s.found, Payload{data.Extent, data.Walk, &data.Plan})
		}
		return true
	}
	script, ok := autoit.Find(s.r, within)
	if ok && s.isOwn(within, script.Offset) {
		s.found = append(s.found, Payload{script.Extent, script.Walk, script.Plan()})
		return true
	}
	return false
}

// inTail looks for the payloads that programs of any system have.
func (s *search) inTail(within extent.Extent) {
	if within.Size == 0 {
		return
	}
	if frozen, ok := pyinstaller.Find(s.r, within); ok && frozen.Offset >= within.Offset && s.isOwn(within, frozen.Offset) {
		s.found = append(s.found, Payload{frozen.Extent, frozen.Walk, frozen.Plan()})
	} else if bundle, ok := netbundle.Find(s.r, within.Offset, within.End()); ok {
		s.found = append(s.found, Payload{Extent: bundle.Extent, Walk: bundle.Walk})
	}
}

package container

import (
	"bytes"
	"fmt"
	"io"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/elf"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/macho"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/pe"
	"tribunal/shared/routing"
	"tribunal/shared/sample"
)

// maxLead is how far into appended data a file is sought, behind the settings of a self-extractor.
const maxLead = 1 << 20

// programFiles visits what is appended to a program, and the programs and zips among its resources.
func programFiles(n *node, visit archive.Visitor) error {
	file, err := pe.Read(n.content, n.Size)
	if err != nil {
		return nil // the reader of programs reports it
	}
	for _, part := range file.Trailing {
		if err := appended("overlay", n.content, part, visit); err != nil {
			return err
		}
	}
	resources, _, _ := file.Resources()
	for _, resource := range resources {
		if !oneOf(string(n.read(resource.Offset, 2)), "MZ PK") {
			continue
		}
		name := fmt.Sprintf("resource %s/%s", resource.Type, resource.Name)
		if err := ifFile(name, io.NewSectionReader(n.content, resource.Offset, resource.Size), visit); err != nil {
			return err
		}
	}
	return nil
}

// appended visits the file that starts in the data's first mebibyte, if there is one. Programs that follow one
// another are each a file: if each held all the later ones, the pack would read the last once for every one.
func appended(name string, content io.ReaderAt, data extent.Extent, visit archive.Visitor) error {
	file, id := firstFile(content, data)
	for i := 1; isFile(id); i++ {
		next, nextID := nextProgram(content, file, id)
		file.Size -= next.Size
		numbered := name
		if i > 1 {
			numbered = fmt.Sprintf("%s-%d", name, i)
		}
		if err := visit(archive.Plain(numbered, file.Reader(content))); err != nil {
			return err
		}
		file, id = next, nextID
	}
	return nil
}

// firstFile returns the data from the first known signature on, or all of it.
func firstFile(content io.ReaderAt, data extent.Extent) (extent.Extent, sample.Identity) {
	id := routing.Identify(data.Reader(content), data.Size)
	if isFile(id) && id.FileType != "zip" {
		return data, id
	}
	lead := data.Bytes(content, maxLead)
	start := len(lead)
	for _, magic := range []string{"PK\x03\x04\x0a\x00", "PK\x03\x04\x14\x00", "7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07", "MSCF\x00\x00\x00\x00", "MZ\x90\x00\x03\x00", "%PDF-1.", ole.Signature} {
		if at := bytes.Index(lead[:start], []byte(magic)); at >= 0 {
			start = at
		}
	}
	if start == len(lead) {
		return data, id
	}
	data = extent.Extent{Offset: data.Offset + int64(start), Size: data.Size - int64(start)}
	return data, routing.Identify(data.Reader(content), data.Size)
}

// nextProgram returns the end of a program's bytes if that is another program, and otherwise nothing.
func nextProgram(content io.ReaderAt, file extent.Extent, id sample.Identity) (extent.Extent, sample.Identity) {
	var last extent.Extent
	switch id.FileType {
	case "pe":
		if program, err := pe.Read(file.Reader(content), file.Size); err == nil && len(program.Trailing) > 0 {
			last = program.Trailing[len(program.Trailing)-1]
		}
	case "elf", "macho":
		last = unixOverlay(file.Reader(content), file.Size)
	}
	if last.Offset > 0 && last.End() == file.Size {
		last.Offset += file.Offset
		if next, nextID := firstFile(content, last); oneOf(nextID.FileType, "pe elf macho") {
			return next, nextID
		}
	}
	return extent.Extent{}, sample.Identity{}
}

func unixOverlay(r io.ReaderAt, size int64) extent.Extent {
	if file, err := elf.Read(r, size); err == nil {
		return file.Overlay
	}
	if file, err := macho.Read(r, size); err == nil {
		return file.Overlay
	}
	return extent.Extent{}
}

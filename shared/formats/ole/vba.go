package ole

import (
	"bytes"
	"math/bits"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/fields"
	"tribunal/shared/formats/pcode"
)

// MaxSource bounds the VBA of one document.
const MaxSource = 32 << 20

// Module is the source of a VBA module, without its Attribute lines.
type Module struct {
	Name, Source string
	// Stream is the path of the stream that holds it.
	Stream string
	// Compiled is empty unless the compiled form, which Office prefers, says something else than the source.
	Compiled pcode.Module
}

// Modules returns the source of every VBA project in the file.
func (f *File) Modules() []Module {
	var modules []Module
	budget := MaxSource
	expand := func(compressed []byte) []byte {
		data := decompressVBA(compressed, budget)
		budget -= len(data)
		return data
	}
	projects := map[string]*project{}
	for _, entry := range f.Entries {
		name, folder := strings.ToLower(entry.Name()), entry.Folder()
		if entry.IsStream && (name == "dir" || name == "_vba_project") && projects[folder] == nil {
			projects[folder] = readProject(expand(f.Bytes(folder+"dir")), f.Bytes(folder+"_VBA_PROJECT"))
		}
	}
	for _, entry := range f.Entries {
		project, name := projects[entry.Folder()], strings.ToLower(entry.Name())
		if project == nil || !entry.IsStream || name == "dir" || name == "_vba_project" || strings.HasPrefix(name, "__srp_") {
			continue
		}
		data := f.read(entry)
		offset, listed := project.offsets[name]
		if !listed || offset >= len(data) || data[offset] != 1 {
			// The project does not say where the source is, but it always starts with the same word.
			offset = bytes.LastIndex(data, []byte("\x00Attribut")) - 3
		}
		if offset < 0 && !listed {
			continue
		}
		module := Module{Name: entry.Name(), Stream: entry.Path}
		if offset >= 0 {
			module.Source, data = withoutAttributes(expand(data[offset:])), data[:offset]
		}
		var err error
		module.Compiled, err = project.compiled.Read(data, module.Source)
		budget -= len(module.Compiled.Code)
		if budget <= 0 {
			f.Unread.Add(coverage.Limit, "its macros are past the limit of %d MiB", MaxSource>>20)
			return append(modules, module)
		}
		if err != nil {
			f.Unread.Add(coverage.Unsupported, "%v", err)
		} else if offset < 0 && module.Compiled.Code == "" {
			f.Unread.Add(coverage.Unsupported, "a VBA module has no source, and its compiled form is not read")
		}
		modules = append(modules, module)
	}
	return modules
}

// project is what a VBA project's dir and _VBA_PROJECT streams say.
type project struct {
	// offsets holds where the source starts in each module's stream.
	offsets  map[string]int
	compiled *pcode.Project
}

func readProject(dir, cache []byte) *project {
	const platform, projectVersion, streamName, wideStreamName, moduleOffset, windows64 = 0x01, 0x09, 0x1a, 0x32, 0x31, 3
	offsets, name, is64Bit := map[string]int{}, "", false
	for in := fields.Reader(dir); len(in) >= 6; {
		id := in.Number(2)
		record := in.Take(in.Number(4))
		switch id {
		case platform:
			is64Bit = record.Number(4) == windows64
		case projectVersion:
			in.Take(2) // this record is longer than it says
		case streamName:
			name = NarrowText(record)
		case wideStreamName:
			name = WideText(record)
		case moduleOffset:
			offsets[strings.ToLower(name)] = record.Number(4)
		}
	}
	return &project{offsets, pcode.Open(cache, is64Bit)}
}

func withoutAttributes(source []byte) string {
	var kept strings.Builder
	for line := range strings.Lines(NarrowText(bytes.ReplaceAll(source, []byte{0}, nil))) {
		if !strings.HasPrefix(line, "Attribute VB_") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(kept.String(), "\r\n", "\n"))
}

// decompressVBA expands the container of MS-OVBA 2.4.1, to about limit bytes at most.
func decompressVBA(data []byte, limit int) (out []byte) {
	const chunkLen = 4096
	in := fields.Reader(data)
	if in.Number(1) != 1 {
		return nil
	}
	for len(in) > 2 && len(out) < limit {
		header, start := in.Number(2), len(out)
		chunk := in.Take(header&0x0fff + 1)
		if header&0x8000 == 0 {
			out = append(out, chunk...)
			continue
		}
		for len(chunk) > 0 && len(out)-start < chunkLen {
			for flags := chunk.Number(1) | 0x100; flags > 1 && len(chunk) > 0; flags >>= 1 {
				if flags&1 == 0 {
					out = append(out, chunk.Take(1)...)
					continue
				}
				token, offsetBits := chunk.Number(2), min(max(bits.Len(uint(max(len(out)-start-1, 0))), 4), 12)
				back := token>>(16-offsetBits) + 1
				if back > len(out) {
					return out
				}
				for range token&(0xffff>>offsetBits) + 3 {
					out = append(out, out[len(out)-back])
				}
			}
		}
	}
	return out
}

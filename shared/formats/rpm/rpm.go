// Package rpm reads the headers of an RPM package: where its payload is, and which scripts it runs.
package rpm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/install"
	"tribunal/shared/formats/layout"
)

const (
	leadLen, introLen, entryLen = 96, 16, 16
	maxHeader                   = 64 << 20
	// The tags that are read, apart from those of scripts.
	nameTag, versionTag, modesTag, baseNamesTag, capabilitiesTag = 1000, 1001, 1030, 1117, 5010
)

// scriptTags pairs the tag of each kind of script with that of its interpreter.
var scriptTags = [...]struct {
	hook            string
	script, program uint32
}{
	{"pretrans", 1151, 1153}, {"pre", 1023, 1085}, {"post", 1024, 1086}, {"posttrans", 1152, 1154},
	{"preuntrans", 5103, 5105}, {"preun", 1025, 1087}, {"postun", 1026, 1088}, {"postuntrans", 5104, 5106}, {"verifyscript", 1079, 1091},
	{"trigger", 1065, 1092}, {"filetrigger", 5066, 5067}, {"transfiletrigger", 5076, 5077},
}

// Package is the main header, and the place of the compressed archive behind it.
type Package struct {
	index, store []byte
	payload      extent.Extent
}

// Read passes over the lead and the signatures, and reads the header.
func Read(r io.ReaderAt, size int64) (*Package, error) {
	p, at := &Package{}, int64(leadLen)
	for range 2 {
		at = (at + 7) &^ 7
		intro := extent.Big(extent.Within(uint64(at), introLen, size).Bytes(r, introLen), 0)
		magic, indexLen, storeLen := intro.Take(8), entryLen*int64(intro.U32()), int64(intro.U32())
		switch end := at + introLen + indexLen + storeLen; {
		case intro.Short:
			return nil, io.ErrUnexpectedEOF
		case !bytes.HasPrefix(magic, []byte("\x8e\xad\xe8\x01")):
			return nil, errors.New("its RPM header is malformed")
		case end > size:
			return nil, io.ErrUnexpectedEOF
		case indexLen+storeLen > maxHeader:
			return nil, fmt.Errorf("its header is %w of %d MiB", archive.ErrLimit, maxHeader>>20)
		}
		header := extent.Big(extent.Extent{Offset: at + introLen, Size: indexLen + storeLen}.Bytes(r, maxHeader), 0)
		p.index, p.store = header.Take(uint64(indexLen)), header.Rest
		at += introLen + indexLen + storeLen
	}
	p.payload = extent.Extent{Offset: at, Size: size - at}
	return p, nil
}

// Layout claims the headers, and has the payload as its part.
func (p *Package) Layout() layout.Layout {
	taken := layout.Layout{Parts: []layout.Part{{Name: "payload", Stored: p.payload, Role: layout.Member}}}
	taken.Claim(coverage.Content, 0, p.payload.Offset)
	return taken
}

// find returns the store from a tag's value on, and how many items that has.
func (p *Package) find(wanted uint32) (value *extent.Cursor, count uint32) {
	for index := extent.Big(p.index, 0); len(index.Rest) > 0; {
		tag, _, offset, count := index.U32(), index.U32(), index.U32(), index.U32()
		if tag == wanted {
			return extent.Big(p.store, uint64(offset)), count
		}
	}
	return extent.Big(nil, 0), 0
}

func (p *Package) texts(tag uint32) (texts []string) {
	const most = 1 << 20
	value, count := p.find(tag)
	for rest := value.Rest; len(texts) < int(min(count, most)) && len(rest) > 0; {
		var text []byte
		text, rest, _ = bytes.Cut(rest, []byte{0})
		texts = append(texts, string(text))
	}
	return texts
}

func at(texts []string, index int) string {
	if index < len(texts) {
		return texts[index]
	}
	return ""
}

// Plan lists the scripts, and the files that run with raised privileges.
func (p *Package) Plan() *install.Plan {
	plan := &install.Plan{Kind: "RPM", Name: at(p.texts(nameTag), 0), Version: at(p.texts(versionTag), 0)}
	for _, tags := range scriptTags {
		scripts, programs := p.texts(tags.script), p.texts(tags.program)
		if len(scripts) == 0 && at(programs, 0) != "/bin/sh" {
			plan.Add(install.Step{Hook: tags.hook, Command: strings.Join(programs, " "), Language: install.Shell})
		}
		for i, script := range scripts {
			plan.Add(install.Step{Hook: tags.hook, Script: script, Language: languageOf(at(programs, i))})
		}
	}
	const setUser, setGroup, regular, typeBits = 0o4000, 0o2000, 0o100000, 0o170000
	modes, _ := p.find(modesTag)
	capabilities := p.texts(capabilitiesTag)
	for i, name := range p.texts(baseNamesTag) {
		if mode := modes.U16(); mode&typeBits == regular && mode&(setUser|setGroup) != 0 {
			install.Note(&plan.Permissions, "set-id "+name)
		}
		if granted := at(capabilities, i); granted != "" {
			install.Note(&plan.Permissions, granted+" "+name)
		}
	}
	return plan
}

func languageOf(program string) install.Language {
	switch name := path.Base(program); {
	case program == "" || strings.HasSuffix(name, "sh"):
		return install.Shell
	case strings.Contains(name, "python"):
		return install.Python
	}
	return ""
}

// Package pyinstaller reads the archive that PyInstaller puts in a program, and the archive of modules inside it.
package pyinstaller

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/install"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/marshal"
)

const (
	cookieMark = "MEI\x0c\x0b\x0a\x0b\x0e"
	// cookieLen is the mark, four numbers, and the name of Python's library.
	cookieLen      = 88
	entryHeaderLen = 18
	maxDirectory   = 16 << 20
)

// Archive is an open archive.
type Archive struct {
	extent.Extent
	r         io.ReaderAt
	version   marshal.Version
	directory extent.Extent
	entries   []entry
	// err says why the entries end early.
	err error
}

type entry struct {
	name     string
	stored   extent.Extent
	isPacked bool
	// kind is 's' for a script, 'm' or 'M' for a module, 'z' for an archive of modules, and 'o' for an option.
	kind byte
}

// Find opens the archive whose cookie is in the range, if there is one.
func Find(r io.ReaderAt, within extent.Extent) (*Archive, bool) {
	const mostTries = 64
	at := within.Offset
	for range mostTries {
		if at = extent.Index(r, cookieMark, at, within.End()); at == within.End() {
			break
		}
		if a, ok := openAt(r, at); ok {
			return a, true
		}
		at++
	}
	return nil, false
}

func openAt(r io.ReaderAt, cookieAt int64) (*Archive, bool) {
	cookie := extent.Big(extent.Extent{Offset: cookieAt, Size: cookieLen}.Bytes(r, cookieLen), uint64(len(cookieMark)))
	length, directoryAt, directoryLen, version := int64(cookie.U32()), int64(cookie.U32()), int64(cookie.U32()), cookie.U32()
	a := &Archive{Extent: extent.Extent{Offset: cookieAt + cookieLen - length, Size: length}, r: r, version: marshal.Version(version)}
	if version < 100 {
		a.version = marshal.Version(version/10*100 + version%10)
	}
	if cookie.Short || a.Offset < 0 || directoryLen < entryHeaderLen || directoryAt+directoryLen > length-cookieLen || a.version < 200 || a.version > 399 {
		return nil, false
	}
	a.directory = extent.Extent{Offset: a.Offset + directoryAt, Size: directoryLen}
	if directoryLen > maxDirectory {
		a.err = fmt.Errorf("its directory is %w of %d MiB", archive.ErrLimit, maxDirectory>>20)
	}
	for rest := extent.Big(a.directory.Bytes(r, maxDirectory), 0); len(rest.Rest) > 0 && a.err == nil; {
		entryLen, offset, size := uint64(rest.U32()), int64(rest.U32()), int64(rest.U32())
		rest.U32() // the expanded size
		e := entry{stored: extent.Extent{Offset: a.Offset + offset, Size: size}, isPacked: rest.U8() != 0, kind: rest.U8()}
		e.name = strings.ReplaceAll(extent.Name(rest.Take(entryLen-entryHeaderLen), 0), `\`, "/")
		if rest.Short || offset+size > length {
			a.err = errors.New("its PyInstaller directory is damaged")
			break
		}
		a.entries = append(a.entries, e)
	}
	return a, true
}

// Plan names the scripts that the program starts, apart from those that PyInstaller adds to each.
func (a *Archive) Plan() *install.Plan {
	plan := &install.Plan{Kind: "PyInstaller"}
	for _, e := range a.entries {
		if e.kind == 's' && !strings.HasPrefix(e.name, "pyiboot") && !strings.HasPrefix(e.name, "pyi_rth_") {
			plan.Add(install.Step{Hook: "start", File: e.name + ".pyc"})
		}
	}
	return plan
}

// Walk visits the entries. Code gets the header that makes a .pyc file of it.
func (a *Archive) Walk(claims *layout.Layout, visit archive.Visitor) error {
	claims.Claim(coverage.Structure, a.directory.Offset, a.directory.Size)
	claims.Claim(coverage.Structure, a.End()-cookieLen, cookieLen)
	for _, e := range a.entries {
		var err error
		switch {
		case e.stored.Size == 0:
		case e.kind == 'z' && !e.isPacked:
			err = WalkModules(a.r, e.stored, a.key(), claims, func(module archive.Entry) error {
				module.Name = e.name + "/" + module.Name
				return visit(module)
			})
		case e.kind == 's' || e.kind == 'm' || e.kind == 'M':
			e.name += ".pyc"
			err = e.visit(a.r, marshal.Header(a.version.Magic()), claims, visit)
		default:
			err = e.visit(a.r, nil, claims, visit)
		}
		if err != nil {
			return err
		}
	}
	return a.err
}

// visit claims only as much as the entry's stream takes. The header is put before content that is bare code.
func (e entry) visit(r io.ReaderAt, header []byte, claims *layout.Layout, visit archive.Visitor) error {
	named := func(inner archive.Entry) error {
		return visit(archive.Entry{Name: e.name, Extract: func(consume archive.Consumer) (string, error) {
			return inner.Extract(func(content io.Reader) error { return consume(withHeader(header, content)) })
		}})
	}
	if !e.isPacked {
		claims.Claim(coverage.Piece, e.stored.Offset, e.stored.Size)
		return named(archive.Plain("", e.stored.Reader(r)))
	}
	return archive.AccountAt("zlib", r, e.stored, claims, named)
}

func withHeader(header []byte, content io.Reader) io.Reader {
	if header == nil {
		return content
	}
	first := make([]byte, 4)
	n, _ := io.ReadFull(content, first) // an error shows again at the next read
	if _, hasOwn := marshal.VersionOf(first); hasOwn || first[0]&0x7f != 'c' {
		header = nil
	}
	return io.MultiReader(bytes.NewReader(header), bytes.NewReader(first[:n]), content)
}

package container

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/store/diskfull"
	"tribunal/shared/tools"
)

// maxUnpackings bounds the files of one tree that go to the engine, since each starts a process.
const maxUnpackings = 100

// Engines does for a tree what Go does not. The file that each method is given is the submitted one.
// An engine that is not installed gives tools.Unavailable.
type Engines interface {
	Unpack(ctx context.Context, file *tools.File, job Unpacking) (Extraction, error)
	// ReadsText reports whether the optional engine behind ReadText is there.
	ReadsText(file *tools.File) bool
	ReadText(ctx context.Context, file *tools.File, picture *image.Gray) (string, error)
}

// Unpacker is a program of the engine.
type Unpacker string

// The engine's programs.
const (
	SevenZip    Unpacker = "7zip"
	InnoExtract Unpacker = "innoextract"
	UPX         Unpacker = "upx"
)

// Unpacking asks for one file of the tree to be opened, one layer deep.
type Unpacking struct {
	With      Unpacker
	Content   *tools.File
	Passwords []string
	// MaxBytes and MaxFiles are what is left of the tree's limits.
	MaxBytes int64
	MaxFiles int
}

// Extraction is what the engine got out of a file.
type Extraction struct {
	// Archive is the range that the program took for the archive, and PackedBytes is how much of that the members fill.
	Archive     extent.Extent `json:"archive"`
	PackedBytes int64         `json:"packed_bytes"`
	Password    string        `json:"password"`
	Problems    []Problem     `json:"problems"`
	// Members is a tar archive, which the caller closes.
	Members TarFile `json:"-"`
}

// Problem is why the engine did not get everything out.
type Problem struct {
	Cause  coverage.Cause `json:"cause"`
	Detail string         `json:"detail"`
}

// TarFile holds the members.
type TarFile interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// extracted is an Extraction with its members listed.
type extracted struct {
	Extraction
	members []extractedMember
}

type extractedMember struct {
	name, link string
	at         extent.Extent
}

var errNoEngine = tools.Unavailable("the unpacker engine is not installed", "")

func (t *tree) askEngine(n *node, with Unpacker) (*extracted, error) {
	if t.engines == nil {
		return nil, errNoEngine
	}
	if t.unpackings == maxUnpackings {
		return nil, fmt.Errorf("it is %w of %d files for the unpacker engine", archive.ErrLimit, maxUnpackings)
	}
	job := Unpacking{With: with, Content: n.File, Passwords: values(n.passwords), MaxBytes: t.spool.left, MaxFiles: t.limits.files - t.examined}
	result, err := t.engines.Unpack(t.ctx, t.root.File, job)
	if !isUnavailable(err) {
		t.unpackings++
	}
	if err != nil {
		return nil, err
	}
	found := &extracted{Extraction: result}
	for list := tar.NewReader(result.Members); ; {
		header, err := list.Next()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, errors.Join(err, result.Members.Close())
		}
		offset, _ := result.Members.Seek(0, io.SeekCurrent) // it cannot fail
		found.members = append(found.members, extractedMember{header.Name, header.Linkname, extent.Extent{Offset: offset, Size: header.Size}})
	}
}

func (e *extracted) entry(m extractedMember) archive.Entry {
	return archive.Entry{Name: m.name, Link: m.link, Extract: func(consume archive.Consumer) (string, error) {
		return e.Password, consume(m.at.Reader(e.Members))
	}}
}

func isUnavailable(err error) bool {
	failure, typed := errors.AsType[*tools.Error](err)
	return typed && failure.Status == tools.StatusUnavailable
}

// engineGap words an error of askEngine. What is no fault of the file's or the engine's also ends the tool.
func (t *tree) engineGap(what string, err error) coverage.Gap {
	switch failure, typed := errors.AsType[*tools.Error](err); {
	case isUnavailable(err):
		return coverage.Gap{Cause: coverage.Unsupported, Detail: what + " needs an engine, and " + failure.Message, Remedy: coverage.InstallEngine}
	case typed:
		return coverage.NewGap(coverage.Failed, failure.Message)
	case errors.Is(err, archive.ErrLimit):
		return archive.GapOf(err)
	case diskfull.Is(err) || t.ctx.Err() != nil:
		t.fatal = err
	}
	return coverage.NewGap(coverage.Failed, "the unpacker engine could not be reached")
}

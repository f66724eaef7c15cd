// Package container holds `unpack`, which opens a file's whole tree and accounts for every byte of it.
//
// A file's reader claims what it understood and hands over its parts. Whatever is left takes one path: it is searched
// for files and streams, and then is a file in its turn. Every leaf is scanned, and dense bytes that nothing opens are a gap.
package container

import (
	"context"
	"fmt"
	"os"

	"tribunal/shared/ioc"
	"tribunal/shared/store/diskfull"
	"tribunal/shared/tools"
)

// Tools lists this family's tools.
func Tools() []tools.Tool { return []tools.Tool{unpackTool(defaultLimits, readers())} }

// Unpacked is the output of `unpack`.
type Unpacked struct {
	tools.Facts
	tools.Tree
	// Files counts the members, attachments and other whole files in the tree. Entries lists the first of them, and all the children.
	Files   int     `json:"files"`
	Entries []Entry `json:"entries,omitempty"`
	// MoreIndicators are the first of those in the files that have no pack of their own. OmittedIndicators counts the rest.
	MoreIndicators    []ioc.Sighting `json:"more_indicators,omitempty"`
	OmittedIndicators int            `json:"omitted_indicators,omitempty"`
}

// Entry is a file at any depth of the tree.
type Entry struct {
	Path     []string `json:"path"`
	Size     int64    `json:"size"`
	SHA256   string   `json:"sha256,omitempty"`
	FileType string   `json:"file_type,omitempty"`
	Hidden   bool     `json:"hidden,omitempty"`
	Link     string   `json:"link,omitempty"`
	// OpenedWith says which password opened it. One that the user gave is not quoted.
	OpenedWith string `json:"opened_with,omitempty"`
	Problem    string `json:"problem,omitempty"`
}

// limits are shared by the whole tree.
type limits struct {
	depth, files int
	// These many get a pack of their own: files that show something, programs, and other files that can act.
	shown, programs, quiet int
	// The tree may expand to ratio times the submitted file, to no less than floor and no more than bytes.
	ratio, floor, bytes int64
	// text bounds what the matchers read of the files inside, so that unpack ends within a tool's time.
	text int64
	// code does the same for the programs that get no pack.
	code int64
}

// One layer of deflate reaches a ratio of 1,032, so a program that is padded with zeros still comes out.
var defaultLimits = limits{
	depth: 12, files: 200_000, shown: 50, programs: 100, quiet: 25,
	ratio: 1100, floor: 256 << 20, bytes: 2 << 30, text: 256 << 20, code: 128 << 20,
}

// UnpackWith returns `unpack` for a host that has engines.
func UnpackWith(engines Engines) tools.Tool { return unpackToolWith(defaultLimits, readers(), engines) }

func unpackTool(bounds limits, all []reader) tools.Tool { return unpackToolWith(bounds, all, nil) }

func unpackToolWith(bounds limits, all []reader, engines Engines) tools.Tool {
	return tools.New(tools.Spec{
		Name:    "unpack",
		Version: "3",
		Description: "Opens every member, stream, attachment, resource and leftover at every depth, and accounts for each byte. " +
			"Lists the entries, the children chosen for analysis, and the gaps.",
		Uses: []tools.Source{tools.Passwords},
	}, func(ctx context.Context, file *tools.File, _ tools.NoArgs) (Unpacked, error) {
		t := newTree(ctx, file, bounds, all)
		t.engines = engines
		defer t.spool.discard()
		t.open(t.root)
		if t.fatal == nil {
			t.fatal = t.finish()
		}
		if t.fatal != nil {
			return Unpacked{}, spoolFailure(t.fatal)
		}
		return t.Unpacked, nil
	})
}

// spoolFailure keeps local paths out of the ledger.
func spoolFailure(err error) error {
	if diskfull.Is(err) {
		return err
	}
	switch failure := err.(type) { //nolint:errorlint // these come straight from package os
	case *os.PathError:
		err = failure.Err
	case *os.LinkError:
		err = failure.Err
	default:
		return err
	}
	return tools.Failed(fmt.Sprintf("an extracted file could not be stored: %v", err), "check the disk, and run it again")
}

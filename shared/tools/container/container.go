// Package container holds the tools that open archives and other carriers.
package container

import (
	"context"
	"fmt"
	"os"

	"tribunal/shared/diskfull"
	"tribunal/shared/tools"
)

// Tools lists this family's tools.
func Tools() []tools.Tool { return []tools.Tool{unpackTool(defaultLimits)} }

// Unpacked is the output of `unpack`.
type Unpacked struct {
	tools.Facts
	tools.Tree
	// Files counts every file in the tree. Entries lists the first of them, and all the children.
	Files   int     `json:"files"`
	Entries []Entry `json:"entries,omitempty"`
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
	depth, files, children int
	// The tree may expand to ratio times the submitted file, to no less than floor and no more than bytes.
	ratio, floor, bytes int64
}

// One layer of deflate reaches a ratio of 1,032, so a program that is padded with zeros still comes out.
var defaultLimits = limits{depth: 12, files: 200_000, children: 100, ratio: 1100, floor: 256 << 20, bytes: 2 << 30}

func unpackTool(bounds limits) tools.Tool {
	return tools.New(tools.Spec{
		Name:    "unpack",
		Version: "1",
		Description: "Opens archives, disc images, mail attachments, overlays and embedded or smuggled files at every depth. " +
			"Lists the entries, the children chosen for analysis, and what stayed locked or unread.",
		Uses: []tools.Source{tools.Passwords},
	}, func(ctx context.Context, file *tools.File, _ tools.NoArgs) (Unpacked, error) {
		return unpack(ctx, file, bounds)
	})
}

func unpack(ctx context.Context, file *tools.File, bounds limits) (Unpacked, error) {
	t := newTree(ctx, file, bounds)
	defer t.spool.discard()
	t.open(&node{Sample: file.Sample, content: file, passwords: rootPasswords(file.Passwords), loose: true})
	if t.fatal != nil {
		return Unpacked{}, spoolFailure(t.fatal)
	}
	if t.Files == 0 && len(t.gaps) == 0 {
		return Unpacked{}, tools.NotApplicable("no other file was found inside this one")
	}
	if err := t.finish(); err != nil {
		return Unpacked{}, spoolFailure(err)
	}
	return t.Unpacked, nil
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

package container

import (
	"cmp"
	"errors"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/iso"
	"tribunal/shared/sample"
)

func archiveReaders() []reader {
	return []reader{
		{"archive", func(n *node) bool { return archive.Reads(formatOf(n.Identity)) }, (*tree).readArchive},
		{"disc", ofType("iso"), (*tree).readDisc},
		{"disk", ofType("vhd disk"), (*tree).readDisk},
		{"engine", needsEngine, (*tree).readWithEngine},
	}
}

// formatOf returns the name that packages archive and carve have for a type of file.
func formatOf(id sample.Identity) string {
	switch {
	case isPackage(id):
		return "zip"
	case id.FileType == "msg":
		return "ole"
	case id.FileType == "zst":
		return "zstd"
	}
	return id.FileType
}

// readArchive leaves to the engine the members, or the whole archive, whose compression Go lacks.
func (t *tree) readArchive(n *node) error {
	engine := secondOpinion{tree: t, n: n}
	defer engine.close()
	var held imageContents
	err := archive.Account(formatOf(n.Identity), n, n.Size, values(n.passwords), &n.claims, func(entry archive.Entry) error {
		held.add(entry)
		p := piece{Entry: engine.back(entry)}
		if entry.IsTable {
			p.role = spare
		}
		return t.visit(n, p)
	})
	if errors.Is(err, archive.ErrUnsupported) && held.files == 0 {
		return t.readWithEngine(n)
	}
	if n.FileType == "wim" {
		t.noteImage(n, held)
	}
	return err
}

func (t *tree) walk(n *node, format string, is role) error {
	return archive.Account(format, n, n.Size, values(n.passwords), &n.claims, func(entry archive.Entry) error {
		return t.visit(n, piece{Entry: entry, role: is})
	})
}

func (t *tree) readDisc(n *node) error {
	image, err := iso.Read(n, n.Size)
	if err != nil {
		return err
	}
	if len(image.Files) == 0 && slices.ContainsFunc(image.Unread, func(gap coverage.Gap) bool { return gap.Cause == coverage.Unsupported }) {
		return t.readWithEngine(n) // UDF with a metadata partition
	}
	n.claims.Claims = append(n.claims.Claims, image.Layout.Claims...)
	t.addGap(n, image.Unread...)
	for _, file := range image.Files {
		entry := archive.Entry{Name: cmp.Or(file.Name, "unnamed"), Hidden: file.Hidden}
		entry.Extract = func(consume archive.Consumer) (string, error) {
			return "", consume(archive.Exactly(file.Open(n), file.Size))
		}
		if err := t.visit(n, piece{Entry: entry}); err != nil {
			return err
		}
	}
	return nil
}

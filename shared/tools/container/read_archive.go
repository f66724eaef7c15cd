package container

import (
	"cmp"
	"io"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/iso"
	"tribunal/shared/sample"
)

func archiveReaders() []reader {
	return []reader{
		{"archive", func(n *node) bool { return archive.Reads(formatOf(n.Identity)) }, (*tree).readArchive},
		{"disc", ofType("iso"), (*tree).readDisc},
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

func (t *tree) readArchive(n *node) error { return t.walk(n, formatOf(n.Identity), member) }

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
	n.claims.Claims = append(n.claims.Claims, image.Layout.Claims...)
	t.addGap(n, image.Unread...)
	for _, file := range image.Files {
		entry := archive.Entry{Name: cmp.Or(file.Name, "unnamed"), Hidden: file.Hidden}
		entry.Extract = func(consume archive.Consumer) (string, error) {
			content := &io.LimitedReader{R: file.Open(n), N: file.Size}
			if err := consume(content); err != nil || content.N == 0 {
				return "", err
			}
			return "", io.ErrUnexpectedEOF
		}
		if err := t.visit(n, piece{Entry: entry}); err != nil {
			return err
		}
	}
	return nil
}

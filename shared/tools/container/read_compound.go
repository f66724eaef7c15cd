package container

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/mail"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/rtf"
	"tribunal/shared/tools/document"
)

// maxRichBody bounds what the compressed body of an Outlook message expands to. Its own reader states a lower limit.
const maxRichBody = 64 << 20

// readCompound visits the files that a compound file or an Outlook message packages, and then each of its streams.
func (t *tree) readCompound(n *node) error {
	file, err := ole.Open(n, n.Size)
	if err != nil {
		return err
	}
	defer func() { t.addGap(n, file.Unread...) }()
	file.ClaimTables(&n.claims)
	used, lockErr := file.Unlock(values(n.passwords))
	if lockErr != nil {
		t.miss(n, document.UnlockError(lockErr))
	}
	t.notePassword(n, used)
	if n.FileType == "msg" {
		err = t.visitOutlookAttachments(n)
	} else {
		err = t.visitPackaged(n, file)
	}
	if err != nil {
		return err
	}
	var macros []string
	for _, module := range file.Modules() {
		macros = append(macros, module.Stream)
	}
	for _, entry := range file.Entries {
		if !entry.IsStream {
			continue
		}
		content := file.ClaimStream(entry, &n.claims)
		if entry.Path == "EncryptedPackage" && file.HasEncryptedPackage() || file.IsLocked(entry) {
			continue
		}
		if err := t.visit(n, streamPiece(entry, content, slices.Contains(macros, entry.Path))); err != nil {
			return err
		}
	}
	return t.visitProse(n, file.Text())
}

func (t *tree) visitOutlookAttachments(n *node) error {
	message, err := mail.ParseMSG(n, n.Size)
	if err != nil {
		return err
	}
	return t.visitAttachments(n, message)
}

func (t *tree) visitPackaged(n *node, file *ole.File) error {
	if file.HasEncryptedPackage() {
		return t.visitDecrypted(n, file)
	}
	for _, object := range append(file.Packages(), file.SlideObjects()...) {
		if err := t.visit(n, pieceOf(cmp.Or(object.Name, "package"), bytes.NewReader(object.Data), member)); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) visitDecrypted(n *node, file *ole.File) error {
	plain, password, err := file.DecryptPackage(values(n.passwords))
	if err != nil {
		return document.UnlockError(err)
	}
	return t.visit(n, piece{Entry: archive.Entry{Name: "decrypted document", Extract: func(consume archive.Consumer) (string, error) {
		return password, consume(bytes.NewReader(plain))
	}}})
}

// streamPiece says what the document's reader has made of a stream already.
func streamPiece(entry ole.Entry, content *io.SectionReader, isMacro bool) piece {
	p := pieceOf(ole.InstallerName(entry.Path), content, spare)
	whole := func() []byte {
		data, _ := io.ReadAll(content)
		return data
	}
	switch name := strings.ToLower(entry.Name()); {
	case isMacro:
		p.role = interpreted
	case name == "project" || strings.HasPrefix(name, "__substg1.0_1013") || strings.HasPrefix(name, "__substg1.0_007d"):
		p.interpretedAs = "text html eml batch shell"
	case name == "__substg1.0_10090102" && content.Size() <= maxRichBody:
		p = pieceOf(p.Name, bytes.NewReader(rtf.Decompress(whole(), maxRichBody)), spare)
		p.interpretedAs = "rtf"
	case name == "\x01ole10native" && content.Size() <= maxRichBody:
		native := whole()
		object, _ := ole.ParsePackage(native[min(4, len(native)):])
		p = pieceOf(p.Name, around(native, object.Data), spare)
	}
	return p
}

// around returns a wrapping without the file inside it, which is a piece of its own.
func around(wrapping, inner []byte) io.Reader {
	before, after, _ := bytes.Cut(wrapping, inner)
	return io.MultiReader(bytes.NewReader(before), bytes.NewReader(after))
}

// isScattered reports whether a run of a compound file's streams ends at another sector that is in use. A stream's sectors
// need not follow one another, so a find that runs on from there only looks damaged, and is read whole with its stream.
func isScattered(n *node, runs claimList, streams layout.Claim) bool {
	return oneOf(n.FileType, "ole msg") && runs.at(streams.End()).Kind != unclaimed
}

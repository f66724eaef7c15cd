package container

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/drawing"
	"tribunal/shared/formats/picture"
	"tribunal/shared/formats/qr"
	"tribunal/shared/formats/script"
	"tribunal/shared/sample"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools/document"
)

const (
	// maxTreePixels is about forty photographs, or a hundred scanned pages.
	maxTreePixels = 480 << 20
	pictureTypes  = "png apng jpeg gif bmp tiff webp jp2 jpf jpx jxl avif heic heif"
)

// pictures is the state of the search for QR codes in one tree.
type pictures struct {
	left picture.Budget
	// links holds a code's address by the mail or document that shows it, and lured those whose words press their reader.
	links map[*node]string
	lured map[*node]bool
}

// codeSearch gathers the codes of one file.
type codeSearch struct {
	drawing.Sink
	found   qr.Found
	words   []string
	skipped []error
}

func (t *tree) newCodeSearch(n *node) *codeSearch {
	if t.pictures == nil {
		t.pictures = &pictures{left: maxTreePixels, links: map[*node]string{}, lured: map[*node]bool{}}
	}
	s := &codeSearch{}
	s.Budget = &t.pictures.left
	s.Visit = func(grey *image.Gray) {
		s.found.Add(qr.Search(grey))
		if t.showsWords(n) {
			words, err := t.wordsIn(grey)
			s.words = append(s.words, words)
			if err != nil {
				s.Skip(err)
			}
		}
	}
	s.Skip = func(err error) { s.skipped = append(s.skipped, err) }
	return s
}

// searchPictures seeks QR codes in a picture, and in a text or a page that may draw one.
func (t *tree) searchPictures(n *node) error {
	s := t.newCodeSearch(n)
	switch isPicture := oneOf(n.FileType, pictureTypes); {
	case n.mediaBytes > 0 || n.Subtype == document.CodeSubtype:
	case isPicture || n.FileType == sample.Unknown:
		err := picture.Decode(n, n.Size, qr.MinSide, s.Budget, s.Visit)
		if err != nil && isPicture || errors.Is(err, picture.ErrLimit) {
			s.Skip(err)
		}
	case isPage(n.FileType):
		drawing.Markup(script.Text(n.read(0, script.MaxSize)), s.Sink)
	case n.FileType == "text" && n.role != interpreted:
		drawing.Text(script.Text(n.read(0, script.MaxSize)), s.Sink)
	}
	err := t.visitCodes(n, s)
	t.noteLure(n)
	return err
}

// visitCodes makes a file of each code's text, and states what was not searched.
func (t *tree) visitCodes(n *node, s *codeSearch) error {
	if s.found.Cut {
		s.Skip(errTooManyMarks)
	}
	for _, reason := range s.skipped {
		t.trait("picture.not_searched", n, printable.Clip(reason.Error(), 120))
		// Long scans and albums are ordinary, but a picture that is sent by itself is the whole message.
		isSent := n.parent == nil || n.parent.isMail()
		if isSent && n.FileType != "pdf" && errors.Is(reason, picture.ErrLimit) {
			t.addGap(n, coverage.NewGap(coverage.Limit, "its pixels are past the limit of the search for QR codes"))
		}
	}
	if s.found.Damaged {
		t.trait("picture.unreadable_qr_code", n)
	}
	for i, content := range s.found.Texts {
		t.trait("picture.qr_code", n, content)
		if document.IsRemoteLink(content) {
			t.pictures.links[n.message()] = content
		}
		p := pieceOf(fmt.Sprintf("QR code %d", i+1), strings.NewReader(content+"\n"), prose)
		p.subtype = document.CodeSubtype
		if err := t.visit(n, p); err != nil {
			return err
		}
	}
	return t.visitWords(n, s.words)
}

var errTooManyMarks = errors.New("it has more shapes like a code's corners than are tried")

// message is the nearest mail or document that is or holds this file, or nil.
func (n *node) message() *node {
	for n != nil && !oneOf(n.FileType, "eml msg pdf rtf ooxml ole") && n.Subtype != "opendocument" {
		n = n.parent
	}
	return n
}

// noteLure joins a message's words with the address in its code, which are in different files of the tree.
// A message is the last of them to be read.
func (t *tree) noteLure(n *node) {
	message := n.message()
	if message == nil || t.onPiece != nil {
		return
	}
	if n.role == prose && n.Subtype != document.CodeSubtype && t.scan(n).isLure() {
		t.pictures.lured[message] = true
	}
	if n != message {
		return
	}
	if link := t.pictures.links[n]; link != "" && (t.pictures.lured[n] || t.scan(n).isLure()) {
		t.trait("picture.qr_code_in_lure", n, link)
	}
	delete(t.pictures.links, n)
	delete(t.pictures.lured, n)
}

// isLure takes more than a request to scan a code or to view a document, which tickets and invoices make too.
func (f *findings) isLure() bool {
	themes := slices.DeleteFunc([]string{"concept.asks_identity", "concept.bait", "concept.pressure"}, func(id string) bool { return !f.has(id) })
	return f.has("concept.account_trouble") || len(themes) > 1
}

package pdf

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/drawing"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// These bound the work of decoding every stream, of which none is kept. A larger file may do more.
const leastStreamed, streamedPerByte, maxStreamed = 1 << 30, 256, 4 << 30

type walker struct {
	*reader
	uses       map[*stream]use
	typesetter *typesetter
	visit      func(layout.Part) error
}

// Walk is Parse, and also hands over every part, one at a time so that memory stays bounded.
// An error from visit ends the walk and is returned. A part's Content is valid only until visit returns.
//
// Unless pictures is nil, it is given each image, and each drawing that may be a QR code.
// Attachments are not visited: they are in the Document. The streams of a locked file are claimed as coverage.Unread.
func Walk(data []byte, passwords []string, pictures *drawing.Sink, visit func(layout.Part) error) (*Document, []layout.Claim, error) {
	w := &walker{reader: read(data, passwords), visit: visit}
	w.renewBudgets(len(data), maxInflated)
	claims := w.claimSyntax(data)
	if w.Locked {
		return w.document(), claims, nil
	}
	w.renewBudgets(len(data), maxInflated)
	w.uses = w.findUses()
	pages := w.pages()
	for _, page := range pages {
		for _, s := range page.contents {
			w.uses[s] = pageUse
		}
	}
	w.typesetter = newTypesetter(w.file)
	if pictures != nil {
		w.typesetter.canvas = &drawing.Canvas{Sink: *pictures}
	}
	w.typesetter.readPages(pages, w.uses)
	w.renewBudgets(len(data), min(leastStreamed+streamedPerByte*int64(len(data)), maxStreamed))
	err := w.streams()
	if err == nil {
		err = w.prose()
	}
	return w.document(), claims, err
}

func (w *walker) prose() error {
	for _, item := range w.objects {
		if err := w.strings(item.value, "", item.number); err != nil {
			return err
		}
	}
	for _, trailer := range w.trailers {
		if err := w.strings(trailer, "", 0); err != nil {
			return err
		}
	}
	shown, others := &w.typesetter.shown, &w.typesetter.others
	if shown.Len()+others.Len() == 0 {
		return nil
	}
	return w.visit(layout.Part{Name: "text", Content: io.MultiReader(shown, others), Role: layout.Prose})
}

// renewBudgets starts a pass over the file, so that no pass is starved by an earlier one.
func (f *file) renewBudgets(fileSize int, inflated int64) {
	f.values, f.scanned = maxValues, 8*fileSize+2*maxInflated
	f.inflated, f.inflatedLimit = inflated, inflated
}

func (w *walker) streams() error {
	attachedUntil := 0
	for _, item := range w.objects {
		s, isStream := item.value.(*stream)
		// What stands inside an attachment is read with it.
		if !isStream || item.end <= attachedUntil && w.uses[s] == unknownUse {
			continue
		}
		w.scanned -= len(s.raw)
		if !w.withinBudget() {
			return nil
		}
		if w.attached[s] {
			attachedUntil = max(attachedUntil, item.end)
		}
		if err := w.stream(s); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) stream(s *stream) error {
	part := layout.Part{Name: fmt.Sprintf("object %d", s.number), Stored: s.stored()}
	steps, ok := w.steps(s.dictionary)
	if !ok || !w.canInflate() {
		return w.visit(part)
	}
	data := w.decrypted(s, steps)
	if w.uses[s] == imageUse {
		w.typesetter.renderImage(s.dictionary, data, steps)
	}
	p := w.open(data, steps, allStages)
	if w.uses[s] != unknownUse || w.unpacked[s] || w.crossReferences[s] {
		part.Role, part.IsDrawing = layout.Interpreted, w.uses[s] == pageUse || w.uses[s] == formUse
	}
	if !w.attached[s] {
		if err := w.handOver(part, s, p); err != nil {
			return err
		}
	}
	if w.cipher != nil && !bytes.Equal(data, s.raw) && isPlainText(s.raw) {
		if err := w.visit(layout.Part{Name: part.Name + ", as stored", Content: bytes.NewReader(s.raw)}); err != nil {
			return err
		}
	}
	return w.leftovers(part.Name, data, steps, p)
}

func (w *walker) handOver(part layout.Part, s *stream, p *pipeline) error {
	w.checkCoding(p.pending.filter, part.Stored)
	part.Content, part.MediaBytes = w.measure(s.dictionary, w.uses[s], p)
	if images := w.typesetter.inlineImages[s]; worthSeparating(images) {
		return w.separate(part, images)
	}
	if len(p.stages) == 0 && w.cipher == nil {
		part.Content = nil
	}
	return w.visit(part)
}

func (w *walker) checkCoding(filter name, stored extent.Extent) {
	if !slices.Contains([]name{"", "DCTDecode", "JPXDecode", "CCITTFaxDecode", "JBIG2Decode"}, filter) {
		gap := coverage.NewGap(coverage.Unsupported, fmt.Sprintf("a stream has the filter %.32q, which is not supported", filter))
		gap.Offset, gap.Bytes = stored.Offset, stored.Size
		w.Unread.Put(gap)
	}
}

// isPlainText tells a stream that was put into an encrypted file as it is, and that decrypting would only garble.
func isPlainText(data []byte) bool {
	const leastBytes = 24
	return len(data) >= leastBytes && !slices.ContainsFunc(data[:leastBytes], isBinary)
}

func isBinary(c byte) bool { return c > '~' || c == 0 || c < ' ' && !isSpace(c) }

// leftovers hands over what each filter did not use: all its input if that was faulty, or else what follows its end marker.
func (w *walker) leftovers(owner string, data []byte, steps []step, p *pipeline) error {
	if len(p.stages) > 0 {
		_, _ = io.Copy(io.Discard, p)
	}
	for i, stage := range slices.Backward(p.stages) {
		var err error
		switch {
		case !w.canInflate():
		case stage.faulty:
			err = w.visit(layout.Part{Name: owner + ", undecoded", Content: w.open(data, steps, i)})
		case stage.givesTail && skipToContent(stage.input):
			err = w.visit(layout.Part{Name: owner + ", after its end", Content: stage.input})
		}
		if err != nil {
			return err
		}
		if i > 0 {
			_, _ = io.Copy(io.Discard, stage.input)
		}
	}
	return nil
}

// skipToContent passes over line ends and spaces, and reports whether anything follows.
func skipToContent(input source) bool {
	for {
		c, err := input.ReadByte()
		if err != nil {
			return false
		}
		if c == 0 || !isSpace(c) {
			return input.UnreadByte() == nil
		}
	}
}

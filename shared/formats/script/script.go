// Package script reads scripts and undoes the common ways of hiding text in them.
//
// Nothing is run. Constant expressions are folded as a compiler would fold them, and encoded runs are
// decoded. What depends on a loop or a key is left to the interpreters.
package script

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/text"
)

const (
	// MaxSize is how much of a script is read: its start, and its end, which padding often pushes away.
	MaxSize  = 32 << 20
	tailSize = 4 << 20

	maxDepth   = 128
	maxLayers  = 5000
	maxBlobs   = 50_000
	maxDecoded = 128 << 20
)

// Read returns a file's text. When the file is too long, unread says which part is left out.
func Read(r io.ReaderAt, size int64) (content string, unread coverage.Gaps) {
	read := func(offset, length int64) []byte {
		data := make([]byte, length)
		n, _ := r.ReadAt(data, offset)
		return data[:n]
	}
	if size <= MaxSize {
		return Text(read(0, size)), nil
	}
	head, tailStart := read(0, MaxSize-tailSize), (size-tailSize)&^3
	encoding, mark := text.Sniff(head)
	middle := coverage.NewGap(coverage.Limit, fmt.Sprintf("%d bytes in the middle of the text are past the limit of %d MiB", size-MaxSize, MaxSize>>20))
	middle.Offset, middle.Bytes = MaxSize-tailSize, size-MaxSize
	return encoding.Decode(head[mark:]) + "\n" + encoding.Decode(read(tailStart, size-tailStart)), coverage.Gaps{middle}
}

// Text decodes UTF-8, UTF-16 or UTF-32.
func Text(data []byte) string {
	encoding, mark := text.Sniff(data)
	// A batch file may open with a false UTF-16 mark, which cmd skips, to look like Chinese in an editor.
	if head := data[mark:min(len(data), 256)]; mark == 2 && len(head) > 16 && printableShare(head) == 1 {
		encoding = text.UTF8
	}
	return encoding.Decode(data[mark:])
}

// Decoding is what was hidden in a script.
type Decoding struct {
	Layers []Layer
	Files  []File
	// Blobs are the media, and the bytes of no known kind, that were decoded.
	Blobs []File
	// Disguises counts the joins, character codes and slices that split up a word for no purpose.
	Disguises int
	// Opaque is the size of the largest encoded run that decoded to nothing known.
	Opaque int
	Unread coverage.Gaps
}

// Layer is text that was decoded from the script, or from an earlier layer.
type Layer struct {
	// Steps names each decoding that leads from the script to this text.
	Steps []string
	Text  string
	// Changed holds the lines that differ, when the layer is the text before it with its strings folded.
	Changed string
}

// Fresh returns what the layer adds to the text before it.
func (l Layer) Fresh() string { return cmp.Or(l.Changed, l.Text) }

// File is bytes that were decoded, such as a program, an archive or a document.
type File struct {
	Steps []string
	Kind  string
	Data  []byte
}

type decoder struct {
	Decoding
	seen   map[[sha256.Size]byte]bool
	budget int
	runs   runDecoder
}

// Decode finds the layers of a script. The language is a file type such as "javascript", or empty.
func Decode(source, language string) Decoding {
	d := &decoder{seen: map[[sha256.Size]byte]bool{}, budget: maxDecoded}
	d.decode(source, language, nil, 0)
	return d.Decoding
}

// Classify says what some bytes are, and inflates them if they are compressed.
func Classify(data []byte, steps []string) File {
	found := new(runDecoder).classify(data, slices.Clip(steps)...)
	if found.cut || len(found.rest) > 0 {
		return File{steps, kindStream, data}
	}
	return File{found.steps, found.kind, found.data}
}

// IsBlob reports whether the bytes are media, a stream or of no known kind.
func (f File) IsBlob() bool { return f.Kind == "" || f.Kind == kindMedia || f.Kind == kindStream }

// Runs decodes the long encoded runs in data, where nothing is folded and no layer is followed. Its zero value is ready for use.
type Runs struct {
	decoder runDecoder
	Unread  coverage.Gaps
}

// In yields what the runs of a text decode to.
func (r *Runs) In(source string) iter.Seq[File] {
	return func(yield func(File) bool) {
		for found := range r.decoder.find(source, source, minWrapped) {
			if found.cut {
				r.Unread.Add(coverage.Limit, "it decodes to more than the limit of %d MiB", maxInflated>>20)
			}
			if !yield(File{found.steps, found.kind, found.data}) {
				return
			}
		}
	}
}

// IsText reports whether the bytes read as text.
func (f File) IsText() bool { return f.Kind == kindText }

func (d *decoder) decode(source, language string, steps []string, depth int) {
	folded := fold(source, language)
	if folded.exhausted {
		d.Unread.Add(coverage.Limit, "its strings expand past the limit of work")
	}
	d.Disguises += folded.disguises
	if len(folded.steps) > 0 && folded.text != source {
		changed := changedLines(source, folded.text)
		if !d.add(Layer{slices.Concat(steps, folded.steps), folded.text, changed}) {
			return
		}
	}
	if depth == maxDepth {
		d.Unread.Add(coverage.Limit, "it is encoded more than the limit of %d times over", maxDepth)
		return
	}
	for code := range encoderBlocks(source) {
		path := slices.Concat(steps, []string{StepEncoder})
		if !d.add(Layer{Steps: path, Text: code}) {
			return
		}
		d.decode(code, "", path, depth+1)
	}
	for found := range d.runs.find(folded.text, source, minRun) {
		digest := sha256.Sum256(found.data)
		if d.seen[digest] {
			continue
		}
		d.seen[digest] = true
		path := slices.Concat(steps, found.steps)
		d.budget -= len(found.data)
		if d.budget < 0 || found.cut || len(d.Files) == maxLayers || len(d.Blobs) == maxBlobs {
			d.Unread.Add(coverage.Limit, "it decodes to more than the limit of %d MiB or %d files", maxDecoded>>20, maxLayers)
			return
		}
		switch found.kind {
		case kindText:
			if content := Text(found.data); d.add(Layer{Steps: path, Text: content}) {
				d.decode(content, "", path, depth+1)
			}
		case "":
			d.Opaque = max(d.Opaque, len(found.data))
			d.Blobs = append(d.Blobs, File{Steps: path, Data: found.data})
		case kindMedia, kindStream:
			d.Blobs = append(d.Blobs, File{path, found.kind, found.data})
		default:
			d.Files = append(d.Files, File{path, found.kind, found.data})
		}
	}
}

func (d *decoder) add(layer Layer) bool {
	if len(d.Layers) == maxLayers {
		d.Unread.Add(coverage.Limit, "it has more than the limit of %d encoded texts", maxLayers)
		return false
	}
	d.Layers = append(d.Layers, layer)
	return true
}

func changedLines(before, after string) string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[line] = true
	}
	var changed strings.Builder
	for line := range strings.Lines(after) {
		if !old[line] {
			changed.WriteString(line)
		}
	}
	return changed.String()
}

func printableShare(data []byte) float64 {
	count := 0
	for _, b := range data {
		if b >= ' ' && b < 0x7f || b == '\n' || b == '\r' || b == '\t' {
			count++
		}
	}
	return float64(count) / float64(max(len(data), 1))
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
func isHex(b byte) bool    { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'f' }
func isWord(b byte) bool   { return isLetter(b) || isDigit(b) || b == '_' || b == '$' }

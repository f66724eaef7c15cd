package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/carve"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/sample"
	"tribunal/shared/text"
)

const (
	// Leftovers under minLeftover bytes, and those past the first maxLeftovers of a file, are read together as its slack.
	minLeftover, maxLeftovers = 32, 256
	// A run of minPadding equal bytes is padding, and less than minSlack bytes in all is alignment.
	minPadding, minSlack = 16, 8
	// maxOverrun is how far before its end a piece is searched for what runs out of it.
	maxOverrun = 64 << 10
)

// carveOut takes out the files and streams that start anywhere outside the file's pieces.
func (t *tree) carveOut(n *node) error {
	runs := claimList(partition(n.claims.Claims, n.Size))
	// A format's own headers have its signature.
	own := formatOf(n.Identity)
	wanted := func(format string, offset int64) bool {
		return format != own || offset > 0 && runs.at(offset).Kind != coverage.Structure
	}
	search, from := carve.New(n, n.Size), int64(0)
	n.searched = searched(n, runs)
	for _, run := range n.searched {
		for from = max(from, run.Offset); ; {
			found, err := search.Next(from, run.End(), wanted)
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return fmt.Errorf("from offset %#x on, its false signatures of other files are %w of work", found.Offset, archive.ErrLimit)
			}
			from = found.Offset + 1
			within := runs.at(found.Offset)
			if within.Kind == coverage.Piece && found.Format == "zip" && found.End() <= within.End() {
				from = found.End() // or each later member would be taken for a zip that has no end
			}
			if within.Kind == coverage.Piece && (found.End() <= within.End() || isScattered(n, runs, within)) || !isForeign(n, search, found, within.Kind) {
				continue
			}
			end, err := t.visitFind(n, found, within.Kind)
			if err != nil {
				return err
			}
			from = max(from, end)
		}
	}
	return nil
}

// searched returns what is not a piece. Bytes that were put into a piece push its end out as a leftover, so the
// pieces of a file with leftovers are searched too, for what starts in them and runs on.
func searched(n *node, runs claimList) []layout.Claim {
	n.isIrregular = n.isIrregular || slices.ContainsFunc(runs, func(run layout.Claim) bool {
		return run.Kind == unclaimed && run.Size < n.Size && withoutPadding(n, run.Extent).Size >= minSlack
	})
	var ranges layout.Layout
	for _, run := range runs {
		switch {
		case run.Kind != coverage.Piece:
			ranges.Claim(unclaimed, run.Offset, run.Size)
		case n.isIrregular:
			reach := min(run.Size, maxOverrun)
			ranges.Claim(unclaimed, run.End()-reach, reach)
		}
	}
	return ranges.Claims
}

// isForeign tells a find from the file itself, and from the streams and frames that media are made of.
func isForeign(n *node, search *carve.Search, found carve.Find, within coverage.Kind) bool {
	isOwn := within == coverage.Media || within == coverage.Unread
	switch {
	case found.Format == "zlib" && isOwn:
		start := search.Start(found)
		_, isText := text.Read(start)
		return isText || carve.Signed(start)
	case found.IsMedia && (isOwn || found.Offset == 0 && within != unclaimed):
		return false
	}
	return found.IsStream || found.Size < n.Size
}

// visitFind returns where the find ends.
func (t *tree) visitFind(n *node, found carve.Find, within coverage.Kind) (int64, error) {
	name := fmt.Sprintf("%s at %#x", found.Format, found.Offset)
	if !found.IsStream {
		n.claim(coverage.Piece, found.Extent)
		return found.End(), t.visit(n, pieceOf(name, found.Reader(n), spare))
	}
	var claims layout.Layout
	err := archive.Account(found.Format, found.Reader(n), found.Size, nil, &claims, func(entry archive.Entry) error {
		entry.Name = name
		p := piece{Entry: entry, role: spare, isGuess: found.Format == "zlib" || found.Format == "lzma"}
		if within == coverage.Structure && isNative(n.FileType) {
			p.interpretedAs = sample.Unknown // compressed debugging tables
		}
		return t.visit(n, p)
	})
	if errors.Is(err, errFalseGuess) {
		return found.Offset, nil
	}
	for _, claim := range claims.Claims {
		n.claims.Claim(claim.Kind, found.Offset+claim.Offset, claim.Size)
	}
	return found.Offset + claims.End(), err
}

// visitLeftovers makes a file of each run that nobody claimed.
func (t *tree) visitLeftovers(n *node) error {
	runs := n.runsOf(unclaimed)
	if !n.isMedia {
		n.pieces = n.runsOf(coverage.Piece)
	}
	var slack []extent.Extent
	for i, run := range runs {
		left := withoutPadding(n, run.Extent)
		n.claims.Claim(coverage.Media, run.Offset, run.Size-left.Size)
		switch {
		case left.Size == 0:
		case n.isDamaged:
			n.claim(coverage.Unread, left)
		case left.Size == n.Size || n.FileType == sample.Unknown && n.mediaBytes == 0 && run.Size == n.Size && left.Offset < carve.Window:
			n.claim(coverage.Content, left) // nothing took any of it, so it is this file's own content
		case left.Size < minLeftover || i >= maxLeftovers:
			n.claim(coverage.Structure, left)
			slack = append(slack, left)
		default:
			n.claim(coverage.Piece, left)
			n.leftovers = append(n.leftovers, layout.Claim{Extent: left})
			if err := t.visit(n, pieceOf(fmt.Sprintf("bytes at %#x", left.Offset), left.Reader(n), spare)); err != nil {
				return err
			}
		}
	}
	return t.visitSlack(n, slack)
}

// visitSlack reads the small leftovers as one file, unless together they are mere alignment.
func (t *tree) visitSlack(n *node, slack []extent.Extent) error {
	var total int64
	for _, left := range slack {
		total += left.Size
	}
	if total < minSlack {
		return nil
	}
	var lines []io.Reader
	for _, left := range slack {
		n.claim(coverage.Piece, left)
		lines = append(lines, left.Reader(n), strings.NewReader("\n"))
	}
	return t.visit(n, pieceOf("slack", io.MultiReader(lines...), spare))
}

// withoutPadding takes a run of equal bytes off the start. Those at the end stay, since many formats end in zeros.
func withoutPadding(n *node, run extent.Extent) extent.Extent {
	fill, at := n.read(run.Offset, 1), run.Offset
	for chunk := int64(minPadding); at < run.End() && len(fill) == 1; chunk = min(16*chunk, blockSize) {
		data := n.read(at, min(chunk, run.End()-at))
		equal := len(data)
		if bytes.Count(data, fill) < len(data) {
			for equal = 0; data[equal] == fill[0]; {
				equal++
			}
		}
		at += int64(equal)
		if int64(equal) < chunk {
			break
		}
	}
	if at-run.Offset < minPadding && at < run.End() {
		return run
	}
	return extent.Extent{Offset: at, Size: run.End() - at}
}

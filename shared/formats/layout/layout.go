// Package layout is how a reader says which bytes of a file it understood.
//
// A reader claims only what it checked, and need not speak of the rest: what nobody claims is read as a file
// in its turn. Claimed bytes are still searched for scripts and for compressed or encoded files. Dense bytes count
// as opaque unless they are claimed as media or as a part, so those two claims are the ones that must be earned.
package layout

import (
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
)

// Layout is what one reader made of a file.
type Layout struct {
	Claims []Claim
	Parts  []Part
	Gaps   coverage.Gaps
}

// Claim says what a range of bytes is. Where claims overlap, a piece outranks media, then content, then structure.
type Claim struct {
	extent.Extent
	Kind coverage.Kind
}

// Part is a stream, chunk or section that is read as a file of its own.
type Part struct {
	Name string
	// Stored is where the file keeps it, and is claimed as a piece. It is empty for a part made from other claims.
	Stored extent.Extent
	// Content is the part once it is decoded. When it is nil, the part is the stored bytes.
	Content io.Reader
	Role    Role
	// IsDrawing says that it holds a page's commands, which are no script whatever words they show.
	IsDrawing bool
	// MediaBytes is how much of its start is pixels or samples, by the size that the file declares for them.
	MediaBytes int64
}

// Role says what a reader knows of a part's use.
type Role int

// The roles of a part.
const (
	// Spare is a part of no known use. It may be anything.
	Spare Role = iota
	// Interpreted is a part that the file's own reader has read, such as a page's drawing commands.
	Interpreted
	// Prose is the words that a document shows, as UTF-8.
	Prose
	// Member is a file with a name of its own, as in an archive.
	Member
)

// Claim records a range. One that continues the last claim, and is of its kind, joins it.
func (l *Layout) Claim(kind coverage.Kind, offset, size int64) {
	if size <= 0 {
		return
	}
	if last := len(l.Claims) - 1; last >= 0 && l.Claims[last].Kind == kind && l.Claims[last].End() == offset {
		l.Claims[last].Size += size
		return
	}
	l.Claims = append(l.Claims, Claim{extent.Extent{Offset: offset, Size: size}, kind})
}

// End is the offset just past the last byte that is claimed or stored in a part.
func (l *Layout) End() (end int64) {
	for _, claim := range l.Claims {
		end = max(end, claim.End())
	}
	for _, part := range l.Parts {
		end = max(end, part.Stored.End())
	}
	return end
}

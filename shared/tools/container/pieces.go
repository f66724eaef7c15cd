package container

import (
	"context"
	"io"

	"tribunal/shared/sample"
	"tribunal/shared/tools"
)

// PieceVisitor is given one file of the tree. The content is good only until it returns.
type PieceVisitor func(piece sample.Sample, content *io.SectionReader) error

// Pieces visits each distinct file inside a file, at any depth, as `unpack` finds them and under its limits.
// It stores nothing. What it cannot open is not an error, since `unpack` states that.
func Pieces(ctx context.Context, file *tools.File, engines Engines, visit PieceVisitor) error {
	t := newTree(ctx, file, defaultLimits, readers())
	defer t.spool.discard()
	t.onPiece, t.engines = visit, engines
	t.open(t.root)
	return t.fatal
}

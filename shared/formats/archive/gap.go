package archive

import (
	"errors"
	"io"

	"tribunal/shared/coverage"
	"tribunal/shared/text/printable"
)

// GapError is an error whose gap is known.
type GapError struct{ coverage.Gap }

func (e GapError) Error() string { return e.Detail }

// GapOf says what an error of Walk or Extract leaves unread.
func GapOf(err error) coverage.Gap {
	const mostBytes = 200
	if known, ok := errors.AsType[GapError](err); ok {
		return known.Gap
	}
	detail := printable.Clip(err.Error(), mostBytes)
	switch {
	case errors.Is(err, ErrLocked):
		return coverage.NewGap(coverage.Locked, "it is locked, and no password that was tried opens it")
	case errors.Is(err, ErrOverlap):
		return coverage.Gap{Cause: coverage.Limit, Detail: detail, Remedy: coverage.DoNotExtract}
	case errors.Is(err, ErrLimit):
		return coverage.NewGap(coverage.Limit, detail)
	case errors.Is(err, ErrUnsupported):
		return coverage.NewGap(coverage.Unsupported, detail)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return coverage.NewGap(coverage.CutOff, "it is cut off")
	}
	return coverage.NewGap(coverage.CutOff, detail)
}

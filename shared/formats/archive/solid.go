package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxUnlisted bounds the bytes that are expanded and belong to no file, across an archive.
const maxUnlisted = 16 << 20

// solidFile is a range of what a solid stream expands to.
type solidFile struct {
	Entry
	size, offset int64
}

// solid reads files that were compressed as one stream.
type solid struct {
	// next expands a block. It returns io.EOF behind the last.
	next     func() ([]byte, error)
	unread   []byte
	position int64
	err      error
	// unlisted is how many more bytes that belong to no file the whole archive may expand.
	unlisted *int64
}

func (s *solid) hasMore() bool {
	if len(s.unread) == 0 && s.err == nil {
		s.unread, s.err = s.next()
	}
	return s.err == nil
}

func (s *solid) Read(p []byte) (int, error) {
	if !s.hasMore() {
		return 0, cutOff(s.err)
	}
	n := copy(p, s.unread)
	s.unread, s.position = s.unread[n:], s.position+int64(n)
	return n, nil
}

// walk visits the files, and what the stream holds between and behind them.
func (s *solid) walk(files []solidFile, visit Visitor) error {
	slices.SortStableFunc(files, func(a, b solidFile) int { return cmp.Compare(a.offset, b.offset) })
	var last solidFile
	for _, file := range files {
		if file.size > 0 && file.size == last.size && file.offset == last.offset {
			file.Link, file.size = last.Name, 0 // equal files are stored once
		}
		if file.size > 0 {
			last = file
			if err := s.visitUnlisted(file.offset-s.position, visit); err != nil {
				return err
			}
		}
		file.Extract = func(consume Consumer) (string, error) {
			if file.offset != s.position && file.size > 0 {
				return "", cmp.Or(cutOff(s.err), errors.New("its data is out of place"))
			}
			return "", consume(io.LimitReader(s, file.size))
		}
		if err := visit(file.Entry); err != nil {
			return err
		}
	}
	for *s.unlisted > 0 && s.hasMore() {
		if err := s.visitUnlisted(int64(len(s.unread)), visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *solid) visitUnlisted(size int64, visit Visitor) error {
	if size <= 0 || s.err != nil || *s.unlisted <= 0 {
		return nil
	}
	if *s.unlisted -= size; *s.unlisted <= 0 {
		return visit(Plain(unlistedName, Failing(fmt.Errorf("what belongs to no file is %w of %d MiB", ErrLimit, maxUnlisted>>20))))
	}
	return visit(Plain(unlistedName, io.LimitReader(s, size)))
}

const unlistedName = "unlisted data"

// blocks joins what next returns, until that is an error.
func blocks(next func() ([]byte, error)) io.Reader { return &blockReader{solid{next: next}} }

type blockReader struct{ solid }

func (b *blockReader) Read(p []byte) (int, error) {
	if !b.hasMore() {
		return 0, b.err
	}
	return b.solid.Read(p)
}

// Exactly reads size bytes, and gives io.ErrUnexpectedEOF if there are fewer.
func Exactly(r io.Reader, size int64) io.Reader {
	limited := &io.LimitedReader{R: r, N: size}
	return checkedReader{limited, func() error {
		if limited.N > 0 {
			return io.ErrUnexpectedEOF
		}
		return nil
	}}
}

// Failing is content that cannot be read.
func Failing(err error) io.Reader { return blocks(func() ([]byte, error) { return nil, err }) }

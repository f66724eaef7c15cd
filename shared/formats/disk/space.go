package disk

import (
	"errors"
	"io"
	"sort"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
)

// space is a range of bytes: the image's file, or a map onto another space. What no run maps reads as zeros.
type space struct {
	w    *walker
	size int64
	// file is set for the image, and under and runs for any other space.
	file  io.ReaderAt
	under *space
	runs  []run
}

// run puts size bytes, which are stored at an offset of the space below, at another.
type run struct{ at, stored, size int64 }

func (s *space) mapped(size int64) *space { return &space{w: s.w, size: size, under: s} }

func (s *space) section(offset, size int64) *space {
	section := s.mapped(size)
	section.add(0, offset, size)
	return section
}

// add maps a run, unless it starts before the end of the last.
func (s *space) add(at, stored, size int64) {
	if size <= 0 || at < s.mappedEnd() {
		return
	}
	if last := len(s.runs) - 1; last >= 0 && at == s.mappedEnd() && stored == s.runs[last].stored+s.runs[last].size {
		s.runs[last].size += size
		return
	}
	s.runs = append(s.runs, run{at, stored, size})
}

func (s *space) mappedEnd() int64 {
	if len(s.runs) == 0 {
		return 0
	}
	last := s.runs[len(s.runs)-1]
	return last.at + last.size
}

// within yields the parts of the runs that lie in a range.
func (s *space) within(offset, size int64) func(func(run) bool) {
	return func(yield func(run) bool) {
		end := min(offset+size, s.size)
		first := sort.Search(len(s.runs), func(i int) bool { return s.runs[i].at+s.runs[i].size > offset })
		for _, r := range s.runs[first:] {
			from, to := max(r.at, offset), min(r.at+r.size, end)
			if from >= to || !yield(run{from, r.stored + from - r.at, to - from}) {
				return
			}
		}
	}
}

// ReadAt implements io.ReaderAt. A run that the space below lacks gives io.ErrUnexpectedEOF.
func (s *space) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset >= s.size {
		return 0, io.EOF
	}
	if s.under == nil {
		return s.file.ReadAt(p, offset)
	}
	wanted := len(p)
	p = p[:min(int64(wanted), s.size-offset)]
	clear(p)
	for r := range s.within(offset, int64(len(p))) {
		start := int(r.at - offset)
		if n, err := s.under.ReadAt(p[start:][:r.size], r.stored); int64(n) < r.size {
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			return start + n, err
		}
	}
	if len(p) < wanted {
		return len(p), io.EOF
	}
	return wanted, nil
}

// read gives zeros for what is not there.
func (s *space) read(offset, size int64) []byte {
	data := make([]byte, size)
	_, _ = s.ReadAt(data, offset)
	return data
}

// table reads and claims a range of the format's own, and notes a gap if it is not all there.
func (s *space) table(offset, size int64) []byte {
	s.w.steps += int(min(size, maxTableBytes) / SectorSize)
	if s.w.steps > maxSteps {
		return nil
	}
	if size > maxTableBytes {
		s.w.miss(coverage.Limit, "a table or a folder is past the limit of size")
		size = maxTableBytes
	}
	data := make([]byte, size)
	n, _ := s.ReadAt(data, offset)
	if n < len(data) {
		s.w.miss(coverage.CutOff, "a table or a folder is cut off")
	}
	s.claim(coverage.Structure, offset, int64(n))
	return data[:n]
}

func (s *space) claim(kind coverage.Kind, offset, size int64) {
	if s.under == nil {
		s.w.claims.Claim(kind, offset, min(size, s.size-offset))
		return
	}
	for r := range s.within(offset, size) {
		if !s.w.step() {
			return
		}
		s.under.claim(kind, r.stored, r.size)
	}
}

func (s *space) claimAll(kind coverage.Kind) { s.claim(kind, 0, s.size) }

// entry makes a file of the space.
func (s *space) entry(name string, hidden bool) archive.Entry {
	return s.entryOf(name, hidden, io.NewSectionReader(s, 0, s.size))
}

// entryOf makes a file of content that is stored in the space.
func (s *space) entryOf(name string, hidden bool, content io.Reader) archive.Entry {
	return archive.Entry{Name: name, Hidden: hidden, Extract: func(consume archive.Consumer) (string, error) {
		err := consume(content)
		s.claimAll(archive.KindOf(err))
		return "", err
	}}
}

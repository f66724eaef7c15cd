package container

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/carve"
	"tribunal/shared/formats/disk"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/filetype"
)

// fileSystems store their files as they are, so the account can find each one's sectors.
const fileSystems = "hfs apfs ext iso"

func needsEngine(n *node) bool { return filetype.IsLongTail(n.FileType) }

// readWithEngine has 7-Zip open a file that no reader in Go does.
func (t *tree) readWithEngine(n *node) error {
	found, err := t.askEngine(n, SevenZip)
	if err != nil {
		what := "the " + n.FileType + " format"
		if !needsEngine(n) {
			what = "this variant of " + what
		}
		t.markUnopened(n, n.whole(), t.engineGap(what, err))
		return nil
	}
	defer found.Members.Close()
	within := extent.Within(uint64(found.Archive.Offset), uint64(found.Archive.Size), n.Size)
	if err := t.visitExtracted(n, found, member); err != nil {
		return err
	}
	switch {
	case len(found.Problems) > 0:
		n.claim(coverage.Unread, n.whole())
	case oneOf(n.FileType, fileSystems):
		claimMembersSectors(n, found)
		claimBlankSectors(n)
		n.claim(coverage.Structure, within)
	default:
		t.claimPacked(n, within, found.PackedBytes)
	}
	return nil
}

// markUnopened states the gap. Its bytes are still searched, which finds whatever the format merely stores.
func (t *tree) markUnopened(n *node, within extent.Extent, gap coverage.Gap) {
	n.claim(coverage.Unread, within)
	gap.Offset, gap.Bytes = within.Offset, within.Size
	t.addGap(n, gap)
}

func (t *tree) visitExtracted(n *node, found *extracted, is role) error {
	for _, problem := range found.Problems {
		t.addGap(n, coverage.NewGap(problem.Cause, problem.Detail))
		if problem.Cause == coverage.Locked {
			t.trait("container.locked", n, n.Path[max(len(n.Path)-1, 0):]...)
		}
	}
	var held imageContents
	for _, m := range found.members {
		held.add(found.entry(m))
		if err := t.visit(n, piece{Entry: found.entry(m), role: is}); err != nil {
			return err
		}
	}
	if n.FileType == "wim" {
		t.noteImage(n, held)
	}
	return nil
}

// claimPacked claims an archive whose members' places the engine does not give. They must at least explain its dense bytes.
func (t *tree) claimPacked(n *node, within extent.Extent, packedBytes int64) {
	unexplained := -packedBytes
	for _, stretch := range carve.Dense(n, within) {
		unexplained += stretch.Size
	}
	if unexplained >= minOpaque {
		t.markUnopened(n, within, coverage.NewGap(coverage.Opaque, "it has more dense bytes than its members explain"))
		return
	}
	n.claim(coverage.Piece, within)
}

// claimMembersSectors claims each sector that holds what a sector of a member does.
func claimMembersSectors(n *node, found *extracted) {
	seed, known := maphash.MakeSeed(), map[uint64]struct{}{}
	block := make([]byte, blockSize)
	for _, m := range found.members {
		for content := m.at.Reader(found.Members); ; {
			count, _ := io.ReadFull(content, block)
			if count == 0 {
				break
			}
			for sector := range slices.Chunk(block[:count], disk.SectorSize) {
				known[maphash.Bytes(seed, bytes.TrimRight(sector, "\x00"))] = struct{}{}
			}
		}
	}
	for at, sector := range sectorsOf(n, n.whole()) {
		if data := bytes.TrimRight(sector, "\x00"); len(data) > 0 {
			if _, isKnown := known[maphash.Bytes(seed, data)]; isKnown {
				n.claims.Claim(coverage.Piece, at, int64(len(sector)))
			}
		}
	}
}

// secondOpinion has the engine extract the members of an archive that use a method which Go lacks.
type secondOpinion struct {
	tree    *tree
	n       *node
	found   *extracted
	byName  map[string]int
	failure error
}

// back returns the entry with the engine behind it.
func (s *secondOpinion) back(entry archive.Entry) archive.Entry {
	extract := entry.Extract
	entry.Extract = func(consume archive.Consumer) (string, error) {
		claimed := len(s.n.claims.Claims)
		password, err := extract(consume)
		if !errors.Is(err, archive.ErrUnsupported) {
			return password, err
		}
		m, ok := s.find(entry.Name)
		if !ok {
			return password, s.explain(err)
		}
		for i := claimed; i < len(s.n.claims.Claims); i++ {
			if claim := &s.n.claims.Claims[i]; claim.Kind == coverage.Unread {
				claim.Kind = coverage.Piece
			}
		}
		return s.found.entry(m).Extract(consume)
	}
	return entry
}

// find takes a member only from an archive that came out whole, and only if no other has its name.
func (s *secondOpinion) find(name string) (extractedMember, bool) {
	if s.found == nil && s.failure == nil {
		if s.found, s.failure = s.tree.askEngine(s.n, SevenZip); s.failure == nil && len(s.found.Problems) == 0 {
			s.index()
		}
	}
	at, ok := s.byName[slashed(name)]
	if !ok || at < 0 {
		return extractedMember{}, false
	}
	delete(s.byName, slashed(name))
	return s.found.members[at], true
}

func (s *secondOpinion) index() {
	s.byName = map[string]int{}
	if len(s.found.members) == 1 {
		s.byName[""] = 0 // a stream has no name of its own
	}
	for i, m := range s.found.members {
		if _, isRepeated := s.byName[slashed(m.name)]; isRepeated {
			i = -1
		}
		s.byName[slashed(m.name)] = i
	}
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (s *secondOpinion) explain(err error) error {
	switch {
	case s.failure != nil:
		return archive.GapError{Gap: s.tree.engineGap("its compression", s.failure)}
	case slices.ContainsFunc(s.found.Problems, func(p Problem) bool { return p.Cause == coverage.Locked }):
		return archive.ErrLocked
	}
	return err
}

func (s *secondOpinion) close() {
	if s.found != nil {
		s.found.Members.Close()
	}
}

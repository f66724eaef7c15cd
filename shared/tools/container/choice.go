package container

import (
	"cmp"
	"fmt"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
)

// A shelf is a kind of file that competes for its own share of the packs, so that decoys of one kind crowd out no other.
const (
	// shelfShown is for files in which the rules find something.
	shelfShown = iota
	// shelfPrograms is for programs, whose code only a pack reads.
	shelfPrograms
	// shelfQuiet is for files that were read whole and show nothing, but that an analyst may want to see.
	shelfQuiet
	noShelf
)

// notableWeight is the least that can tip a verdict, together with what the submitted file shows.
const notableWeight = 2

// interest orders the files of one shelf that weigh the same.
type interest int

const (
	noInterest interest = iota
	hasAddress
	isActivePage
	isMessage
	isDocument
	isCode
	isHook
	isOpaque
)

type candidate struct {
	sample.Sample
	record   *record
	listing  Entry
	isListed bool
	// isRead is set for a program whose code was read without a pack.
	isRead     bool
	shelf      int
	score      rulebook.Score
	interest   interest
	indicators []ioc.Sighting
}

// compare puts the better candidate first.
func (c *candidate) compare(other *candidate) int {
	if c.shelf == shelfShown && c.score.Compare(other.score) != 0 {
		return other.score.Compare(c.score)
	}
	return cmp.Or(cmp.Compare(other.interest, c.interest), cmp.Compare(c.record.order, other.record.order))
}

// choice keeps the best candidates so far on each shelf, in order.
type choice struct {
	room    [noShelf]int
	shelves [noShelf][]*candidate
}

func newChoice(bounds limits) choice {
	return choice{room: [...]int{bounds.shown, bounds.programs, bounds.quiet}}
}

// add returns the candidate for which there is no room, which may be the new one.
func (c *choice) add(offered *candidate) (left *candidate) {
	if offered.shelf == noShelf {
		return offered
	}
	place, _ := slices.BinarySearchFunc(c.shelves[offered.shelf], offered, (*candidate).compare)
	shelf := slices.Insert(c.shelves[offered.shelf], place, offered)
	if room := c.room[offered.shelf]; len(shelf) > room {
		shelf, left = shelf[:room], shelf[room]
	}
	c.shelves[offered.shelf] = shelf
	return left
}

// chosen returns the candidates in the order of their packs, each digest once.
func (c *choice) chosen() []*candidate {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(c.shelves[:]...), func(next *candidate) bool {
		repeated := seen[next.SHA256]
		seen[next.SHA256] = true
		return repeated
	})
}

// weigh scans a file, and says which shelf it belongs on.
func (t *tree) weigh(n *node) *candidate {
	c := &candidate{Sample: n.Sample, record: n.record, shelf: noShelf}
	if n.role != interpreted && needsPack(n.Identity) {
		t.weighProgram(n, c)
	} else if n.role != interpreted && n.mediaBytes < n.Size {
		t.weighFindings(n, c)
	}
	if n.record.isOpaque {
		c.shelf, c.interest = min(c.shelf, shelfQuiet), isOpaque
	}
	if n.role == member && isDisguisedName(n.Name) && !isPlainArchive(n.Identity) {
		c.shelf, c.score.Level = shelfShown, max(c.score.Level, rulebook.Suspicious)
	}
	n.record.shows = c.shelf < shelfQuiet
	return c
}

// needsPack is true of programs that can be started or loaded. The scan is not all that reads those.
func needsPack(id sample.Identity) bool { return isProgram(id.FileType) && id.Subtype != "object" }

func (t *tree) weighFindings(n *node, c *candidate) {
	found := t.scan(n)
	for _, gap := range found.gaps {
		t.addGap(n, gap)
	}
	c.score, c.indicators, c.interest = found.score, found.indicators, interestOf(n, found)
	shows := found.score.Total >= notableWeight || found.hasCommand()
	// A plain part has been searched as bytes of its holder too, and needs a pack only for what that missed.
	if n.role != member && c.interest == noInterest && (shows || found.hasAddress()) {
		known := t.scan(n.holder())
		shows = shows && found.addsTo(known)
		if found.hasAddressBeyond(known, gatheredBeside(n)) {
			c.interest = hasAddress
		}
	}
	if shows {
		c.shelf = shelfShown
	} else if c.interest != noInterest {
		c.shelf = shelfQuiet
	}
}

func interestOf(n *node, found *findings) interest {
	switch kind := n.FileType; {
	case n.isStartedByPackage():
		return isHook
	case kind == "lnk" || isScript(n.Identity) || isOpenDocumentMacro(n):
		return isCode
	case oneOf(kind, "ooxml ole rtf pdf iso chm onenote") || n.Subtype == "opendocument" || n.Subtype == "msix":
		return isDocument
	case n.isMail():
		return isMessage
	case n.role == member && runsByExtension(n.Name) && !isPlainArchive(n.Identity):
		return isCode
	case isPage(kind) && (n.parent.isMail() || n.parent.FileType == "ooxml" || found.has("html.*", "script.*")):
		return isActivePage
	}
	return noInterest
}

// offer keeps the bytes of a candidate that has a place, and notes the one that loses its place.
func (t *tree) offer(offered *candidate, content *spooled, isOnly bool) {
	if isOnly {
		t.wrapper.only = offered
	}
	left := t.choice.add(offered)
	if left != offered || isOnly {
		if err := t.spool.keep(content); err != nil {
			t.fatal = err
		}
	}
	if left == nil || left == t.wrapper.only {
		return
	}
	if left != offered && len(t.seen[left.SHA256]) == 1 {
		t.spool.drop(left.SHA256)
	}
	t.passOver(left)
}

// passOver records what is known of a file that gets no pack.
func (t *tree) passOver(left *candidate) {
	t.account.noteIndicators(left)
	if left.shelf != noShelf {
		t.PassedOver++
	}
	var detail string
	switch {
	case needsPack(left.Identity) && !left.isRead && left.shelf != noShelf && left.shelf != shelfQuiet:
		detail = fmt.Sprintf("its code is past the limit of %d analysed programs", t.limits.programs)
	case left.score.Level != rulebook.Benign && left.shelf == shelfShown:
		detail = fmt.Sprintf("it looks hostile, and is past the limit of %d such files that are shown", t.limits.shown)
	default:
		return
	}
	left.record.hasGap = true
	t.account.addGap(left.Path, coverage.NewGap(coverage.Limit, detail))
}

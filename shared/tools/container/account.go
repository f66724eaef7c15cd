package container

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/ioc"
	"tribunal/shared/text/printable"
)

const (
	// maxGaps is how many gaps are stated each by itself. Later ones are counted with one of their cause.
	maxGaps = 24
	// The account lists every child, the first maxGapNodes files with a gap, and quiet files until it has leastNodes.
	maxGapNodes, leastNodes = 200, 40
	maxMoreIndicators       = 2000
)

// record is what is kept of a file once its bytes are gone.
type record struct {
	coverage.Node
	parent *record
	order  int
	// dense holds the stretches that are a gap only if the whole tree has enough of them, and denseAs the shares that they have until then.
	dense   []extent.Extent
	denseAs map[coverage.Kind]int64
	// isOpaque is set when it is known already to have a gap of that cause.
	isOpaque                bool
	hasGap, shows, isListed bool
}

// account gathers the records and the gaps of a tree.
type account struct {
	records    []*record
	gaps       []coverage.Gap
	denseBytes int64

	indicators []ioc.Sighting
	known      map[ioc.Indicator]bool
	omitted    int
}

func (a *account) add(n *node) {
	n.record = &record{Node: coverage.Node{Path: n.Path, SHA256: n.SHA256, Size: n.Size, FileType: n.FileType}, order: len(a.records)}
	n.record.hasGap = n.isDamaged
	if n.parent != nil {
		n.record.parent = n.parent.record
	}
	a.records = append(a.records, n.record)
}

// miss records why a file could not be read in full, and returns the reason.
func (t *tree) miss(n *node, err error) string {
	gap := archive.GapOf(err)
	names := n.Path[max(len(n.Path)-1, 0):]
	switch {
	case errors.Is(err, archive.ErrLocked):
		t.trait("container.locked", n, names...)
	case errors.Is(err, archive.ErrOverlap):
		t.trait("container.overlapping_members", n, names...)
	case errors.Is(err, errExpansion):
		t.trait("container.expands_past_limit", n, names...)
	}
	t.addGap(n, gap)
	return gap.Detail
}

func (t *tree) addGap(n *node, gaps ...coverage.Gap) {
	for _, gap := range gaps {
		// A file's reader and its scan may meet the same gap.
		known := len(n.gaps)
		n.gaps.Put(gap)
		if len(n.gaps) == known {
			continue
		}
		// A member of which nothing came out has no record, so its gap shows on its archive.
		n.nearestRecord().hasGap = true
		t.wrapper.noteGap(n)
		t.account.addGap(n.Path, gap)
	}
}

func (n *node) nearestRecord() *record {
	if n.record == nil {
		return n.parent.record
	}
	return n.record
}

func (a *account) addGap(path []string, gap coverage.Gap) {
	gap.Path = path
	at := slices.IndexFunc(a.gaps, func(known coverage.Gap) bool { return known.Cause == gap.Cause && known.Detail == gap.Detail })
	if at < 0 && len(a.gaps) >= maxGaps {
		at = slices.IndexFunc(a.gaps, func(known coverage.Gap) bool { return known.Cause == gap.Cause })
	}
	if at < 0 {
		a.gaps = append(a.gaps, gap)
	} else {
		a.gaps[at].Others += 1 + gap.Others
	}
}

func (a *account) noteIndicators(c *candidate) {
	if a.known == nil {
		a.known = map[ioc.Indicator]bool{}
	}
	for _, sighting := range c.indicators {
		switch {
		case a.known[sighting.Indicator] && sighting.Basis != "":
			a.indicators = ioc.Add(a.indicators, sighting)
		case a.known[sighting.Indicator]:
		case len(a.indicators) == maxMoreIndicators:
			a.omitted++
		default:
			a.known[sighting.Indicator] = true
			sighting.Where = printable.Clip(strings.Join(c.Path, " > "), maxValueBytes)
			a.indicators = append(a.indicators, sighting)
		}
	}
}

// settle turns a file's claims into shares that add up to its size.
func (t *tree) settle(n *node) {
	t.addGap(n, n.claims.Gaps...)
	t.measureDensity(n)
	for _, run := range partition(n.claims.Claims, n.Size) {
		// Only a walk that stopped at a gap leaves bytes unclaimed.
		kind := cmp.Or(run.Kind, coverage.Unread)
		n.record.share(kind, n.toolOf(kind), run.Size)
	}
}

func (n *node) toolOf(kind coverage.Kind) string {
	switch kind {
	case coverage.Unread:
		return ""
	case coverage.Content:
		return contentTool(n)
	}
	return "unpack"
}

var programTools = map[string]string{"pe": "pe_info", "elf": "elf_info", "macho": "macho_info", "dex": "dex_info", "apk": "apk_info", "jar": "jar_info"}

// contentTool names the tool that reads what is claimed as content: the format's own, or else the matcher of commands.
func contentTool(n *node) string {
	if n.role == interpreted && !isNative(n.parent.FileType) {
		return contentTool(n.parent)
	}
	if own, ok := readerOf(n); ok && n.role != interpreted {
		return own.Name
	}
	return cmp.Or(programTools[n.FileType], "lolbin_lookup")
}

func (r *record) share(kind coverage.Kind, tool string, bytes int64) {
	at := slices.IndexFunc(r.Shares, func(s coverage.Share) bool { return s.Kind == kind })
	if at < 0 {
		at, r.Shares = len(r.Shares), append(r.Shares, coverage.Share{Kind: kind, Tool: tool})
	}
	r.Shares[at].Bytes += bytes
	if r.Shares[at].Bytes == 0 {
		r.Shares = slices.Delete(r.Shares, at, at+1)
	}
}

// result lists the files that matter, each with those above it, and counts the rest.
func (a *account) result(chosen []*candidate) *coverage.Account {
	listed := 0
	list := func(r *record) {
		for ; r != nil && !r.isListed; r = r.parent {
			r.isListed = true
			listed++
		}
	}
	for _, c := range chosen {
		list(c.record)
	}
	most := listed + maxGapNodes
	for _, r := range a.records {
		if r.hasGap && listed < most {
			list(r)
		}
	}
	result := &coverage.Account{}
	for _, r := range a.records {
		if listed < leastNodes {
			list(r)
		}
		tally := &result.Quiet
		switch {
		case r.isListed:
			result.Nodes = append(result.Nodes, r.Node)
			continue
		case r.hasGap || r.shows:
			tally = &result.Unlisted
		}
		tally.Files, tally.Bytes = tally.Files+1, tally.Bytes+r.Size
	}
	return result
}

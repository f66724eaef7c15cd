package index

import (
	"sort"

	"tribunal/shared/code/image"
)

func (d *divider) pieceAt(addr uint64) int {
	i := sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].start > addr }) - 1
	if i < 0 || addr >= d.pieces[i].end {
		return -1
	}
	return i
}

// splitAtCallTargets starts a piece wherever a call, seen only after the sweep had passed, lands inside one.
func (d *divider) splitAtCallTargets() {
	split := make([]piece, 0, len(d.pieces))
	rest := d.afterCalls
	for _, p := range d.pieces {
		for ; len(rest) > 0 && rest[0] < p.end; rest = rest[1:] {
			if d.certain[rest[0]] {
				split = append(split, piece{start: p.start, end: rest[0], first: p.first, closed: true})
				p.start, p.first = rest[0], false
			}
		}
		split = append(split, p)
	}
	d.pieces = split
}

func (d *divider) join() []image.Range {
	d.splitAtCallTargets()
	// walls counts the certain starts up to each piece: no jump ties pieces across one.
	walls := make([]int, len(d.pieces))
	count, aligned := 0, 0
	for i, p := range d.pieces {
		if p.first || d.certain[p.start] {
			count++
			if p.start%16 == 0 {
				aligned++
			}
		}
		walls[i] = count
	}
	mostlyAligned := count >= 8 && aligned*10 >= count*9
	// spans goes up where a tie begins and down where it ends.
	spans := make([]int, len(d.pieces)+1)
	for _, j := range d.jumps {
		from, to := d.pieceAt(j.from), d.pieceAt(j.to)
		if from < 0 || to < 0 || walls[from] != walls[to] {
			continue
		}
		if j.local || j.to != d.pieces[to].start || d.looksLikeLabel(j, from, to) {
			spans[min(from, to)+1]++
			spans[max(from, to)+1]--
		}
	}
	var functions []image.Range
	ties, open := 0, false
	for i, p := range d.pieces {
		ties += spans[i]
		stubs := isStubs(d.image.Segment(p.start))
		certain := d.certain[p.start]
		switch {
		case !certain && (stubs && thunkAt(d.probe, d.image, p.start) == "" || d.isLoaderStub(p)):
			open = false
		case open && !stubs && !p.first && !certain && (ties > 0 || mostlyAligned && p.start%4 != 0 && !p.invalid):
			functions[len(functions)-1].End = p.end
		case certain || !p.invalid && (p.closed || p.end-p.start >= 16):
			functions, open = append(functions, image.Range{Start: p.start, End: p.end}), true
		default:
			open = false
		}
	}
	return functions
}

// looksLikeLabel tells a plain jump to the start of a piece from a tail call, which goes to an aligned address.
func (d *divider) looksLikeLabel(j jump, from, to int) bool {
	return !d.certain[j.to] && d.image.Arch != image.ARM64 && j.to%16 != 0 && (to > from || d.pieces[to].start%4 != 0)
}

package container

import (
	"bytes"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/disk"
	"tribunal/shared/formats/extent"
)

// fewFiles is the most that an image holds when it is only a wrapper.
const fewFiles = 6

func (t *tree) readDisk(n *node) error {
	var held imageContents
	err := disk.Walk(n, n.Size, &n.claims, func(entry archive.Entry) error {
		held.add(entry)
		return t.visit(n, piece{Entry: entry})
	})
	t.noteImage(n, held)
	claimBlankSectors(n)
	return err
}

// claimBlankSectors takes the empty space out of what is left, so that each remnant of a deleted file is read by itself.
func claimBlankSectors(n *node) {
	for _, run := range n.runsOf(unclaimed) {
		for at, sector := range sectorsOf(n, run.Extent) {
			if bytes.Count(sector, sector[:1]) == len(sector) {
				n.claims.Claim(coverage.Media, at, int64(len(sector)))
			}
		}
	}
}

// sectorsOf yields a range in the sectors of its file, each with its offset.
func sectorsOf(n *node, within extent.Extent) func(func(int64, []byte) bool) {
	return func(yield func(int64, []byte) bool) {
		block := make([]byte, min(blockSize, within.Size))
		for at := within.Offset; at < within.End(); {
			count, _ := n.ReadAt(block[:min(blockSize-at%disk.SectorSize, within.End()-at)], at)
			if count == 0 {
				return
			}
			for data := block[:count]; len(data) > 0; {
				size := min(disk.SectorSize-at%disk.SectorSize, int64(len(data)))
				if !yield(at, data[:size]) {
					return
				}
				at, data = at+size, data[size:]
			}
		}
	}
}

// imageContents is what the names in an image show together.
type imageContents struct {
	files           int
	program, hidden string
}

func (c *imageContents) add(entry archive.Entry) {
	// Windows leaves these on any volume that it has mounted.
	for _, own := range []string{"System Volume Information/", "$RECYCLE.BIN/"} {
		if entry.IsTable || strings.HasPrefix(entry.Name, own) && !runsByExtension(entry.Name) {
			return
		}
	}
	c.files++
	if runsByExtension(entry.Name) {
		c.program = entry.Name
	}
	if entry.Hidden {
		c.hidden = entry.Name
	}
}

func (t *tree) noteImage(n *node, held imageContents) {
	if held.program == "" || held.files > fewFiles {
		return
	}
	t.trait("container.image_wraps_program", n, held.program)
	if held.hidden != "" {
		t.trait("container.image_hides_file", n, held.hidden)
	}
}

package report

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/text/printable"
)

const (
	maxLayouts      = 4
	maxRegions      = 48
	maxProcesses    = 200
	maxProcessDepth = 12
	maxCommandLine  = 600
	// denseEntropy is where compressed and encrypted bytes begin, in bits a byte.
	denseEntropy = 7.2
)

// Layout is where a program's sections lie in its file.
type Layout struct {
	Regions []Region `json:"regions"`
	// Omitted counts the smallest sections, which are not drawn.
	Omitted int `json:"omitted,omitempty"`
	Support
}

// Region is a section or an overlay.
type Region struct {
	Name    string  `json:"name"`
	Offset  int64   `json:"offset"`
	Size    int64   `json:"size"`
	Entropy float64 `json:"entropy"`
	Access  string  `json:"access,omitempty"`
	Content string  `json:"content,omitempty"`
	// Box is its place in the drawing, in percent.
	Box struct{ Left, Width, Top, Height float64 } `json:"-"`
}

// Dense reports whether the bytes look compressed or encrypted.
func (r Region) Dense() bool { return r.Entropy >= denseEntropy }

// Roomy reports whether the drawing has space for the name.
func (r Region) Roomy() bool {
	const percentForLetter = 1.1
	return r.Box.Width > percentForLetter*float64(len(r.Name)+1)
}

func (c *composer) layouts() []Layout {
	if c.Verdict.Name() == verdict.Benign {
		return nil
	}
	sizes := map[string]int64{c.Summary.Sample.SHA256: c.Summary.Sample.Size}
	for _, child := range c.Summary.Children {
		sizes[child.SHA256] = child.Size
	}
	var layouts []Layout
	for _, entry := range c.Evidence {
		size, undrawn := sizes[entry.Target.SHA256]
		if !entry.OK || !undrawn || len(layouts) == maxLayouts || !slices.Contains([]string{"pe_info", "elf_info", "macho_info"}, entry.Tool) {
			continue
		}
		var program struct {
			Sections []Region
			Overlay  *Region
		}
		if json.Unmarshal(entry.Output, &program) != nil {
			continue
		}
		if program.Overlay != nil {
			program.Overlay.Name = "overlay"
			program.Sections = append(program.Sections, *program.Overlay)
		}
		if layout := layOut(program.Sections, size); len(layout.Regions) > 0 {
			layout.Support = c.cite([]string{entry.ID})
			layouts = append(layouts, layout)
			delete(sizes, entry.Target.SHA256)
		}
	}
	return layouts
}

func layOut(regions []Region, fileSize int64) Layout {
	regions = slices.DeleteFunc(regions, func(r Region) bool { return r.Size <= 0 })
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Size, a.Size) })
	layout := Layout{Regions: regions[:min(len(regions), maxRegions)], Omitted: max(0, len(regions)-maxRegions)}
	slices.SortStableFunc(layout.Regions, func(a, b Region) int { return cmp.Compare(a.Offset, b.Offset) })
	share := func(part, whole float64) float64 { return math.Round(min(max(part/max(whole, 1), 0), 1)*1e4) / 100 }
	for i := range layout.Regions {
		const bitsInByte, thinnest = 8, 0.25
		r := &layout.Regions[i]
		r.Box.Left = min(share(float64(r.Offset), float64(fileSize)), 100-thinnest)
		r.Box.Width = min(max(share(float64(r.Size), float64(fileSize)), thinnest), 100-r.Box.Left)
		r.Box.Height = max(share(r.Entropy, bitsInByte), 2)
		r.Box.Top = 100 - r.Box.Height
	}
	return layout
}

// ProcessTree is what ran in the sandbox.
type ProcessTree struct {
	Roots   []Process `json:"roots,omitempty"`
	Omitted int       `json:"omitted,omitempty"`
	Support
}

// Process is one process with those that it started.
type Process struct {
	PID         int    `json:"pid"`
	PPID        int    `json:"ppid"`
	Name        string `json:"name"`
	CommandLine string `json:"command_line,omitempty"`
	// Launch is set when the sandbox itself wrote the command line.
	Launch   bool      `json:"launch,omitempty"`
	Children []Process `json:"children,omitempty"`
	Depth    int       `json:"-"`
}

func (c *composer) processTree() ProcessTree {
	var recorded struct{ Processes []Process }
	entry, found := c.Output("sandbox_processes", &recorded)
	if !found || len(recorded.Processes) == 0 {
		return ProcessTree{}
	}
	all := recorded.Processes[:min(len(recorded.Processes), maxProcesses)]
	tree := ProcessTree{Omitted: len(recorded.Processes) - len(all), Support: Support{Citations: c.cite([]string{entry.ID}).Citations}}

	parents := make([]int, len(all))
	for i := range all {
		parents[i] = parentOf(all, i)
	}
	placed := make([]bool, len(all))
	var grow func(i, depth int) Process
	grow = func(i, depth int) Process {
		placed[i] = true
		process := all[i]
		process.Depth, process.CommandLine = depth, printable.Clip(process.CommandLine, maxCommandLine)
		for child := range all {
			if parents[child] == i && !placed[child] && depth < maxProcessDepth {
				process.Children = append(process.Children, grow(child, depth+1))
			}
		}
		return process
	}
	// True roots come first. What is then left lies too deep, or in a loop of parents.
	for _, trueRoots := range []bool{true, false} {
		for i := range all {
			if !placed[i] && (parents[i] < 0 || !trueRoots) {
				tree.Roots = append(tree.Roots, grow(i, 0))
			}
		}
	}
	return tree
}

// parentOf prefers the latest earlier process, since ids are used again. It returns -1 for none.
func parentOf(all []Process, child int) int {
	for back := 1; back < len(all); back++ {
		if i := (child - back + len(all)) % len(all); all[i].PID == all[child].PPID {
			return i
		}
	}
	return -1
}

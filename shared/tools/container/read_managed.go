package container

import (
	"bytes"
	"fmt"
	"strings"

	"tribunal/shared/code/interpret/cil"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/layout"
	"tribunal/shared/text/distinct"
	"tribunal/shared/tools/code"
)

func isResourceSet(n *node) bool { return dotnet.IsResourceSet(n.read(0, 4)) }

// readResourceSet makes a piece of each entry that could be a file. Strings are content.
func (t *tree) readResourceSet(n *node) error {
	set, err := dotnet.ReadResourceSet(n.read(0, dotnet.MaxResourceSet))
	if err != nil {
		return t.readOther(n)
	}
	var taken layout.Layout
	taken.Claim(coverage.Structure, 0, set.HeaderSize)
	for i, e := range set.Entries {
		if i > 0 && e.Frame == set.Entries[i-1].Frame {
			continue
		}
		if e.Kind == dotnet.TextEntry || e.Value.Size < minLeftover {
			taken.Claim(coverage.Content, e.Frame.Offset, e.Frame.Size)
			continue
		}
		taken.Claim(coverage.Structure, e.Frame.Offset, e.Frame.Size)
		taken.Parts = append(taken.Parts, layout.Part{Name: "entry " + e.Name, Stored: e.Value})
	}
	return t.takeLayout(n, taken)
}

// decodedByIL returns the files and the text that an assembly's own code decodes. decode_string_blobs states what it could not follow.
func decodedByIL(n *node) (parts []layout.Part) {
	result := code.Interpreted(n.File)
	if result == nil {
		return nil
	}
	for i, made := range result.Pieces {
		parts = append(parts, layout.Part{Name: fmt.Sprintf("decoded-%d (%s)", i+1, made.Via), Content: bytes.NewReader(made.Data)})
	}
	var texts []string
	for _, layer := range result.Layers {
		texts = append(texts, layer.Text)
	}
	for _, d := range result.Decoded {
		if d.Scheme != cil.Joined && len(d.Text) >= minString {
			texts = append(texts, d.Text)
		}
	}
	if texts != nil {
		parts = append(parts, layout.Part{Name: "decoded strings", Content: strings.NewReader(strings.Join(distinct.Sorted(texts), "\n\n"))})
	}
	return parts
}

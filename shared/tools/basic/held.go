package basic

import (
	"slices"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/detect/conduct"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/formats/filetype"
)

// held begins the id of a trait whose command is a string in a program, which need never run it.
const held = "held."

// heldLines gathers the strings of a program that read as command lines.
type heldLines struct {
	wanted bool
	lines  []placedLine
}

type placedLine struct{ text, where string }

func (h *heldLines) add(content string, where locator) {
	const most, longest = 500, 2000
	isLine := h.wanted && len(h.lines) < most && len(content) <= longest && strings.Contains(content, " ") && !strings.Contains(strings.TrimSpace(content), "\n")
	if isLine && filetype.CommandLanguage(content) != "" {
		h.lines = append(h.lines, placedLine{content, where(0)})
	}
}

// traits keeps only the grave ones: the messages and manuals in a program read like many an everyday command.
func (h *heldLines) traits(book *traitbook.Book) []detect.Trait {
	found := slices.DeleteFunc(conductOf(book, h.lines), func(trait detect.Trait) bool { return !strings.HasPrefix(trait.ID, "effect.strong.") })
	return prefixed(held, found)
}

func conductOf(book *traitbook.Book, lines []placedLine) (traits []detect.Trait) {
	for _, line := range lines {
		found := conduct.OfLine(book, line.text, "")
		for i := range found {
			found[i].Where = line.where
		}
		traits = conduct.Merge(traits, found)
	}
	return traits
}

func prefixed(prefix string, traits []detect.Trait) []detect.Trait {
	for i := range traits {
		traits[i].ID = prefix + traits[i].ID
	}
	return traits
}

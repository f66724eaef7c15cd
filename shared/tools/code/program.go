package code

import (
	"errors"
	"fmt"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/tools"
)

var programTypes = []string{"pe", "elf", "macho"}

func loadImage(file *tools.File) (*image.Image, error) {
	return tools.Memo(file, "code-image", func() (*image.Image, error) { return image.Load(file, file.Size, file.FileType) })
}

// checkReadable fails for a program that is too damaged for its code to be read. Only function_index fails with it,
// and the other tools do not apply, so that a report says so once.
func checkReadable(file *tools.File) error {
	if _, err := loadImage(file); errors.Is(err, image.ErrDamaged) {
		return tools.Failed(err.Error(), "the file is cut off or damaged, so get a whole copy")
	}
	return nil
}

// loadProgram returns the program as far as the pack reads it.
func loadProgram(file *tools.File) (*index.Program, error) {
	return indexed(file, "code-index-2", index.PackBudget)
}

// loadWholeProgram also reads the code that the pack's bound left out, for questions about the whole.
func loadWholeProgram(file *tools.File) (*index.Program, error) {
	p, err := loadProgram(file)
	if err != nil || p.UnreadBytes == 0 {
		return p, err
	}
	return indexed(file, "code-index-whole-2", index.FullBudget)
}

func indexed(file *tools.File, key string, budget uint64) (*index.Program, error) {
	return tools.Memo(file, key+"-joined", func() (*index.Program, error) {
		m, err := loadImage(file)
		if errors.Is(err, image.ErrNoCode) {
			return nil, tools.NotApplicable("the file has %v", err)
		}
		if err != nil {
			return nil, tools.NotApplicable("%v", err)
		}
		x, err := tools.Stored(file, key, func() (*index.Index, error) { return index.Build(m, budget), nil })
		if err != nil {
			return nil, err
		}
		return index.Join(m, x), nil
	})
}

// bounded is the sentences that say what was left unread, or "".
func bounded(p *index.Program) string {
	megabytes := func(n float64) float64 { return max(n/1e6, 0.1) }
	var note string
	if p.UnreadBytes > 0 {
		note = fmt.Sprintf(" The bound on work left %.1f MB of code unread.", megabytes(float64(p.UnreadBytes)))
	}
	if p.Skipped > 0 {
		note += fmt.Sprintf(" %.1f MB of its sections were too large or too many to load.", megabytes(float64(p.Skipped)))
	}
	if len(p.Missing) > 0 {
		note += " Part of the file is missing or was not read."
	}
	return note
}

package document

import (
	"bytes"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/unfold"
	"tribunal/shared/formats/script"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const maxEffectBytes = 2 << 10

// unfoldings holds what each piece of code in one file unfolded to, by the digest of its language and text.
type unfoldings struct {
	mu     sync.Mutex
	byCode map[[sha256.Size]byte]func() unfold.Unfolded
}

func unfoldingsOf(file *tools.File) *unfoldings {
	all, _ := tools.Memo(file, "unfoldings", func() (*unfoldings, error) {
		return &unfoldings{byCode: map[[sha256.Size]byte]func() unfold.Unfolded{}}, nil
	})
	return all
}

// Unfold unfolds some of a file's code once, however many tools ask. Callers must not change the result.
func Unfold(file *tools.File, source, language string) unfold.Unfolded {
	if language == "text" || language == "xml" {
		language = ""
	}
	return unfoldOnce(file, source, language, func() unfold.Unfolded { return unfold.Script(source, language) })
}

func unfoldOnce(file *tools.File, source, language string, work func() unfold.Unfolded) unfold.Unfolded {
	key := sha256.Sum256([]byte(language + " " + source))
	all := unfoldingsOf(file)
	all.mu.Lock()
	result, known := all.byCode[key]
	if !known {
		result = sync.OnceValue(work)
		all.byCode[key] = result
	}
	all.mu.Unlock()
	return result()
}

// unfoldedSoFar lists what the file's code has unfolded to, in an order that does not depend on who asked first.
func unfoldedSoFar(file *tools.File) (list []unfold.Unfolded) {
	all := unfoldingsOf(file)
	all.mu.Lock()
	byCode := maps.Clone(all.byCode)
	all.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(byCode), func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) }) {
		list = append(list, byCode[key]())
	}
	return list
}

// DecodedFiles returns the files that came out of a file's code. Its reader must have run.
func DecodedFiles(file *tools.File) (files []script.File) {
	for _, unfolded := range unfoldedSoFar(file) {
		files = append(files, unfolded.Files...)
	}
	return files
}

// Effects returns what all the code in a script, a page, a document or a shortcut would do.
func Effects(ctx context.Context, file *tools.File) (effects []effect.Effect) {
	for _, tool := range Tools() {
		if tool.ReadsFile(file.Identity) {
			_, _ = tool.Run(ctx, file, nil) // its own entry states a failure
		}
	}
	for _, unfolded := range unfoldedSoFar(file) {
		effects = unfold.Append(effects, unfolded.Effects)
	}
	return effects
}

// keepEffects adds effects to the output's list. Calls of other functions give way to the rest when there are too many.
func (f *findings) keepEffects(effects []effect.Effect, where string) {
	isCrowded := len(f.effects)+len(effects) > maxListed
	places := map[int]int{}
	for i, e := range effects {
		if len(f.effects) == maxListed || isCrowded && e.Kind == effect.Calls {
			continue
		}
		kept := effect.Effect{
			Kind: e.Kind, Via: short(e.Via), Target: printable.Clip(e.Target, maxEffectBytes), Hidden: e.Hidden,
			Arguments: shortened(e.Arguments), Where: strings.Trim(where+", "+e.Where, ", "),
		}
		for _, from := range e.From {
			if place, ok := places[from]; ok {
				kept.From = append(kept.From, place)
			}
		}
		places[i] = len(f.effects)
		f.effects = append(f.effects, kept)
	}
}

package executable

import (
	"slices"
	"strings"

	"tribunal/shared/formats/jar"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
)

const (
	minEncodedConstant = 12
	maxConstantLayers  = 4
	maxDecodedShown    = 400
	maxDecodedListed   = 10_000
)

// DecodedConstant is a string constant with its encodings taken off. Nothing shows that the code decodes it.
type DecodedConstant struct {
	Class string   `json:"class"`
	Steps []string `json:"steps"`
	Text  string   `json:"text"`
}

// decodeConstants lists and returns what a class's new constants decode to.
func (s *jarScan) decodeConstants(class jar.Class) (texts []string) {
	for _, literal := range class.Strings {
		if len(literal) < minEncodedConstant || s.literals[literal] || s.text > maxJavaText {
			continue
		}
		decoded, steps := decodeConstant(literal)
		if steps == nil {
			continue
		}
		texts = append(texts, decoded)
		if len(s.Decoded) < maxDecodedListed {
			s.Decoded = append(s.Decoded, DecodedConstant{class.Name, steps, printable.Clip(decoded, maxDecodedShown)})
		}
		if slices.ContainsFunc(ioc.Find(decoded), func(found ioc.Sighting) bool { return found.Type == ioc.URL && found.Noise == "" }) && !slices.Contains(steps, "url") {
			observe(&s.Facts, "hidden.network_address", class.Name, decoded)
		}
	}
	return texts
}

// decodeConstant returns no steps unless the result is text.
func decodeConstant(literal string) (decoded string, steps []string) {
	data := []byte(literal)
	for range maxConstantLayers {
		name, inner, peeled := text.Peel(data)
		if !peeled || slices.Equal(inner, data) {
			break
		}
		data, steps = inner, append(steps, name)
	}
	units := []rune(literal)
	if steps != nil {
		units = make([]rune, len(data))
		for i, b := range data {
			units[i] = rune(b)
		}
	}
	if unmasked, step := unmask(units); step != "" {
		return unmasked, append(steps, step)
	}
	if decoded, isText := text.Read(data); isText {
		return decoded, steps
	}
	return "", nil
}

// unmask finds a text that is written backwards, or that one character is added to or XORed with, by a word that it must hold.
func unmask(units []rune) (unmasked, step string) {
	words := []string{"http://", "https://", "cmd.exe", "cmd /c ", "powershell", "/bin/sh", "/bin/bash"}
	operations := []struct {
		name string
		undo func(unit, key rune) rune
	}{
		{"xor", func(unit, key rune) rune { return unit ^ key }},
		{"addition", func(unit, key rune) rune { return unit - key }},
	}
	for _, word := range words {
		for _, op := range operations {
			for at := 0; at+len(word) <= len(units); at++ {
				key, matched := op.undo(units[at], rune(word[0])), 1
				for matched < len(word) && op.undo(units[at+matched], key) == rune(word[matched]) {
					matched++
				}
				if matched < len(word) || strings.EqualFold(string(units[at:at+matched]), word) {
					continue
				}
				return strings.Map(func(unit rune) rune { return op.undo(unit, key) }, string(units)), op.name
			}
		}
	}
	slices.Reverse(units)
	if reversed := string(units); slices.ContainsFunc(words, func(word string) bool { return strings.Contains(reversed, word) }) {
		return reversed, "reverse"
	}
	return "", ""
}

package code

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/image"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const (
	maxIndicators  = 40
	maxListedBytes = 600 << 10
)

type stringsOutput struct {
	tools.Facts
	Strings  []stringEntry  `json:"strings,omitempty"`
	Decoders []decoderEntry `json:"decoders,omitempty"`
}

type stringEntry struct {
	Text   string `json:"text"`
	Wide   bool   `json:"utf16,omitempty"`
	Scheme string `json:"scheme"`
	// Key is in hex. KeyText is the same, when it is printable.
	Key     string `json:"key,omitempty"`
	KeyText string `json:"key_text,omitempty"`
	Step    byte   `json:"step,omitempty"`
	// Address is that of the encoded bytes, or of the function when its code holds them.
	Address   string   `json:"address,omitempty"`
	Length    int      `json:"length,omitempty"`
	Function  string   `json:"function,omitempty"`
	AlsoIn    []string `json:"also_in,omitempty"`
	Method    string   `json:"method"`
	AlsoPlain bool     `json:"also_plain_in_file,omitempty"`
	// Encoded is the start of the bytes that the file stores, in hex.
	Encoded string `json:"encoded,omitempty"`
}

func decodeStringBlobs() tools.Tool {
	return tools.New(tools.Spec{
		Name: "decode_string_blobs", Version: "3", FileTypes: programTypes,
		Description: "Strings that the program builds on the stack or decodes (XOR, addition, base64, RC4), with scheme, key, address and function.",
	}, withIL(runDecodeStringBlobs, (*assembly).decodeStrings, mergeStrings))
}

func runDecodeStringBlobs(_ context.Context, file *tools.File, _ tools.NoArgs) (out stringsOutput, err error) {
	p, err := loadProgram(file)
	if err != nil {
		return out, err
	}
	result, err := loadStrings(file)
	if err != nil {
		return out, err
	}
	// What was encoded on purpose comes first, since the traits have room for only so many values.
	ordered := slices.Clone(result.Strings)
	slices.SortStableFunc(ordered, func(a, b deobfuscate.String) int { return plainness(a) - plainness(b) })
	reading, listed := newTextReading(file), 0
	var schemes []string
	for _, s := range ordered {
		if listed += len(s.Text) + 200; listed <= maxListedBytes {
			entry := describeString(s)
			entry.Encoded = encodedStart(p, s)
			out.Strings = append(out.Strings, entry)
		}
		schemes = append(schemes, s.Scheme)
		if !s.Plain {
			reading.add(s)
		}
	}
	out.Facts, out.Decoders = reading.facts(), decodersOf(p, ordered)
	if out.Summary = "No hidden string was recovered."; len(ordered) > 0 {
		out.Summary = fmt.Sprintf("%s recovered (%s).", plural.Phrase(len(ordered), "string was", "strings were"), strings.Join(few(schemes, 8), ", "))
	}
	if result.Skipped > 0 {
		out.Summary += fmt.Sprintf(" The bound on work left %s uninterpreted.", plural.Count(result.Skipped, "less likely function"))
	}
	out.Summary += bounded(p)
	return out, nil
}

// plainness is 0 for a string under a key, and more for those that ordinary programs have too.
func plainness(s deobfuscate.String) int {
	switch {
	case s.Plain:
		return 4
	case s.Scheme == deobfuscate.Base64 || s.Scheme == deobfuscate.Hex:
		return 1
	case s.Scheme != deobfuscate.Stack:
		return 0
	case notableText(s.Text):
		return 2
	}
	return 3
}

func describeString(s deobfuscate.String) stringEntry {
	entry := stringEntry{Text: s.Text, Wide: s.Wide, Scheme: s.Scheme, Key: hex.EncodeToString(s.Key), Step: s.Step,
		Address: hexOrEmpty(s.Addr), Length: s.Size, Method: "interpreted the code", AlsoPlain: s.Plain}
	if s.Searched {
		entry.Method = "searched for a key"
	}
	if len(s.Key) >= 3 && !slices.ContainsFunc(s.Key, func(b byte) bool { return !image.Printable(b) }) {
		entry.KeyText = string(s.Key)
	}
	if len(s.Functions) > 0 {
		entry.Function, entry.AlsoIn = image.Hex(s.Functions[0]), hexes(s.Functions[1:], maxListed)
	}
	if entry.Address == "" {
		entry.Address = entry.Function
	}
	return entry
}

// textReading turns recovered strings into traits and indicators.
type textReading struct {
	texts, meanings traitList
	commands        cmdline.Collector
	indicators      []ioc.Sighting
}

func newTextReading(file *tools.File) *textReading {
	return &textReading{texts: traitList{maxValues: 24}, meanings: traitList{maxValues: 8}, commands: cmdline.Collector{Book: file.Vocabulary()}}
}

func (t *textReading) add(s deobfuscate.String) {
	const plainStackValues = 6
	var function uint64
	if len(s.Functions) > 0 {
		function = s.Functions[0]
	}
	where := hexOrEmpty(function)
	if where == "" {
		where = hexOrEmpty(s.Addr)
	}
	id := [...]string{"hidden.encoded_strings", "hidden.base64_strings", "hidden.stack_strings", "hidden.stack_strings"}[plainness(s)]
	if plainness(s) < 3 || t.texts.values < plainStackValues || len(t.texts.list) < plainStackValues {
		t.texts.add(id, function, s.Text)
	}
	for _, sighting := range ioc.Find(s.Text) {
		if slices.ContainsFunc(t.indicators, func(seen ioc.Sighting) bool { return seen.Indicator == sighting.Indicator }) {
			continue
		}
		if plainness(s) == 0 && (ioc.Host(sighting.Indicator) != "" || sighting.Type == ioc.Mutex) {
			sighting.Basis = ioc.Configuration
		}
		if sighting.Where = "decoded at " + where; len(t.indicators) < maxIndicators {
			t.indicators = append(t.indicators, sighting)
		}
		if sighting.Noise == "" && sighting.Type != ioc.Email && ioc.Host(sighting.Indicator) != "" {
			t.meanings.add("hidden.network_address", function, sighting.Value)
		}
	}
	if lowered := text.Lower(s.Text); strings.Contains(lowered, `\currentversion\run`) && plainness(s) < 2 {
		t.meanings.add("hidden.run_key", function, s.Text)
	}
	if plainness(s) < 2 && len(cmdline.Traits(t.commands.Book, s.Text)) > 0 {
		t.meanings.add("hidden.command", function, s.Text)
	}
	t.commands.Add(s.Text, func(int) string { return where })
}

func (t *textReading) facts() tools.Facts {
	return tools.Facts{Traits: slices.Concat(t.texts.list, t.meanings.list, t.commands.Traits()), Indicators: t.indicators}
}

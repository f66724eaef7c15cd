package basic

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/filetype"
	"tribunal/shared/formats/stringscan"
	"tribunal/shared/text"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/behaviour"
)

const (
	maxDecodeBytes = 4 << 20
	maxSteps       = 8
	maxDecodedText = 32 << 10
	// maxFreeKeyBytes is the longest XOR key that need not be in the file. A longer one could spell any output.
	maxFreeKeyBytes = 4
)

type decodeArgs struct {
	Text   string   `json:"text,omitempty" jsonschema:"copied exactly from the file or a sandbox command line"`
	Offset position `json:"offset,omitempty"`
	Length position `json:"length,omitempty"`
	Steps  []string `json:"steps,omitempty" jsonschema:"in order, of: base64 hex url gzip zlib deflate powershell utf16 reverse xor xor:HEXKEY. Guessed when left out"`
}

type decodeOutput struct {
	tools.Facts
	Read coverage.Span `json:"read,omitzero"`
	Text string        `json:"text,omitempty"`
	Dump []string      `json:"dump,omitempty"`
}

func decodeTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "decode_text", Version: "3", Uses: []tools.Source{tools.SandboxReport},
		Description: "Decodes text of the sample, or a range of it, and lists the indicators and commands in the result.",
	}, decodeText)
}

func decodeText(ctx context.Context, file *tools.File, args decodeArgs) (out decodeOutput, err error) {
	data, origin, err := decodeInput(ctx, file, args)
	if err != nil {
		return out, err
	}
	if args.Text == "" {
		out.Read = coverage.Span{Offset: int64(args.Offset), Bytes: int64(len(data))}
	}
	var applied []string
	var isOwnKey bool
	if len(args.Steps) == 0 {
		data, applied, err = guessSteps(data)
	} else {
		data, applied, isOwnKey, err = applySteps(ctx, file, data, args.Steps)
	}
	if err != nil {
		return out, err
	}
	decoded := strings.NewReader(string(data))
	out.Summary = fmt.Sprintf("The data at %s, after %s, is %d bytes of type %s", origin, strings.Join(applied, ", "), len(data), filetype.Identify(decoded, decoded.Size()).FileType)
	if len(data) == text.MaxInflatedBytes {
		out.Miss(coverage.NewGap(coverage.Limit, "the stream at "+origin+" was not read past its first 16 MB"))
	}
	shown := maxReadBinary
	if content, isText := text.Read(data); isText {
		out.Text, shown = printable.Clip(content, maxDecodedText), maxDecodedText
	} else {
		out.Dump = dump(data[:min(len(data), shown)], 0)
	}
	if len(data) > shown {
		out.Summary += "; its start is shown"
	}
	out.Summary += "."

	found := newSurvey(file, basePatternBytes)
	err = stringscan.Scan(ctx, decoded, 0, decoded.Size(), func(s stringscan.String) bool {
		found.read(s.Text, func(int) string { return "decoded from " + origin }, 0)
		return true
	})
	indicators, _ := found.indicators.sorted()
	out.Indicators, _ = forFacts(indicators)
	out.Traits = slices.Concat(found.commands.Traits(), found.passages.traits())
	if isOwnKey {
		out.MarkSupplied("key", "the step xor with no key finds one from the data")
	}
	return out, err
}

func decodeInput(ctx context.Context, file *tools.File, args decodeArgs) (data []byte, origin string, err error) {
	if (args.Text == "") == (args.Length == 0) {
		return nil, "", tools.BadArgs("give either text, or offset and length")
	}
	if int(args.Length)+len(args.Text) > maxDecodeBytes {
		return nil, "", tools.BadArgs("at most %d bytes are decoded at once", maxDecodeBytes)
	}
	if args.Text != "" {
		if origin, err = originOf(ctx, file, textNeedles(args.Text), args.Text); err == nil && origin == "" {
			err = tools.BadArgs("that text is not in the file or a sandbox command line; copy it exactly, or give offset and length, and chain steps to reach an inner layer")
		}
		return []byte(args.Text), origin, err
	}
	start, end, err := within(file, args.Offset, args.Length, 0)
	if err != nil {
		return nil, "", err
	}
	data, err = readRange(file, start, end)
	return data, place(start), err
}

// originOf says where the sample holds the value, or returns "". It keeps an agent from decoding text of its own making.
func originOf(ctx context.Context, file *tools.File, needles []needle, value string) (string, error) {
	found, err := search(ctx, file, 0, needles, false, 1)
	if err != nil {
		return "", err
	}
	if len(found) > 0 {
		return place(found[0].Offset), nil
	}
	// A report that cannot be read vouches for nothing, and the sandbox's own tools say what is wrong with it.
	lines, _ := behaviour.CommandLines(file)
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, value) }) {
		return "a sandbox command line", nil
	}
	return "", nil
}

func guessSteps(data []byte) (decoded []byte, applied []string, err error) {
	for len(applied) < maxSteps {
		name, inner, ok := text.Peel(data)
		if !ok {
			break
		}
		data, applied = inner, append(applied, name)
	}
	if applied == nil {
		return nil, nil, tools.BadArgs("no encoding was recognised; give the encoded part alone, or name the steps")
	}
	return data, applied, nil
}

// applySteps also reports whether a key was the agent's own choice.
func applySteps(ctx context.Context, file *tools.File, data []byte, steps []string) (decoded []byte, applied []string, isOwnKey bool, err error) {
	if len(steps) > maxSteps {
		return nil, nil, false, tools.BadArgs("give at most %d steps", maxSteps)
	}
	layers, xored := text.Layers(), false
	for i, step := range steps {
		name, keyDigits, _ := strings.Cut(strings.ToLower(strings.TrimSpace(step)), ":")
		switch at := slices.IndexFunc(layers, func(l text.Layer) bool { return l.Name == name }); {
		case at >= 0:
			if data, err = layers[at].Remove(data); err != nil {
				return nil, nil, false, tools.BadArgs("step %d (%s) failed: %v", i+1, name, err)
			}
		case name != "xor":
			return nil, nil, false, tools.BadArgs("step %d is none of base64, hex, url, gzip, zlib, deflate, powershell, utf16, reverse, xor and xor:HEXKEY", i+1)
		case xored:
			return nil, nil, false, tools.BadArgs("only one step may be xor")
		case keyDigits == "":
			key := text.GuessXORKey(data)
			data, name, xored = text.XOR(data, []byte{key}), fmt.Sprintf("xor with the guessed key %#02x", key), true
		default:
			key, err := xorKey(ctx, file, keyDigits)
			if err != nil {
				return nil, nil, false, err
			}
			isOwnKey = !isFilesKey(ctx, file, data, key)
			data, xored = text.XOR(data, key), true
		}
		applied = append(applied, name)
	}
	return data, applied, isOwnKey, nil
}

// isFilesKey reports whether the data gives the key away, or the sample holds it and that is not by chance.
func isFilesKey(ctx context.Context, file *tools.File, data, key []byte) bool {
	// smallFile is the size up to which a file holds few of the possible keys of three bytes.
	const smallFile = 1 << 20
	switch {
	case len(key) > maxFreeKeyBytes: // which xorKey has found
		return true
	case len(key) == 1:
		return key[0] == text.GuessXORKey(data)
	case len(key) == 2 || len(key) == 3 && file.Size > smallFile:
		return false
	}
	origin, err := keyOrigin(ctx, file, key)
	return err == nil && origin != ""
}

func keyOrigin(ctx context.Context, file *tools.File, key []byte) (string, error) {
	written := hex.EncodeToString(key)
	needles := slices.Concat(textNeedles(string(key)), textNeedles(written), textNeedles(strings.ToUpper(written)))
	return originOf(ctx, file, needles, string(key))
}

func xorKey(ctx context.Context, file *tools.File, digits string) ([]byte, error) {
	key, err := hex.DecodeString(strings.TrimPrefix(digits, "0x"))
	if err != nil || len(key) == 0 {
		return nil, tools.BadArgs("an xor key is pairs of hexadecimal digits, as in xor:5a")
	}
	if len(key) <= maxFreeKeyBytes {
		return key, nil
	}
	origin, err := keyOrigin(ctx, file, key)
	if err == nil && origin == "" {
		err = tools.BadArgs("an xor key of more than %d bytes must itself be in the file or a sandbox command line", maxFreeKeyBytes)
	}
	return key, err
}

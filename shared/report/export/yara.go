package export

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
)

// The least that keeps a pattern, or a set of them, from matching by chance.
const (
	shortestString, shortestBlob, shortestCode = 6, 10, 20
	fewestHashes                               = 3
	mostOfGroup                                = 24
)

// The groups of a rule's patterns, which begin their names.
const (
	plainGroup   = "s"
	blobGroup    = "blob"
	hashGroup    = "hash"
	decoderGroup = "decoder"
)

// yaraRule is a draft that has passed its trial.
type yaraRule struct {
	Strings   []yaraLine
	Condition string
	// Stock is how many ordinary files it was tried on.
	Stock int
}

type yaraLine struct{ Name, Pattern string }

func yaraString(text string) string {
	return `"` + escapeBytes(strings.ReplaceAll(text, `\`, `\\`), `"`, `\x%02x`) + `"`
}

// yaraDraft keeps the patterns that the sample holds and that no ordinary file does. Every condition needs at least one
// pattern, and no more than there are, so the rule matches the sample and none of the stock.
func yaraDraft(d finished.Run) (rule yaraRule, err error) {
	if name := d.Verdict.Name(); name == "" || name == verdict.Benign || d.Verdict.OnlyGaps || d.OpenSample == nil {
		return rule, nil
	}
	patterns := slices.Concat(plainPatterns(d), hiddenPatterns(d), hashPatterns(d))
	if len(patterns) == 0 {
		return rule, nil
	}
	sample, err := d.OpenSample()
	if err != nil {
		return rule, err
	}
	patterns, err = heldBy(sample, patterns)
	if err = errors.Join(err, sample.Close()); err != nil || len(patterns) == 0 {
		return rule, err
	}
	if d.OrdinaryFiles != nil {
		for content := range d.OrdinaryFiles {
			file := newHaystack(content)
			patterns = slices.DeleteFunc(patterns, file.holds)
			rule.Stock++
		}
	}
	rule.arrange(patterns)
	return rule, nil
}

func (r *yaraRule) arrange(patterns []pattern) {
	var tests, others []string
	for _, group := range []string{plainGroup, blobGroup, hashGroup, decoderGroup} {
		own := slices.DeleteFunc(slices.Clone(patterns), func(p pattern) bool { return p.group != group })
		own = own[:min(len(own), mostOfGroup)]
		if len(own) == 0 || group == hashGroup && len(own) < fewestHashes {
			continue
		}
		for i, p := range own {
			r.Strings = append(r.Strings, yaraLine{group + strconv.Itoa(i), p.String()})
		}
		set := "$" + group + "*"
		switch {
		case group == hashGroup:
			tests = append(tests, fmt.Sprintf("%d of (%s)", max(fewestHashes, len(own)*3/4), set))
		case group != decoderGroup:
			tests = append(tests, fmt.Sprintf("%d of (%s)", min(len(own), 2), set))
		case len(others) > 0:
			// A compiler may write the same loop for anyone, so it counts only in company.
			tests = append(tests, fmt.Sprintf("(any of (%s) and any of (%s))", set, strings.Join(others, ", ")))
		default:
			tests = append(tests, fmt.Sprintf("all of (%s)", set))
		}
		others = append(others, set)
	}
	r.Condition = strings.Join(tests, " or ")
}

func plainPatterns(d finished.Run) (patterns []pattern) {
	for _, indicator := range d.Verdict.Indicators {
		isHash := slices.Contains([]string{ioc.MD5, ioc.SHA1, ioc.SHA256}, indicator.Type)
		digits, isHex := strings.CutPrefix(indicator.Value, "hex:")
		switch {
		case indicator.Type == ioc.Key && isHex:
			patterns = withBytes(patterns, blobGroup, digits, shortestBlob)
		case !isHash && len(indicator.Value) >= shortestString && !slices.ContainsFunc(patterns, func(p pattern) bool { return p.text == indicator.Value }):
			patterns = append(patterns, pattern{group: plainGroup, text: indicator.Value})
		}
	}
	return patterns
}

func hiddenPatterns(d finished.Run) (patterns []pattern) {
	var hidden struct {
		Strings  []struct{ Encoded string }
		Decoders []struct{ Code string }
	}
	d.Output("decode_string_blobs", &hidden)
	for _, s := range hidden.Strings[:min(len(hidden.Strings), 2*mostOfGroup)] {
		patterns = withBytes(patterns, blobGroup, s.Encoded, shortestBlob)
	}
	for _, decoder := range hidden.Decoders {
		patterns = withBytes(patterns, decoderGroup, decoder.Code, shortestCode)
	}
	return patterns
}

func hashPatterns(d finished.Run) (patterns []pattern) {
	var resolved struct{ Hashes []struct{ Hash string } }
	d.Output("resolve_api_hashes", &resolved)
	for _, h := range resolved.Hashes[:min(len(resolved.Hashes), 2*mostOfGroup)] {
		const narrow = 4
		n, _ := strconv.ParseUint(h.Hash, 0, 64) // zero makes no pattern
		stored := binary.LittleEndian.AppendUint64(nil, n)
		if n>>32 == 0 {
			stored = stored[:narrow]
		}
		patterns = withBytes(patterns, hashGroup, hex.EncodeToString(stored), narrow)
	}
	return patterns
}

package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/escape"
	"tribunal/shared/text/literal"
)

const (
	// surroundings is how many bytes are kept on each side of a cited value.
	surroundings = 320
	maxSightings = 2
	// brokenDepth is the deepest level of an output whose members each get a line.
	brokenDepth = 2
)

// excerpt chooses the parts of an output that the page embeds.
type excerpt struct {
	text, folded string
	// cut is true when text is only the start of the output.
	cut   bool
	spans [][2]int
	found map[string]bool
	// hits are where each cited value first stands outside the summary.
	hits [][2]int
}

// passage is a run of an output's text. Gap is true when text was left out before it.
type passage struct {
	Gap  bool   `json:"gap,omitempty"`
	Text string `json:"text"`
}

// newExcerpt keeps an output's first bytes. Only one that will be searched is read to its end.
func newExcerpt(output json.RawMessage, head int, searched bool) *excerpt {
	limit := head
	if searched {
		limit = math.MaxInt
	}
	e := &excerpt{found: map[string]bool{}}
	e.text, e.cut = readable(output, limit)
	if searched {
		e.folded = text.Lower(e.text)
	}
	e.spans = [][2]int{{0, min(head, len(e.text))}}
	return e
}

// readable lays JSON out for a person, with its strings unescaped, and stops once it is past the limit.
func readable(document []byte, limit int) (text string, cut bool) {
	var out strings.Builder
	depth := 0
	newLine := func() { out.WriteString("\n" + strings.Repeat("  ", max(depth, 0))) }
	for i := 0; i < len(document); i++ {
		if out.Len() >= limit {
			return out.String(), true
		}
		switch c := document[i]; c {
		case '"':
			end := stringEnd(document, i)
			out.WriteString(unescaped(document[i:end]))
			i = end - 1
		case '{', '[':
			out.WriteByte(c)
			if depth++; depth <= brokenDepth && i+1 < len(document) && document[i+1] != c+2 {
				newLine()
			}
		case '}', ']':
			if depth--; depth < brokenDepth && i > 0 && document[i-1] != c-2 {
				newLine()
			}
			out.WriteByte(c)
		case ',':
			if out.WriteByte(c); depth <= brokenDepth {
				newLine()
			} else {
				out.WriteByte(' ')
			}
		case ':':
			out.WriteString(": ")
		case ' ', '\n', '\t', '\r':
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), false
}

// stringEnd returns the offset just past the string that opens at start.
func stringEnd(document []byte, start int) int {
	for i := start + 1; i < len(document); i++ {
		switch document[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(document)
}

func unescaped(quoted []byte) string {
	var text string
	if bytes.IndexByte(quoted, '\\') < 0 || json.Unmarshal(quoted, &text) != nil {
		return string(quoted)
	}
	// Later lines are marked, so that a sample's text cannot pass for a field of the output.
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\n    │ ") + `"`
}

// spellings lists the ways in which evidence may hold a value, best first. Each is the parts to look for.
func spellings(value literal.Value, imageBase uint64) [][]string {
	plain := text.Lower(ioc.Refang(value.Text))
	ways := [][]string{{plain}, {strings.ReplaceAll(plain, `\\`, `\`)}, {strings.ReplaceAll(plain, `\`, `\\`)}, {text.Lower(value.Text)}}
	switch value.Kind {
	case literal.URL:
		_, rest, _ := strings.Cut(plain, "://")
		host, path, _ := strings.Cut(rest, "/")
		ways = append(ways, []string{rest}, []string{host, labelled("/", path)})
	case literal.RegistryKey, literal.Path:
		_, rest, _ := strings.Cut(plain, `\`)
		ways = append(ways, []string{rest})
	case literal.Address:
		digits := plain[strings.LastIndexAny(plain, "x_.")+1:]
		if n, err := strconv.ParseUint(digits, 16, 64); err == nil {
			for _, format := range []string{"0x%x", "_%x", "%08x", "%d"} {
				for _, address := range []uint64{n, n + imageBase, n - imageBase} {
					ways = append(ways, []string{fmt.Sprintf(format, address)})
				}
			}
		}
	}
	// Escaped or spaced otherwise in the evidence, a long value is still found by its words.
	const shortestWord = 5
	return append(ways, slices.DeleteFunc(strings.Fields(plain), func(word string) bool { return len(word) < shortestWord }))
}

// keep finds the first spelling that the output holds, keeps the text around it, and returns its parts.
func (e *excerpt) keep(ways [][]string) []string {
	for _, parts := range ways {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		if len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool { return !e.find(part) }) {
			return parts
		}
	}
	return nil
}

func (e *excerpt) find(needle string) bool {
	if found, tried := e.found[needle]; tried {
		return found
	}
	e.found[needle] = false
	isListed := false
	for from, sightings := 0, 0; sightings < maxSightings; {
		at := strings.Index(e.folded[from:], needle)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(needle)
		// 192.0.2.1 is not cited where 192.0.2.10 stands, nor 0x14 where 0x1400 does.
		if isDigit(needle[len(needle)-1]) && from < len(e.folded) && isDigit(e.folded[from]) && len(needle) < len("255.255.255.255")+1 {
			continue
		}
		sightings++
		if !isListed && start > e.summaryEnd() {
			e.hits, isListed = append(e.hits, [2]int{start, from}), true
		}
		e.found[needle], e.spans = true, append(e.spans, [2]int{max(start-surroundings, 0), min(from+surroundings, len(e.text))})
	}
	return e.found[needle]
}

// summaryEnd is where the line of an output's summary ends, which the report shows in any case.
func (e *excerpt) summaryEnd() int {
	const opening = "{\n  \"summary\": "
	rest, hasSummary := strings.CutPrefix(e.text, opening)
	if !hasSummary {
		return 0
	}
	line, _, _ := strings.Cut(rest, "\n")
	return len(opening) + len(line)
}

// lines returns the first few that hold a cited value, each cut to the text around it.
func (e *excerpt) lines() (lines []string) {
	const most, reach, longestValue = 4, 70, 200
	shown := [][2]int{}
	for _, hit := range e.hits {
		if len(lines) == most || slices.ContainsFunc(shown, func(s [2]int) bool { return s[0] <= hit[0] && hit[0] < s[1] }) {
			continue
		}
		lineStart := strings.LastIndexByte(e.text[:hit[0]], '\n') + 1
		rest, _, _ := strings.Cut(e.text[hit[0]:], "\n")
		lineEnd := hit[0] + len(rest)
		start, end := max(lineStart, hit[0]-reach), min(lineEnd, min(hit[1], hit[0]+longestValue)+reach)
		line := strings.Trim(strings.ToValidUTF8(e.text[start:end], ""), " ,│")
		if start > lineStart {
			line = "…" + line
		}
		if end < lineEnd {
			line += "…"
		}
		shown, lines = append(shown, [2]int{start, end}), append(lines, line)
	}
	return lines
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// passages returns the kept text made inert, and whether that is the whole output.
func (e *excerpt) passages() (passages []passage, whole bool) {
	slices.SortFunc(e.spans, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	merged := [][2]int{e.spans[0]}
	for _, span := range e.spans[1:] {
		if last := &merged[len(merged)-1]; span[0] <= last[1]+surroundings {
			last[1] = max(last[1], span[1])
		} else {
			merged = append(merged, span)
		}
	}
	for _, span := range merged {
		if span[0] == span[1] {
			continue
		}
		lines := strings.Split(e.text[e.edge(span[0], -1):e.edge(span[1], 1)], "\n")
		for i := range lines {
			lines[i] = escape.Text(lines[i])
		}
		passages = append(passages, passage{Gap: span[0] > 0, Text: strings.Trim(strings.Join(lines, "\n"), "\n")})
	}
	return passages, !e.cut && merged[0][1] == len(e.text)
}

// edge moves an offset outwards to a line's end if one is near, and else to a character's.
func (e *excerpt) edge(offset, step int) int {
	const near = surroundings / 2
	for i := offset; i != offset+step*near; i += step {
		if i <= 0 || i >= len(e.text) || e.text[i] == '\n' {
			return i
		}
	}
	for offset > 0 && offset < len(e.text) && !utf8.RuneStart(e.text[offset]) {
		offset += step
	}
	return offset
}

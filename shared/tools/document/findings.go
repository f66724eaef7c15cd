package document

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/coverage"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxValues     = tools.MaxTraitValues
	maxValueBytes = 300
	maxIndicators = 40
	maxListed     = 200
	maxNotes      = 12
	// maxShown bounds the code and decoded text in one output, and maxShownEach one piece of it.
	maxShown     = 512 << 10
	maxShownEach = 128 << 10
)

// findings gathers the Facts of one output.
type findings struct {
	tools.Facts
	file    *tools.File
	book    *traitbook.Book
	effects []effect.Effect
	shown   int
	// examined counts the bytes that the patterns of commands have read.
	examined int64
	// parsed counts the bytes that have been read as commands.
	parsed int
	// casts are the values whose role is known. contactsUnknown is set when code contacts an address that is not,
	// and guesses are what it may be.
	casts, guesses  []ioc.Sighting
	contactsUnknown bool
}

func newFindings(file *tools.File) findings { return findings{file: file, book: file.Vocabulary()} }

// facts ends the gathering. The summary is made of a subject and the parts that apply.
func (f *findings) facts(subject string, parts ...string) tools.Facts {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		subject += " with " + strings.Join(parts, ", ")
	}
	f.Summary = printable.Clip(subject, maxValueBytes) + "."
	f.Indicators = f.allIndicators()
	return f.Facts
}

// counted says "2 links", or nothing for none.
func counted(n int, noun string) string { return when(n > 0, plural.Count(n, noun)) }

func when(condition bool, words string) string {
	if condition {
		return words
	}
	return ""
}

func (f *findings) trait(id, where string, values ...string) {
	trimmed := make([]string, len(values))
	for i, value := range values {
		trimmed[i] = strings.TrimSpace(value)
	}
	f.Observe(id, strings.TrimSpace(where), maxValueBytes, trimmed...)
}

// traitOf records a trait when there is a value to show for it.
func (f *findings) traitOf(id, where string, values ...string) {
	if slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		f.trait(id, where, values...)
	}
}

// sight records the indicators in a text that are not noise, and returns its addresses.
func (f *findings) sight(content, where string) (addresses []string) {
	for _, sighting := range ioc.Find(content) {
		if sighting.Noise != "" {
			continue
		}
		if isAddress(sighting.Indicator) {
			addresses = append(addresses, sighting.Value)
		}
		known := func(s ioc.Sighting) bool { return s.Indicator == sighting.Indicator }
		if sighting.Where = short(where); len(f.Indicators) < maxIndicators && !slices.ContainsFunc(f.Indicators, known) {
			f.Indicators = append(f.Indicators, sighting)
		}
	}
	return addresses
}

func isAddress(i ioc.Indicator) bool {
	return i.Type == ioc.URL || i.Type == ioc.IPv4 || i.Type == ioc.IPv6
}

func (f *findings) unseen(cause coverage.Cause, format string, args ...any) {
	f.Miss(coverage.NewGap(cause, fmt.Sprintf(format, args...)))
}

func (f *findings) anomalies(notes ...string) {
	for _, note := range notes {
		f.Anomalies = noted(f.Anomalies, note)
	}
}

func noted(list []string, note string) []string {
	if note == "" || len(list) == maxNotes || slices.Contains(list, note) {
		return list
	}
	return append(list, note)
}

// show returns as much of a text as the output has room for.
func (f *findings) show(content string) string {
	content = printable.Clip(content, max(min(maxShownEach, maxShown-f.shown), maxValueBytes))
	f.shown += len(content)
	return content
}

// load reads a file whose parser needs it in memory.
func (f *findings) load(file *tools.File, limit int64) []byte {
	if file.Size > limit {
		f.unseen(coverage.Limit, "the last %d bytes are past the limit of %d MiB", file.Size-limit, limit>>20)
	}
	data := make([]byte, min(file.Size, limit))
	n, _ := file.ReadAt(data, 0)
	if n < len(data) {
		f.unseen(coverage.Failed, "reading failed after %d bytes", n)
	}
	return data[:n]
}

func short(value string) string { return printable.Clip(strings.TrimSpace(value), maxValueBytes) }

func listed[T any](items []T) []T { return items[:min(len(items), maxListed)] }

func shortened(items []string) (list []string) {
	for _, item := range listed(items) {
		list = append(list, short(item))
	}
	return list
}

func damaged(format string, err error) error {
	return tools.Failed(fmt.Sprintf("the %s cannot be read: %v", format, err), "obtain an intact copy")
}

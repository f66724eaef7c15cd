package report

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/report/finished"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/escape"
	"tribunal/shared/text/printable"
)

// The page embeds the start of each listed output while its budget lasts, and always the text around a cited value.
const (
	citedHead   = 8 << 10
	uncitedHead = 2 << 10
	headBudget  = 256 << 10
	// A Benign report, which most runs store, embeds only cited outputs, and less of each.
	benignHead = 1 << 10
	maxArgs    = 1 << 10
)

// viewer is the data behind the page's evidence panel. All of its text is inert.
type viewer struct {
	Entries map[string]viewedEntry `json:"entries"`
	// Marks holds, for each citation by its number, the text to highlight.
	Marks [][]string `json:"marks"`
}

type viewedEntry struct {
	Tool     string      `json:"tool"`
	Observed bool        `json:"observed,omitempty"`
	Facts    [][2]string `json:"facts"`
	Passages []passage   `json:"passages,omitempty"`
	// Marks are all the values that the report cites from it. They stand in for a statement that names none.
	Marks []string `json:"marks,omitempty"`
	// Whole is where the bundle has the output, when the passages are not all of it.
	Whole string `json:"whole,omitempty"`
}

// viewerData also gives the report's entries their lines, since it finds the cited values.
func viewerData(d finished.Run, r *Report) viewer {
	v := viewer{Entries: map[string]viewedEntry{}, Marks: make([][]string, len(r.citations))}
	citations := map[string][]*Citation{}
	for _, citation := range r.citations {
		citations[citation.Entry] = append(citations[citation.Entry], citation)
	}
	isBenign := r.Headline.Name() == verdict.Benign
	imageBase, budget := imageBaseOf(d), headBudget
	for _, cited := range []bool{true, false} {
		for i, row := range r.Entries {
			if row.Cited != cited {
				continue
			}
			entry, _ := d.Evidence.Get(row.ID)
			head := uncitedHead
			if cited && isBenign {
				head = benignHead
			} else if cited {
				head = citedHead
			}
			head = min(head, budget)
			budget -= min(head, len(entry.Output))

			excerpt := newExcerpt(entry.Output, head, slices.ContainsFunc(citations[row.ID], func(c *Citation) bool { return len(c.values) > 0 }))
			var all []string
			for _, citation := range citations[row.ID] {
				for _, value := range citation.values {
					for _, found := range excerpt.keep(spellings(value, imageBase)) {
						v.Marks[citation.Number] = append(v.Marks[citation.Number], escape.Text(found))
					}
				}
				all = append(all, v.Marks[citation.Number]...)
			}
			if entry.Tool != "hashes" {
				r.Entries[i].Lines = excerpt.lines()
			}
			viewed := view(entry, row, excerpt)
			viewed.Marks = distinct.Sorted(all)
			v.Entries[row.ID] = viewed
		}
	}
	return v
}

func view(entry ledger.Entry, row Entry, excerpt *excerpt) viewedEntry {
	viewed := viewedEntry{Tool: escape.Text(entry.Tool), Observed: row.Observed}
	args := ""
	if len(entry.Args) > len("{}") && string(entry.Args) != "null" {
		args = printable.Clip(string(entry.Args), maxArgs)
	}
	for _, fact := range [][2]string{
		{"Called by", joined(", in the stage ", entry.Agent, entry.Stage)}, {"Read", row.From}, {"Arguments", args},
		{"Tool version", entry.ToolVersion}, {"Output SHA-256", entry.OutputSHA256},
		{"No output", joined(": ", statusUnlessOK(entry), entry.Error)}, {"Remedy", entry.Remedy},
	} {
		if fact[1] != "" {
			viewed.Facts = append(viewed.Facts, [2]string{fact[0], escape.Text(printable.Clip(fact[1], maxText))})
		}
	}
	var whole bool
	if viewed.Passages, whole = excerpt.passages(); !whole {
		if viewed.Whole = entry.OutputRef; viewed.Whole == "" {
			viewed.Whole = seal.LedgerName
		}
	}
	return viewed
}

func statusUnlessOK(entry ledger.Entry) string {
	if entry.OK {
		return ""
	}
	return words(string(entry.Status))
}

// imageBaseOf returns the address at which the sample loads, or zero.
func imageBaseOf(d finished.Run) uint64 {
	var header struct {
		ImageBase json.RawMessage `json:"image_base"`
	}
	d.Output("pe_info", &header)
	base, _ := strconv.ParseUint(strings.Trim(string(header.ImageBase), `"`), 0, 64)
	return base
}

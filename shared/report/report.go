// Package report renders a run for people.
//
// A dossier is first arranged as a Report, which is report.json. Two templates lay the same Report out as
// Markdown and as a page. A Report holds text as it was written: the templates make it inert.
package report

import (
	"time"

	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/text/escape"
)

// FormatVersion is the version of report.json.
const FormatVersion = 2

// JSONFile is the name of the Report in a bundle.
const JSONFile = "report.json"

// Report is everything that the report says, in its order.
type Report struct {
	Version  int       `json:"version"`
	RunID    string    `json:"run_id"`
	Finished time.Time `json:"finished"`
	Marking  string    `json:"tlp"`
	// Label is set when no language model took part. Authorship always says who wrote the judgements.
	Label      string        `json:"label,omitempty"`
	Authorship string        `json:"authorship"`
	Sample     sample.Sample `json:"sample"`
	Headline   Headline      `json:"headline"`
	// Mail is the headers, links and attachments of a sample that is one.
	Mail []Fact `json:"mail,omitempty"`
	// Notices are what a reader must know before relying on the headline.
	Notices  []string `json:"notices,omitempty"`
	Coverage Coverage `json:"coverage"`

	Scope     []Fact      `json:"scope"`
	Metadata  []Fact      `json:"metadata"`
	Children  []Child     `json:"children,omitempty"`
	Layouts   []Layout    `json:"layouts,omitempty"`
	Sections  []Section   `json:"sections"`
	Tables    []Table     `json:"tables,omitempty"`
	Processes ProcessTree `json:"process_tree,omitzero"`

	Indicators        []Indicator `json:"indicators,omitempty"`
	DroppedIndicators []Dropped   `json:"dropped_indicators,omitempty"`
	// Drafts names the bundle's draft rules, and DraftNote says why YARA's is missing.
	Drafts            []string    `json:"drafts,omitempty"`
	DraftNote         string      `json:"draft_note,omitempty"`
	Techniques        []Technique `json:"techniques,omitempty"`
	DroppedTechniques []Dropped   `json:"dropped_techniques,omitempty"`
	Matrices          []Matrix    `json:"-"`
	Limitations       []Limit     `json:"limitations,omitempty"`

	Analysts []Analyst `json:"analysts,omitempty"`
	// Superseded are the claims that the judge replaced, or that the mediator ruled against.
	Superseded []Claim     `json:"superseded_claims,omitempty"`
	Debates    []Debate    `json:"debates"`
	Asked      []Question  `json:"judge_questions,omitempty"`
	Stages     []run.Stage `json:"stages"`
	Record     []Fact      `json:"record"`
	// Entries lists every cited entry, and unless the file is Benign the first of the others that applied. Unlisted counts the rest.
	Entries  []Entry `json:"entries"`
	Unlisted int     `json:"unlisted_entries,omitempty"`

	citations []*Citation
}

// Files returns report.md, report.html and report.json by name. It is given the names of the bundle's drafts.
func Files(d finished.Run, drafts []string) (_ map[string][]byte, err error) {
	r := compose(d, drafts)
	viewed := viewerData(d, r)
	files := map[string][]byte{}
	if files[JSONFile], err = escape.JSON(r); err != nil {
		return nil, err
	}
	if files["report.md"], err = renderMarkdown(r); err != nil {
		return nil, err
	}
	files["report.html"], err = renderPage(r, viewed)
	return files, err
}

// composer gathers the citations as it arranges a dossier.
type composer struct {
	finished.Run
	citations []*Citation
	tabled    map[[4]string]bool
}

func compose(d finished.Run, drafts []string) *Report {
	c := &composer{Run: d, tabled: map[[4]string]bool{}}
	r := &Report{
		Version: FormatVersion, RunID: d.Summary.RunID, Finished: d.Summary.Finished.UTC(), Marking: d.Marking(),
		Label: d.Summary.Label, Authorship: d.Authorship(), Sample: d.Summary.Sample, Headline: c.headline(), Notices: c.notices(),
		Coverage: c.coverage(),
		Scope:    c.scope(), Metadata: c.metadata(), Children: c.children(), Layouts: c.layouts(), Sections: c.sections(), Processes: c.processTree(),
		Indicators: c.indicators(), DroppedIndicators: d.Verdict.DroppedIndicators,
		Techniques: c.techniques(), DroppedTechniques: d.Verdict.DroppedTechniques, Limitations: c.limitations(),
		Analysts: c.analysts(), Debates: c.debates(), Asked: c.questions(d.Debate.JudgeQuestions), Stages: d.Summary.Stages, Record: c.record(),
	}
	r.Matrices = c.matrices(r.Techniques)
	r.Drafts, r.DraftNote = drafts, c.draftNote(drafts)
	r.Mail, r.Superseded, r.Tables = c.mail(), c.superseded(), c.tables()
	r.citations, r.Entries = c.citations, c.entries()
	r.Unlisted = len(d.Evidence) - len(r.Entries)
	return r
}

// Section returns one of the reporter's sections.
func (r *Report) Section(key string) Section {
	for _, section := range r.Sections {
		if section.Key == key {
			return section
		}
	}
	return Section{Key: key, Note: "Not written."}
}

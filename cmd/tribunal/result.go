package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/ioc"
	"tribunal/shared/report/bundle"
	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
)

// analysis is the line that `analyze --json` prints: verdict.json with the verdict in force, and where things are.
type analysis struct {
	verdict.Published
	// RunVerdict is the sealed verdict, when Review decides in its place.
	RunVerdict   string           `json:"run_verdict,omitempty"`
	Review       *run.FileReview  `json:"review,omitempty"`
	InnerReviews []run.FileReview `json:"inner_reviews,omitempty"`
	delivered
	Sample sample.Sample `json:"sample"`
	Report string        `json:"report"`
	Usage  run.Spend     `json:"usage"`
}

// delivered says where a file and what was written for it are.
type delivered struct {
	Path   string `json:"path"`
	Bundle string `json:"bundle"`
	// Reviews is the folder beside the bundle, if there is one.
	Reviews string `json:"reviews,omitempty"`
}

// printResult prints the verdict in force, and from the sealed bundle the run's own with its key findings.
func (a *app) printResult(ended run.Run, written delivered, asJSON bool) error {
	dir := written.Bundle
	published, verdictErr := bundle.Read[verdict.Published](seal.Folder(dir), bundle.VerdictFile)
	summary, summaryErr := bundle.Read[finished.Summary](seal.Folder(dir), bundle.SummaryFile)
	claims, claimsErr := bundle.Read[finished.Claims](seal.Folder(dir), bundle.ClaimsFile)
	if err := errors.Join(verdictErr, summaryErr, claimsErr); err != nil {
		return err
	}
	result := analysis{Published: published, delivered: written, Sample: summary.Sample, Report: filepath.Join(dir, "report.html"), Usage: summary.Usage.Spend}
	result.putInForce(ended)
	if !asJSON {
		result.print(a.stdout, ended, summary, claims.InForce)
		return nil
	}
	return printJSONLine(a.stdout, result)
}

func (r *analysis) putInForce(ended run.Run) {
	qualifiers := ended.Qualify()
	r.Coverage = cmp.Or(r.Coverage, run.CoverageNotRecorded)
	r.RunVerdict, r.Review, r.InnerReviews = qualifiers.RunVerdict, qualifiers.Review, ended.InnerReviews()
	if r.Review == nil {
		return
	}
	r.OnlyGaps, r.RulesFound = false, nil
	if r.Review.Verdict != r.Name() {
		// These were said of another verdict.
		r.Confidence, r.Severity, r.Category, r.Family, r.Advice = nil, "", "", nil, ""
	}
	r.Verdict = &r.Review.Verdict
}

// The bytes of a listed line. One that ends in a remedy or a reason gets more.
const shortLine, wholeLine = 260, 1000

func (r analysis) print(out io.Writer, ended run.Run, summary finished.Summary, claims []claim.Claim) {
	field := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %s %s\n", paint(out, faint, fmt.Sprintf("%-10s", label)), printable.Line(text))
		}
	}
	list := func(label string, texts []string, most, width int) {
		for i, text := range texts[:min(len(texts), most)] {
			if field(label, printable.Clip(ioc.DefangText(text), width)); i == 0 {
				label = ""
			}
		}
		if len(texts) > most {
			field("", fmt.Sprintf("and %d more in the report", len(texts)-most))
		}
	}
	colour := map[string]string{verdict.Malware: red, verdict.Suspicious: yellow, verdict.Benign: green}[r.Name()]
	headline, qualifiers := cmp.Or(r.Name(), "No verdict"), r.qualifiers(ended)
	if r.OnlyGaps {
		colour, headline, qualifiers = cyan, headline+", "+notFullyRead, " (nothing that was read looks hostile)"
	}
	fmt.Fprintf(out, "%s: %s%s\n", printable.Line(r.Path), paint(out, cmp.Or(colour, bold), headline), printable.Line(qualifiers))
	if summary.WrappedIn != nil {
		field("Analysed", strings.Join(r.Sample.Path, " > ")+", the only file in the archive")
	}
	list("Review", describeReviews(ended), 5, wholeLine)
	if why := ioc.DefangText(cmp.Or(r.Rationale, r.Reason)); r.Review == nil {
		field("Why", why)
	} else {
		field("Sealed", cmp.Or(ended.OwnVerdict(), "No verdict")+": "+why)
	}
	field("Rules", ioc.DefangText(describeRulesFound(r.RulesFound)))
	list("Findings", keyFindings(r.Published, claims, summary.Validation.Unresolved), 5, shortLine)
	var indicators, techniques []string
	for _, indicator := range r.Indicators {
		indicators = append(indicators, ioc.Defang(indicator.Indicator))
	}
	for _, technique := range r.Techniques {
		techniques = append(techniques, technique.ID)
	}
	list("Indicators", indicators, 5, shortLine)
	field("ATT&CK", strings.Join(techniques, " "))
	field("Coverage", describeCoverage(string(r.Coverage)))
	list("Not seen", describeGaps(r.Gaps, r.Unseen), 3, wholeLine)
	field("Do now", ioc.DefangText(r.Advice))
	if unresolved := len(summary.Validation.Unresolved); unresolved > 0 {
		field("Caution", plural.Count(unresolved, "finding")+" of the checks stayed unresolved; see the report's limitations")
	}
	field("Model", cmp.Or(r.Label, summary.Model+", "+describeSpend(r.Usage)))
	if look := r.FirstLook; look != nil && look.Cleared {
		field("First look", ioc.DefangText(look.Reason)+" ("+look.Model+", "+describeSpend(r.Usage)+")")
	}
	field("Report", r.Report)
	field("Reviews", r.Reviews)
}

func (r analysis) qualifiers(ended run.Run) string {
	var parts []string
	if r.Review != nil {
		parts = append(parts, describeOverruling(ended))
	}
	if r.Confidence != nil {
		parts = append(parts, fmt.Sprintf("confidence %.2f", *r.Confidence))
	}
	if r.Name() != verdict.Benign && r.Severity != "" {
		parts = append(parts, "severity "+r.Severity)
	}
	if r.Category != "" {
		parts = append(parts, r.Category)
	}
	if r.Family != nil {
		parts = append(parts, "family "+r.Family.Name)
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// keyFindings puts the claims behind published techniques first, and otherwise keeps the analysts' order.
// Those with an unresolved finding are marked, and come last.
func keyFindings(published verdict.Published, claims []claim.Claim, unresolved []finished.Raised) []string {
	var first, rest, doubted []string
	for _, c := range claims {
		text := fmt.Sprintf("[%s] %s", strings.Join(c.Evidence, " "), c.Text)
		switch {
		case c.RuledAgainst():
		case slices.ContainsFunc(unresolved, func(raised finished.Raised) bool { return raised.Subject == c.ID }):
			doubted = append(doubted, strings.Replace(text, "] ", "] (failed a check) ", 1))
		case slices.ContainsFunc(published.Techniques, func(t verdict.Technique) bool { return slices.Contains(t.Claims, c.ID) }):
			first = append(first, text)
		default:
			rest = append(rest, text)
		}
	}
	return slices.Concat(first, rest, doubted)
}

func describeSpend(spend run.Spend) string {
	cost := "cost unknown"
	if spend.Dollars != nil {
		cost = fmt.Sprintf("$%.2f", *spend.Dollars)
	}
	if spend.AssumedPrice {
		cost += " at an assumed price (give the real one in prices.yaml)"
	}
	return fmt.Sprintf("%s, %d tokens, %s", plural.Count(spend.Calls, "model call"), spend.Total(), cost)
}

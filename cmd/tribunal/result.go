package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tribunal/shared/bundle"
	"tribunal/shared/claim"
	"tribunal/shared/dossier"
	"tribunal/shared/ioc"
	"tribunal/shared/plural"
	"tribunal/shared/printable"
	"tribunal/shared/run"
	"tribunal/shared/sample"
	"tribunal/shared/seal"
	"tribunal/shared/verdict"
)

// analysis is the line that `analyze --json` prints: verdict.json, with where things are.
type analysis struct {
	verdict.Published
	Path   string        `json:"path"`
	Sample sample.Sample `json:"sample"`
	Bundle string        `json:"bundle"`
	Report string        `json:"report"`
	Usage  run.Spend     `json:"usage"`
}

// printResult prints the verdict, the key findings and the report's path, all read from the sealed bundle.
func (a *app) printResult(path, dir string, asJSON bool) error {
	published, verdictErr := bundle.Read[verdict.Published](seal.Folder(dir), bundle.VerdictFile)
	summary, summaryErr := bundle.Read[dossier.Summary](seal.Folder(dir), bundle.SummaryFile)
	claims, claimsErr := bundle.Read[dossier.Claims](seal.Folder(dir), bundle.ClaimsFile)
	if err := errors.Join(verdictErr, summaryErr, claimsErr); err != nil {
		return err
	}
	result := analysis{published, path, summary.Sample, dir, filepath.Join(dir, "report.html"), summary.Usage.Spend}
	if !asJSON {
		result.print(a.stdout, summary, claims.InForce)
		return nil
	}
	return printJSONLine(a.stdout, result)
}

func (r analysis) print(out io.Writer, summary dossier.Summary, claims []claim.Claim) {
	field := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %s %s\n", paint(out, faint, fmt.Sprintf("%-10s", label)), printable.Line(text))
		}
	}
	list := func(label string, texts []string, most int) {
		for i, text := range texts[:min(len(texts), most)] {
			if field(label, printable.Clip(ioc.DefangText(text), 260)); i == 0 {
				label = ""
			}
		}
		if len(texts) > most {
			field("", fmt.Sprintf("and %d more in the report", len(texts)-most))
		}
	}
	colour := map[string]string{verdict.Malware: red, verdict.Suspicious: yellow, verdict.Benign: green}[r.Name()]
	fmt.Fprintf(out, "%s: %s%s\n", printable.Line(r.Path), paint(out, cmp.Or(colour, bold), cmp.Or(r.Name(), "No verdict")), printable.Line(r.qualifiers()))
	if summary.WrappedIn != nil {
		field("Analysed", strings.Join(r.Sample.Path, " > ")+", the only file in the archive")
	}
	field("Why", ioc.DefangText(cmp.Or(r.Rationale, r.Reason)))
	list("Findings", keyFindings(r.Published, claims, summary.Validation.Unresolved), 5)
	var indicators, techniques []string
	for _, indicator := range r.Indicators {
		indicators = append(indicators, ioc.Defang(indicator.Indicator))
	}
	for _, technique := range r.Techniques {
		techniques = append(techniques, technique.ID)
	}
	list("Indicators", indicators, 5)
	field("ATT&CK", strings.Join(techniques, " "))
	list("Not seen", r.Unseen, 3)
	field("Do now", ioc.DefangText(r.Advice))
	if unresolved := len(summary.Validation.Unresolved); unresolved > 0 {
		field("Caution", plural.Count(unresolved, "finding")+" of the checks stayed unresolved; see the report's limitations")
	}
	field("Model", cmp.Or(r.Label, summary.Model+", "+describeSpend(r.Usage)))
	field("Report", r.Report)
}

func (r analysis) qualifiers() string {
	var parts []string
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
func keyFindings(published verdict.Published, claims []claim.Claim, unresolved []dossier.Raised) []string {
	var first, rest, doubted []string
	for _, c := range claims {
		text := fmt.Sprintf("[%s] %s", strings.Join(c.Evidence, " "), c.Text)
		switch {
		case c.RuledAgainst():
		case slices.ContainsFunc(unresolved, func(raised dossier.Raised) bool { return raised.Subject == c.ID }):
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
	return fmt.Sprintf("%s, %d tokens, %s", plural.Count(spend.Calls, "model call"), spend.Total(), cost)
}

package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxFamilies        = 5
	maxSignatureTraits = 10
	maxConfigs         = 20
)

// Signatures is the output of sandbox_signatures.
type Signatures struct {
	findings
	Score      *float64                  `json:"score,omitempty"`
	Families   []string                  `json:"families,omitempty"`
	Configs    []sandboxreport.Config    `json:"configurations,omitempty"`
	Signatures []sandboxreport.Signature `json:"signatures"`
}

func signaturesTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sandbox_signatures", Version: "3",
		Description: "The sandbox's own findings: its signatures and score, the families that it names, and extracted configurations.",
	}, readSignatures)
}

func readSignatures(_ context.Context, _ *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*Signatures, error) {
	out := &Signatures{Score: r.Score, Families: r.Families, Configs: r.Configs[:min(len(r.Configs), maxConfigs)]}
	families := r.Families[:min(len(r.Families), maxFamilies)]
	for _, family := range families {
		out.Traits = append(out.Traits, detect.Trait{ID: "family.named", Values: []string{family}, Where: "sandbox report"})
		out.trait("signature.family", "", family)
	}
	for _, config := range r.Configs {
		out.readConfig(config)
	}
	signatures := slices.Clone(r.Signatures)
	levels := []string{"high", "medium", "low"}
	slices.SortStableFunc(signatures, func(a, b sandboxreport.Signature) int {
		return slices.Index(levels, a.Level) - slices.Index(levels, b.Level)
	})
	high := 0
	for i, signature := range signatures {
		if signature.Level == "high" {
			high++
		}
		if i < maxSignatureTraits && signature.Level != "low" {
			out.Traits = append(out.Traits, detect.Trait{
				ID: "signature." + signature.Level, Values: []string{printable.Clip(signature.Name, maxTraitBytes)},
				Techniques: signature.Techniques[:min(len(signature.Techniques), maxTraitValues)],
			})
		}
	}
	out.Signatures = shown(&out.findings, "signatures", signatures)
	out.Summary = fmt.Sprintf("The sandbox raised %s, %d of them high.", plural.Count(len(signatures), "signature"), high)
	if !r.Recorded[sandboxreport.SectionSignatures] {
		out.Summary = notRecorded("signatures")
	}
	if r.Score != nil {
		out.Summary += fmt.Sprintf(" Its score is %.3g of 10.", *r.Score)
	}
	if len(families) > 0 {
		out.Summary += " It names the family " + printable.Clip(strings.Join(families, ", "), 120) + "."
	}
	return out, nil
}

func (out *Signatures) readConfig(config sandboxreport.Config) {
	const where = "extracted configuration"
	if config.Family != "" {
		out.trait("family.configuration", where, config.Family)
	}
	for _, setting := range config.Settings {
		name := strings.ToLower(setting.Name)
		if strings.Contains(name, "mutex") {
			out.sight(ioc.Sighting{Indicator: ioc.Indicator{Type: ioc.Mutex, Value: setting.Value}, Where: where, Role: ioc.Marker, Basis: ioc.Configuration})
			continue
		}
		for _, found := range ioc.Find(setting.Value) {
			if ioc.Host(found.Indicator) == "" || strings.Contains(name, "version") {
				continue
			}
			found.Where, found.Role, found.Basis = where, ioc.CommandServer, ioc.Configuration
			if strings.Contains(name, "decoy") {
				found.Noise, found.Role = cmp.Or(found.Noise, "decoy"), ioc.Decoy
			}
			if out.sight(found); found.Noise == "" {
				out.trait("family.configured_address", where, found.Value)
			}
		}
	}
}

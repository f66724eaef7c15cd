package behaviour

import (
	"cmp"
	"fmt"
	"slices"

	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// How much an output shows. The query tools reach the rest.
const (
	maxRows        = 1000
	maxCellBytes   = 1000
	maxTraitValues = 3
	maxTraitBytes  = 240
	maxIndicators  = 60
	maxNoise       = 20
)

// findings is the Facts of an output, with the means to fill them within bounds.
type findings struct {
	tools.Facts
}

func (f *findings) facts() *tools.Facts { return &f.Facts }

func (f *findings) trait(id, where string, values ...string) {
	f.ObserveUpTo(maxTraitValues, id, where, maxTraitBytes, values...)
}

// indicator adds what was observed.
func (f *findings) indicator(kind, value, where, noise string) {
	seen := ioc.Sighting{Indicator: ioc.Indicator{Type: kind, Value: value}, Where: where, Noise: noise, Basis: ioc.Observed}
	if ioc.Host(seen.Indicator) != "" && noise == "" {
		seen.Role = ioc.Server
	}
	f.sight(seen)
}

// sight adds a well-formed indicator once. Noise has a smaller allowance, so that it crowds nothing out.
func (f *findings) sight(seen ioc.Sighting) {
	found, noise := seen.Indicator, seen.Noise
	alike := 0
	for _, known := range f.Indicators {
		if known.Indicator == found {
			return
		}
		if (known.Noise == "") == (noise == "") {
			alike++
		}
	}
	const crowded = "there are more indicators than these; see the output's lists"
	switch {
	case alike >= maxIndicators && !slices.Contains(f.Anomalies, crowded):
		f.Anomalies = append(f.Anomalies, crowded)
	case alike >= maxIndicators, noise != "" && alike >= maxNoise:
	case len(found.Value) <= maxCellBytes && ioc.Valid(found) == nil:
		f.Indicators = append(f.Indicators, seen)
	}
}

// shown cuts a list to what an output shows, and says so.
func shown[T any](f *findings, what string, list []T) []T {
	if len(list) > maxRows {
		f.Anomalies = append(f.Anomalies, fmt.Sprintf("only %d of %d %s are listed", maxRows, len(list), what))
	}
	return append([]T{}, list[:min(len(list), maxRows)]...)
}

// ownFirst moves what is known not to be the sample's to the end.
func ownFirst[T any](list []T, origin func(T) sandboxreport.Origin) {
	rank := func(item T) int {
		return slices.Index([]sandboxreport.Origin{sandboxreport.Sample, sandboxreport.Unattributed, sandboxreport.Harness, sandboxreport.System}, origin(item))
	}
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
}

func cell(value string) string { return printable.Clip(value, maxCellBytes) }

func place(p *sandboxreport.Process) string {
	if p == nil {
		return "no process recorded"
	}
	return fmt.Sprintf("%s, pid %d", printable.Clip(p.Name, 60), p.PID)
}

func notRecorded(what string) string {
	return "The report does not record " + what + "; that does not mean that there were none."
}

package basic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/formats/mail"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const (
	// The caps hold for each type, so that a flood of one cannot hide another.
	maxIndicatorsOfType, maxNoiseOfType = 1000, 200
	maxIndicatorBytesOfType             = 128 << 10
	factIndicators, factNoise           = 30, 5
)

// indicatorList gathers the distinct indicators of many texts.
type indicatorList struct {
	found []ioc.Sighting
	index map[ioc.Indicator]int
	room  map[shelf]usage
	// unlisted counts the sightings, other than noise, that found no room.
	unlisted int
}

type shelf struct {
	kind  string
	noise bool
}

type usage struct{ values, bytes int }

func (l *indicatorList) add(content string, where locator) {
	for _, sighting := range ioc.Find(content) {
		at, seen := l.index[sighting.Indicator]
		if seen && sighting.Role == "" {
			l.found[at].Role = ""
		}
		if seen && (sighting.Noise != "" || l.found[at].Noise == "") || !l.takeRoom(sighting) {
			continue
		}
		sighting.Where = where(max(0, strings.Index(content, sighting.Value)))
		if seen {
			l.found[at] = sighting
			continue
		}
		l.index[sighting.Indicator] = len(l.found)
		l.found = append(l.found, sighting)
	}
}

func (l *indicatorList) takeRoom(s ioc.Sighting) bool {
	if l.room == nil {
		l.index, l.room = map[ioc.Indicator]int{}, map[shelf]usage{}
	}
	key := shelf{s.Type, s.Noise != ""}
	used := l.room[key]
	if used.bytes > maxIndicatorBytesOfType || used.values == maxIndicatorsOfType || key.noise && used.values == maxNoiseOfType {
		if !key.noise {
			l.unlisted++
		}
		return false
	}
	l.room[key] = usage{used.values + 1, used.bytes + len(s.Value)}
	return true
}

// sorted returns the indicators and the noise, each in the order of ioc.Types and then as found.
func (l *indicatorList) sorted() (indicators, noise []ioc.Sighting) {
	for _, kind := range ioc.Types {
		for _, sighting := range l.found {
			if sighting.Type == kind && sighting.Noise == "" {
				indicators = append(indicators, sighting)
			} else if sighting.Type == kind {
				noise = append(noise, sighting)
			}
		}
	}
	return indicators, noise
}

// forFacts picks the indicators that prompts show, giving every type its turn, and returns the others too.
func forFacts(indicators []ioc.Sighting) (chosen, others []ioc.Sighting) {
	counts := map[string]int{}
	for _, sighting := range indicators {
		counts[sighting.Type]++
	}
	shares := map[string]int{}
	for left := min(len(indicators), factIndicators); left > 0; {
		for _, kind := range ioc.Types {
			if left > 0 && shares[kind] < counts[kind] {
				shares[kind]++
				left--
			}
		}
	}
	for _, sighting := range indicators {
		if shares[sighting.Type]--; shares[sighting.Type] >= 0 {
			chosen = append(chosen, sighting)
		} else {
			others = append(others, sighting)
		}
	}
	return chosen, others
}

type indicatorsOutput struct {
	tools.Facts
	// More and Noise hold what is not in the facts.
	More  []ioc.Sighting `json:"more_indicators,omitempty"`
	Noise []ioc.Sighting `json:"more_noise,omitempty"`
}

func indicatorsTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "iocs_from_file", Version: "3",
		Description: "URLs, domains, addresses, paths, registry keys and mutexes in the file's strings, with probable noise marked.",
	}, listIndicators)
}

func indicatorsOf(ctx context.Context, file *tools.File) (*indicatorList, error) {
	if file.FileType == "eml" && file.Size <= mail.MaxSize {
		return mailIndicators(file)
	}
	found, err := surveyOf(ctx, file)
	if err != nil {
		return nil, err
	}
	return &found.indicators, nil
}

func listIndicators(ctx context.Context, file *tools.File, _ tools.NoArgs) (out indicatorsOutput, err error) {
	found, err := indicatorsOf(ctx, file)
	if err != nil {
		return out, err
	}
	indicators, noise := found.sorted()
	out.Indicators, out.More = forFacts(indicators)
	shown := min(len(noise), factNoise, factIndicators-len(out.Indicators))
	out.Indicators, out.Noise = slices.Concat(out.Indicators, noise[:shown]), noise[shown:]
	out.Summary = fmt.Sprintf("%s in the file's strings, and %d marked as noise.", plural.Count(len(indicators), "possible indicator"), len(noise))
	if found.unlisted > 0 {
		out.Summary += fmt.Sprintf(" %d more sightings did not fit in the list; search_bytes reaches them.", found.unlisted)
	}
	return out, nil
}

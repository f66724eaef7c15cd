package attack

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tribunal/shared/attack/terms"
	"tribunal/shared/attack/weights"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/printable"
)

const (
	// minFit is the fit at which a text describes a technique.
	minFit = 0.1
	// idleShare is how much of its fit to no technique at all a text must exceed. It keeps "this is suspicious" out.
	idleShare = 0.5
	// familyShare is how much the evidence for a parent or sibling counts for a sub-technique.
	familyShare = 0.1
	// A long claim may state several behaviours, so it is also weighed in windows of this many words,
	// which must fit better by windowPenalty because there are several of them.
	windowWords   = 5
	windowPenalty = 1.8
	// evenShare mixes an even prior into the learnt one. Without it a rare technique passes on a hint.
	evenShare = 0.15
)

// fit says how well a text describes a technique: the log of how much likelier the text makes it.
// It stops looking once the fit is enough.
func fit(model *weights.Model, technique Technique, text string, enough float64) float64 {
	words := terms.Words(text)
	whole := model.Weigh(technique.Domain, words)
	best, idle := lift(whole, technique.ID), idleShare*lift(whole, noTechnique+technique.Domain)
	enough = max(enough, idle)
	for start := 0; best < enough && len(words) > windowWords && start+windowWords/2 < len(words); start += windowWords / 2 {
		window := words[min(start, len(words)-windowWords):][:windowWords]
		best = max(best, lift(model.Weigh(technique.Domain, window), technique.ID)-windowPenalty)
	}
	if best < idle {
		return min(best, 0)
	}
	return best
}

func lift(odds []weights.Odds, id string) float64 {
	parent := parentID(id)
	var own, family weights.Odds
	for _, o := range odds {
		if o.Class == id {
			own = o
		}
		if strings.HasPrefix(o.Class, parent) {
			family.Prior += o.Prior
			family.Posterior += o.Posterior
		}
	}
	ratio := func(o weights.Odds) float64 {
		return o.Posterior / max(o.Prior, (1-evenShare)*o.Prior+evenShare/float64(len(odds)))
	}
	if id == parent {
		return math.Log(max(ratio(own), ratio(family)))
	}
	return math.Log(max(ratio(own), (1-familyShare)*ratio(own)+familyShare*ratio(family)))
}

// Search returns at most n live techniques for the platform that the text describes, best first.
func (t *Table) Search(text, platform string, n int) []Technique {
	domain := DomainOf(platform)
	model, err := t.model(domain)
	if err != nil {
		return nil
	}
	text = printable.Clip(text, maxClaimBytes)
	odds := model.Weigh(domain, terms.Words(text))
	odds = slices.DeleteFunc(odds, func(o weights.Odds) bool { return o.Posterior < 2*o.Prior })
	// Halfway between the likeliest, which favours common techniques, and the most raised, which favours rare ones.
	rank := func(o weights.Odds) float64 { return o.Posterior / math.Sqrt(o.Prior) }
	slices.SortStableFunc(odds, func(a, b weights.Odds) int { return cmp.Compare(rank(b), rank(a)) })

	ids := slices.Clone(t.byName()[foldName(text)])
	for _, o := range odds {
		ids = distinct.Append(ids, o.Class)
	}
	var found []Technique
	for _, id := range ids {
		if len(found) >= n {
			break
		}
		if technique, ok := t.Technique(id); ok && technique.AppliesTo(platform) {
			found = append(found, technique)
		}
	}
	return found
}

// names maps each live technique's name, with and without its parent's, to the ids that bear it.
func (t *Table) names() map[string][]string {
	ids := map[string][]string{}
	for _, technique := range t.facts.Techniques {
		for _, name := range slices.Compact([]string{foldName(technique.Name), foldName(ownName(technique))}) {
			if technique.Live() && name != "" {
				ids[name] = append(ids[name], technique.ID)
			}
		}
	}
	return ids
}

func (t *Table) model(domain string) (*weights.Model, error) {
	load, ok := t.models[domain]
	if !ok {
		return &weights.Model{}, nil
	}
	return load()
}

package apihash

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// negligible is the greatest expected number of chance findings, in a whole file, at which one is believed.
	negligible = 5e-4
	// unlikely is the same for one more hit, under a method that is believed already.
	unlikely = 0.01
	// skew allows for hashes and constants being far from uniform.
	skew = 3
	// neighbourhood is the greatest distance between entries of one table.
	neighbourhood = 64
)

// keep records the hits that chance does not explain.
func (r *resolver) keep(f finding, tries float64) {
	byVariant := map[string][]hit{}
	var variants []string
	for _, h := range f.hits {
		if byVariant[h.variant] == nil {
			variants = append(variants, h.variant)
		}
		byVariant[h.variant] = append(byVariant[h.variant], h)
	}
	slices.SortStableFunc(variants, func(a, b string) int { return cmp.Compare(len(byVariant[b]), len(byVariant[a])) })
	f.hits = nil
	var doubtful []hit
	for _, variant := range variants {
		hits := byVariant[variant]
		inCode := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.table != 0 })
		groups := r.groups(hits)
		believed := tries*r.chance(inCode, r.inCode, r.inCode) < negligible ||
			slices.ContainsFunc(groups, func(group []hit) bool { return tries*r.groupChance(group) < negligible })
		for _, group := range groups {
			if believed && r.groupChance(group) < unlikely {
				f.hits = append(f.hits, group...)
			} else {
				doubtful = append(doubtful, group...)
			}
		}
	}
	if len(f.hits) == 0 {
		return
	}
	// Modules are often hashed in another case or width than functions.
	for _, h := range doubtful {
		if h.name.Module == "" {
			f.hits = append(f.hits, h)
		}
	}
	r.findings = append(r.findings, f)
	for _, h := range f.hits {
		r.explained[h.value] = true
	}
}

// groups divides hits by function, and by table.
func (r *resolver) groups(hits []hit) (groups [][]hit) {
	position := func(h hit) uint64 {
		if h.table != 0 {
			return h.table
		}
		return h.function.Start
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(position(a), position(b)) })
	for i, h := range hits {
		if i == 0 || h.function != hits[i-1].function || position(h)-position(hits[i-1]) > neighbourhood {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], h)
	}
	return groups
}

func (r *resolver) groupChance(group []hit) float64 {
	if group[0].table != 0 {
		return r.chance(group, len(r.places), neighbourhood/2)
	}
	return r.chance(group, r.inCode, len(group[0].function.Constants))
}

// chance is the expected number of such sets of hits, when the first could be any of all constants, and each other
// any of near.
func (r *resolver) chance(hits []hit, all, near int) float64 {
	expected := 1.0
	var counted []hit
	for _, h := range hits[:min(len(hits), 64)] {
		// Names that differ only at the end have related hashes, and so are one piece of evidence.
		stem := strings.ToLower(h.name.Text[:len(h.name.Text)-2])
		if slices.ContainsFunc(counted, func(c hit) bool {
			return c.value>>16 == h.value>>16 || strings.HasPrefix(strings.ToLower(c.name.Text), stem) && len(c.name.Text) <= len(stem)+3
		}) {
			continue
		}
		names, constants, space := len(r.names), near, float64(1<<32)
		if h.name.Common {
			names = len(r.common)
		}
		if len(counted) == 0 {
			constants = all
		}
		// The hash of a short name has few bits, whatever its width.
		if h.value>>32 != 0 && len(h.name.Text) > 8 {
			space *= 1 << 12
		} else if len(h.name.Text) < 7 {
			space /= 16
		}
		counted = append(counted, h)
		expected *= min(1, skew*float64(names)*float64(constants)/space)
	}
	return expected
}

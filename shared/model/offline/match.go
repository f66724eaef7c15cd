package offline

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/brief"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
	"tribunal/shared/tools/behaviour"
)

// sighted is a trait with the entry that holds it.
type sighted struct {
	tools.Trait
	entry, tool string
}

// observed reports whether the trait comes from a sandbox report or a capture.
func (s sighted) observed() bool { return isObserver(s.tool) || strings.HasPrefix(s.ID, "observed.") }

// isObserver reports whether a tool reads a sandbox report or a capture, by the test that the checks apply.
func isObserver(name string) bool {
	return slices.ContainsFunc(behaviourTools(), func(tool tools.Tool) bool { return tool.Name == name && len(tool.Needs) > 0 })
}

var behaviourTools = sync.OnceValue(behaviour.Tools)

// examined is one file with what the pack saw in it.
type examined struct {
	sample.Sample
	// target is empty for the sample, and for the archive around it, whose traits count as the sample's.
	target string
	lines  []brief.PackLine
	traits []sighted
}

// match is a rule that holds for a file.
type match struct {
	rule
	file   *examined
	traits []sighted
}

// files returns the sample, then each child that the pack read.
func (t *turn) files() []*examined {
	files := []*examined{{Sample: t.subject.Sample}}
	byTarget := map[string]*examined{}
	for _, child := range t.subject.Children {
		files = append(files, &examined{Sample: child, target: child.SHA256[:brief.TargetLength]})
		byTarget[child.SHA256[:brief.TargetLength]] = files[len(files)-1]
	}
	for _, line := range t.pack {
		f := cmp.Or(byTarget[line.Target], files[0])
		f.lines = append(f.lines, line)
		for _, trait := range line.Traits {
			f.traits = append(f.traits, sighted{trait, line.Entry, line.Tool})
		}
	}
	for _, f := range files {
		f.dropOverruns()
	}
	// A report of another file says nothing about this one.
	if len(files[0].find("sandbox.other_file")) > 0 {
		files[0].traits = slices.DeleteFunc(files[0].traits, func(s sighted) bool {
			return s.observed() && s.ID != "sandbox.other_file" && !strings.HasPrefix(s.tool, "pcap_")
		})
	}
	return files
}

func (f *examined) find(patterns ...string) []sighted {
	var found []sighted
	for _, trait := range f.traits {
		if matchesAny(patterns, trait.ID) {
			found = append(found, trait)
		}
	}
	return found
}

func matchesAny(patterns []string, id string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchesID(pattern, id) })
}

func matchesID(pattern, id string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == id
	}
	matched, _ := path.Match(pattern, id)
	return matched
}

// matches applies every rule to every file, and puts the weightiest first.
func (t *turn) matches(files []*examined) []match {
	matches := t.applied(files, false)
	if t.level(t.worst(matches)) == levelBenign {
		matches = append(matches, t.applied(files, true)...)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.Weight, a.Weight) })
	return matches
}

func (t *turn) applied(files []*examined, fallback bool) (matches []match) {
	for _, f := range files {
		for _, r := range t.book.rules {
			if r.Fallback != fallback {
				continue
			}
			if traits, holds := r.apply(f, t.book.Groups); holds {
				matches = append(matches, match{r, f, traits})
			}
		}
	}
	return matches
}

func (r rule) apply(f *examined, g groups) ([]sighted, bool) {
	if len(r.FileTypes) > 0 && !slices.Contains(r.FileTypes, f.FileType) {
		return nil, false
	}
	var traits []sighted
	for _, name := range r.All {
		found, kinds := g.find(f, name)
		if kinds == 0 {
			return nil, false
		}
		traits = append(traits, found...)
	}
	some, kinds := g.find(f, r.Any...)
	if len(r.Any) > 0 && kinds < max(r.AtLeast, 1) {
		return nil, false
	}
	_, excluded := g.find(f, r.None...)
	return append(traits, some...), excluded == 0
}

// find returns the traits that the patterns and groups stand for, and how many kinds they are. A group is one kind.
func (g groups) find(f *examined, names ...string) (found []sighted, kinds int) {
	var seen []string
	for _, trait := range f.traits {
		for _, name := range names {
			members, isGroup := g[name]
			if isGroup && matchesAny(members, trait.ID) {
				found, seen = append(found, trait), appendNew(seen, name)
				break
			}
			if !isGroup && matchesID(name, trait.ID) {
				found, seen = append(found, trait), appendNew(seen, trait.ID)
				break
			}
		}
	}
	return found, len(seen)
}

// score is the weight of the rules that hold for one file and for the sample that carries it.
type score struct {
	total, strong, decisive int
	matches                 []match
}

// worst returns the highest score of any one file. Scores of siblings do not add up, or every large
// archive of ordinary programs would look hostile.
func (t *turn) worst(matches []match) score {
	worst, seen := t.scoreOf(matches, ""), map[string]bool{"": true}
	for _, m := range matches {
		if !seen[m.file.target] {
			seen[m.file.target] = true
			if next := t.scoreOf(matches, m.file.target); cmp.Or(cmp.Compare(t.level(next), t.level(worst)), cmp.Compare(next.total, worst.total)) > 0 {
				worst = next
			}
		}
	}
	return worst
}

func (t *turn) scoreOf(matches []match, target string) score {
	var s score
	weak := 0
	for _, m := range matches {
		counted := slices.ContainsFunc(s.matches, func(earlier match) bool { return earlier.ID == m.ID })
		if m.Weight == 0 || counted || m.file.target != "" && m.file.target != target {
			continue
		}
		s.matches = append(s.matches, m)
		if m.Weight == 1 {
			weak++
			continue
		}
		s.total += m.Weight
		if m.Weight >= t.book.Score.Strong {
			s.strong++
		}
		if m.Weight >= t.book.Score.Decisive {
			s.decisive++
		}
	}
	s.total += min(weak, t.book.Score.WeakCap)
	return s
}

// The levels of a score.
const (
	levelBenign = iota
	levelSuspicious
	levelMalware
)

func (t *turn) level(s score) int {
	switch limits := t.book.Score; {
	case s.total >= limits.Malware && (s.decisive > 0 || s.strong > 1) && !slices.ContainsFunc(s.matches, func(m match) bool { return m.Fallback }):
		return levelMalware
	case s.total >= limits.Suspicious || s.strong > 0:
		return levelSuspicious
	}
	return levelBenign
}

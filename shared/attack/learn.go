package attack

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"tribunal/shared/attack/weights"
	"tribunal/shared/text/lazy"
)

// How much each kind of text counts in learning, where a procedure example counts once.
const (
	nameWeight        = 3
	cueWeight         = 1.5
	proseWeight       = 2
	descriptionWeight = 0.7
)

// noTechnique is the class of sentences that describe no behaviour at all.
const noTechnique = "none"

var (
	//go:embed data/cues.txt
	cuesText string
	//go:embed data/prose.txt
	proseText string
)

var (
	markdownLink = lazy.Regexp(`\[([^\]]*)\]\((https?://[^)]*)\)`)
	markup       = lazy.Regexp(`\(Citation:[^)]*\)|</?code>`)
	sentenceEnd  = lazy.Regexp(`[.:]\s+|\n+`)
)

// procedure is one of MITRE's examples of a technique in use.
type procedure struct {
	technique string
	// user is the STIX id of the software, group or campaign.
	user string
	// text is as a reader sees it, and anonymous lacks the user's name, which says nothing of the technique.
	text, anonymous string
}

func (s *Source) procedures() []procedure {
	var found []procedure
	for _, relation := range s.ofType("relationship") {
		target := s.objects[relation.TargetRef]
		if relation.Relation != "uses" || !relation.live() || target.Type != "attack-pattern" || !target.live() {
			continue
		}
		text := plainText(relation.Description)
		if text == "" {
			continue
		}
		anonymous := relation.Description
		if subject := markdownLink().FindString(anonymous); subject != "" && !strings.Contains(subject, "/techniques/") {
			anonymous = strings.ReplaceAll(anonymous, subject, "")
		}
		found = append(found, procedure{target.reference().ID, relation.SourceRef, text, plainText(anonymous)})
	}
	return found
}

func plainText(markdown string) string {
	return strings.TrimSpace(markup().ReplaceAllString(markdownLink().ReplaceAllString(markdown, "$1"), " "))
}

func (s *Source) learn(f facts, procedures []procedure) *weights.Model {
	var classes []weights.Class
	var examples []weights.Example
	live := map[string][]string{}
	for _, technique := range f.Techniques {
		if technique.Live() {
			classes = append(classes, classOf(technique))
			examples = append(examples, s.definition(technique)...)
			live[technique.ID] = []string{technique.ID}
		} else if technique.Successor != "" {
			examples = append(examples, weights.Example{Class: technique.Successor, Text: technique.Name, Weight: 1})
			live[technique.ID] = []string{technique.Successor}
		}
	}
	for _, domain := range slices.Sorted(maps.Keys(f.Tactics)) {
		classes = append(classes, weights.Class{ID: noTechnique + domain, Domain: domain, Groups: []string{noTechnique}})
		live[noTechnique] = append(live[noTechnique], noTechnique+domain)
	}
	for _, procedure := range procedures {
		examples = append(examples, weights.Example{Class: procedure.technique, Text: procedure.anonymous, Weight: 1})
	}
	return weights.Learn(classes, slices.Concat(examples, cues(cuesText, cueWeight, live), cues(proseText, proseWeight, live)))
}

// classOf groups a technique with its siblings, its tactics, and its namesake in the other domain.
func classOf(technique Technique) weights.Class {
	family, _, _ := strings.Cut(technique.Name, ": ")
	groups := []string{"name " + technique.Name, "family " + family}
	for _, tactic := range technique.Tactics {
		groups = append(groups, "tactic "+tactic)
	}
	return weights.Class{ID: technique.ID, Domain: technique.Domain, Groups: groups}
}

func (s *Source) definition(technique Technique) []weights.Example {
	object := s.objects[technique.StixID]
	examples := []weights.Example{
		{Class: technique.ID, Text: technique.Name, Weight: nameWeight},
		{Class: technique.ID, Text: object.Name, Weight: nameWeight},
	}
	for _, sentence := range sentenceEnd().Split(plainText(object.Description), -1) {
		examples = append(examples, weights.Example{Class: technique.ID, Text: sentence, Weight: descriptionWeight})
	}
	return examples
}

// cues reads text in the form of data/cues.txt. Classes maps each id there to the classes that stand for it in this release.
func cues(text string, weight float32, classes map[string][]string) []weights.Example {
	var examples []weights.Example
	for line := range strings.Lines(text) {
		ids, phrases, found := strings.Cut(line, ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		for id := range strings.FieldsSeq(ids) {
			for _, class := range classes[id] {
				for phrase := range strings.SplitSeq(phrases, ";") {
					examples = append(examples, weights.Example{Class: class, Text: phrase, Weight: weight})
				}
			}
		}
	}
	return examples
}

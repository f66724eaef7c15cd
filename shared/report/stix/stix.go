// Package stix assembles a STIX 2.1 bundle from a verdict, and checks it. It adds nothing to the verdict.
package stix

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/attack"
	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
	"tribunal/shared/text/escape"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// longAgo dates the objects that runs share. It precedes ATT&CK's first STIX release, so that an importer
// never takes our short copy of a technique for a later version of MITRE's.
const longAgo = "2017-01-01T00:00:00.000Z"

// results are the verdicts in STIX's words.
var results = map[string]string{verdict.Malware: "malicious", verdict.Suspicious: "suspicious", verdict.Benign: "benign"}

type assembly struct {
	finished.Run
	objects  []Object
	identity string
	markings []string
}

// Assemble writes a run as a bundle. The same run always gives the same ids.
func Assemble(d finished.Run) Bundle {
	a := &assembly{Run: d}
	for _, marking := range markings(d.Marking()) {
		a.markings = append(a.markings, a.add(marking))
	}
	a.identity = a.add(Object{
		Type: "identity", SpecVersion: specVersion, ID: stableID("identity", "tribunal"), Created: longAgo, Modified: longAgo,
		Name: "Tribunal", IdentityClass: "system",
	})
	file := a.add(a.file())
	analysis := a.add(a.analysis(file))

	subject, uses, indicates := file, "related-to", "related-to"
	// A file that is only unread must not turn up among a platform's malware.
	if name := d.Verdict.Name(); name == verdict.Malware || name == verdict.Suspicious && !d.Verdict.OnlyGaps {
		subject, uses, indicates = a.add(a.malware(file)), "uses", "indicates"
		a.relate(analysis, "analysis-of", subject, "")
	}
	for _, technique := range d.Verdict.Techniques {
		a.relate(subject, uses, a.add(a.attackPattern(technique)), a.grounds(a.Basis(technique.Observed, technique.Evidence), technique.Evidence))
	}
	for _, indicator := range d.Verdict.Indicators {
		a.relate(a.add(a.indicator(indicator)), indicates, subject, "")
	}
	a.add(a.report())
	return Bundle{Type: "bundle", ID: stableID("bundle", d.Summary.RunID), Objects: a.objects}
}

// add keeps the first object with each id.
func (a *assembly) add(object Object) string {
	if !slices.ContainsFunc(a.objects, func(o Object) bool { return o.ID == object.ID }) {
		a.objects = append(a.objects, object)
	}
	return object.ID
}

// own starts an object that this run creates.
func (a *assembly) own(kind string, key ...string) Object {
	now := timestamp(a.Summary.Finished)
	object := Object{
		Type: kind, SpecVersion: specVersion, ID: stableID(kind, append(key, a.Summary.RunID)...),
		Created: now, Modified: now, CreatedBy: a.identity, Markings: a.markings,
	}
	if a.Summary.Label != "" {
		object.Labels = []string{a.Summary.Label}
	}
	return object
}

func (a *assembly) relate(source, relationship, target, description string) {
	object := a.own("relationship", source, relationship, target)
	object.Source, object.Relationship, object.Target, object.Description = source, relationship, target, description
	a.add(object)
}

// grounds says how a technique or an indicator is known. Platforms render descriptions as Markdown.
func (a *assembly) grounds(basis string, evidence []string) string {
	text := "Basis: " + basis + ". Evidence: " + strings.Join(evidence, ", ") + "."
	if trails := a.Trails(evidence); len(trails) > 0 {
		text += " From: " + strings.Join(trails, "; ") + "."
	}
	return escape.Markdown(text)
}

func (a *assembly) file() Object {
	sample := a.Summary.Sample
	file := Object{
		Type: "file", SpecVersion: specVersion, Name: printable.Line(sample.Name), Size: &sample.Size,
		Hashes: map[string]string{"SHA-256": sample.SHA256}, Markings: a.markings,
	}
	// An observable's id is a version 5 UUID of its identifying properties in canonical JSON.
	canonical, _ := tools.Encode(struct { // strings always encode
		Hashes map[string]string `json:"hashes"`
		Name   string            `json:"name,omitempty"`
	}{file.Hashes, file.Name})
	observables := uuid.MustParse("00abedb4-aa42-466c-9c01-fed23315a9b7")
	file.ID = "file--" + uuid.NewSHA1(observables, canonical).String()
	return file
}

func (a *assembly) analysis(file string) Object {
	object := a.own("malware-analysis")
	object.Product, object.Version, object.Sample = "tribunal", a.Summary.Versions.Tribunal, file
	object.Started, object.Ended = timestamp(a.Summary.Submitted), timestamp(a.Summary.Finished)
	object.Result, object.Confidence = cmp.Or(results[a.Verdict.Name()], "unknown"), percent(a.Verdict.Confidence)
	object.References = []Reference{{Source: "tribunal", ID: a.Summary.RunID}}
	object.Labels = append(object.Labels, a.coverageLabels()...)
	if family := a.Verdict.Family; family != nil {
		object.ResultName = escape.Text(family.Name)
	}
	return object
}

// coverageLabels stand wherever the verdict does. They are labels, since platforms drop custom properties.
func (a *assembly) coverageLabels() []string {
	labels := []string{"coverage:" + a.Verdict.Coverage.Words()}
	if a.Verdict.OnlyGaps {
		labels = append(labels, "only-gaps")
	}
	return labels
}

// report gathers the other objects, and becomes MISP's event. It carries the judge's words and what went
// unseen, for which an analysis has no property.
func (a *assembly) report() Object {
	object := a.own("report")
	object.Name = fmt.Sprintf("%s: sample %.16s", a.Verdict.Title(), a.Summary.Sample.SHA256)
	if a.Summary.Label != "" {
		object.Name += " (" + a.Summary.Label + ")"
	}
	object.Labels = append(object.Labels, a.coverageLabels()...)
	object.Published, object.ReportTypes = object.Created, []string{"threat-report"}
	for _, member := range a.objects {
		if member.Type != "marking-definition" && member.Type != "identity" {
			object.Objects = append(object.Objects, member.ID)
		}
	}
	paragraphs := []string{a.Verdict.Reason, a.Verdict.Rationale, a.Verdict.Advice, a.Verdict.NotSeen}
	for _, unseen := range a.Verdict.Unseen {
		paragraphs = append(paragraphs, "Not examined: "+unseen)
	}
	if found := a.Verdict.RulesFound; found != nil {
		paragraphs = append(paragraphs, "What the offline rules found, which is not a verdict: "+found.Summary)
	}
	if a.OfAnotherFile() {
		paragraphs = append(paragraphs, "The sandbox report is of another file, so what is marked as observed may not be this sample's.")
	}
	paragraphs = slices.DeleteFunc(append(paragraphs, a.Authorship()), func(text string) bool { return text == "" })
	for i := range paragraphs {
		paragraphs[i] = escape.Markdown(paragraphs[i])
	}
	object.Description = strings.Join(paragraphs, "\n\n")
	return object
}

func (a *assembly) malware(file string) Object {
	published := a.Verdict
	object := a.own("malware")
	object.IsFamily, object.Samples, object.MalwareTypes = new(published.Family != nil), []string{file}, malwareTypes(published.Category)
	object.Labels = append(object.Labels, a.coverageLabels()...)
	object.Description = escape.Markdown(published.Name() + ". " + published.Rationale)
	// MISP needs a name. The digest keeps platforms from merging samples that merely lack a family.
	object.Name, object.Confidence = fmt.Sprintf("Unattributed sample %.16s", a.Summary.Sample.SHA256), percent(published.Confidence)
	if family := published.Family; family != nil {
		object.Name, object.Confidence = escape.Text(family.Name), percent(family.Confidence)
		for _, alias := range family.Aliases {
			object.Aliases = append(object.Aliases, escape.Text(alias))
		}
	}
	return object
}

// malwareTypes returns the words of STIX's vocabulary that the judge's category uses.
func malwareTypes(category string) []string {
	vocabulary := []string{
		"adware", "backdoor", "bot", "bootkit", "ddos", "downloader", "dropper", "exploit-kit", "keylogger", "ransomware",
		"remote-access-trojan", "resource-exploitation", "rogue-security-software", "rootkit", "screen-capture", "spyware",
		"trojan", "virus", "webshell", "wiper", "worm",
	}
	words := strings.FieldsFunc(strings.ToLower(category), func(r rune) bool { return r < 'a' || r > 'z' })
	said := "-" + strings.Join(words, "-") + "-"
	types := slices.DeleteFunc(vocabulary, func(word string) bool { return !strings.Contains(said, "-"+word+"-") })
	if len(types) == 0 {
		return []string{"unknown"}
	}
	return types
}

func (a *assembly) attackPattern(published verdict.Technique) Object {
	technique, _ := a.Attack.Technique(published.ID)
	chain := "mitre-attack"
	if technique.Domain == attack.Mobile {
		chain = "mitre-mobile-attack"
	}
	object := Object{
		Type: "attack-pattern", SpecVersion: specVersion, ID: technique.StixID, Created: longAgo, Modified: longAgo,
		Name: published.Name, References: []Reference{{Source: "mitre-attack", ID: published.ID, URL: technique.URL}},
	}
	// MITRE names a sub-technique without its parent.
	if _, own, found := strings.Cut(published.Name, ": "); found && strings.Contains(published.ID, ".") {
		object.Name = own
	}
	for _, tactic := range published.Tactics {
		object.Phases = append(object.Phases, Phase{chain, tactic})
	}
	return object
}

func (a *assembly) indicator(published verdict.Indicator) Object {
	pattern := Pattern(published.Indicator)
	object := a.own("indicator", pattern)
	object.Name = printable.Line(ioc.Defang(published.Indicator))
	object.Description = a.grounds(a.BasisOf(published), published.Evidence)
	if role := published.RoleWords(); role != "" {
		object.Description += " Role: " + escape.Markdown(role)
	}
	object.Pattern, object.PatternType, object.ValidFrom = pattern, "stix", object.Created
	object.IndicatorTypes, object.Confidence = []string{"anomalous-activity"}, percent(a.Verdict.Confidence)
	// A port or a path is hostile only in company, and a platform may block what is called malicious.
	if a.Verdict.Name() == verdict.Malware && published.Type != ioc.Port && published.Type != ioc.URIPath {
		object.IndicatorTypes = []string{"malicious-activity"}
	}
	return object
}

// percent leaves out a confidence that is out of range, since STIX cannot hold it.
func percent(confidence *float64) *int {
	if confidence == nil || *confidence < 0 || *confidence > 1 {
		return nil
	}
	return new(int(math.Round(*confidence * 100)))
}

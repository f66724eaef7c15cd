package firstlook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/detect"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/run/pack"
	"tribunal/shared/sample"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// MaxTokens bounds a digest.
const MaxTokens = 6000

// Block holds a digest in a prompt.
const Block prompting.Name[Digest] = "digest"

// Digest is what a first look is shown.
type Digest []File

// File is the sample, or a file inside it.
type File struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Size  int64  `json:"size"`
	Parts []Part `json:"parts"`
}

// Part is what one entry says of a file.
type Part struct {
	Entry   string `json:"entry"`
	Summary string `json:"summary,omitempty"`
	// Traits holds the values of each.
	Traits     map[string][]string `json:"traits,omitempty"`
	Indicators []string            `json:"indicators,omitempty"`
	// Content is the rest of the entry's output: source, decoded layers, links or strings.
	Content map[string]json.RawMessage `json:"content,omitempty"`
	// Excerpt is the start of an output that only adds to what matters.
	Excerpt string `json:"excerpt,omitempty"`
}

// Entries lists the entries that the digest shows.
func (d Digest) Entries() (ids []string) {
	for _, file := range d {
		for _, part := range file.Parts {
			ids = append(ids, part.Entry)
		}
	}
	return ids
}

// Digest holds what matters whole: all code and links that are text, and every trait and address of a program.
// If that does not fit, lacks says so, and no model may clear the file.
func (s Subject) Digest() (digest Digest, lacks string) {
	if lacks = s.unlisted(); lacks != "" {
		return nil, lacks
	}
	isPackage := s.isPackage()
	for i, file := range s.files() {
		if i == 0 || s.acts(file) && (!isPackage || s.runsAtInstallation(file)) {
			digest = append(digest, s.describe(file))
		}
	}
	if needed := Tokens(Block.Block(digest)); needed > MaxTokens {
		return nil, fmt.Sprintf("what matters takes about %d tokens, and a digest has at most %d", needed, MaxTokens)
	}
	return s.withStrings(digest), ""
}

// unlisted says when files that can act have no entries of their own.
func (s Subject) unlisted() string {
	var tree tools.Tree
	for _, entry := range s.Evidence {
		if entry.Tool == pack.Unpack && entry.Agent == ledger.Pipeline && entry.OK {
			_ = json.Unmarshal(entry.Output, &tree) // an output that cannot be read is a gap already
		}
	}
	if tree.PassedOver == 0 || s.isPackage() && !s.hasTrait(installationTrait) {
		return ""
	}
	return fmt.Sprintf("%d more files inside it can act, and have no entries to show", tree.PassedOver)
}

const installationTrait = "package.runs_at_installation"

// isPackage is true of a package of a library. The rules have read all of its code, of which only the hooks run unasked.
func (s Subject) isPackage() bool { return len(s.manifests()) > 0 }

func (s Subject) manifests() []ledger.Entry {
	return slices.DeleteFunc(s.entriesOn(s.Sample), func(entry ledger.Entry) bool {
		return entry.Tool != "package_info" || !slices.ContainsFunc(entry.Facts().Traits, func(t detect.Trait) bool { return strings.HasPrefix(t.ID, "package.") })
	})
}

func (s Subject) hasTrait(id string) bool {
	return slices.ContainsFunc(s.manifests(), func(entry ledger.Entry) bool {
		return slices.ContainsFunc(entry.Facts().Traits, func(trait detect.Trait) bool { return trait.ID == id })
	})
}

// runsAtInstallation is true of a file that a package's manifest or hooks name.
func (s Subject) runsAtInstallation(file sample.Sample) bool {
	name := file.Name[strings.LastIndexByte(file.Name, '/')+1:]
	stem, _, _ := strings.Cut(name, ".")
	return s.hasTrait(installationTrait) && slices.ContainsFunc(s.manifests(), func(entry ledger.Entry) bool {
		return bytes.Contains(entry.Output, []byte(name)) || stem != "" && bytes.Contains(entry.Output, []byte("/"+stem))
	})
}

func (s Subject) describe(file sample.Sample) File {
	described := File{Name: file.Name, Type: file.Description, Size: file.Size}
	entries := s.entriesOn(file)
	// What the other tools find in a text is in its source too.
	isShownWhole := isScript(file) && slices.ContainsFunc(entries, isReader)
	seen := map[string]bool{}
	for _, entry := range entries {
		if isShownWhole && !isReader(entry) {
			continue
		}
		part := partOf(entry, seen)
		if isReader(entry) {
			part.Content = contentOf(entry)
		}
		if part.Traits != nil || part.Indicators != nil || part.Content != nil || isProgram(file) && strings.HasSuffix(entry.Tool, "_info") {
			described.Parts = append(described.Parts, part)
		}
	}
	return described
}

// partOf keeps an entry's facts, less the indicators that an earlier part has shown.
func partOf(entry ledger.Entry, seen map[string]bool) Part {
	facts := entry.Facts()
	part := Part{Entry: entry.ID, Summary: facts.Summary}
	for _, trait := range facts.Traits {
		if part.Traits == nil {
			part.Traits = map[string][]string{}
		}
		part.Traits[trait.ID] = append(part.Traits[trait.ID], trait.Values...)
	}
	var more struct {
		Indicators []ioc.Sighting `json:"more_indicators"`
	}
	_ = json.Unmarshal(entry.Output, &more) // most outputs have none
	for _, sighting := range slices.Concat(facts.Indicators, slices.DeleteFunc(more.Indicators, func(s ioc.Sighting) bool { return !isLink(s) })) {
		if sighting.Noise == "" && !seen[sighting.Value] {
			seen[sighting.Value] = true
			part.Indicators = append(part.Indicators, sighting.Value)
		}
	}
	return part
}

// contentOf is an output without its facts, and without the relays of a mail, which say nothing of what it asks.
func contentOf(entry ledger.Entry) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(entry.Output, &fields) // an output is an object
	for _, name := range []string{"summary", "traits", "indicators", "received", "message_id", "lines"} {
		delete(fields, name)
	}
	return fields
}

// withStrings fills the room that is left with the strings of the programs, the most telling first.
func (s Subject) withStrings(digest Digest) Digest {
	const bytesEach, least = 2, 200
	for i, file := range s.files() {
		at := slices.IndexFunc(digest, func(shown File) bool { return shown.Name == file.Name && shown.Size == file.Size })
		entry, found := s.Evidence.PackEntry("strings", file.SHA256)
		if at < 0 || !found || !entry.OK || !isProgram(file) {
			continue
		}
		room := bytesEach * (MaxTokens - Tokens(Block.Block(digest))) / min(len(s.files())-i, 3)
		before := digest[at].Parts
		for ; room >= least; room = room * 3 / 4 {
			digest[at].Parts = append(slices.Clip(before), Part{Entry: entry.ID, Excerpt: printable.Clip(stringsIn(entry), room)})
			if Tokens(Block.Block(digest)) <= MaxTokens {
				break
			}
			digest[at].Parts = before
		}
	}
	return digest
}

func stringsIn(entry ledger.Entry) string {
	var output struct {
		Strings []struct {
			Text string `json:"text"`
		} `json:"strings"`
	}
	_ = json.Unmarshal(entry.Output, &output) // an output of another shape adds nothing
	var lines strings.Builder
	for _, found := range output.Strings {
		lines.WriteString(found.Text + "\n")
	}
	return lines.String()
}

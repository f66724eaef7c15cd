// Package validate says what is wrong with an agent's answer. It never changes one, and does no I/O.
package validate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tribunal/shared/answer/objection"
	"tribunal/shared/attack"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/ioc"
	"tribunal/shared/sample"
	"tribunal/shared/text/literal"
	"tribunal/shared/text/printable"
)

// Checker checks answers against one run's evidence. It is not safe for concurrent use.
type Checker struct {
	Evidence ledger.Evidence
	Attack   *attack.Table
	// Files are the sample, then the other files of the run: its wrapper and those inside it.
	Files []sample.Sample
	// Observers are the tools that read a sandbox report or a capture.
	Observers []string

	texts map[string]literal.Text
	bases []uint64
	known []*function
}

// Safely runs a check. A check that panics becomes a finding, and the answer stands unchecked.
func Safely(check func() []objection.Finding) (findings []objection.Finding) {
	defer func() {
		if cause := recover(); cause != nil {
			findings = []objection.Finding{objection.CheckFailed.About("", "A check of this answer failed, so it stands unchecked: %v", cause)}
		}
	}()
	return check()
}

// platforms lists the sample's platform, then any other that a file inside it has.
func (c *Checker) platforms() []string {
	platforms := []string{c.Files[0].Platform}
	for _, file := range c.Files[1:] {
		if file.Platform != sample.Neutral && !slices.Contains(platforms, file.Platform) {
			platforms = append(platforms, file.Platform)
		}
	}
	return platforms
}

// onAnyPlatform returns the first result that passes. Failing that, a result on the merits says more
// than a platform mismatch.
func (c *Checker) onAnyPlatform(check func(platform string) attack.Result) attack.Result {
	var result attack.Result
	for i, platform := range c.platforms() {
		next := check(platform)
		if next.OK {
			return next
		}
		if i == 0 || result.Fault == attack.PlatformMismatch {
			result = next
		}
	}
	return result
}

// usable returns those of the cited entries that exist and succeeded.
func (c *Checker) usable(ids []string) []ledger.Entry {
	var entries []ledger.Entry
	for _, id := range ids {
		if entry, found := c.Evidence.Get(id); found && entry.OK {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (c *Checker) observes(entry ledger.Entry) bool { return slices.Contains(c.Observers, entry.Tool) }

func (c *Checker) anyObserved(ids []string) bool {
	return slices.ContainsFunc(c.usable(ids), c.observes)
}

// holds looks in an entry's output and at the file that it read. Arguments are the agent's own words, and do not count.
// Nor does an output that rests on them.
func (c *Checker) holds(entry ledger.Entry, value literal.Value) bool {
	if value.Kind == literal.Address {
		return c.textOf(entry).Holds(value, c.imageBases()...)
	}
	return c.textOf(entry).Holds(value)
}

func (c *Checker) textOf(entry ledger.Entry) literal.Text {
	text, prepared := c.texts[entry.ID]
	if !prepared {
		about := append([]string{entry.Target.SHA256, entry.Tool}, entry.Target.Path...)
		for _, file := range c.Files {
			if file.SHA256 == entry.Target.SHA256 {
				about = append(about, file.Name, strconv.FormatInt(file.Size, 10))
			}
		}
		if suppliedIn(entry) == "" {
			about = append(literal.Leaves(entry.Output), about...)
		}
		text = literal.NewText(about...)
		if c.texts == nil {
			c.texts = map[string]literal.Text{}
		}
		c.texts[entry.ID] = text
	}
	return text
}

// suppliedIn names what an entry's output rests on that its agent chose, such as a key, or is empty.
func suppliedIn(entry ledger.Entry) string {
	return gjson.GetBytes(entry.Output, "agent_supplied").Str
}

func (c *Checker) imageBases() []uint64 {
	if c.bases != nil {
		return c.bases
	}
	c.bases = []uint64{}
	for _, entry := range c.Evidence {
		var header struct {
			ImageBase json.RawMessage `json:"image_base"`
		}
		if entry.Tool == "pe_info" && json.Unmarshal(entry.Output, &header) == nil {
			if base, err := strconv.ParseUint(strings.Trim(string(header.ImageBase), `"`), 0, 64); err == nil {
				c.bases = append(c.bases, base)
			}
		}
	}
	return c.bases
}

func (c *Checker) anyHolds(entries []ledger.Entry, value literal.Value) bool {
	var texts []literal.Text
	for _, entry := range entries {
		if c.holds(entry, value) {
			return true
		}
		texts = append(texts, c.textOf(entry))
	}
	return literal.Composed(texts, value)
}

// holders names the first few entries that do hold a value.
func (c *Checker) holders(value literal.Value) []string {
	const enough = 3
	var names []string
	for _, entry := range c.Evidence {
		if entry.OK && c.holds(entry, value) {
			if names = append(names, fmt.Sprintf("%s (%s)", entry.ID, entry.Tool)); len(names) == enough {
				break
			}
		}
	}
	return names
}

// stated returns the values of a text that its entries must hold. It leaves out an API that the text says
// is absent, unless some entry shows otherwise.
func (c *Checker) stated(text string, indicators ...ioc.Indicator) []literal.Value {
	return slices.DeleteFunc(append(literal.In(text, indicators...), literal.Numbers(text)...), func(value literal.Value) bool {
		return literal.SaysAbsent(text, value) && len(c.holders(value)) == 0
	})
}

// unsupported returns a message for each value that is in none of the cited entries.
func (c *Checker) unsupported(values []literal.Value, cited []string) []string {
	const mostMessages = 8
	entries := c.usable(cited)
	var messages []string
	for _, value := range values {
		if len(messages) == mostMessages {
			break
		}
		if c.anyHolds(entries, value) {
			continue
		}
		remedy := "No entry holds it: copy it exactly from an entry, or leave it out."
		if holders := c.holders(value); len(holders) > 0 {
			remedy = "It is in " + strings.Join(holders, ", ") + ": cite that."
		} else if value.Kind == literal.Number {
			remedy += " If you worked it out, show the sum, or say that it is a total."
		} else if at := slices.IndexFunc(entries, func(entry ledger.Entry) bool { return suppliedIn(entry) != "" }); at >= 0 {
			remedy = fmt.Sprintf("%s rests on your own %s, so it is no evidence. Get the value by the file's own code or key, or leave it out.", entries[at].ID, suppliedIn(entries[at]))
		} else if value.Kind == literal.Quoted {
			remedy += " Quote only text that you copy."
		}
		messages = append(messages, fmt.Sprintf("The %s %s is in no cited entry. %s", value.Kind, quote(value.Text), remedy))
	}
	return messages
}

// unfounded returns a message for each value and pairing of a text that its entries do not bear out.
func (c *Checker) unfounded(text string, cited []string, indicators ...ioc.Indicator) []string {
	return append(c.unsupported(c.stated(text, indicators...), cited), c.mispaired(text)...)
}

// unknown checks a text that cites nothing against the whole ledger. It may repeat what it answers.
func (c *Checker) unknown(text string, answered ...string) []string {
	var all []string
	for _, entry := range c.Evidence {
		all = append(all, entry.ID)
	}
	given := literal.NewText(answered...)
	// Such a text quotes other agents and the prompt too.
	values := slices.DeleteFunc(c.stated(text), func(value literal.Value) bool { return value.Kind == literal.Quoted || given.Holds(value) })
	return c.unsupported(values, all)
}

// quote sets an agent's own text apart inside a message, and bounds it.
func quote(text string) string { return `"` + printable.Line(printable.Clip(text, 160)) + `"` }

func inUnitRange(value *float64) bool { return value != nil && *value >= 0 && *value <= 1 }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (c *Checker) lastID() string { return ledger.ID(len(c.Evidence)) }

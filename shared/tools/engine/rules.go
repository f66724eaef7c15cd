package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"

	"tribunal/shared/engines"
	"tribunal/shared/ruleset"
	"tribunal/shared/tools"
)

const (
	starterPrefix = "starter/"
	userPrefix    = "user/"
	checkTimeout  = 10 * time.Minute
	// maxBrokenInFacts keeps a large public set's broken rules out of every prompt.
	maxBrokenInFacts = 3
)

// ruleArchive is the starter rules and the user's, of one kind, as an engine receives them.
type ruleArchive struct {
	files []ruleset.File
	// digest covers the files' names too, since they appear in outputs and in includes.
	digest      string
	starterOnly bool
}

func newRuleArchive(kind ruleset.Kind, users []ruleset.File) *ruleArchive {
	archive := &ruleArchive{}
	digest := sha256.New()
	add := func(prefix string, files []ruleset.File) {
		for _, file := range files {
			if file.Kind != kind {
				continue
			}
			read := file.Read
			file.Name = prefix + file.Name
			file.Read = func() ([]byte, error) {
				content, err := read()
				return ruleset.Text(content), err
			}
			digest.Write(fmt.Appendf(nil, "%q %x\n", file.Name, file.SHA256))
			archive.files, archive.starterOnly = append(archive.files, file), prefix == starterPrefix
		}
	}
	add(starterPrefix, ruleset.Starter())
	add(userPrefix, users)
	archive.digest = hex.EncodeToString(digest.Sum(nil))
	return archive
}

func (a *ruleArchive) write(w io.Writer) error { return ruleset.ArchiveFiles(w, a.files) }

// BrokenRule is a rule that was left out, while the others ran.
type BrokenRule struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (b BrokenRule) String() string { return fmt.Sprintf("%s:%d: %s", b.File, b.Line, b.Message) }

// RuleReport counts the rules that work, and lists those that do not.
type RuleReport struct {
	Rules  int          `json:"rules"`
	Broken []BrokenRule `json:"broken_rules,omitempty"`
}

// compiled is a RuleReport as an engine gives it.
type compiled struct {
	Rules  int          `json:"rules"`
	Broken []BrokenRule `json:"broken"`
}

func (c compiled) report() RuleReport {
	for i := range c.Broken {
		c.Broken[i].File = strings.TrimPrefix(c.Broken[i].File, userPrefix)
	}
	return RuleReport(c)
}

func (r RuleReport) anomalies(total int) []string {
	var notes []string
	for _, broken := range r.Broken[:min(len(r.Broken), maxBrokenInFacts)] {
		notes = append(notes, "broken rule, left out: "+broken.String())
	}
	if total > len(notes) {
		notes = append(notes, fmt.Sprintf("%d more errors in rules; `tribunal rules check` lists them", total-len(notes)))
	}
	return notes
}

// CheckRules compiles the YARA or capa rules among the files, with the starter rules, as a run would.
func CheckRules(ctx context.Context, home string, kind ruleset.Kind, files []ruleset.File) (RuleReport, error) {
	j := job{engine: string(kind), tool: string(kind) + "_check", timeout: checkTimeout, rules: newRuleArchive(kind, files)}
	if err := engines.Ready(home, j.engine); err != nil {
		return RuleReport{}, err
	}
	result, err := ask[compiled](ctx, local{}, &tools.File{Inputs: tools.Inputs{Home: home}}, j)
	return result.report(), err
}

package workspace

import (
	"fmt"
	"slices"
	"sync"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/agent/filings"
	"tribunal/shared/coverage"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/run/pack"
	"tribunal/shared/tools"
)

var (
	// secondLooks go over bytes that other tools have read, so that their failure leaves none unread.
	secondLooks = []string{SandboxTool, "capa", "floss", "extract_vba", "behaviour_code_links"}
	// ruleRunners are second looks too, until they have a user's own rules to run.
	ruleRunners = []string{"yara_scan", "yara_scan_members", "sigma_match_sandbox", "sigma_match_commands"}

	starterRulesDigest = sync.OnceValues(func() (string, error) { return ruleset.Digest(nil) })
)

// Gaps is the one source of what went unread in a run. The pack's gaps come first, so that each keeps its
// place in the list as the case grows.
func (w *Workspace) Gaps(evidence ledger.Evidence, c filings.Case) []coverage.Stated {
	gaps := slices.Concat(w.recordedGaps(evidence), w.skippedReaders(evidence))
	for _, failure := range c.Failures() {
		gaps = append(gaps, coverage.Stated{Gap: failure})
	}
	return gaps
}

// Lapses words the steps that failed and left no part of the file unread.
func (w *Workspace) Lapses(evidence ledger.Evidence) []string {
	var lapses []string
	for _, entry := range evidence {
		if _, leavesGap := w.causeOfFailure(entry); !failedInPack(entry) || leavesGap {
			continue
		}
		switch {
		case entry.Tool == SandboxTool:
			lapses = append(lapses, "the sandbox gave no report: "+entry.Error)
		case entry.Target.SHA256 == w.Run.Sample.SHA256:
			lapses = append(lapses, entry.Tool+" failed: "+entry.Error)
		default:
			lapses = append(lapses, fmt.Sprintf("%s failed on %s: %s", entry.Tool, coverage.DescribePath(entry.Target.Path), entry.Error))
		}
	}
	return lapses
}

func failedInPack(entry ledger.Entry) bool {
	return entry.Agent == ledger.Pipeline && (entry.Status == tools.StatusFailed || entry.Status == tools.StatusBadArgs)
}

func (w *Workspace) causeOfFailure(entry ledger.Entry) (cause coverage.Cause, leavesGap bool) {
	if slices.Contains(ruleRunners, entry.Tool) {
		starter, _ := starterRulesDigest() // without a folder, nothing is read that could fail
		return coverage.RulesNotRun, w.Run.Inputs.RulesDigest != "" && w.Run.Inputs.RulesDigest != starter
	}
	tool, _ := w.Tools.Get(entry.Tool)
	return coverage.Failed, !slices.Contains(secondLooks, entry.Tool) && !tool.DependsOn(tools.Remote)
}

// recordedGaps gathers the gaps of the pack's entries. Both unpack and a file's own reader may state the same one.
func (w *Workspace) recordedGaps(evidence ledger.Evidence) []coverage.Stated {
	var gaps []coverage.Stated
	alike := map[string][]coverage.Gap{}
	for _, entry := range evidence {
		for _, gap := range w.gapsIn(entry) {
			gap.Path = slices.Concat(entry.Target.Path, gap.Path)
			if i := slices.IndexFunc(gaps, func(earlier coverage.Stated) bool { return sameRulesNotRun(earlier.Gap, gap) }); i >= 0 {
				gaps[i].Others++
				continue
			}
			key := fmt.Sprintf("%q %s %q", gap.Path, gap.Cause, gap.Detail)
			if slices.ContainsFunc(alike[key], func(earlier coverage.Gap) bool { return takesIn(earlier, gap) }) {
				continue
			}
			alike[key] = append(alike[key], gap)
			gaps = append(gaps, coverage.Stated{Gap: gap, Tool: entry.Tool, Entry: entry.ID})
		}
	}
	return gaps
}

// sameRulesNotRun reports whether two gaps are one fault of the rules, which every file of the run repeats.
func sameRulesNotRun(earlier, gap coverage.Gap) bool {
	return gap.Cause == coverage.RulesNotRun && earlier.Cause == gap.Cause && earlier.Detail == gap.Detail
}

// takesIn reports whether a gap says all that a like one in the same file does. One with no place is of the whole file.
func takesIn(earlier, gap coverage.Gap) bool {
	samePlace := earlier.Offset == gap.Offset && earlier.Bytes == gap.Bytes
	eitherUnplaced := earlier.Offset+earlier.Bytes == 0 || gap.Offset+gap.Bytes == 0
	return (samePlace || eitherUnplaced) && earlier.Others >= gap.Others
}

func (w *Workspace) gapsIn(entry ledger.Entry) []coverage.Gap {
	if entry.Agent != ledger.Pipeline {
		return nil
	}
	if failedInPack(entry) {
		if cause, leavesGap := w.causeOfFailure(entry); leavesGap {
			return []coverage.Gap{coverage.NewGap(cause, entry.Tool+" failed: "+entry.Error)}
		}
		return nil
	}
	facts := entry.Facts()
	if len(facts.Unseen) <= len(facts.Gaps) {
		return facts.Gaps
	}
	// A tool server, or an entry of format 1, says what it missed in words alone.
	worded := map[string]bool{}
	for _, gap := range facts.Gaps {
		worded[gap.String()] = true
	}
	for _, line := range facts.Unseen {
		if !worded[line] {
			facts.Gaps = append(facts.Gaps, coverage.Gap{Cause: coverage.Unsupported, Detail: entry.Tool + ": " + line, Remedy: coverage.Examine})
		}
	}
	return facts.Gaps
}

// skippedReaders finds what the account takes for read, and this run's pack never gave to its reader.
func (w *Workspace) skippedReaders(evidence ledger.Evidence) []coverage.Stated {
	if w.Team.Pack == nil {
		return []coverage.Stated{skipped(nil, "", "this team runs no pack, so nothing read the file whole")}
	}
	unpacked, found := evidence.PackEntry(pack.Unpack, w.Run.Submitted.SHA256)
	if !found {
		return []coverage.Stated{skipped(nil, pack.Unpack, "this team's pack skips unpack, so nothing accounts for the file's bytes")}
	}
	var tree tools.Tree
	if quickjson.Unmarshal(unpacked.Output, &tree) != nil || tree.Account == nil {
		return w.unaccounted(unpacked)
	}
	packed := map[string]bool{w.Run.Sample.SHA256: true}
	for _, child := range tree.Children {
		packed[child.SHA256] = len(child.Path) > len(w.Run.Sample.Path) || packed[child.SHA256]
	}
	var gaps []coverage.Stated
	for _, node := range tree.Account.Nodes {
		if !packed[node.SHA256] {
			continue // unpack has scanned it itself
		}
		packed[node.SHA256] = false
		for _, reader := range readersOf(node) {
			if !w.packGave(evidence, reader, node.SHA256) {
				gaps = append(gaps, skipped(node.Path, reader, "this team's pack did not run its reader, "+reader))
			}
		}
	}
	return gaps
}

// unaccounted is the gap of a run that an earlier release began. A failure of unpack is a gap already.
func (w *Workspace) unaccounted(unpacked ledger.Entry) []coverage.Stated {
	if tool, _ := w.Tools.Get(pack.Unpack); failedInPack(unpacked) || tool.Version == unpacked.ToolVersion {
		return nil
	}
	gap := coverage.NewGap(coverage.Failed, "an earlier release opened the file, and kept no account of its bytes")
	return []coverage.Stated{{Gap: gap, Tool: unpacked.Tool, Entry: unpacked.ID}}
}

func skipped(path []string, tool, detail string) coverage.Stated {
	return coverage.Stated{Gap: coverage.Gap{Path: path, Cause: coverage.Unsupported, Detail: detail, Remedy: coverage.UseWholePack}, Tool: tool}
}

func readersOf(node coverage.Node) []string {
	var readers []string
	for _, share := range node.Shares {
		// A piece is read as a file in its turn, whichever tool found it.
		reads := share.Kind != coverage.Piece && share.Kind != coverage.Unread
		if reads && share.Tool != pack.Unpack && !slices.Contains(readers, share.Tool) {
			readers = append(readers, share.Tool)
		}
	}
	return readers
}

// packGave reports whether the pack gave a file to a tool. Every step that runs leaves an entry for the sample,
// and may leave none for a child.
func (w *Workspace) packGave(evidence ledger.Evidence, tool, sha256 string) bool {
	if _, isTool := w.Tools.Get(tool); !isTool {
		return true // a part of unpack
	}
	_, ran := evidence.PackEntry(tool, w.Run.Sample.SHA256)
	onChildren := slices.ContainsFunc(w.Team.Pack, func(step pack.Step) bool { return step.Tool == tool && step.Children })
	return ran && (sha256 == w.Run.Sample.SHA256 || onChildren)
}

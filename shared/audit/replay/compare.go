package replay

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent"
	"tribunal/shared/answer/objection"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
)

// Kind says in what a replay departs from its recording.
type Kind string

// The kinds of departure.
const (
	// InInput is another attachment, or other rules. It explains the departures that follow.
	InInput Kind = "input"
	// InOutput is an entry of the same call, with another digest or status.
	InOutput Kind = "output"
	// InVersion is the same, of a tool that is no longer the version that wrote the recorded entry.
	InVersion Kind = "tool_version"
	// InLedger is an entry that is missing, new, or has another id.
	InLedger  Kind = "ledger"
	InFinding Kind = "finding"
	// InTurns is a turn or a conversation that is missing, or that the recording does not have.
	InTurns   Kind = "turns"
	InVerdict Kind = "verdict"
)

// Departure is one place in which a replay is not its recording.
type Departure struct {
	Kind Kind `json:"kind"`
	// Where is an entry's id in the recording, or a conversation.
	Where string `json:"where"`
	What  string `json:"what"`
}

func (d Departure) String() string { return d.Where + ": " + d.What }

type departures []Departure

func (d *departures) add(kind Kind, where, format string, args ...any) {
	*d = append(*d, Departure{kind, where, fmt.Sprintf(format, args...)})
}

// Compare lists where a replay departs from the recording, causes before their effects.
func (r *Recording) Compare(replayed *Recording) []Departure {
	var inputs, found departures
	found.inEntries(r.entries, replayed.entries)
	was, is := r.Summary, replayed.Summary
	if was.Inputs.SandboxReport != is.Inputs.SandboxReport || was.Inputs.Pcap != is.Inputs.Pcap {
		inputs.add(InInput, "attachments", "they are not those of the recording")
	}
	unexplained := slices.ContainsFunc(found, func(d Departure) bool { return d.Kind != InVersion })
	if unexplained && was.Inputs.Passwords && !is.Inputs.Passwords {
		inputs.add(InInput, "passwords", "the recorded run had some; give them with --password")
	}
	if unexplained && was.Versions.Rules != is.Versions.Rules {
		inputs.add(InInput, "rules", "they are not those of the recording")
	}
	for _, conversation := range was.Conversations {
		name := conversation.Conversation()
		if _, held := replayed.conversation(name); !held {
			found.add(InTurns, name, "the recording has this conversation, and the replay never began it")
		} else if conversation.Model != model.Offline {
			found.inTurns(name, r.transcripts[name].Turns, replayed.transcripts[name].Turns)
		}
	}
	for _, conversation := range is.Conversations {
		if _, recorded := r.conversation(conversation.Conversation()); !recorded {
			found.add(InTurns, conversation.Conversation(), "the replay began this conversation, and the recording does not have it")
		}
	}
	if before, now := verdictName(was.Verdict), verdictName(is.Verdict); before != now {
		found.add(InVerdict, "verdict", "%s, and it was %s", now, before)
	}
	return append(inputs, found...)
}

func verdictName(name *string) string {
	if name == nil {
		return "none"
	}
	return *name
}

func (d *departures) inEntries(recorded, replayed []ledger.Entry) {
	// A pack step's place in its pack is no part of what it is.
	identityOf := func(entry ledger.Entry) string {
		if entry.Agent == ledger.Pipeline {
			return callOf(entry)
		}
		return entry.Step
	}
	unmatched := map[string]ledger.Entry{}
	for _, entry := range replayed {
		unmatched[identityOf(entry)] = entry
	}
	shift := 0
	for _, was := range recorded {
		is, written := unmatched[identityOf(was)]
		if delete(unmatched, identityOf(was)); !written {
			d.add(InLedger, was.ID, "the replay did not write this entry of %s", was.Tool)
			continue
		}
		if moved := ledger.Number(is.ID) - ledger.Number(was.ID); moved != shift {
			if shift = moved; moved != 0 {
				d.add(InLedger, was.ID, "this entry of %s is now %s, so citations from here on may name other entries", was.Tool, is.ID)
			}
		}
		d.inOutput(was, is)
	}
	for _, entry := range replayed {
		if _, added := unmatched[identityOf(entry)]; added {
			d.add(InLedger, entry.ID, "the replay wrote this entry of %s, and the recording does not have it", entry.Tool)
		}
	}
}

func (d *departures) inOutput(was, is ledger.Entry) {
	kind, note := InOutput, ""
	if was.ToolVersion != is.ToolVersion {
		kind, note = InVersion, fmt.Sprintf(" (the tool is now version %s, and was %s)", is.ToolVersion, was.ToolVersion)
	}
	if is.Status != was.Status {
		d.add(kind, was.ID, "%s%s", strings.TrimSuffix(fmt.Sprintf("%s is %s, and it was %s: %s", was.Tool, is.Status, was.Status, is.Error), ": "), note)
	} else if is.OutputSHA256 != was.OutputSHA256 {
		d.add(kind, was.ID, "the output of %s has the digest %.12s, and it had %.12s%s", was.Tool, is.OutputSHA256, was.OutputSHA256, note)
	}
}

func (d *departures) inTurns(conversation string, recorded, replayed []agent.Turn) {
	for i := range min(len(recorded), len(replayed)) {
		where := fmt.Sprintf("%s, turn %d", conversation, i+1)
		was, is := recorded[i].Reply.Findings, replayed[i].Reply.Findings
		for _, raised := range lacking(was, is) {
			d.add(InFinding, where, "%s is newly raised on %q: %s", raised.Code, raised.Subject, raised.Message)
		}
		for _, gone := range lacking(is, was) {
			d.add(InFinding, where, "%s is no longer raised on %q", gone.Code, gone.Subject)
		}
	}
	switch asked := len(replayed); {
	case asked < len(recorded):
		d.add(InTurns, conversation, "the replay ended after turn %d, and the recording has %d", asked, len(recorded))
	case asked > len(recorded) && len(recorded) > 0 && recorded[len(recorded)-1].Reply.End != agent.OverBudget:
		d.add(InTurns, conversation, "the replay asked for turn %d, and the recording ends after %d", asked, len(recorded))
	}
}

// lacking returns those of the others that the findings do not have. The wording of a message may change.
func lacking(findings, others []objection.Finding) []objection.Finding {
	left := slices.Clone(others)
	for _, known := range findings {
		if i := slices.IndexFunc(left, func(other objection.Finding) bool { return other.Code == known.Code && other.Subject == known.Subject }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

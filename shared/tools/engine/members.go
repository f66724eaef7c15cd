package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/sample"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/engine/python"
)

const (
	membersTool = "yara_scan_members"
	// membersTimeout ends the scan as a gap, before the worker's own deadline would end it as a failure.
	membersTimeout = 270 * time.Second
	batchBytes     = 128 << 20
	// maxMemberBytes keeps a batch of one file within what an engine's function will fetch.
	maxMemberBytes  = 1000 << 20
	maxMemberTraits = 64
)

// MembersArgs are the arguments of yara_scan_members.
type MembersArgs struct {
	Wraps string `json:"wraps,omitempty" jsonschema:"The SHA-256 of the file that this one merely wraps. The wrapper is then scanned in its place."`
}

// MembersOutput is the output of yara_scan_members.
type MembersOutput struct {
	tools.Facts
	Scanned int `json:"scanned"`
	Matched int `json:"matched"`
	// Members are those that matched, the weightiest first. Of many that match alike, only some are listed.
	Members []MemberMatches `json:"members,omitempty"`
}

// MemberMatches is a file inside the sample, with the rules that match it in order of weight.
type MemberMatches struct {
	sample.Sample
	Matches []YARAMatch `json:"matches"`

	traits []detect.Trait
}

func yaraScanMembers(h host) tools.Tool {
	return tools.New(tools.Spec{
		Name: membersTool, Version: "2", Uses: []tools.Source{tools.Rules, tools.Passwords},
		Description: "The user's own YARA rules that match any file inside this one, at any depth, with that file's path.",
	}, func(ctx context.Context, file *tools.File, args MembersArgs) (MembersOutput, error) {
		// Where the rules cannot run at all, or some are broken, yara_scan states the gap.
		rules, err := rulesFor(file, ruleset.YARA)
		if err != nil {
			return MembersOutput{}, err
		}
		if rules.starterOnly {
			return MembersOutput{}, tools.NotApplicable("no YARA rules of the user's are installed")
		}
		if err := h.ready(file, python.YARA); err != nil {
			return MembersOutput{}, err
		}
		scan := memberScan{host: h, file: file, rules: rules, wraps: args.Wraps, batchBytes: batchBytes}
		return scan.run(ctx)
	})
}

type memberScan struct {
	host       host
	file       *tools.File
	rules      *ruleArchive
	wraps      string
	batchBytes int64

	batch batch
	out   MembersOutput
}

func (s *memberScan) run(ctx context.Context) (MembersOutput, error) {
	ctx, cancel := context.WithTimeout(ctx, membersTimeout)
	defer cancel()
	defer s.batch.discard()
	err := container.Pieces(ctx, s.file, treeEngines{s.host}, func(piece sample.Sample, content *io.SectionReader) error {
		if piece.SHA256 == s.wraps {
			return s.add(ctx, s.file.Sample, s.file.Reader())
		}
		return s.add(ctx, piece, content)
	})
	if err == nil {
		err = s.flush(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = tools.Failed(fmt.Sprintf("the scan was stopped after %s", membersTimeout), "")
	}
	if err != nil {
		gap, isGap := notRun("the user's YARA rules did not run on every file inside", err)
		if !isGap {
			return MembersOutput{}, err
		}
		s.out.Miss(gap)
	}
	if s.out.Scanned == 0 && len(s.out.Gaps) == 0 {
		return MembersOutput{}, tools.NotApplicable("no other file was found inside this one")
	}
	s.out.summarise()
	return s.out, nil
}

func (s *memberScan) add(ctx context.Context, piece sample.Sample, content *io.SectionReader) error {
	if piece.Size > maxMemberBytes {
		gap := coverage.NewGap(coverage.Limit, fmt.Sprintf("it is over the %d MiB that the user's YARA rules are run on", maxMemberBytes>>20))
		gap.Path, gap.Bytes = piece.Path, piece.Size
		s.out.Miss(gap)
		return nil
	}
	if s.batch.size+piece.Size > s.batchBytes {
		if err := s.flush(ctx); err != nil {
			return err
		}
	}
	return s.batch.add(piece, content)
}

func (s *memberScan) flush(ctx context.Context) error {
	if len(s.batch.members) == 0 {
		return nil
	}
	defer s.batch.discard()
	result, err := s.batch.scan(ctx, s.host, s.file, s.rules)
	if err != nil {
		return err
	}
	s.out.Scanned += len(s.batch.members)
	s.out.Matched += result.Matched
	for _, found := range result.Members {
		if found.Index < 0 || found.Index >= len(s.batch.members) || len(found.Matches) == 0 {
			return tools.Failed("the engine's reply names a file that it was not given", "")
		}
		alone := yaraResult{Matches: found.Matches, MatchCount: len(found.Matches)}.output()
		s.out.Members = append(s.out.Members, MemberMatches{s.batch.members[found.Index], alone.Matches, alone.Traits})
	}
	return nil
}

// summarise gives the traits of the weightiest members. Those that show a rule of their own come before any that repeat one.
func (out *MembersOutput) summarise() {
	slices.SortStableFunc(out.Members, func(a, b MemberMatches) int { return slices.Compare(b.ranks(), a.ranks()) })
	var rules []string
	var showing, repeating []MemberMatches
	for _, member := range out.Members {
		known := len(rules)
		for _, match := range member.Matches {
			rules = distinct.Append(rules, match.Rule)
		}
		if len(rules) > known {
			showing = append(showing, member)
		} else {
			repeating = append(repeating, member)
		}
	}
	out.addTraits(showing, maxMemberTraits)
	out.addTraits(repeating, maxYARATraits)
	out.Summary = fmt.Sprintf("The user's YARA rules match %d of %s scanned inside", out.Matched, plural.Count(out.Scanned, "file"))
	if len(rules) > 0 {
		out.Summary += ": " + printable.Clip(strings.Join(rules, ", "), 200)
	}
	out.Summary += "."
}

func (out *MembersOutput) addTraits(members []MemberMatches, most int) {
	for _, member := range members {
		if len(out.Traits) >= most {
			return
		}
		for _, trait := range member.traits {
			if len(member.Path) > 0 { // a wrapper's traits count as the sample's
				trait.Member = &member.Sample
			}
			out.Traits = append(out.Traits, trait)
		}
	}
}

func (m MemberMatches) ranks() []int {
	ranks := make([]int, len(m.Matches))
	for i, match := range m.Matches {
		ranks[i] = rank(match.Weight)
	}
	return ranks
}

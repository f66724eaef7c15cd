package prompting

import (
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/sightings"
	"tribunal/shared/sample"
)

// The blocks of a prompt.
const (
	// CaseBlock and PackBlock open the prompt of every agent but the reporter, who gets no pack.
	CaseBlock Name[Case]       = "case"
	PackBlock Name[[]PackLine] = "pack"
	// UpstreamBlock holds the findings of the stages that an analyst depends on.
	UpstreamBlock Name[[]Position] = "upstream"
	// LeadBlock holds the reason for which a first look sent the file on.
	LeadBlock Name[verdict.StatedLook] = "first_look"
	// OwnBlock holds an analyst's own latest filing, when it revises, is asked, or is given a second task.
	OwnBlock Name[Position] = "your_filing"
	// LinesBlock holds the lines that an analyst must answer, or that the mediator must rule on.
	LinesBlock Name[[]debate.NumberedLine] = "lines"
	// RequestBlock holds a question, or a lead's task.
	RequestBlock Name[string] = "request"
	// PositionsBlock holds every analyst's position, for the mediator and the judge.
	PositionsBlock Name[[]Position] = "positions"
	DebateBlock    Name[Debate]     = "debate"
	// GapsBlock holds the run's gaps, those of failed agents among them, for the judge.
	GapsBlock Name[[]Gap] = "gaps"
	// SightingsBlock holds every value with its role and basis, for the offline judge. A model reads them in the pack.
	SightingsBlock Name[sightings.Table] = "sightings"
	// VerdictBlock, ClaimsBlock and SectionsBlock are the reporter's.
	VerdictBlock  Name[verdict.Published]       = "verdict"
	ClaimsBlock   Name[[]Claim]                 = "claims"
	SectionsBlock Name[[]reportsection.Section] = "sections"
	// FindingsBlock answers a filing that has problems.
	FindingsBlock Name[[]objection.Finding] = "findings"
	// NumberedBlock comes with the findings on claims, and gives each claim's id and first words.
	NumberedBlock Name[[]string] = "claim_ids"
	// AnswerBlock is an analyst's reply to a question, and DelegatedBlock its filing for a lead.
	AnswerBlock    Name[debate.Question] = "answer"
	DelegatedBlock Name[Position]        = "filing"
)

// Case is what is under analysis.
type Case struct {
	Sample sample.Sample `json:"sample"`
	// WrappedIn is the archive that held nothing but the sample.
	WrappedIn *sample.Sample `json:"wrapped_in,omitempty"`
	// Children are files found inside the sample. A tool reads one when `target` is the start of its digest.
	Children         []sample.Sample `json:"children,omitempty"`
	HasSandboxReport bool            `json:"has_sandbox_report"`
	HasPcap          bool            `json:"has_pcap"`
	// Gaps say what went unread, and Lapses which steps failed without leaving a gap.
	Gaps   []Gap    `json:"not_examined,omitempty"`
	Lapses []string `json:"optional_steps_failed,omitempty"`
	// Unavailable names the pack's optional tools that are not set up.
	Unavailable []string `json:"tools_not_set_up,omitempty"`
	// ChildrenOmitted and GapsOmitted count what was left out for lack of room.
	ChildrenOmitted int `json:"more_children,omitempty"`
	GapsOmitted     int `json:"more_not_examined,omitempty"`
}

// Position is where one analyst stands.
type Position struct {
	Analyst string  `json:"analyst"`
	Report  string  `json:"report,omitempty"`
	Claims  []Claim `json:"claims"`
	// Failure says why the analyst filed nothing.
	Failure string `json:"failure,omitempty"`
}

// Claim is a claim in force, with what the checks still hold against it.
type Claim struct {
	claim.Claim
	Unresolved []string `json:"unresolved,omitempty"`
}

// Debate is the course of the debate, without the claims, which are shown as they now stand.
type Debate struct {
	Termination debate.Termination `json:"ended,omitempty"`
	Detail      string             `json:"detail,omitempty"`
	Rounds      []Round            `json:"rounds"`
	Rulings     []debate.Ruling    `json:"rulings,omitempty"`
}

// Round is one round of a Debate.
type Round struct {
	debate.Mediation
	Revisions  []debate.Revision  `json:"revisions,omitempty"`
	Sycophancy *debate.Sycophancy `json:"possible_sycophancy,omitempty"`
}

// DebateOf shortens a debate's record for a prompt.
func DebateOf(record debate.Record) Debate {
	shown := Debate{Termination: record.Termination, Detail: record.Detail, Rulings: record.Rulings, Rounds: []Round{}}
	for _, round := range record.Rounds {
		short := Round{Mediation: round.Mediation, Sycophancy: round.Sycophancy}
		for _, revision := range round.Revisions {
			revision.Report, revision.Added, revision.Removed = "", nil, nil
			short.Revisions = append(short.Revisions, revision)
		}
		shown.Rounds = append(shown.Rounds, short)
	}
	return shown
}

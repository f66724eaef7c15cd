package coverage

// Gap is content that nothing read.
type Gap struct {
	// Path holds the names from the submitted file down to the file that has the gap.
	// A tool that reads one file leaves it empty, since its ledger entry names that file.
	Path []string `json:"path,omitempty"`
	// Offset and Bytes place the gap in that file. Bytes is zero when the extent is not known.
	Offset int64 `json:"offset,omitempty"`
	Bytes  int64 `json:"bytes,omitempty"`
	Cause  Cause `json:"cause"`
	// Detail says what went unread and why, as a clause that names no remedy.
	Detail string `json:"detail"`
	Remedy Remedy `json:"remedy"`
	// Others counts further gaps with the same cause and detail, which are not listed.
	Others int `json:"others,omitempty"`
}

// Cause says why content went unread.
type Cause string

// The causes of a gap.
const (
	Locked      Cause = "locked"
	Unsupported Cause = "unsupported"
	// Opaque is dense bytes that nothing opens.
	Opaque      Cause = "opaque"
	CutOff      Cause = "cut_off"
	Limit       Cause = "limit"
	Failed      Cause = "failed"
	AgentFailed Cause = "agent_failed"
	RulesNotRun Cause = "rules_not_run"
)

// Passing reports whether running the same file again could close the gap.
func (c Cause) Passing() bool { return c == Failed || c == AgentFailed || c == RulesNotRun }

// Remedy names what would close a gap. Each surface words it for its own controls.
type Remedy string

// The remedies of a gap.
const (
	GivePassword  Remedy = "give_password"
	OpenElsewhere Remedy = "open_elsewhere"
	GetIntactCopy Remedy = "get_intact_copy"
	SubmitParts   Remedy = "submit_parts"
	DoNotExtract  Remedy = "do_not_extract"
	Examine       Remedy = "examine"
	RunAgain      Remedy = "run_again"
	MendRules     Remedy = "mend_rules"
	InstallEngine Remedy = "install_engine"
	UseWholePack  Remedy = "use_whole_pack"
)

// NewGap returns a gap with the usual remedy for its cause.
func NewGap(cause Cause, detail string) Gap {
	return Gap{Cause: cause, Detail: detail, Remedy: usualRemedies[cause]}
}

var usualRemedies = map[Cause]Remedy{
	Locked:      GivePassword,
	Unsupported: OpenElsewhere,
	Opaque:      Examine,
	CutOff:      GetIntactCopy,
	Limit:       SubmitParts,
	Failed:      RunAgain,
	AgentFailed: RunAgain,
	RulesNotRun: MendRules,
}

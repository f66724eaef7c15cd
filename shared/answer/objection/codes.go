package objection

// Every code, with what it means. docs/validation-codes.md is generated from these comments.
const (
	// The claim has no confidence. It is recorded, and is not a claim in force.
	ClaimWithoutConfidence Code = "isr.claim_without_confidence"
	// The claim's confidence is not between 0 and 1.
	ConfidenceOutOfRange Code = "isr.confidence_out_of_range"
	// The claim has no text.
	EmptyClaim Code = "isr.empty_claim"
	// The claim cites no entry.
	NoCitation Code = "isr.no_citation"
	// The claim cites an entry that is not in the ledger.
	UnknownEntry Code = "isr.unknown_entry"
	// The claim cites an entry whose tool failed or did not apply, which holds no evidence.
	FailedEntry Code = "isr.failed_entry"
	// The claim says that code was read, and the analyst read no such code in an entry that it cites.
	CodeNotRead Code = "isr.code_not_read"
	// The claim's basis is neither observed nor static.
	UnknownBasis Code = "isr.unknown_basis"
	// The claim is marked as observed, and cites no entry from a sandbox report or a capture.
	ObservedWithoutSandbox Code = "isr.observed_without_sandbox"
	// An address, hash, URL, domain, path, registry key, API name or quoted string is in no entry that the claim cites.
	ValueNotInEvidence Code = "isr.value_not_in_evidence"
	// One of the claim's indicators does not have the form of its type.
	MalformedClaimIndicator Code = "isr.malformed_indicator"
	// The filing keeps or withdraws a claim that the analyst never filed, or does both to one claim.
	UnknownOwnClaim Code = "isr.unknown_claim"
	// A correction left out, without a word, a claim against which nothing was found.
	SoundClaimLost Code = "isr.sound_claim_lost"
	// The answer stopped at the output cap.
	AnswerCut Code = "isr.answer_cut"

	// The technique id is not in ATT&CK. The message gives the closest real ids.
	UnknownTechnique Code = "attck.unknown_id"
	// ATT&CK has revoked or deprecated the technique. The message gives its successor.
	RevokedTechnique Code = "attck.revoked_id"
	// The technique does not exist on the sample's platform.
	PlatformMismatch Code = "attck.platform_mismatch"
	// The claim's words do not describe the technique.
	ClaimDoesNotDescribe Code = "attck.claim_does_not_describe"
	// The claim says that the behaviour was not seen, so it cannot carry the technique.
	AbsenceClaim Code = "attck.absence_claim"
	// The judge's technique rests on no claim in force that has evidence and was not ruled against.
	TechniqueWithoutClaim Code = "attck.no_supporting_claim"

	// A line of the mediation names an analyst who has no filing, or names nobody though it blocks.
	LineUnknownAnalyst Code = "mediation.unknown_analyst"
	// A line names a claim that is not in force.
	LineUnknownClaim Code = "mediation.unknown_claim"
	// A line cites an entry that is not in the ledger.
	LineUnknownEntry Code = "mediation.unknown_entry"
	// A blocking line cites an entry that the mediator did not read.
	LineEntryNotRead Code = "mediation.entry_not_read"
	// A line does not say what the contradiction is, why it blocks, or which claims and entries it is about.
	LineIncomplete Code = "mediation.incomplete_line"
	// The agreement is missing, or is not between 0 and 1.
	AgreementOutOfRange Code = "mediation.agreement_out_of_range"
	// A line that still blocks at the round limit has no ruling, or a ruling is for no such line.
	RulingMismatch Code = "mediation.ruling_mismatch"

	// A first look's decision is not clear or send_on. The file is sent on.
	LookDecision Code = "first_look.unknown_decision"
	// A first look cleared the file with a confidence under 0.8, or with none. The file is sent on.
	LookDoubtful Code = "first_look.doubtful"
	// A first look has no reason, cites an entry that it was not shown, or names a value that is in no entry that it cites. The file is sent on.
	LookReason Code = "first_look.bad_reason"
	// The verdict is not Malware, Suspicious or Benign. If that stands, the run has no verdict.
	UnknownVerdict Code = "verdict.unknown_value"
	// The verdict's confidence is missing, or is not between 0 and 1.
	VerdictConfidence Code = "verdict.bad_confidence"
	// The severity is not one of the five levels, or contradicts the verdict.
	VerdictSeverity Code = "verdict.bad_severity"
	// The verdict lacks its rationale, its advice or, unless it is Benign, its category.
	VerdictIncomplete Code = "verdict.missing_part"
	// The verdict cites no entry, or one that does not exist or failed.
	VerdictCitation Code = "verdict.bad_citation"
	// The rationale names a value that is in no entry that the verdict cites, or the advice names an address or a hash that is in no entry.
	VerdictValue Code = "verdict.value_not_in_evidence"
	// The verdict is Benign, and the run has a gap that is not answered. If that stands, the run has no verdict.
	BenignPartlySeen Code = "verdict.benign_partly_seen"
	// The judge answers a gap that is not opaque, or cites entries in which no analyst read all of it. The gap stays open.
	GapNotRead Code = "verdict.gap_not_read"
	// The verdict says that only its gaps hold the file back, and it is Malware, has no open gap, or names a family or indicators.
	NotOnlyGaps Code = "verdict.not_only_gaps"

	// No cited entry names the family or one of its aliases.
	FamilyUnsupported Code = "attribution.unsupported_family"
	// The family's confidence is missing, or is not between 0 and 1.
	FamilyConfidence Code = "attribution.bad_confidence"

	// The indicator is in no entry that it cites. If that stands, it is not published.
	IndicatorNotInEvidence Code = "stix.indicator_not_in_evidence"
	// The indicator is private or well-known infrastructure. If that stands, it is not published.
	IndicatorInfrastructure Code = "stix.infrastructure_indicator"
	// The evidence shows the indicator to be the recipient's, a vendor's, an impersonated party's or a decoy. If that stands, it is not published.
	IndicatorOfBystander Code = "stix.bystander_indicator"
	// What the indicator serves as is none of the roles. If that stands, it is published with the role that the evidence gives.
	IndicatorRole Code = "stix.unknown_role"
	// The judge supersedes a claim that is not in force, or by one that is not. If that stands, the claim stays in force.
	BadSupersession Code = "verdict.bad_supersession"
	// The indicator does not have the form of its type, so no valid pattern can hold it.
	IndicatorMalformed Code = "stix.malformed_indicator"
	// A Benign verdict names a family or indicators, which only a malware object could carry.
	MalwareUnderBenign Code = "stix.malware_under_benign"
	// The assembled STIX bundle has a dangling reference, a bad id or a pattern that does not parse.
	BundleInvalid Code = "stix.invalid_bundle"

	// A paragraph of the report cites no entry.
	SectionWithoutCitation Code = "report.no_citation"
	// A paragraph cites an entry that does not exist.
	SectionUnknownEntry Code = "report.unknown_entry"
	// A paragraph names a value that is in no entry that it cites.
	SectionWrongEntry Code = "report.wrong_entry"

	// A section states another verdict or family than the judge's.
	AtOddsWithVerdict Code = "agreement.verdict"
	// A paragraph rests on a claim that is not in force, or that was ruled against.
	AtOddsWithClaims Code = "agreement.claims"
	// A paragraph is marked as observed, and cites no entry from a sandbox report or a capture.
	AtOddsWithLedger Code = "agreement.ledger"
	// One section denies the network activity or the persistence that another describes.
	AtOddsWithSection Code = "agreement.sections"

	// The prose names a technique that the verdict does not publish.
	UnpublishedTechnique Code = "narrative.unpublished_technique"
	// The prose presents as hostile an address that the verdict does not publish.
	UnpublishedIndicator Code = "narrative.unpublished_indicator"

	// A section is empty, or was never filed.
	MissingSection Code = "composer.missing_section"
	// A section repeats one of its own paragraphs, or another section's.
	RepeatedSection Code = "composer.repeated_section"

	// A question or a task went to an analyst who is not on the case.
	UnknownAnalyst Code = "question.unknown_analyst"
	// A question or a task has no text.
	EmptyQuestion Code = "question.empty"

	// The agent called a tool that it was not given.
	UnknownTool Code = "tool.unknown_tool"
	// A call's arguments do not fit the tool.
	BadArguments Code = "tool.bad_arguments"
	// The agent only repeated calls that it had made. It is told once, and then stopped.
	RepeatedCall Code = "tool.repeated_call"
	// The agent ended a turn without calling a tool. It is told once, and then stopped.
	NoCall Code = "tool.no_call"

	// A check itself failed, so the answer stands unchecked.
	CheckFailed Code = "validation.check_failed"
)

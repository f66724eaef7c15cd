package attack

import (
	"slices"
	"strings"

	"tribunal/shared/attack/terms"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// The patterns read lower-case text, after masking.
var (
	// A quotation is the sample's text and a name is a name: neither "file not found" nor zero-day denies anything.
	masking     = anyOf("\"[^\"]*\"|`[^`]*`|“[^”]*”", `\B'[^']*'\B`, `\b(no|zero|not|never)-\w+|[-/\\]no\b`)
	clauseBreak = anyOf(
		`[.;!?]\s+|\n|\s[-–]+\s|—|\s\(|\)`,
		`,?\s+(but|though|although|however|whereas|yet|while|instead|even though)\b,?`,
		`,\s+(and|so|which|only|it|no|the|with no|not|never)\s`,
		`,? and (it|then|there|no|never|does|did|is|was|has|\w+(s|ed) (no|nothing))\b`,
		`,? and [a-z]+[^si]s (the|a|an|it|its|itself)\b`)
	// What follows one of these is a condition, an aim or a detail, and not what the clause asserts.
	subordinate = anyOf(
		`\b(if|unless|when|whenever|until|once|whether|where|in case|provided|so|because|since|in order|leaving|that|which|who|whose)\b`,
		`\b(to (ensure|make|verify|check|avoid|confirm|prevent|trick|evade|hide)|ensur\w+|mak\w+ sure)\b`)
	// After one of these, "that" opens the assertion itself.
	reporting = anyOf(`\b(shows?|showed|indicat\w+|suggests?|confirmed|conclud\w+|found|note[ds]?|means|appears|seems|reveal\w*|determined|` +
		`(?:analysis|evidence|report|trace|run) confirms) that\b`)
	denial = anyOf(
		`^\W*((in|during|at|from|on) (\w+ ){1,3}|\w+ly,? |and |so |with |the )?(no|none|nothing|neither|nor|not|zero|absence of|lack of|insufficient)\b`,
		`\b(do|does|did|is|are|was|were|has|have|had|could|can|will|would|and) (\w+ly |also |still )?not\b|n't\b|\b(cannot|never|neither|lacks?)\b`,
		`\b(\w+s|\w+ed|are|were|have|had|found|find|saw|see|made|sent|wrote|took|shown) (no \w|(none|nothing|zero)\b)`,
		`\b(no|without( any)?|insufficient|little) (\w+ )?(evidence|signs?|indications?|indicators?) (of|for|that)\b`,
		`\b(is|are|was|were|remains?|remained|appears?|seems?) (\w+ly |left )?(absent|unlikely|unobserved|unconfirmed|untouched|unchanged|free of|devoid|negative|missing( from|\W*$))`,
		`\brule[sd]? out\b|\b(failed|fails|unable) to (find|observe|confirm|identify|detect|see|show|reveal)\b`,
		`\bnot (observed|seen|found|present|detected)\b|: (none|absent|no)\W*$|\bwithout .{1,60} being (observed|recorded)\b`)
	// "APIs that inject code are absent": the assertion resumes after a relative clause.
	resumedDenial = anyOf(`^(that|which) (\S+ ){2,}(is|are|was|were) (absent|(not|never) (observed|seen|found|present))\b`)
	// "We looked for injection, and found none" denies the clause before it.
	emptyHanded = anyOf(`\b(look|search|check|test|scann|examin)ed\b.*\b((found|saw) (none|nothing)|(find|see|observe) any(thing)?|none (was|were) \w+)\W*$`)
	// "Does not run if a debugger is attached" is a behaviour. "Does not check if one is" is not.
	conditional = anyOf(`\b((does|do|will|would|is|are|wo|ca) ?n[o']t|cannot|never) .*\b(if|unless|when|whenever|until|in case|without)\b`)
	observation = anyOf(`\b(observed?|seen|found|detected|recorded|evidence|signs?|appear|seem|check|test|verify|determine|detect)\b`)
	// These negations are themselves behaviour: hiding, staying off the disk, or sparing some systems. Or they are the writer's asides.
	behaviour = anyOf(
		`\bnot (only|just|limited)\b|\bno (longer|more than|less than|matter|doubt)\b|\bleav\w+ no\b`,
		`(not|never|n't) (be |been |being )?(visible|shown|displayed|noticed|readable|valid|match|require|need|(show|display|appear)s? (up|a window|its|an icon|in (the )?(launcher|task|app)))`,
		`(not|never|n't) (be |been |being )?(detected|flagged|seen) by (the |most |any )?(user|victim|anti|av\b|security|edr|defender)`,
		`(does|will|wo|would) ?n[o']t (run|execute|infect|affect|start|proceed|continue|encrypt|activate|work) (on|in|inside|under|outside|twice|systems|machines|hosts|computers)\b`,
		`\b(not|never|no files?|nothing)\b.{0,30}\b(to|on|touch\w*) (the )?disk\b`,
		`\bno (visible |console |launcher |user )+(window|icon|interaction|consent|prompt)|\b(has|with|shows) no (window|icon|imports|import table)`,
		`(not|n't) be (recovered|restored|removed|uninstalled|opened|read|booted|deleted)`,
		`(not|n't) (\w+ly |very |so )?(new|novel|unique|uncommon|unusual|surprising|sophisticated|complex|the (first|only))\b`,
		`\bnothing (more than|but|new|special)\b|\bno (different|exception|surprise)\b`,
		`(not|never|n't) (\w+ )?(in|as) (plain|clear) ?(text)?\b|(not|n't) be (easily|readily) \w+`,
		`\b(we|analysts|researchers) (could ?n[o']t|did ?n[o']t|were ?n[o']t able to) (retrieve|obtain|recover|acquire)\b`,
		`\b(user|victim|owner)s? (cannot|can't|never|does not|do not|is not|are not|will not)\b`)
	atRunTime = anyOf(`\b(run[- ]?time|sandbox\w*|dynamic\w*|detonat\w+|(during|in) (the |this )?(run|execution|trace|capture)|exercised|triggered|reached)\b`)
	// What uses an import is more than a hint.
	acts = anyOf(`\b(calls?|called|uses?|passes|writes|creates|sends|sets|runs|starts|copies|decodes|decrypts)\b`)
	// An import or a string is a hint, which a flat denial of the behaviour overrides.
	hint = anyOf(`\b(imports?|imported|references?|mentions?|contains? the strings?)\b`)
)

const (
	// plainlyNamed is the fit at which a clause is about the technique beyond doubt.
	plainlyNamed = 2.5
	// fitSlack is how far apart two fits may be and still count as equal.
	fitSlack = 0.25
)

// statement is a claim, split into what it says is so and what it says was not seen.
type statement struct {
	affirmed, denied string
	// plain holds the sentences that deny nothing.
	plain string
	// onlyAtRunTime means that each denial is about one run, which leaves static evidence standing.
	onlyAtRunTime bool
}

func readStatement(claim string) statement {
	claim = strings.ReplaceAll(claim, "’", "'")
	lower := text.Lower(claim)
	if !mayNegate(lower) {
		return statement{affirmed: claim}
	}
	masked := masking().ReplaceAllStringFunc(lower, func(text string) string { return strings.Repeat("_", len(text)) })
	if emptyHanded().MatchString(masked) {
		return statement{denied: claim}
	}
	const separators = ".,;!? \n"
	var affirmed, denied, plain strings.Builder
	onlyAtRunTime := true
	start, sentence, hasDenial := 0, 0, false
	for _, end := range append(clauseBreak().FindAllStringIndex(masked, -1), []int{len(masked)}) {
		if clause := strings.TrimLeft(masked[start:end[0]], separators); mayNegate(clause) && isDenial(clause) {
			denied.WriteString(claim[start:end[0]])
			hasDenial = true
			onlyAtRunTime = onlyAtRunTime && atRunTime().MatchString(clause)
		} else {
			affirmed.WriteString(claim[start:end[0]])
		}
		start = end[0]
		if start < len(masked) && !strings.ContainsAny(masked[start:start+1], ".!?\n") {
			continue
		}
		if !hasDenial {
			plain.WriteString(claim[sentence:start])
		}
		sentence, hasDenial = start, false
	}
	return statement{affirmed.String(), strings.TrimLeft(denied.String(), separators), plain.String(), onlyAtRunTime}
}

var negativeWords = strings.Fields(`no not never none nothing neither nor cannot t zero lack lacks absent absence without unable
	failed fails unlikely unobserved unconfirmed untouched unchanged out missing free devoid negative insufficient little`)

// mayNegate is a quick test that spares most text the patterns. The word "t" is the end of "doesn't".
func mayNegate(lower string) bool {
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(negativeWords, word) {
			return true
		}
	}
	return false
}

func isDenial(clause string) bool {
	for _, conjunction := range []string{"but ", "though ", "although ", "however", "yet ", "while ", "whereas "} {
		clause = strings.TrimPrefix(clause, conjunction)
	}
	clause = reporting().ReplaceAllString(clause, "$1")
	head, rest := clause, ""
	if at := subordinate().FindStringIndex(clause); at != nil {
		head, rest = clause[:at[0]], clause[at[0]:]
	}
	if !denial().MatchString(head) {
		return resumedDenial().MatchString(rest) && !atRunTime().MatchString(rest)
	}
	return !behaviour().MatchString(clause) && (!conditional().MatchString(clause) || observation().MatchString(head))
}

// denies reports whether the behaviour that fit measures is the one that the claim says was not seen.
// Allowed says whether the technique's card lets a text through.
func (s statement) denies(fit func(text string) float64, allowed func(text string) bool) bool {
	if s.denied == "" {
		return false
	}
	if len(terms.Words(s.affirmed)) == 0 {
		return true
	}
	affirmed, denied := fit(s.affirmed), fit(s.denied)
	switch {
	case affirmed < minFit || !allowed(s.affirmed):
		return denied > min(affirmed, minFit)
	case s.onlyAtRunTime:
		return false
	}
	// A sentence that describes the behaviour stands, whatever another says was not seen. A mere hint does not.
	plain := text.Lower(s.plain)
	if (!hint().MatchString(plain) || acts().MatchString(plain)) && allowed(s.plain) && fit(s.plain) >= min(affirmed, plainlyNamed)-fitSlack {
		return false
	}
	return denied > affirmed || denied >= plainlyNamed && hint().MatchString(text.Lower(s.affirmed))
}

func anyOf(alternatives ...string) pattern { return lazy.Regexp(strings.Join(alternatives, "|")) }

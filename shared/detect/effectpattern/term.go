package effectpattern

import (
	"slices"
	"strings"
	"sync"

	"tribunal/shared/text"
)

// maxRun is the most that one * stands for, and maxTries how many steps the stars of one word may take in one text.
const maxRun, maxTries = 200, 20_000

// term is words of which one must be in a text, or if it is negated, none.
type term struct {
	words   []word
	negated bool
}

func (t term) in(subject string) bool {
	return slices.ContainsFunc(t.words, func(w word) bool { return w.in(subject) })
}

// word is one alternative. Its lead is the plain text with which it starts, and its rest begins with a wildcard.
type word struct {
	lead, rest string
	// first and last tie it to the start of the text and to the end of an argument.
	first, last bool
	option      bool
	// openStart and openEnd let it begin or end within a run of letters and digits.
	openStart, openEnd bool
}

func wordOf(written string) (w word) {
	written = strings.ReplaceAll(text.Lower(written), `\`, "/")
	written, w.first = strings.CutPrefix(written, "^")
	written, w.last = strings.CutSuffix(written, "$")
	written, w.option = strings.CutPrefix(written, "-")
	if !w.option && !w.first {
		written, w.openStart = strings.CutPrefix(written, "*")
	}
	w.openStart = w.openStart || written == "" || !isAlphanumeric(written[0])
	w.openEnd = written == "" || !isAlphanumeric(written[len(written)-1])
	end := strings.IndexAny(written+"*", "*?#")
	w.lead, w.rest = written[:end], written[end:]
	return w
}

func (w word) in(subject string) bool {
	tries := maxTries
	for from := 0; from <= len(subject) && tries > 0; {
		at := strings.Index(subject[from:], w.lead)
		if at < 0 {
			break
		}
		at += from
		if w.startsAt(subject, at) && w.continues(w.rest, subject[at+len(w.lead):], &tries) {
			return true
		}
		if from = at + 1; w.first && at > 0 {
			break
		}
	}
	return false
}

func (w word) startsAt(subject string, at int) bool {
	if w.option {
		if at--; at < 0 || subject[at] != '-' && !isSwitch(subject[at:]) {
			return false
		}
		return at == 0 || !w.first && subject[at-1] == ' '
	}
	return at == 0 || !w.first && (w.openStart || !isAlphanumeric(subject[at-1]))
}

// isSwitch reports whether a text starts with an option of Windows, and not with a path of Unix.
func isSwitch(subject string) bool {
	name, hasSlash := strings.CutPrefix(subject[:min(len(subject), maxRun)], "/")
	if end := strings.IndexAny(name, " :=/"); end >= 0 {
		hasSlash, name = hasSlash && name[end] != '/', name[:end]
	}
	return hasSlash && !slices.Contains([]string{"root", "etc", "home", "usr", "var", "tmp", "srv", "opt", "dev", "bin", "mnt", "proc", "sys", "users"}, name)
}

func (w word) continues(pattern, subject string, tries *int) bool {
	for ; pattern != ""; pattern, subject = pattern[1:], subject[1:] {
		switch p := pattern[0]; {
		case p == '*':
			for n := 0; n <= min(len(subject), maxRun) && (n == 0 || subject[n-1] != ' ') && *tries > 0; n++ {
				if *tries--; w.continues(pattern[1:], subject[n:], tries) {
					return true
				}
			}
			return false
		case subject == "", p == '#' && !isDigit(subject[0]), p != '#' && p != '?' && p != subject[0]:
			return false
		}
	}
	if w.last {
		return subject == "" || subject[0] == ' '
	}
	return w.openEnd || subject == "" || !isAlphanumeric(subject[0])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'z' }

var spellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		`\`, "/", `"`, "", "'", "", "\t", " ", "\r", "", "\n", " ", "–", "-", "—", "-", "microsoft.powershell.core\\registry::", "", "registry::", "",
		"hkey_local_machine", "hklm", "hkey_current_user", "hkcu", "hkey_classes_root", "hkcr", "hkey_users", "hku",
		`hklm:\`, "hklm/", `hkcu:\`, "hkcu/", `hkcr:\`, "hkcr/", "hklm:", "hklm/", "hkcu:", "hkcu/", `wow6432node\`, "", "controlset001", "currentcontrolset",
		"$home", "~", "/private/etc/", "/etc/", "/private/var/", "/var/", "/private/tmp/", "/tmp/",
	)
})

// Plain writes a text as patterns see it: in lower case, with no quotes, single blanks, and one spelling of slashes and hives.
func Plain(written string) string {
	plain := spellings().Replace(text.Lower(written))
	for strings.Contains(plain, "  ") {
		plain = strings.ReplaceAll(plain, "  ", " ")
	}
	return plain
}

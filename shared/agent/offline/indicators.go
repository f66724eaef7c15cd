package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/verdict"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/evidence/sightings"
	"tribunal/shared/ioc"
)

const (
	mostIndicators = 500
	// notableWeight is that of a rule which sets a file apart from its harmless siblings.
	notableWeight = 2
)

// publisher chooses the indicators of a hostile verdict, by the role and the basis of each value.
type publisher struct {
	*turn
	table   sightings.Table
	files   []*examined
	hostile map[string]*examined
	// named are the values of the sound claims, and guessed those of the claims that only guess.
	named, guessed []verdict.StatedIndicator
}

// indicators returns them with a sentence on any that found no room.
func (t *turn) indicators(files []*examined, claims []claim.Claim) (chosen []verdict.StatedIndicator, cut string) {
	p := publisher{turn: t, files: files, hostile: t.hostileFiles(files)}
	p.table, _ = prompting.SightingsBlock.Read(t.prompt)
	for _, c := range claims {
		list := &p.named
		if *c.Confidence <= guessConfidence {
			list = &p.guessed
		}
		for _, indicator := range c.Indicators {
			*list = append(*list, verdict.StatedIndicator{Indicator: indicator, Evidence: c.Evidence})
		}
	}
	for _, seen := range p.table {
		if p.qualifies(seen) {
			chosen = p.with(chosen, verdict.StatedIndicator{Indicator: seen.Indicator}, "")
		}
	}
	for _, indicator := range p.named {
		if !p.isIdle(p.table.Find(indicator.Indicator)) {
			chosen = p.with(chosen, indicator, "named in hostile content")
		}
	}
	// An address that is only a guess is published only when nothing better points anywhere.
	if !slices.ContainsFunc(chosen, func(i verdict.StatedIndicator) bool { return ioc.Host(i.Indicator) != "" }) {
		for _, indicator := range p.guessed {
			chosen = p.with(chosen, indicator, "held by the file; its use was not shown")
		}
	}
	for _, seen := range p.table {
		// The file names this host by itself too, so it is more than where one file happens to lie.
		isOwnHost := func(url verdict.StatedIndicator) bool {
			return url.Type == ioc.URL && ioc.Host(url.Indicator) == seen.Value
		}
		if seen.Role == "" && p.inHostileFile(seen) && slices.ContainsFunc(chosen, isOwnHost) {
			chosen = p.with(chosen, verdict.StatedIndicator{Indicator: seen.Indicator}, "host of a published URL")
		}
	}
	chosen = p.withoutParts(chosen)
	if len(chosen) > mostIndicators {
		return chosen[:mostIndicators], fmt.Sprintf("Only the first %d of %d indicators are published; the cited entries list the rest.", mostIndicators, len(chosen))
	}
	return chosen, ""
}

// hostileFiles gives, by digest, the files that are hostile for what they hold themselves.
func (t *turn) hostileFiles(files []*examined) map[string]*examined {
	matches := t.matches(files)
	hostile := map[string]*examined{}
	for _, m := range matches {
		// What a container is blamed for is what it carries.
		isOwn := slices.ContainsFunc(m.traits, func(trait sighted) bool { return trait.tool != "unpack" })
		if m.Weight >= notableWeight && isOwn && hostile[m.file.SHA256] == nil && t.scoreOf(matches, m.file.target).Level != rulebook.Benign {
			hostile[m.file.SHA256] = m.file
		}
	}
	return hostile
}

func (p publisher) qualifies(seen sightings.Seen) bool {
	switch {
	case seen.Role == ioc.Sender || seen.Role == ioc.SenderRelay:
		return true
	case seen.Basis == ioc.Observed:
		return p.isObservedUse(seen)
	case seen.Role == ioc.Consulted:
		return p.inHostileFile(seen) && slices.ContainsFunc(p.table, func(other sightings.Seen) bool {
			return (other.Role == ioc.DownloadSource || other.Role == ioc.CommandServer) && isBeside(other.Indicator, seen.Indicator)
		})
	case seen.Role == ioc.Link:
		return p.isHostileLink(seen)
	case seen.Role == "" && !seen.Basis.Outweighs(ioc.Held):
		return false
	}
	return p.inHostileFile(seen) || p.inUnpackedSibling(seen) && seen.Basis.Outweighs(ioc.Held)
}

func (p publisher) inHostileFile(seen sightings.Seen) bool {
	return !p.isOnlyUnpacked(seen) && slices.ContainsFunc(seen.Files, func(digest string) bool { return p.hostile[digest] != nil })
}

func (p publisher) isOnlyUnpacked(seen sightings.Seen) bool {
	return !slices.ContainsFunc(p.pack, func(line prompting.PackLine) bool {
		return line.Tool != "unpack" && slices.Contains(seen.Entries, line.Entry)
	})
}

// inUnpackedSibling is for a file that got no pack. The worst files get theirs first, so it can be hostile only if they all are.
func (p publisher) inUnpackedSibling(seen sightings.Seen) bool {
	return p.isOnlyUnpacked(seen) && len(p.files) > 1 && !slices.ContainsFunc(p.files[1:], func(f *examined) bool { return p.hostile[f.SHA256] == nil })
}

// isObservedUse takes all of the sample's traffic once a claim has found some of it hostile.
func (p publisher) isObservedUse(seen sightings.Seen) bool {
	isTrafficHostile := slices.ContainsFunc(p.named, func(named verdict.StatedIndicator) bool { return p.table.Find(named.Indicator).Basis == ioc.Observed })
	return seen.Role != "" && (isTrafficHostile || p.inHostileFile(seen)) && len(p.files[0].find("sandbox.other_file")) == 0
}

// isHostileLink takes a link that goes where the sender or a hostile link is. Where the mail itself is the lure and no
// link stands out, it takes them all.
func (p publisher) isHostileLink(link sightings.Seen) bool {
	standsOut := false
	for _, seen := range p.table {
		isNamed := seen.Role == ioc.Link && slices.ContainsFunc(p.named, func(named verdict.StatedIndicator) bool { return named.Indicator == seen.Indicator })
		// A redirect casts doubt on its target, and not on the other pages of the service that it goes through.
		suspect := seen.Indicator
		if target, redirects := ioc.Redirect(suspect); redirects {
			suspect = target
		}
		if (isNamed || seen.Role == ioc.Sender) && isBeside(suspect, link.Indicator) {
			return true
		}
		isSenders := seen.Role == ioc.Sender && slices.ContainsFunc(p.table, func(other sightings.Seen) bool {
			return other.Role == ioc.Link && isBeside(other.Indicator, seen.Indicator)
		})
		standsOut = standsOut || isNamed || isSenders
	}
	carriesTheHarm := slices.ContainsFunc(p.files[1:], func(f *examined) bool {
		return p.hostile[f.SHA256] != nil && !slices.Contains(link.Files, f.SHA256)
	})
	return !standsOut && !carriesTheHarm && p.inHostileFile(link)
}

func isBeside(one, other ioc.Indicator) bool {
	return ioc.Organisation(ioc.Host(one)) == ioc.Organisation(ioc.Host(other))
}

// isIdle reports an address that code only consults, or that a script merely holds when the script's use of addresses is known.
func (p publisher) isIdle(seen sightings.Seen) bool {
	if seen.Role == ioc.Consulted {
		return true
	}
	if seen.Role != "" || seen.Basis.Outweighs(ioc.Held) || ioc.Host(seen.Indicator) == "" {
		return false
	}
	return slices.ContainsFunc(p.table, func(other sightings.Seen) bool {
		return other.Basis == ioc.UsedByCode && other.Role != ioc.Marker && slices.ContainsFunc(other.Files, func(digest string) bool {
			f := p.hostile[digest]
			return f != nil && slices.Contains(seen.Files, digest) && slices.Contains([]string{"powershell", "batch", "shell", "python", "vbscript", "javascript", "text", "lnk"}, f.FileType)
		})
	})
}

// with adds a value, unless it is there, is noise or is a bystander's. The words stand where it has no role.
func (p publisher) with(chosen []verdict.StatedIndicator, next verdict.StatedIndicator, words string) []verdict.StatedIndicator {
	seen := p.table.Find(next.Indicator)
	_, isInnocent := p.innocent(next.Indicator)
	isNoise := seen.Noise != "" && next.Evidence == nil || ioc.Infrastructure(next.Indicator) != "" || ioc.Valid(next.Indicator) != nil
	if isNoise || isInnocent || seen.Role.IsBystander() || slices.ContainsFunc(chosen, func(i verdict.StatedIndicator) bool { return i.Indicator == next.Indicator }) {
		return chosen
	}
	if len(seen.Entries) > 0 {
		next.Evidence = seen.Entries
	}
	next.ServesAs, next.Role = seen.Role, cmp.Or(seen.Role.Words(), words)
	if seen.Role == ioc.Server && !seen.Basis.Outweighs(ioc.Held) {
		next.Role = "held by code that contacts an address which could not be worked out"
	}
	return append(chosen, next)
}

// withoutParts leaves out the path of a URL, and a host that is known only from a URL at which something is fetched.
func (p publisher) withoutParts(chosen []verdict.StatedIndicator) []verdict.StatedIndicator {
	// The URLs that are not published count too, since their parts are no better than they.
	var whole []verdict.StatedIndicator
	for _, seen := range p.table {
		if seen.Type == ioc.URL && seen.Basis.Outweighs(ioc.Held) {
			whole = append(whole, verdict.StatedIndicator{Indicator: seen.Indicator, ServesAs: seen.Role})
		}
	}
	return slices.DeleteFunc(chosen, func(part verdict.StatedIndicator) bool {
		return slices.ContainsFunc(whole, func(url verdict.StatedIndicator) bool {
			switch part.Type {
			case ioc.URIPath:
				return strings.Contains(url.Value, part.Value)
			case ioc.Domain, ioc.IPv4, ioc.IPv6:
				mayBeShared := url.ServesAs != ioc.CommandServer && url.ServesAs != ioc.Server
				return mayBeShared && part.Value == ioc.Host(url.Indicator) && p.isOnlySetting(part)
			}
			return false
		})
	})
}

// isOnlySetting reports a host that extract_config took out of a URL, and that nothing else names.
func (p publisher) isOnlySetting(host verdict.StatedIndicator) bool {
	return !slices.ContainsFunc(p.pack, func(line prompting.PackLine) bool {
		return line.Tool != "extract_config" && slices.Contains(host.Evidence, line.Entry)
	})
}

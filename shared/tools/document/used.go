package document

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tribunal/shared/code/command"
	"tribunal/shared/code/config"
	"tribunal/shared/code/effect"
	"tribunal/shared/formats/script"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

// maxCast bounds the values of one output whose role is known.
const maxCast = 500

// cast records a value whose role is known. These have room of their own, so that plain links crowd none out.
func (f *findings) cast(s ioc.Sighting) {
	if len(f.casts) == maxCast {
		f.anomalies("only the first 500 values with a known role are listed as indicators")
		return
	}
	s.Where = short(s.Where)
	f.casts = ioc.Add(f.casts, s)
}

func (f *findings) castAddress(address ioc.Indicator, role ioc.Role, basis ioc.Basis, where string) {
	if ioc.Infrastructure(address) == "" {
		f.cast(ioc.Sighting{Indicator: address, Role: role, Basis: basis, Where: where})
	}
}

// allIndicators puts those with a role first, since a prompt may have room for only some.
func (f *findings) allIndicators() []ioc.Sighting {
	all := slices.Clone(f.casts)
	// A later layer may have shown what the unknown address is.
	isKnown := slices.ContainsFunc(all, func(s ioc.Sighting) bool {
		return s.Role == ioc.CommandServer || s.Role == ioc.DownloadSource || s.Basis == ioc.Configuration
	})
	guesses := slices.DeleteFunc(listed(f.guesses), func(s ioc.Sighting) bool { return isKnown && !leadsToProgram(s.Value) })
	for _, sighting := range slices.Concat(guesses, f.Indicators) {
		all = ioc.Add(all, sighting)
	}
	return all
}

// fate is the kinds of effect that an effect's result flows into.
type fate struct{ isRun, isWritten bool }

func fatesOf(effects []effect.Effect) []fate {
	fates := make([]fate, len(effects))
	for i, e := range slices.Backward(effects) {
		for _, from := range e.From {
			if from < i {
				fates[from].isRun = fates[from].isRun || fates[i].isRun || e.Kind == effect.Evaluates || e.Kind == effect.Loads
				fates[from].isWritten = fates[from].isWritten || fates[i].isWritten || e.Kind == effect.Writes
			}
		}
	}
	return fates
}

// copiers take files from a host on which the code has an account, which is as a rule the victim's.
var copiers = []string{"scp", "sftp", "rsync", "pscp"}

// purposeOf is empty for a contact that neither takes a payload nor gives data.
func purposeOf(e effect.Effect, result fate) ioc.Role {
	switch {
	case e.Kind == effect.Sends:
		return ioc.CommandServer
	case e.Kind != effect.Fetches:
		return ""
	case result.isRun && !strings.Contains(e.Target, "/"):
		return ioc.CommandServer
	case result.isRun, result.isWritten && !slices.Contains(copiers, command.Name(e.Via)):
		return ioc.DownloadSource
	}
	return ""
}

// isBareQuestion reports a request that tells its server nothing, or a connection to a resolver.
func isBareQuestion(e effect.Effect) bool {
	isPlainURL := strings.Contains(e.Target, "://") && !strings.ContainsAny(e.Target, "?$<%") && !leadsToProgram(e.Target)
	isResolver := strings.HasSuffix(e.Target, ":53") || slices.Equal(e.Arguments, []string{"53"})
	return isPlainURL || isResolver || slices.Contains(copiers, command.Name(e.Via))
}

// castEffects records the addresses and markers that code uses.
func (f *findings) castEffects(effects []effect.Effect, where string) {
	fates, hasPurpose := fatesOf(effects), false
	for i, e := range effects {
		hasPurpose = hasPurpose || purposeOf(e, fates[i]) != "" || isMailing(e)
	}
	for i, e := range effects {
		place := strings.Trim(where+", "+e.Where, ", ")
		switch e.Kind {
		case effect.Fetches, effect.Sends:
			role := cmp.Or(purposeOf(e, fates[i]), ioc.Server)
			if role == ioc.Server && hasPurpose && isBareQuestion(e) {
				role = ioc.Consulted
			}
			f.castContact(e.Target, role, place)
		case effect.Runs:
			f.castCommand(e, fates[i], effects[i+1:], place)
		case effect.Calls, effect.Sets:
			f.castGiven(e, place)
		default:
		}
		if isMailing(e) {
			f.castMailboxes(mailedBy(e, effects), true, place)
		} else if e.Kind == effect.Writes {
			f.castMailboxes(strings.Join(e.Arguments, " "), false, place)
		}
	}
}

func isMailing(e effect.Effect) bool {
	via := text.Lower(e.Via)
	return strings.HasSuffix(via, "sendmail") || strings.HasSuffix(via, "send-mailmessage") || strings.HasSuffix(via, "smtpclient.send")
}

var fromOption = lazy.Regexp(`(?i)\B-from[\s:]+[^@]*@\S+`)

// mailedBy returns the words of a call that sends mail. The sender's mailbox is left out unless the code has a login,
// since without one it borrows a name that the victim's server accepts.
func mailedBy(e effect.Effect, all []effect.Effect) string {
	arguments := strings.Join(e.Arguments, " ")
	logsIn := func(other effect.Effect) bool {
		return strings.HasSuffix(other.Via, ".login") || strings.Contains(text.Lower(other.Via+" "+other.Target), "credential")
	}
	isSenderFirst := e.Kind == effect.Calls && len(e.Arguments) > 0 && !strings.HasSuffix(text.Lower(e.Via), "send-mailmessage")
	switch {
	case slices.ContainsFunc(all, logsIn):
		return arguments + " " + e.Target
	case isSenderFirst:
		return arguments
	}
	return fromOption().ReplaceAllString(arguments+" "+e.Target, "")
}

var invitation = lazy.Regexp(`(?i)\b(?:write|reply|contact|e-?mail|send)\b[^.@\n]{0,30}[\s:<]$`)

// castMailboxes records those that a text tells its reader to write to, or all of them.
func (f *findings) castMailboxes(content string, all bool, where string) {
	const reach = 48
	if !strings.Contains(content, "@") {
		return
	}
	for _, sighting := range ioc.Find(content) {
		at := strings.Index(content, sighting.Value)
		if sighting.Type != ioc.Email || sighting.Noise != "" || at < 0 {
			continue
		}
		if all {
			f.castAddress(sighting.Indicator, ioc.Contact, ioc.UsedByCode, where)
		} else if invitation().MatchString(content[max(0, at-reach):at]) {
			f.castAddress(sighting.Indicator, ioc.Contact, "", where)
		}
	}
}

// castGiven records what a function or a setting of the host is given.
func (f *findings) castGiven(e effect.Effect, where string) {
	for _, setting := range config.InEffects([]effect.Effect{e}) {
		f.castSetting(setting)
	}
	name := text.Lower(e.Target)
	if e.Kind == effect.Sets && len(e.Arguments) > 0 && (strings.HasSuffix(name, "autoconfigurl") || strings.HasSuffix(name, "proxyserver")) {
		f.castContact(e.Arguments[0], ioc.Server, where)
	}
	if data := strings.Join(e.Arguments, " "); e.Kind == effect.Sets && startsInterpreter(data) {
		f.castWebShares(data, where)
	}
}

var webShare = lazy.Regexp(`(?i)\\\\([\w.-]+)(?:@ssl|@\d+|\\davwwwroot)`)

// castWebShares records the hosts of a command's WebDAV paths. A plain share is as a rule the victim's.
func (f *findings) castWebShares(line, where string) {
	for _, match := range webShare().FindAllStringSubmatch(line, maxListed) {
		f.castContact(match[1], ioc.DownloadSource, where)
	}
}

func (f *findings) castSetting(setting config.Value) {
	for _, sighting := range setting.Sightings(ioc.UsedByCode) {
		if sighting.Noise == "" {
			f.cast(sighting)
		}
	}
}

func (f *findings) castContact(target string, role ioc.Role, where string) {
	addresses := config.Addresses(target)
	f.contactsUnknown = f.contactsUnknown || len(addresses) == 0
	for _, address := range addresses {
		f.castAddress(address, role, ioc.UsedByCode, where)
	}
}

var poolAddress = lazy.Regexp(`^\S+:\d{2,5}$`)

var agentOption = lazy.Regexp(`(?i)^(?:--user-agent|-useragent)$|^(?-i:-A)$`)

// castCommand records what a command line is given, where no later effect says what becomes of it.
func (f *findings) castCommand(e effect.Effect, result fate, later []effect.Effect, where string) {
	if command.Prints(e.Via) {
		return
	}
	for _, next := range later {
		if next.Kind == effect.Runs {
			break
		}
		if next.Kind != effect.Fetches && next.Kind != effect.Sends {
			continue
		}
		if at := slices.IndexFunc(e.Arguments, agentOption().MatchString); at >= 0 && at+1 < len(e.Arguments) {
			f.castSetting(config.Value{Kind: config.UserAgent, Value: e.Arguments[at+1], Via: e.Via, Where: where})
		}
		return
	}
	name := command.Name(e.Via)
	for i, argument := range e.Arguments {
		isPool := i > 0 && slices.Contains([]string{"-o", "--url", "--pool"}, e.Arguments[i-1]) && poolAddress().MatchString(argument)
		isAskedForCode := result.isRun && slices.Contains([]string{"resolve-dnsname", "nslookup", "dig", "host"}, name)
		if addresses := config.Addresses(argument); len(addresses) == 1 && (isPool || isAskedForCode && addresses[0].Type == ioc.Domain) {
			f.castAddress(addresses[0], ioc.Server, ioc.UsedByCode, where)
			// No proxy sees a pool's URL, so it is the host that gets blocked.
			f.castContact(ioc.Host(addresses[0]), ioc.Server, where)
		}
	}
	// These load what they are given. A browser only shows it.
	loaders := []string{"mshta", "regsvr32", "rundll32", "msiexec", "wmic", "cmstp", "installutil", "schtasks", "git", "pip", "pip3"}
	if !slices.Contains(loaders, name) {
		return
	}
	f.castWebShares(e.Target, where)
	for _, address := range config.Addresses(e.Target) {
		if address.Type == ioc.URL {
			f.castAddress(address, ioc.DownloadSource, ioc.UsedByCode, where)
		}
	}
}

// castCompany records the addresses that a reading of one path through the code misses: the others in the list that a
// used one comes from, and its mirrors. If the code contacts something that could not be worked out, any URL may be that.
func (f *findings) castCompany(source, where string) {
	used := slices.DeleteFunc(slices.Clone(f.casts), func(s ioc.Sighting) bool {
		return s.Basis != ioc.UsedByCode || s.Role == ioc.Consulted || ioc.Host(s.Indicator) == ""
	})
	if len(used) == 0 && !f.contactsUnknown {
		return
	}
	for _, list := range addressLists(source) {
		listed := slices.IndexFunc(used, func(s ioc.Sighting) bool {
			return slices.ContainsFunc(list, func(member ioc.Indicator) bool { return leadsTo(member, s.Indicator) })
		})
		for _, member := range list {
			isMirror := slices.ContainsFunc(used, func(s ioc.Sighting) bool { return mirrors(member, s) })
			isConsultedHost := func(s ioc.Sighting) bool {
				return s.Indicator == member && s.Role == ioc.Consulted && s.Type != ioc.URL
			}
			switch {
			case slices.ContainsFunc(f.casts, isConsultedHost):
			case listed >= 0:
				f.castAddress(member, used[listed].Role, ioc.Configuration, where)
			case isMirror:
				f.castAddress(member, ioc.DownloadSource, ioc.Configuration, where)
			case f.contactsUnknown && member.Type == ioc.URL && (len(used) == 0 || leadsToProgram(member.Value)):
				f.guesses = append(f.guesses, ioc.Sighting{Indicator: member, Role: ioc.Server, Where: short(where)})
			}
		}
	}
}

// castHidden records the URLs that code takes the trouble to encode, if it contacts something that could not be worked out.
func (f *findings) castHidden(layer script.Layer, where string) {
	if !f.contactsUnknown || !isEncoded(layer) {
		return
	}
	// A layer that is more than an address has its own effects.
	if address, ok := ioc.Classify(layer.Fresh()); ok && address.Type == ioc.URL {
		f.castAddress(address, ioc.Server, ioc.Configuration, where)
	}
}

// mirrors reports whether a URL names the same file as a download does.
func mirrors(address ioc.Indicator, used ioc.Sighting) bool {
	_, _, own := splitAddress(address.Value)
	_, _, other := splitAddress(used.Value)
	return address.Type == ioc.URL && used.Role == ioc.DownloadSource && path.Ext(own) != "" && path.Base(own) == path.Base(other)
}

// leadsTo reports whether an address is the used one, or its start.
func leadsTo(address, used ioc.Indicator) bool {
	return strings.HasPrefix(used.Value, address.Value) || address.Type != ioc.URL && ioc.Host(used) == address.Value
}

var listSeparators = lazy.Regexp(`^(?::\d+)?[\s"',;|@*\\+&_^\d()\[\]]{1,60}$`)

// addressLists groups the addresses of some code that only punctuation parts.
func addressLists(source string) (lists [][]ioc.Indicator) {
	lower, end := text.Lower(source), -1
	for i, sighting := range ioc.Find(source) {
		if i == 2*maxCast {
			break
		}
		start := strings.Index(lower, text.Lower(sighting.Value))
		addresses := config.Addresses(sighting.Value)
		if start < 0 || len(addresses) == 0 || sighting.Noise != "" || sighting.Role != "" || sighting.Type == ioc.Email {
			continue
		}
		// The proxy that code goes through is as a rule the victim's.
		if strings.Contains(lower[max(0, start-len("proxy_url = '")):start], "proxy") {
			continue
		}
		if sighting.Type == ioc.Domain && !standsAlone(sighting.Value, " "+lower[max(0, start-12):min(len(lower), start+len(sighting.Value)+4)]+" ") {
			continue
		}
		if end < 0 || start < end || !listSeparators().MatchString(lower[end:start]) {
			lists = append(lists, nil)
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], addresses[0])
		end = start + len(sighting.Value)
	}
	return lists
}

package bench

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

var sentences = map[kind][]string{
	address: {"The function at %s decodes its configuration.", "Control passes to %s.", "A loop (%s) walks the buffer byte-by-byte.", "%s is reached from the entry point, and/or from a callback."},
	api:     {"It imports %s.", "The loader calls %s, then returns.", "%s is used before any I/O takes place.", "It resolves an API (%s) at run time, as PowerShell loaders often do."},
	domain:  {"It resolves %s.", "The host %s, which isn't a CDN, receives the beacon.", "Traffic goes to one server (%s) over TCP/IP.", "C2: %s; no fallback was seen."},
	hash:    {"Its digest is %s.", "The file with the hash %s is the payload.", "One part (%s) is unsigned, e.g. it has no Authenticode data."},
	ip:      {"It connects to %s.", "The address %s, port unknown, answers.", "A hard-coded server (%s) is tried 3 times.", "Beacons go to %s: about one in 3 is answered."},
	path:    {"It writes %s.", "The file %s, once dropped, is started.", "A copy (%s) survives a restart.", "It reads %s and doesn't delete it."},
	quoted:  {"It holds the string %s.", "The text %s suggests a loader, i.e. a first stage.", "One message (%s) is stored in UTF-16.", "%s appears in the file's data."},
	registry: {
		"It sets %s.", "The value %s, written at start, gives persistence.", "One key (%s) is changed.", "It opens %s and reads the user's settings.",
	},
	url: {"It downloads %s.", "A request to %s, sent with WinHTTP, fetches the next stage.", "The payload's address (%s) is stored in plain text.", "Is %s the C2? The evidence suggests so."},
}

// prose holds no value, but much that could be taken for one.
var prose = []string{
	"", "", "", " This is typical of a 64-bit .NET or JavaScript dropper.", " No read/write/execute section was needed.", " Version 2.1 behaves alike.",
	" The sandbox's time-out may hide 2 or 3 more steps.", " That matches MITRE ATT&CK's description.", " It is small, and built with MinGW 12.2.", " It works on macOS, Linux and Windows.",
}

// written spells a value in one of the ways in which an analyst does.
func written(random *rand.Rand, k kind, text string, imageBase uint64) string {
	defang := func(host string) string {
		return strings.ReplaceAll(host, ".", pick(random, "[.]", "[.]", "(.)", "[dot]"))
	}
	switch k {
	case address:
		n, _ := strconv.ParseUint(text, 0, 64)
		if n < imageBase && n < 1<<24 && random.IntN(4) == 0 {
			n += imageBase
		}
		text = fmt.Sprintf(pick(random, "0x%x", "0x%x", "0x%X", "0x%08x", "sub_%X", "FUN_%08x"), n)
	case api:
		text = pick(random, text, text, text+"()")
	case domain:
		text = pick(random, text, defang(text), strings.ToUpper(text))
	case hash:
		text = pick(random, text, text, strings.ToUpper(text))
	case ip:
		last := strings.LastIndex(text, ".")
		text = pick(random, text, defang(text), text[:max(last, 0)]+defang(text[max(last, 0):]))
	case url:
		scheme, rest, _ := strings.Cut(text, "://")
		host, tail, slash := strings.Cut(rest, "/")
		if slash {
			tail = "/" + tail
		}
		text = pick(random, text, strings.Replace(scheme, "tt", "xx", 1)+pick(random, "://", "[://]", "[:]//")+defang(host)+tail, scheme+"://"+strings.ToUpper(host)+tail)
	case registry:
		hives := strings.NewReplacer("HKEY_CURRENT_USER", "HKCU", "HKEY_LOCAL_MACHINE", "HKLM", "HKCU", "HKEY_CURRENT_USER", "HKLM", "HKEY_LOCAL_MACHINE")
		text = pick(random, text, hives.Replace(text))
		fallthrough
	case path:
		if strings.Contains(text, `\`) {
			text = pick(random, text, text, strings.ToLower(text), strings.ReplaceAll(text, `\`, `\\`))
		}
	case quoted:
		text = pick(random, text, text, strings.ToLower(text), strings.ReplaceAll(text, `\`, `\\`))
	}
	if k == quoted || strings.Contains(text, " ") {
		return fmt.Sprintf(pick(random, `"%s"`, `"%s"`, "`%s`", "“%s”"), text)
	}
	return fmt.Sprintf(pick(random, "%s", "%s", `"%s"`, "`%s`"), text)
}

// slipped changes, drops or swaps one character of a value, as a model that copies from memory does.
func slipped(random *rand.Rand, k kind, text string) string {
	from := 1
	switch k {
	case address:
		from = len("0x") + 1
	case url:
		from = strings.Index(text, "://") + len("://")
	case registry, path:
		from = strings.IndexAny(text, `\/`) + 1
	}
	to := len(text)
	if k == domain {
		to = strings.LastIndex(text, ".")
	}
	if from >= to {
		return text
	}
	i := from + random.IntN(to-from)
	var class string
	for _, class = range []string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz", ""} {
		if strings.Contains(class, text[i:i+1]) {
			break
		}
	}
	isWord := k != hash && k != address && k != ip && i+1 < to && text[i+1] >= 'a' && text[i+1] <= 'z'
	switch way := random.IntN(4); {
	case class == "":
		return text
	case way == 0 && isWord:
		return text[:i] + text[i+1:]
	case way == 1 && isWord:
		return text[:i] + text[i+1:i+2] + text[i:i+1] + text[i+2:]
	}
	return text[:i] + string(class[random.IntN(len(class))]) + text[i+1:]
}

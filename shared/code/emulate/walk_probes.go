package emulate

import (
	"slices"
	"strings"

	"tribunal/shared/code/index"
)

// Subject is something that a program can ask about the machine, or read from the network.
type Subject uint8

// The subjects.
const (
	Date Subject = iota
	Processors
	Memory
	Received
	subjects
)

// probeBits are the bits of an origin that tell the subject, and probeOrigins their values.
const probeBits = probed | Copied | Pooled

var probeOrigins = [subjects]Origin{probed, probed | Copied, probed | Pooled, probeBits}

// Probe is a decision that rests on the comparison of an API's answer with a constant.
type Probe struct {
	Subject  Subject
	API      string
	Site     uint64
	Function *index.Function
}

// answer says where an API puts what it tells. With no size, that is its result.
type answer struct {
	subject Subject
	// from and size are the field in what the first argument points to, and whole is the size of all that is written.
	from, size, whole int
}

func answerOf(api string, word int) (a answer, known bool) {
	switch api {
	case "GetSystemInfo", "GetNativeSystemInfo":
		return answer{Processors, 8 + 3*word, 4, 24 + 3*word}, true
	case "GetActiveProcessorCount", "GetMaximumProcessorCount", "get_nprocs", "get_nprocs_conf", "sysconf":
		return answer{subject: Processors}, true
	case "GlobalMemoryStatusEx":
		return answer{Memory, 8, 8, 64}, true
	case "GlobalMemoryStatus":
		return answer{Memory, 8, word, 8 + 6*word}, true
	case "GetPhysicallyInstalledSystemMemory":
		return answer{Memory, 0, 8, 8}, true
	case "sysinfo":
		return answer{Memory, 4 * word, word, 14 * word}, true
	case "get_phys_pages":
		return answer{subject: Memory}, true
	case "GetSystemTime", "GetLocalTime":
		return answer{Date, 0, 8, 16}, true
	case "GetSystemTimeAsFileTime":
		return answer{Date, 0, 8, 8}, true
	case "gettimeofday":
		return answer{Date, 0, word, 2 * word}, true
	case "time", "_time64", "_time32", "localtime", "gmtime", "_localtime64", "_gmtime64", "_localtime32", "_gmtime32":
		return answer{subject: Date}, true
	}
	return a, false
}

// AsksAboutMachine reports whether OnProbe follows the API's answer.
func AsksAboutMachine(api string) bool {
	_, known := answerOf(api, 0)
	return known
}

// Receives reports whether an API reads from the network, into its second argument.
func Receives(api string) bool {
	return slices.Contains([]string{"recv", "recvfrom", "__recv_chk", "InternetReadFile", "WinHttpReadData", "SSL_read"}, api)
}

// IsReceived reports whether the value points to what was read from the network, or to what was worked out from that.
func (v Value) IsReceived() bool {
	return v.v.known() && v.w.asked[Received] != "" && Origin(v.w.m.peek(v.v.bits, 1).origins)&probeBits == probeBits
}

func (w *Walker) modelReceive(api string) bool {
	const least, most = 4, 1024
	m := w.m
	if !Receives(api) {
		return false
	}
	buffer, length := m.argument(1), constant(least)
	if given := m.argument(2).cut(4); given.known() {
		length.bits = min(given.bits, most)
	}
	if strings.HasPrefix(api, "Internet") || strings.HasPrefix(api, "WinHttp") {
		m.store(m.argument(3), 4, unknown)
	}
	w.forget(buffer.bits)
	m.fill(buffer, value{origins: uint64(Unknown | probeBits)}, length)
	m.general[0], w.asked[Received] = m.unknownPointer(), api
	return true
}

func (w *Walker) modelProbe(api string) bool {
	const configured, online, physicalPages, dayAt, dateBytes = 83, 84, 85, 12, 12 // sysconf's names, and the date in a struct tm
	m := w.m
	a, known := answerOf(api, int(m.word))
	given := m.argument(0)
	if name := given.cut(4); api == "sysconf" {
		known = name.known() && (name.bits == configured || name.bits == online || name.bits == physicalPages)
		if name.bits == physicalPages {
			a.subject = Memory
		}
	}
	if !known {
		return false
	}
	told := value{origins: uint64(Unknown|probeOrigins[a.subject]) * everyByte}
	isDate := a.subject == Date && a.size == 0 && given.known() && given.bits != 0
	isCalendar := isDate && api != "time" && api[:5] != "_time"
	switch {
	case isCalendar && m.peek(given.bits, 1).origins&uint64(probed) == 0:
		return false // which converts some other time
	case isCalendar:
		m.general[0] = constant(m.allocate())
		m.fill(m.general[0].plus(dayAt), told, constant(dateBytes))
	case a.size == 0:
		if isDate {
			m.store(given, m.word, told)
		}
		m.general[0] = told.cut(m.word)
	default:
		m.fill(given, unknown, constant(uint64(a.whole)))
		m.fill(given.plus(a.from), told, constant(uint64(a.size)))
		m.general[0] = m.unknownPointer()
	}
	w.asked[a.subject] = api
	return true
}

// comparedProbe marks the flags of a comparison with a constant. The difference of two times is no date.
func (w *Walker) comparedProbe(result, a, b value, size uint8) value {
	const earliestYear = 100 // counted from 1900
	if a.known() {
		a, b = b, a
	}
	origin := Origin(a.origins)
	switch {
	case !b.known() && origin&probeBits == probeBits:
	case !b.known():
		return unknown.cut(size)
	case origin&probeBits != probeOrigins[Date] || b.signed(size) >= earliestYear && b.bits != 0x7fffffff:
		w.m.flags.probe = origin
	}
	result.origins = uint64(origin) * everyByte & maskOf(size)
	return result
}

// holds evaluates a condition for an instruction that acts on it.
func (m *Machine) holds(code uint8) (result, known bool) {
	if w := m.walker; m.flags.probe != 0 && w != nil && w.OnProbe != nil {
		site := m.pc - m.program.Base
		for subject, origin := range probeOrigins {
			if f := m.program.Containing(site); m.flags.probe&probeBits == origin && w.asked[subject] != "" && f != nil {
				w.OnProbe(Probe{Subject(subject), w.asked[subject], site, f})
			}
		}
	}
	f := m.flags
	// A Walker first guesses that values differ, since a pointer that is not null is the way to where the work is done.
	f.zero = f.zero && (f.known || m.walker == nil)
	return f.holds(code)
}

package cil

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/text"
)

const (
	minDecoded      = 3
	maxDecoded      = 50_000
	maxDecodedBytes = 64 << 20
	// maxJoinedAtSite bounds the strings that one place merely puts together, as a loop that writes messages does.
	maxJoinedAtSite = 16
	// foundDoubts is the patience with the unknown that each finding earns.
	foundDoubts = 50
)

// Scheme is the set of operations that went into a value.
type Scheme uint16

// The operations.
const (
	// Joined is text that was cut or put together from other text.
	Joined Scheme = 1 << iota
	// Built is text that was made from characters or bytes.
	Built
	Arithmetic
	Base64
	Hex
	Xor
	Cipher
	Compression
)

// IsKeyed reports whether the text was hidden by more than a standard encoding.
func (s Scheme) IsKeyed() bool { return s&(Arithmetic|Xor|Cipher|Compression) != 0 }

func (s Scheme) String() string {
	if s&(Xor|Cipher) != 0 {
		s &^= Arithmetic
	}
	var names []string
	for i, name := range []string{"arithmetic", "base64", "hex", "xor", "cipher", "compression"} {
		if s&(Arithmetic<<i) != 0 {
			names = append(names, name)
		}
	}
	switch {
	case names != nil:
		return strings.Join(names, "+")
	case s&Built != 0:
		return "built"
	}
	return "joined"
}

// Address writes a method's token as the tools do.
func Address(method dotnet.Token) string { return fmt.Sprintf("%#x", uint32(method)) }

// Decoded is a string that the code makes, at the instruction that gives it.
type Decoded struct {
	Text   string
	Method dotnet.Token
	Offset uint32
	Scheme Scheme
}

type site struct {
	method dotnet.Token
	offset uint32
}

type sighting struct {
	site
	text string
}

type findings struct {
	// joined is kept apart, since making it is no sign that a path is worth following.
	decoded, joined []Decoded
	seen            map[sighting]bool
	// last is the place in decoded of each site's latest string.
	last     map[site]int
	joinedAt map[site]int
	// resolved has the calls that have given a known string.
	resolved map[site]bool
	kept     int
}

func newFindings() findings {
	return findings{seen: map[sighting]bool{}, last: map[site]int{}, joinedAt: map[site]int{}, resolved: map[site]bool{}}
}

func (m *machine) here() site {
	if f := m.frame; f != nil && f.at < len(f.Code) {
		return site{f.method.Token, f.Code[f.at].Offset}
	}
	return site{}
}

// report keeps what a value holds, if the code made it: text, or a file.
func (m *machine) report(v value) {
	switch x := v.ref.(type) {
	case *str:
		if s := m.textOf(x); x.how != 0 && x.reported != x.place {
			x.reported = x.place
			m.keep(x.place, s, x.how)
		}
	case *array:
		if v.kind == reference && x.changed && x.how != 0 && !x.doubt.isUnknown() {
			x.changed = false
			m.reportArray(x)
		}
	case *foreign:
		if interpret.NameOf(x.value) != "StringBuilder" || *x.how == 0 {
			return
		}
		if s, known := clr.Call(m.Machine, x.value, "ToString", nil).(string); known {
			m.keep(m.here(), s, *x.how)
		}
	}
}

func (m *machine) reportArray(a *array) {
	const probe, minText, minFile = 64, 8, 128
	data := a.bytes.Data
	isFile := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	switch head := data[:min(len(data), probe)]; {
	case len(data) < minText:
	case a.stored == dotnet.Char:
		if text.Readable(text.UTF16LE.Decode(head)) {
			m.Scan(4 * len(data))
			m.keep(m.here(), text.UTF16LE.Decode(data), a.how)
		}
	case a.width > 1:
	case len(data) >= minFile && slices.ContainsFunc([]string{"MZ", "PK\x03", "\x7fEL"}, isFile):
		m.Scan(len(data))
		m.AddPiece("an array", data)
	default:
		if _, readable := text.Read(head); readable {
			m.Scan(4 * len(data))
			s, _ := text.Read(data)
			m.keep(m.here(), s, a.how)
		}
	}
}

func (m *machine) keep(at site, s string, how Scheme) {
	m.Scan(len(s))
	s = strings.TrimRight(s, "\x00")
	if len(s) < minDecoded || at.method == 0 || m.seen[sighting{at, s}] || how == Joined && m.joinedAt[at] >= maxJoinedAtSite || !text.Readable(s) {
		return
	}
	found := Decoded{Text: strings.ToValidUTF8(s, "\ufffd"), Method: at.method, Offset: at.offset, Scheme: how}
	// A string that grows at one place is kept once, at its longest.
	if last, has := m.last[at]; has && len(s) <= len(m.decoded[last].Text)+2 && (strings.HasPrefix(s, m.decoded[last].Text) || strings.HasSuffix(s, m.decoded[last].Text)) && how != Joined {
		m.kept += len(s) - len(m.decoded[last].Text)
		m.decoded[last] = found
		return
	}
	if len(m.decoded)+len(m.joined) >= maxDecoded || m.kept+len(s) > maxDecodedBytes {
		m.Unread.Add(coverage.Limit, "the code makes more texts than are kept")
		return
	}
	m.kept += len(s)
	m.seen[sighting{at, s}] = true
	if how == Joined {
		m.joinedAt[at]++
		m.joined = append(m.joined, found)
		return
	}
	m.last[at] = len(m.decoded)
	m.decoded = append(m.decoded, found)
	m.doubtsLeft += foundDoubts
}

// reportLocals looks at what a path leaves in its variables, unless those were only steps towards its result.
func (m *machine) reportLocals(f *frame, result value) {
	if _, isText := result.ref.(*str); isText && result.scheme() > Joined && isDecoder(f.method) {
		return
	}
	for _, local := range f.locals {
		if local.ref != result.ref {
			m.report(local)
		}
	}
}

// isDecoder tells a method whose text depends on what it is given.
func isDecoder(method *dotnet.Member) bool {
	return len(method.Params) > 0 && givesText(method.Returns)
}

func givesText(t *dotnet.Type) bool {
	switch t.Kind {
	case dotnet.String, dotnet.Object, dotnet.MethodVar:
		return true
	case dotnet.Vector:
		return t.Of.Kind == dotnet.Uint8 || t.Of.Kind == dotnet.Char || t.Of.Kind == dotnet.String
	}
	return false
}

// returned credits a string that a method made to the call that it returns to.
func (m *machine) returned(result value, args []value) value {
	if m.frame == nil {
		return result
	}
	switch x := result.ref.(type) {
	case *str:
		if x.how != 0 && !slices.Contains(args, result) {
			x.place = m.here()
		}
	case *array:
		if x.doubt.isUnknown() {
			return result
		}
	default:
		return result
	}
	m.resolved[m.here()] = true
	if !isDecoder(m.frame.method) {
		m.report(result)
	}
	return result
}

// listDecoded leaves out a string's place inside its decoder, if it also has one outside.
func (m *machine) listDecoded() {
	all := slices.Concat(m.decoded, m.joined)
	isInside := func(d Decoded) bool { return isDecoder(m.index.At(d.Method).Member) }
	outside, listed := map[string]bool{}, map[string]bool{}
	for _, d := range all {
		outside[d.Text] = outside[d.Text] || !isInside(d)
	}
	m.result.Decoded = slices.DeleteFunc(all, func(d Decoded) bool { return outside[d.Text] && isInside(d) })
	m.result.Texts = nil
	for _, d := range m.result.Decoded {
		if !listed[d.Text] {
			listed[d.Text] = true
			m.result.Texts = append(m.result.Texts, d.Text)
		}
	}
}

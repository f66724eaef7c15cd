package interpret

import (
	"bytes"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// Do records an effect, and returns its unknown result.
func (m *Machine) Do(kind effect.Kind, via string, target Value, arguments ...Value) Unknown {
	return m.do(effect.Effect{Kind: kind, Via: via}, target, arguments)
}

// Start records that a command line is run.
func (m *Machine) Start(via string, command Value, hidden bool) Unknown {
	return m.do(effect.Effect{Kind: effect.Runs, Via: via, Hidden: hidden}, command, nil)
}

func (m *Machine) do(e effect.Effect, target Value, arguments []Value) Unknown {
	m.Step(20)
	if e.Kind != effect.Evaluates {
		m.Doubt()
	}
	e.Target = m.shown(e.Via, target)
	e.From = union(Sources(target), Sources(arguments...))
	for _, argument := range arguments[:min(len(arguments), 16)] {
		if shown := m.shown(e.Via, argument); shown != "" && shown != effect.Unknown {
			e.Arguments = append(e.Arguments, shown)
			m.sawText(shown)
		}
	}
	for _, argument := range arguments[min(len(arguments), 16):] {
		m.Saw(argument)
	}
	if e.Kind == effect.Runs || e.Kind == effect.Loads || e.Kind == effect.Reads {
		e.From = union(e.From, m.writersIn(e.Target))
	}
	if m.Where != nil {
		e.Where = m.Where()
	}
	place := m.Note(e)
	if place < 0 {
		return Unknown{Name: e.Via, From: e.From}
	}
	return Unknown{Name: e.Via, From: []int{place}}
}

// shown words an argument of an effect. What is no scalar is kept by Saw.
func (m *Machine) shown(via string, v Value) string {
	switch v := v.(type) {
	case *Bytes:
		m.sawBytes(via, v.Data)
	case *List, *Map:
		m.Saw(v)
	}
	s := Text(v)
	m.Scan(len(s))
	return s
}

// Opaque stands for a call of something that has no model. It is an effect if it is given any text.
func (m *Machine) Opaque(name string, receiver Value, args Args) Unknown {
	m.Doubt()
	name = name[max(0, len(name)-120):]
	result := Unknown{Name: name, From: union(Sources(receiver), Sources(args...))}
	for _, v := range args {
		_, isText := v.(string)
		if unknown, is := v.(Unknown); isText || is && unknown.Text != "" {
			m.NotEvaluated(name)
			m.Do(effect.Calls, name, args[0], args[1:]...)
			return result
		}
	}
	for _, v := range args {
		m.Saw(v)
	}
	return result
}

// Evaluate records code that is handed to an evaluator. It returns the code, if all of it is known.
// Followed says that the caller will interpret it.
func (m *Machine) Evaluate(via, language string, code Value, followed bool) (string, bool) {
	source := Text(code)
	m.Step(len(source) / 4)
	shown := source
	if len(shown) > maxArgument {
		shown = strings.ToValidUTF8(shown[:maxArgument], "") + "…"
	}
	// Code that evaluates each of its characters must not fill the list.
	if IsUnknown(code) || len(m.Layers) < maxLayers/2 {
		m.Do(effect.Evaluates, via, Like(shown, code))
	}
	if source != effect.Unknown {
		m.AddLayer(Layer{Via: via, Language: language, Text: source, Followed: followed})
	}
	return source, !IsUnknown(code) && source != effect.Unknown
}

// Load records bytes that are handed to a loader.
func (m *Machine) Load(via string, image Value) Unknown {
	if data, known := BytesOf(image); known {
		m.Scan(len(data))
		m.AddPiece(via, data)
	}
	return m.Do(effect.Loads, via, "", Derived(image))
}

// maxSearched bounds the bytes of source that are searched for texts which it already shows.
const maxSearched = 1 << 30

const overdraft = 1_000_000

// Saw keeps a value that the code worked out, if it is text that the source does not show, or a program.
func (m *Machine) Saw(v Value) { m.saw(v, 2) }

func (m *Machine) saw(v Value, depth int) {
	// What was worked out is kept even when no steps are left, up to an overdraft.
	if m.left.Steps < -overdraft {
		return
	}
	var items []Value
	switch v := v.(type) {
	case string:
		m.sawText(v)
	case Unknown:
		if len(v.Text) > len(effect.Unknown)+minText {
			m.sawText(v.Text)
		}
	case *Bytes:
		m.sawBytes("an array", v.Data)
	case *Map:
		items = v.Values
	case *List:
		items = v.Items
		if len(items) >= 16 && items[0] != nil {
			data, _ := BytesOf(v)
			m.sawBytes("an array", data)
		}
	case interface{ String() string }:
		m.sawText(v.String())
	}
	m.left.Steps -= len(items) / 8
	for _, item := range items {
		if depth > 0 {
			m.saw(item, depth-1)
		}
	}
}

func (m *Machine) sawText(s string) {
	if len(s) < minText {
		return
	}
	m.left.Steps -= len(s) / 64
	if m.texts[s] {
		return
	}
	if m.searched < maxSearched {
		at := strings.Index(m.source, s)
		if at >= 0 {
			m.searched += at
			return
		}
		m.searched += len(m.source)
	}
	if text.Readable(s) {
		m.AddText(s)
	}
}

func (m *Machine) sawBytes(via string, data []byte) {
	m.left.Steps -= len(data) / 32
	if len(data) >= 256 && bytes.HasPrefix(data, []byte("MZ")) {
		m.AddPiece(via, data)
	} else if s, readable := text.Read(data); readable {
		m.sawText(strings.TrimRight(s, "\x00"))
	}
}

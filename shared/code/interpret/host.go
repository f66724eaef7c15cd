package interpret

import (
	"bytes"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/coverage"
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

// file is what the code wrote to a path.
type file struct {
	path, via string
	data      []byte
	// writes are the places of the effects that wrote it.
	writes  []int
	unknown bool
}

const maxFiles = 256

func (m *Machine) file(path Value) *file {
	name := strings.ToLower(Text(path))
	m.Scan(len(name) + 8*len(m.files))
	for _, f := range m.files {
		if f.path == name {
			return f
		}
	}
	return nil
}

// WriteFile records that text or bytes are written to a path. The code can read them back, and Finish makes them a piece.
func (m *Machine) WriteFile(via string, path, content Value, appends bool) {
	if array, is := content.(*Bytes); is && array.Taint != nil {
		content = *array.Taint
	}
	data, isBytes := BytesOf(content)
	if !isBytes && Text(content) != effect.Unknown {
		data = []byte(Text(content))
	}
	m.Alloc(len(data))
	wrote := m.Do(effect.Writes, via, path, Derived(content))
	f := m.file(path)
	if f == nil {
		if len(m.files) == maxFiles {
			m.Unread.Add(coverage.Limit, "the code makes more files than are kept")
			return
		}
		f = &file{path: strings.ToLower(Text(path)), via: via}
		m.files = append(m.files, f)
	}
	if !appends {
		m.keep(f)
		f.data, f.unknown = nil, false
	}
	f.data = append(f.data, data...)
	f.writes = union(f.writes, wrote.From)
	f.unknown = f.unknown || IsUnknown(content)
}

// OwnPath stands for the path of the script itself, which may keep its payload in its comments.
const OwnPath = "%SCRIPT%"

// ReadFile records that a path is read. It returns the *Bytes that the code itself wrote there, or an Unknown.
func (m *Machine) ReadFile(via string, path Value) Value {
	result := m.Do(effect.Reads, via, path)
	if Text(path) == OwnPath && m.source != "" {
		return m.NewBytes([]byte(m.source))
	}
	if f := m.file(path); f != nil && !f.unknown && f.path != effect.Unknown {
		return m.NewBytes(bytes.Clone(f.data))
	}
	return result
}

// ReadText is ReadFile for text.
func (m *Machine) ReadText(via string, path Value) Value {
	content := m.ReadFile(via, path)
	if data, known := content.(*Bytes); known {
		s, _ := text.Read(data.Data)
		return s
	}
	return content
}

// CopyFile records that a file is copied or moved.
func (m *Machine) CopyFile(via string, from, to Value) {
	m.WriteFile(via, to, m.ReadFile(via, from), false)
}

// writersIn lists the effects that wrote the files which a command names.
func (m *Machine) writersIn(command string) []int {
	var from []int
	command = strings.ToLower(command)
	for _, f := range m.files {
		m.Scan(len(command))
		if len(f.path) > 2 && f.path != effect.Unknown && strings.Contains(command, f.path) {
			from = union(from, f.writes)
		}
	}
	return from
}

// keep makes a piece of a file. Short text is kept as text.
func (m *Machine) keep(f *file) {
	if s, readable := text.Read(f.data); readable && (len(s) < 40 || len(m.Pieces) >= maxPieces/2) {
		m.sawText(s)
		return
	}
	m.AddPiece(f.via, f.data)
}

// Print keeps what is shown on a console, line by line.
func (m *Machine) Print(v Value, endsLine bool) {
	m.printed = m.Concat(m.printed, v)
	if endsLine {
		m.Saw(m.printed)
		m.printed = nil
	}
}

// Finish returns the record, with the files that the code wrote. It may be called outside Run.
func (m *Machine) Finish() *Record {
	m.Saw(m.printed)
	for _, f := range m.files {
		m.keep(f)
	}
	return &m.Record
}

// SetRegistry records that a value of the registry is written. The code can read it back.
func (m *Machine) SetRegistry(via string, path, value Value) {
	m.Do(effect.Sets, via, path, value)
	m.settings.Put(m, "registry:"+Text(path), value)
}

// Registry records that a value of the registry is read.
func (m *Machine) Registry(via string, path Value) Value {
	result := m.Do(effect.Reads, via, path)
	if value, written := m.settings.Get("registry:" + Text(path)); written && !IsUnknown(path) {
		return value
	}
	return result
}

// SetEnvironment sets a variable of the environment, which the code can read back.
func (m *Machine) SetEnvironment(name string, value Value) {
	m.Saw(value)
	m.settings.Put(m, "environment:"+name, value)
}

// Environment returns a variable of the environment. Those that Windows sets alike everywhere are known,
// since scripts pick letters from them. The others read as %NAME%.
func (m *Machine) Environment(name string) Value {
	if value, set := m.settings.Get("environment:" + name); set {
		return value
	}
	switch strings.ToLower(name) {
	case "comspec":
		return `C:\Windows\system32\cmd.exe`
	case "windir", "systemroot":
		return `C:\Windows`
	case "systemdrive":
		return `C:`
	case "public":
		return `C:\Users\Public`
	case "programdata", "allusersprofile":
		return `C:\ProgramData`
	case "programfiles":
		return `C:\Program Files`
	case "commonprogramfiles":
		return `C:\Program Files\Common Files`
	}
	return Unknown{Text: "%" + strings.ToUpper(name) + "%"}
}

// Expand replaces each %NAME% in a text with its variable.
func (m *Machine) Expand(v Value) Value {
	parts := m.Strings(strings.Split(Text(v), "%")).Items
	for i := 1; i < len(parts); i += 2 {
		if i == len(parts)-1 {
			parts[i] = "%" + Text(parts[i])
		} else {
			parts[i] = m.Environment(Text(parts[i]))
		}
	}
	joined := m.Join(parts, "")
	return Like(Text(joined), joined, v)
}

// Decode turns bytes into text. Anything else gives an unknown value.
func (m *Machine) Decode(charset pure.Charset, v Value) Value {
	data, known := BytesOf(v)
	if !known {
		return Derived(v)
	}
	s := m.NewText(charset.Decode(data))
	m.sawText(s)
	return s
}

// Encode turns text into bytes. Of a text that is partly unknown, the rest is kept among the texts.
func (m *Machine) Encode(charset pure.Charset, v Value) Value {
	if IsUnknown(v) {
		m.Saw(v)
		return Derived(v)
	}
	return m.NewBytes(charset.Encode(Text(v)))
}

// Download records that an address is fetched into a file.
func (m *Machine) Download(via string, address, path Value) {
	m.WriteFile(via, path, m.Do(effect.Fetches, via, address), false)
}

// CommandLine joins a program and its arguments.
func (m *Machine) CommandLine(program, arguments Value) Value {
	if items, isList := arguments.(*List); isList {
		arguments = m.Join(items.Items, " ")
	}
	if Text(arguments) == "" {
		return program
	}
	if name := Text(program); strings.Contains(name, `\`) && strings.Contains(name, " ") && name[0] != '"' {
		program = Like(`"`+name+`"`, program)
	}
	return m.Join([]Value{program, arguments}, " ")
}

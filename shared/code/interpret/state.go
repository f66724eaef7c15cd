package interpret

import (
	"bytes"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/coverage"
	"tribunal/shared/text"
)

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

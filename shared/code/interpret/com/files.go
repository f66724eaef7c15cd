package com

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// stream is ADODB.Stream.
type stream struct {
	interpret.Bag
	interpret.Buffer
}

func (s *stream) charset() pure.Charset {
	if s.Get("charset") == nil {
		return pure.UTF16
	}
	if charset, known := pure.CharsetNamed(interpret.Text(s.Get("charset"))); known {
		return charset
	}
	return pure.ANSI
}

func (s *stream) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "open", "flush":
	case "close":
		s.Buffer = interpret.Buffer{}
	case "write":
		s.Write(m, a.At(0))
	case "writetext":
		if charset := s.charset(); len(s.Data) == 0 && (charset == pure.UTF8 || charset == pure.UTF16) {
			s.Write(m, m.Encode(charset, "\ufeff"))
		}
		s.Write(m, m.Encode(s.charset(), a.At(0)))
	case "read":
		return s.Read(m, a.Int(0, -1)), true
	case "readtext":
		return s.readText(m, a.Int(0, -1)), true
	case "savetofile":
		m.WriteFile("ADODB.Stream.SaveToFile", a.At(0), s.All(m), false)
	case "loadfromfile":
		s.Buffer = interpret.Buffer{}
		s.Write(m, m.ReadFile("ADODB.Stream.LoadFromFile", a.At(0)))
		s.Position = 0
	case "copyto":
		if other, is := a.At(0).(*stream); is {
			other.Write(m, s.Read(m, a.Int(1, -1)))
		}
	case "seteos":
		s.Data = s.Data[:min(s.Position, len(s.Data))]
	case "size", "position", "eos":
		if s.Taint != nil {
			return *s.Taint, true
		}
		return map[string]value{"size": int64(len(s.Data)), "position": int64(s.Position), "eos": s.Position >= len(s.Data)}[member], true
	default:
		return s.Bag.Call(m, member, a)
	}
	return nil, true
}

func (s *stream) readText(m *machine, count int) value {
	if count > 0 && s.charset() == pure.UTF16 {
		count *= 2
	}
	content := m.Decode(s.charset(), s.Read(m, count))
	if known, is := content.(string); is {
		return strings.TrimPrefix(known, "\ufeff")
	}
	return content
}

func (s *stream) Set(m *machine, member string, v value) {
	if member == "position" {
		s.Position = min(max(args{v}.Int(0, 0), 0), len(s.Data))
	}
	s.Bag.Set(m, member, v)
}

// fileSystem is Scripting.FileSystemObject.
type fileSystem struct{ interpret.Bag }

func (f *fileSystem) Call(m *machine, member string, a args) (value, bool) {
	path := a.Text(0)
	switch member {
	case "createtextfile":
		m.WriteFile("FileSystemObject.CreateTextFile", a.At(0), "", false)
		return NewTextFile("FileSystemObject.CreateTextFile", a.At(0)), true
	case "opentextfile":
		if a.Int(1, 1) == 2 {
			m.WriteFile("FileSystemObject.OpenTextFile", a.At(0), "", false)
		}
		return NewTextFile("FileSystemObject.OpenTextFile", a.At(0)), true
	case "copyfile", "movefile":
		m.CopyFile("FileSystemObject.CopyFile", a.At(0), a.At(1))
		return nil, true
	case "deletefile", "deletefolder":
		return m.Do(effect.Deletes, "FileSystemObject.DeleteFile", a.At(0)), true
	case "getspecialfolder":
		return interpret.Unknown{Text: []string{"%WINDIR%", `%WINDIR%\System32`, "%TEMP%"}[min(max(a.Int(0, 2), 0), 2)]}, true
	case "buildpath":
		return interpret.Like(m.NewText(strings.TrimSuffix(path, `\`)+`\`+strings.TrimPrefix(a.Text(1), `\`)), a...), true
	case "getfilename":
		return interpret.Like(path[strings.LastIndexAny(path, `\/`)+1:], a...), true
	case "fileexists", "folderexists":
		m.Saw(a.At(0))
		return interpret.Unknown{}, true
	}
	return f.Bag.Call(m, member, a)
}

// textFile is a TextStream.
type textFile struct {
	interpret.Bag
	path value
	// rest is what is left to read, once reading has begun.
	rest value
}

// NewTextFile returns a TextStream on a path.
func NewTextFile(via string, path value) value {
	return &textFile{Bag: interpret.Bag{Name: via}, path: path}
}

func (t *textFile) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "write":
		m.WriteFile(t.Name, t.path, a.At(0), true)
	case "writeline":
		m.WriteFile(t.Name, t.path, m.Concat(a.At(0), "\r\n"), true)
	case "close":
	case "readall", "readline", "read", "skipline", "atendofstream":
		return t.read(m, member, a.Int(0, 0)), true
	default:
		return nil, false
	}
	return nil, true
}

func (t *textFile) read(m *machine, how string, count int) value {
	if t.rest == nil {
		t.rest = m.ReadText(t.Name, t.path)
	}
	rest, known := t.rest.(string)
	if !known {
		return t.rest
	}
	var taken string
	switch how {
	case "atendofstream":
		return rest == ""
	case "readall":
		taken, rest = rest, ""
	case "read":
		count = min(max(count, 0), len(rest))
		taken, rest = rest[:count], rest[count:]
	default:
		taken, rest, _ = strings.Cut(rest, "\n")
		taken = strings.TrimSuffix(taken, "\r")
	}
	t.rest = rest
	return taken
}

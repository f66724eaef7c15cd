package clr

import (
	"bytes"
	"encoding/binary"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/coverage"
)

// stream is any Stream, or a reader or a writer over one.
type stream struct {
	interpret.Bag
	*interpret.Buffer
	// fill gives the content at the first read, and drain takes it when the stream is flushed or closed.
	fill    func() value
	drain   func(content value)
	charset pure.Charset
}

func emptyStream(name string) *stream {
	return &stream{Bag: interpret.Bag{Name: name}, Buffer: &interpret.Buffer{}, charset: pure.UTF8}
}

// NewStream returns a stream that holds the bytes.
func NewStream(data []byte) value {
	s := emptyStream("MemoryStream")
	s.Data = data[:len(data):len(data)]
	return s
}

// rest reads all that is left of a stream.
func rest(m *machine, v value) value {
	s, is := v.(*stream)
	if !is {
		return interpret.Derived(v)
	}
	s.ready(m)
	return s.Read(m, -1)
}

func (s *stream) ready(m *machine) {
	if fill := s.fill; fill != nil {
		s.fill, s.drain = nil, nil
		m.Enter()
		s.Write(m, fill())
		m.Leave()
		s.Position = 0
	}
}

// filter is a stream over another, whose bytes pass through a function on their way in or out.
func filter(m *machine, name string, inner value, through func(value) value) *stream {
	s := emptyStream(name)
	s.fill = func() value { return through(rest(m, inner)) }
	s.drain = func(content value) { Call(m, inner, "Write", args{through(content)}) }
	return s
}

func newStream(m *machine, kind string, a args) (value, bool) {
	switch kind {
	case "memorystream":
		s := emptyStream("MemoryStream")
		if _, isCapacity := a.At(0).(int64); len(a) > 0 && !isCapacity {
			if len(a) < 3 {
				a = a[:1]
			}
			s.Write(m, span(a[0], a, 1))
			s.Position = 0
		}
		return s, true
	case "gzipstream", "deflatestream", "zlibstream", "brotlistream":
		return filter(m, kind, a.At(0), func(v value) value {
			if enum("compressionmode", a.At(1), 0) != 0 {
				m.Saw(v)
				return interpret.Derived(v)
			}
			return Decompress(m, strings.TrimSuffix(kind, "stream"), v)
		}), true
	case "cryptostream":
		return filter(m, kind, a.At(0), func(v value) value { return Call(m, a.At(1), "TransformFinalBlock", args{v}) }), true
	case "filestream":
		return openFile(m, "FileStream", a.At(0)), true
	case "stringreader":
		s := emptyStream(kind)
		s.fill = func() value { return m.Encode(pure.UTF8, a.At(0)) }
		return s, true
	case "streamreader", "streamwriter", "binaryreader", "binarywriter":
		inner, isStream := a.At(0).(*stream)
		if _, isPath := a.At(0).(string); isPath || a.Text(0) != interpret.Text(interpret.Unknown{}) {
			inner, isStream = openFile(m, kind, a.At(0)), true
		}
		if !isStream {
			return interpret.Unknown{Name: kind, From: interpret.Sources(a...)}, true
		}
		inner.charset = charsetAmong(a)
		return inner, true
	}
	return nil, false
}

func openFile(m *machine, via string, path value) *stream {
	s := emptyStream(via)
	s.fill = func() value { return m.ReadFile(via, path) }
	s.drain = func(content value) { m.WriteFile(via, path, content, true) }
	return s
}

// Decompress undoes a format of pure.Decompress.
func Decompress(m *machine, format string, v value) value {
	data, known := interpret.BytesOf(v)
	if !known {
		return interpret.Derived(v)
	}
	limit := min(m.Room()/4, 64<<20)
	m.Step(200 + len(data)/16)
	out, valid := pure.Decompress(format, data, limit)
	if len(out) == limit {
		m.Unread.Add(coverage.Limit, "the code decompresses more than the interpreter's limit of memory")
	}
	if !valid {
		return interpret.Unknown{}
	}
	made := m.NewBytes(out)
	m.Saw(made)
	return made
}

func (s *stream) Set(m *machine, member string, v value) {
	if member == "position" {
		s.ready(m)
		s.Position = min(max(args{v}.Int(0, 0), 0), len(s.Data))
	}
}

func (s *stream) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "write", "writeline":
		s.fill = nil
		if _, isText := a.At(0).(string); isText || member == "writeline" {
			s.Write(m, m.Encode(s.charset, a.At(0)))
		} else {
			s.Write(m, span(a.At(0), a, 1))
		}
		if member == "writeline" {
			s.Write(m, m.Encode(s.charset, "\r\n"))
		}
	case "writebyte":
		s.fill = nil
		s.Write(m, &list{Items: a})
	case "flushfinalblock", "close", "dispose":
		if drain := s.drain; drain != nil && s.fill == nil {
			s.drain = nil
			drain(s.All(m))
		}
	case "flush":
	case "basestream":
		return s, true
	default:
		s.ready(m)
		return s.read(m, member, a)
	}
	return nil, true
}

func (s *stream) read(m *machine, member string, a args) (value, bool) {
	switch member {
	case "toarray", "getbuffer":
		return s.All(m), true
	case "copyto", "writeto":
		if member == "writeto" {
			s.Position = 0
		}
		return Call(m, a.At(0), "Write", args{s.Read(m, -1)}), true
	case "readtoend":
		return withoutMark(m.Decode(s.charset, s.Read(m, -1))), true
	case "readbytes":
		return s.Read(m, max(a.Int(0, 0), 0)), true
	case "read":
		if len(a) > 0 {
			length, _ := Length(a[0])
			taken := s.Read(m, max(a.Int(2, length), 0))
			count := Call(m, taken, "Length", nil)
			copyItems(m, args{taken, int64(0), a[0], a.At(1), count})
			return count, true
		}
	}
	if s.Taint != nil {
		return *s.Taint, true
	}
	left := s.Data[min(s.Position, len(s.Data)):]
	switch member {
	case "length":
		return int64(len(s.Data)), true
	case "position":
		return int64(s.Position), true
	case "endofstream":
		return len(left) == 0, true
	case "seek":
		origin := []int{0, s.Position, len(s.Data)}[min(max(enum("seekorigin", a.At(1), 0), 0), 2)]
		s.Set(m, "position", int64(origin+a.Int(0, 0)))
		return int64(s.Position), true
	case "readline":
		if len(left) == 0 {
			return nil, true
		}
		line, _, _ := bytes.Cut(left, []byte("\n"))
		s.Position += len(line) + 1
		return m.Decode(s.charset, &interpret.Bytes{Data: bytes.TrimSuffix(line, []byte("\r"))}), true
	case "readstring":
		length, size := binary.Uvarint(left)
		s.Position += max(size, 0)
		return m.Decode(s.charset, s.Read(m, int(min(length, 1<<30)))), size > 0
	case "readbyte", "read":
		if len(left) == 0 {
			return int64(-1), true
		}
		member = "readbyte"
	}
	kind := strings.TrimPrefix(member, "read")
	size, _ := integerType(kind)
	s.Position += min(size, len(left))
	return readNumber(kind, left)
}

func withoutMark(v value) value {
	if s, is := v.(string); is {
		return strings.TrimPrefix(s, "\ufeff")
	}
	return v
}

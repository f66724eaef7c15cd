package interpret

// Bag is an Object that only keeps its properties. Other stand-ins embed it.
type Bag struct {
	Name       string
	properties map[string]Value
}

// Class implements Object.
func (b *Bag) Class() string { return b.Name }

// Get returns a property, or nil.
func (b *Bag) Get(member string) Value { return b.properties[member] }

// Call implements Object.
func (b *Bag) Call(_ *Machine, member string, _ Args) (Value, bool) {
	value, has := b.properties[member]
	return value, has
}

// Set implements Object.
func (b *Bag) Set(m *Machine, member string, value Value) {
	if b.properties == nil {
		m.Alloc(256)
		b.properties = map[string]Value{}
	}
	m.Alloc(16)
	b.properties[member] = value
}

// NameOf names an object of the host, or an unknown one, for the Via of an effect.
func NameOf(v Value) string {
	switch v := v.(type) {
	case Object:
		return v.Class()
	case Unknown:
		if v.Name != "" {
			return v.Name
		}
	case string:
		return "String"
	}
	return "unknown"
}

// Buffer is the content of a stream or a builder, into which something unknown may have been written.
type Buffer struct {
	Bytes
	Position int
}

// Write puts bytes, or an unknown value, at the position.
func (b *Buffer) Write(m *Machine, v Value) {
	data, known := BytesOf(v)
	if !known {
		b.Spoil(v)
		return
	}
	m.Scan(len(data))
	if missing := b.Position + len(data) - len(b.Data); missing > 0 {
		m.AllocEach(missing, 2)
		b.Data = append(b.Data, make([]byte, missing)...)
	}
	b.Position += copy(b.Data[b.Position:], data)
}

// Read takes at most count bytes from the position, or all that are left if count is negative.
func (b *Buffer) Read(m *Machine, count int) Value {
	if b.Taint != nil {
		return *b.Taint
	}
	rest := b.Data[min(b.Position, len(b.Data)):]
	if count >= 0 && count < len(rest) {
		rest = rest[:count]
	}
	b.Position += len(rest)
	return m.NewBytes(append([]byte{}, rest...))
}

// All returns a copy of the whole content.
func (b *Buffer) All(m *Machine) Value {
	whole := Buffer{Bytes: b.Bytes}
	return whole.Read(m, -1)
}

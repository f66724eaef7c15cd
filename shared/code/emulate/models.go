package emulate

import "strings"

const maxModelBytes = 8192

// model carries out a routine that only moves or allocates memory, and reports whether it knew the name.
func (m *Machine) model(name string) bool {
	if m.program.Go {
		return m.modelGo(name)
	}
	result := &m.general[0]
	switch strings.TrimSuffix(strings.TrimLeft(name, "_"), "_chk") {
	case "memcpy", "memmove", "RtlMoveMemory", "RtlCopyMemory", "strncpy":
		to := m.argument(0)
		m.copyBytes(to, m.argument(1), m.argument(2))
		*result = to
	case "strcpy", "lstrcpyA":
		to, from := m.argument(0), m.argument(1)
		m.copyBytes(to, from, m.length(from, 1).plus(1))
		*result = to
	case "strdup":
		to, from := constant(m.allocate()), m.argument(0)
		m.copyBytes(to, from, m.length(from, 1).plus(1))
		*result = to
	case "memset":
		to := m.argument(0)
		m.fill(to, m.argument(1), m.argument(2))
		*result = to
	case "bzero", "RtlZeroMemory":
		m.fill(m.argument(0), value{}, m.argument(1))
	case "strlen", "lstrlenA":
		*result = m.length(m.argument(0), 1)
	case "lstrlenW":
		*result = m.length(m.argument(0), 2)
	case "strchr":
		*result = m.find(m.argument(0), m.argument(1).cut(1))
	case "malloc", "calloc", "HeapAlloc", "RtlAllocateHeap", "LocalAlloc", "GlobalAlloc", "VirtualAlloc", "Znwm", "Znam", "Znwy", "Znwj", "mmap":
		*result = constant(m.allocate())
	case "chkstk_darwin":
	default:
		return false
	}
	return true
}

func (m *Machine) modelGo(name string) bool {
	routine, ok := strings.CutPrefix(name, "runtime.")
	if !ok || len(m.convention.arguments) == 0 {
		return false
	}
	results := func(values ...value) {
		for i, v := range values {
			m.general[m.convention.arguments[i]] = v
		}
	}
	duplicate := func(from, length value) value {
		to := constant(m.allocate())
		m.copyBytes(to, from, length)
		return to
	}
	a, b, c, d := m.argument(0), m.argument(1), m.argument(2), m.argument(3)
	switch {
	case routine == "memmove":
		m.copyBytes(a, b, c)
	case routine == "memclrNoHeapPointers":
		m.fill(a, value{}, b)
	case routine == "newobject", routine == "makeslice", strings.HasPrefix(routine, "mallocgc"):
		block := constant(m.allocate())
		m.fill(block, value{}, constant(64))
		results(block)
	case routine == "makeslicecopy":
		results(duplicate(d, c))
	case strings.HasPrefix(routine, "growslice"):
		results(duplicate(a, derive(b.bits-d.bits, b, d, 8)), b, constant(maxModelBytes))
	case routine == "stringtoslicebyte":
		results(duplicate(b, c), c, c)
	case routine == "slicebytetostring":
		m.harvestExactly(b, c)
		results(b, c)
	default:
		return false
	}
	return true
}

func (m *Machine) copyBytes(to, from, length value) {
	if !length.known() {
		m.lose(to)
	}
	for i := 0; length.known() && i < int(min(length.bits, maxModelBytes)); i++ {
		m.store(to.plus(i), 1, m.load(from.plus(i), 1))
		m.Steps++
	}
}

func (m *Machine) fill(to, with, length value) {
	if !length.known() {
		m.lose(to)
	}
	v := value{with.bits & 0xff * everyByte, with.origins & 0xff * everyByte}
	n := int(min(length.bits, maxModelBytes))
	for i := 0; length.known() && i < n; i += 8 {
		m.store(to.plus(i), uint8(min(8, n-i)), v)
		m.Steps++
	}
}

func (m *Machine) length(text value, stride uint8) value {
	for n := 0; m.usable(text) && n < maxModelBytes; n++ {
		if n%4 == 3 {
			m.Steps++
		}
		switch c := m.peek(text.bits+uint64(n)*uint64(stride), stride); {
		case !c.known(), c.bits == unknownPart && m.walker != nil:
			return unknown
		case c.bits == 0:
			return constant(uint64(n))
		}
	}
	return unknown
}

func (m *Machine) find(text, wanted value) value {
	length := m.length(text, 1)
	if !length.known() || !wanted.known() {
		return unknown
	}
	for i := range length.bits + 1 {
		if m.peek(text.bits+i, 1).bits == wanted.bits {
			return derive(text.bits+i, text, wanted, m.word)
		}
	}
	return value{}
}

package emulate

import (
	"encoding/binary"
	"slices"
	"strings"

	"tribunal/shared/text/distinct"
)

// The model of what Windows' loader leaves in a process. It lies between the heap and the stack, in blocks of the size
// of a module. The first has the thread's block, the PEB and the list of modules. Every module exports every name.
const (
	loaderSize = 0x1000000
	moduleSize = 0x40000
	maxModules = 48
	maxListed  = 1000

	pebAt, listAt, entriesAt, entrySize = 0x1000, 0x2000, 0x3000, 0x200

	directoryAt, addressesAt, ordinalsAt, namesAt, textsAt = 0x400, 0x1000, 0x2000, 0x3000, 0x4000
	exportsAt, exportSize                                  = 0x20000, 0x20
	maxExports                                             = (moduleSize - exportsAt) / exportSize
)

// Hash is a constant of the program that stands for an exported function, or with no Module, for a module.
type Hash struct {
	Value        uint64
	Name, Module string
	// Table is its address, if it is in data.
	Table uint64
}

// export numbers an exported function, from one.
type export uint16

type loader struct {
	loaderAt uint64
	word     int
	// exports has the listed names in order, and then those that the code asked for by name.
	exports  []string
	listed   int
	numbers  map[string]export
	byHash   map[uint64]export
	inTables map[uint64]export
	modules  []string
	// process and module are the bytes of the first block, and of each other. They are built when first read.
	process, module []byte
}

func newLoader(m *Machine, hashes []Hash) loader {
	l := loader{
		loaderAt: m.arena + heapSize, word: int(m.word), numbers: map[string]export{}, byHash: map[uint64]export{}, inTables: map[uint64]export{},
		modules: []string{"program.exe", "ntdll.dll", "KERNEL32.DLL", "KERNELBASE.dll", "kernel32.dll"},
	}
	var names []string
	for _, h := range hashes[:min(len(hashes), maxListed)] {
		module := h.Module
		if module == "" {
			module = strings.TrimSuffix(h.Name, ".dll") + ".dll"
		} else {
			names = append(names, h.Name)
		}
		if len(l.modules) < maxModules {
			l.modules = distinct.Append(l.modules, module)
		}
	}
	for _, name := range distinct.Sorted(names) {
		l.exportNamed(name)
	}
	l.listed = len(l.exports)
	for _, h := range hashes {
		if e := l.numbers[h.Name]; e != 0 {
			l.byHash[h.Value] = e
			if h.Table != 0 {
				l.inTables[h.Table] = e
			}
		}
	}
	return l
}

// exportNamed returns the export of a name, or zero if there is no room for a new one.
func (l *loader) exportNamed(name string) export {
	if l.numbers[name] == 0 && len(l.exports) < maxExports-1 {
		l.exports = append(l.exports, name)
		l.numbers[name] = export(len(l.exports))
	}
	return l.numbers[name]
}

func (l *loader) nameOf(e export) string { return l.exports[e-1] }

// nameless is the place in each list, after the known names, that stands for any other. Its address is no export's.
func (l *loader) nameless() export { return export(l.listed + 1) }

func (l *loader) threadBlock() uint64 { return l.loaderAt }

func (l *loader) moduleAt(i int) uint64 { return l.loaderAt + uint64(i+1)*moduleSize }

// moduleNamed returns the base of a module. Any will do for a name that is not listed, since all are alike.
func (l *loader) moduleNamed(name string) uint64 {
	return l.moduleAt(max(1, slices.IndexFunc(l.modules, func(listed string) bool { return strings.EqualFold(listed, name) })))
}

func (l *loader) addressOf(e export) uint64 { return l.moduleAt(1) + exportsAt + uint64(e)*exportSize }

// exportAt returns the export whose first instruction is at an address, or zero.
func (l *loader) exportAt(addr uint64) export {
	at := addr - l.loaderAt
	if at < moduleSize || at >= loaderSize || at%moduleSize < exportsAt || at%exportSize != 0 {
		return 0
	}
	if n := (at%moduleSize - exportsAt) / exportSize; n <= uint64(len(l.exports)) {
		return export(n)
	}
	return 0
}

func (l *loader) hashOf(v value) export {
	if e := l.byHash[v.bits]; v.known() && e != 0 {
		return e
	} else if low := v.cut(4); low.known() {
		return l.byHash[low.bits]
	}
	return 0
}

// fillLoaderPage makes known the bytes of a page that the model has a value for.
func (l *loader) fillLoaderPage(p *page) {
	at := p.addr - l.loaderAt
	if at >= loaderSize {
		return
	}
	if l.process == nil {
		l.process, l.module = l.buildProcess(), l.buildModule()
	}
	block := l.module
	if at < moduleSize {
		block = l.process
	}
	n := copy(p.bytes[:], block[min(at%moduleSize, uint64(len(block))):])
	for i := range n {
		// Of the PEB, only the pointer to the list is modelled: the other fields tell of debuggers and of the machine.
		if field := int(at) + i - pebAt; field < 0 || field >= listAt-pebAt || field/l.word == 3 {
			p.origins[i] = byte(loaded)
		}
	}
}

func (l *loader) buildProcess() []byte {
	const nameAt = 0x100
	block, word := make([]byte, entriesAt+entrySize*len(l.modules)), l.word
	put := func(at int, v uint64) { copy(block[at:], binary.LittleEndian.AppendUint64(nil, v)[:word]) }
	link := func(at, to int) { put(at, l.loaderAt+uint64(to)) }
	link(6*word, 0)
	link(12*word, pebAt)
	link(pebAt+3*word, listAt)
	// The three lists are in the order of loading, of memory and of initialisation. The last leaves the program out.
	for list := range 3 {
		nodes := []int{listAt + 8 + word + 2*word*list}
		for i := list / 2; i < len(l.modules); i++ {
			nodes = append(nodes, entriesAt+i*entrySize+2*word*list)
		}
		for i, node := range nodes {
			next := nodes[(i+1)%len(nodes)]
			link(node, next)
			link(next+word, node)
		}
	}
	for i, name := range l.modules {
		entry := entriesAt + i*entrySize
		name = name[:min(len(name), 100)]
		put(entry+6*word, l.moduleAt(i))
		put(entry+8*word, moduleSize)
		for _, field := range []int{9 * word, 11 * word} {
			put(entry+field, uint64(2*len(name)|(2*len(name)+2)<<16))
			link(entry+field+word, entry+nameAt)
		}
		for at := range len(name) {
			block[entry+nameAt+2*at] = name[at]
		}
	}
	return block
}

func (l *loader) buildModule() []byte {
	const headerAt, optionalAt, directorySize = 0x80, 0x98, 40
	block := make([]byte, textsAt)
	put := func(at int, values ...int) {
		for i, v := range values {
			binary.LittleEndian.PutUint32(block[at+4*i:], uint32(v))
		}
	}
	copy(block, "MZ")
	put(0x3c, headerAt)
	copy(block[headerAt:], "PE")
	magic, directories := 0x10b, optionalAt+96
	if l.word == 8 {
		magic, directories = 0x20b, optionalAt+112
	}
	put(optionalAt, magic)
	put(optionalAt+56, moduleSize)
	put(directories-4, 16, directoryAt, directorySize)
	put(directoryAt+12, directoryAt+directorySize, 1, l.listed+1, l.listed+1, addressesAt, namesAt, ordinalsAt)
	for i, name := range slices.Concat(l.exports[:l.listed], []string{"~nameless"}) {
		put(addressesAt+4*i, exportsAt+(i+1)%(l.listed+1)*exportSize)
		binary.LittleEndian.PutUint16(block[ordinalsAt+2*i:], uint16(i))
		put(namesAt+4*i, len(block))
		block = append(append(block, name[:min(len(name), 100)]...), 0)
	}
	return block
}

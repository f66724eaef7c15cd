// Package marshal reads Python's marshal format and .pyc files: code objects with their constants, names and bytecode.
//
// A value is nil, a bool, int64, *big.Int, float64, complex128, []byte or string, or a Tuple, List, Set, Dict, Slice,
// Ellipsis or *Code. Values may be shared, and are never circular.
package marshal

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"tribunal/shared/formats/extent"
)

// The collections, and the one singleton that Go lacks.
type (
	Tuple []any
	List  []any
	Set   []any
	// Dict holds keys and values in turn.
	Dict []any
	// Slice holds its start, stop and step.
	Slice    []any
	Ellipsis struct{}
)

// Code is a module, a class's body or a function.
type Code struct {
	// Version is that of the Python that wrote it, or the nearest guess when the data had no header.
	Version    Version
	Name, File string
	Arguments  int
	Bytecode   []byte
	Constants  []any
	// Names are the globals and attributes. Locals start with the arguments. Cells are the variables of closures.
	Names, Locals, Cells []string
	// Tables are those of lines and exceptions, which are not interpreted.
	Tables [][]byte
}

const (
	maxDepth  = 200
	maxValues = 4 << 20
	// maxDigits bounds a long number, in digits of 15 bits.
	maxDigits = 1 << 16
)

var errShort = errors.New("its marshalled data is cut off")

// Load reads one value whose version is unknown, as `marshal.loads` is given it, and returns how many bytes it took.
func Load(data []byte) (value any, size int, err error) {
	for _, version := range []Version{311, 308, 307, 207} {
		if value, size, err = LoadAs(data, version); err != nil {
			continue
		}
		if code, ok := value.(*Code); ok {
			return LoadAs(data, guessVersion(code))
		}
		break
	}
	return value, size, err
}

// LoadAs is Load for a known version.
func LoadAs(data []byte, version Version) (value any, size int, err error) {
	d := decoder{in: extent.Little(data, 0), version: version}
	value = d.value()
	return value, len(data) - len(d.in.Rest), d.err
}

type decoder struct {
	in      *extent.Cursor
	version Version
	// shared are the values that later ones may refer to. One that is still being read is nil.
	shared       []any
	depth, count int
	err          error
}

func (d *decoder) fail(err error) any {
	if d.err == nil {
		d.err = err
	}
	return nil
}

func (d *decoder) value() any {
	const isShared = 0x80
	d.count++
	if d.err != nil || d.depth > maxDepth || d.count > maxValues {
		return d.fail(errors.New("its marshalled data is too deep or too long"))
	}
	kind, slot := d.in.U8(), len(d.shared)
	if kind&isShared != 0 {
		d.shared = append(d.shared, nil)
	}
	d.depth++
	value := d.valueOf(kind &^ isShared)
	d.depth--
	if d.in.Short {
		return d.fail(errShort)
	}
	if kind&isShared != 0 {
		d.shared[slot] = value
	}
	return value
}

func (d *decoder) valueOf(kind byte) any {
	switch kind {
	case 'N', 'S':
		return nil
	case 'T', 'F':
		return kind == 'T'
	case '.':
		return Ellipsis{}
	case 'i':
		return int64(int32(d.in.U32()))
	case 'I':
		return int64(d.in.U64())
	case 'l':
		return d.long()
	case 'g', 'f':
		return d.float(kind == 'g')
	case 'y', 'x':
		return complex(d.float(kind == 'y'), d.float(kind == 'y'))
	case 's':
		return d.in.Take(uint64(d.in.U32()))
	case 't', 'u', 'a', 'A':
		text := string(d.in.Take(uint64(d.in.U32())))
		if kind == 't' && d.version < 300 {
			d.shared = append(d.shared, text)
		}
		return text
	case 'z', 'Z':
		return string(d.in.Take(uint64(d.in.U8())))
	case 'r', 'R':
		if index := d.in.U32(); uint64(index) < uint64(len(d.shared)) {
			return d.shared[index]
		}
		return d.fail(errors.New("its marshalled data refers to a value that it lacks"))
	case ')':
		return Tuple(d.values(uint32(d.in.U8())))
	case '(':
		return Tuple(d.values(d.in.U32()))
	case '[':
		return List(d.values(d.in.U32()))
	case '<', '>':
		return Set(d.values(d.in.U32()))
	case ':':
		return Slice(d.values(3))
	case '{':
		return d.dict()
	case 'c':
		return d.code()
	}
	if d.in.Short {
		return nil
	}
	return d.fail(fmt.Errorf("its marshalled data has the unknown type %#x", kind))
}

func (d *decoder) values(count uint32) (values []any) {
	for ; count > 0 && d.err == nil; count-- {
		values = append(values, d.value())
	}
	return values
}

func (d *decoder) dict() (pairs Dict) {
	for d.err == nil && (len(d.in.Rest) == 0 || d.in.Rest[0] != '0') {
		pairs = append(pairs, d.values(2)...)
	}
	d.in.U8()
	return pairs
}

func (d *decoder) float(isBinary bool) float64 {
	if isBinary {
		return math.Float64frombits(d.in.U64())
	}
	number, _ := strconv.ParseFloat(string(d.in.Take(uint64(d.in.U8()))), 64)
	return number
}

func (d *decoder) long() any {
	signed := int64(int32(d.in.U32()))
	count := max(signed, -signed)
	if count > maxDigits {
		return d.fail(errors.New("its marshalled data has too long a number"))
	}
	digits := extent.Little(d.in.Take(uint64(2*count)), 0)
	number := new(big.Int)
	for at := 0; len(digits.Rest) > 1; at += 15 {
		digit := digits.U16()
		for bit := range 15 {
			number.SetBit(number, at+bit, uint(digit>>bit&1))
		}
	}
	if signed < 0 {
		number.Neg(number)
	}
	if number.IsInt64() {
		return number.Int64()
	}
	return number
}

func (d *decoder) code() *Code {
	code := &Code{Version: d.version, Arguments: int(d.in.U32())}
	counts := uint64(4)
	switch {
	case d.version < 300:
		counts = 3
	case d.version >= 308 && d.version < 311:
		counts = 5
	}
	d.in.Take(4 * counts)
	code.Bytecode, code.Constants = d.bytes(), d.tuple()
	code.Names, code.Locals = d.texts(), d.texts()
	if d.version >= 311 {
		code.Cells, code.Tables = code.Locals, [][]byte{d.bytes()}
	} else {
		free := d.texts()
		code.Cells = slices.Concat(d.texts(), free)
	}
	code.File, code.Name = d.text(d.value()), d.text(d.value())
	if d.version >= 311 {
		d.value() // the qualified name
	}
	d.in.U32() // the first line
	code.Tables = append(code.Tables, d.bytes())
	if d.version >= 311 {
		code.Tables = append(code.Tables, d.bytes())
	}
	return code
}

var errCode = errors.New("a code object in it is malformed")

func (d *decoder) bytes() []byte {
	value := d.value()
	if data, ok := value.([]byte); ok {
		return data
	}
	return []byte(d.text(value))
}

// text also takes bytes, which are Python 2's strings.
func (d *decoder) text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []byte:
		return string(value)
	}
	d.fail(errCode)
	return ""
}

func (d *decoder) tuple() Tuple {
	tuple, ok := d.value().(Tuple)
	if !ok {
		d.fail(errCode)
	}
	// A tuple that many code objects share is walked for each.
	d.count += len(tuple)
	return tuple
}

func (d *decoder) texts() (texts []string) {
	for _, value := range d.tuple() {
		texts = append(texts, d.text(value))
	}
	return texts
}

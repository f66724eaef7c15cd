package marshal

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Version is a release of Python: 311 is 3.11, and 207 is 2.7.
type Version int

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// VersionOf reads the four bytes that start a .pyc file.
func VersionOf(magic []byte) (Version, bool) {
	if len(magic) < 4 || string(magic[2:4]) != "\r\n" {
		return 0, false
	}
	number := binary.LittleEndian.Uint16(magic)
	for _, release := range []struct {
		first, last uint16
		version     Version
	}{
		{62011, 62170, 206}, {62171, 62211, 207}, {3000, 3189, 302}, {3190, 3249, 303}, {3250, 3319, 304}, {3320, 3359, 305},
		{3360, 3389, 306}, {3390, 3399, 307}, {3400, 3419, 308}, {3420, 3429, 309}, {3430, 3449, 310},
	} {
		if number >= release.first && number <= release.last {
			return release.version, true
		}
	}
	// From 3.11 on, each release has fifty numbers.
	return Version(300 + (int(number)-2900)/50), number >= 3450 && number < 4096
}

// HeaderSize is how many bytes of a .pyc file stand before its code.
func (v Version) HeaderSize() int {
	switch {
	case v >= 307:
		return 16
	case v >= 303:
		return 12
	}
	return 8
}

// IsCompiled recognises the start of a .pyc file by its magic, and the code object behind its header.
func IsCompiled(head []byte) (Version, bool) {
	version, ok := VersionOf(head)
	return version, ok && len(head) > version.HeaderSize() && head[version.HeaderSize()]&0x7f == 'c'
}

// ReadCompiled returns the module in a .pyc file, and where it ends. With an error, the module is what was read of it, or nil.
func ReadCompiled(data []byte) (module *Code, end int, err error) {
	version, ok := IsCompiled(data)
	if !ok {
		return nil, 0, errors.New("it is no compiled Python module")
	}
	value, size, err := LoadAs(data[version.HeaderSize():], version)
	module, _ = value.(*Code)
	return module, version.HeaderSize() + size, err
}

// Header returns a header that makes a .pyc file of marshalled code, given the magic of the Python that wrote it.
func Header(magic []byte) []byte {
	version, _ := VersionOf(magic)
	header := make([]byte, version.HeaderSize())
	copy(header, magic)
	return header
}

// Magic returns four bytes that VersionOf takes for the version.
func (v Version) Magic() []byte {
	number := map[Version]int{206: 62161, 207: 62211, 303: 3230, 304: 3310, 305: 3351, 306: 3379, 307: 3394, 308: 3413, 309: 3425, 310: 3439}[v]
	if number == 0 {
		number = 2900 + 50*(int(v)-300)
	}
	return append(binary.LittleEndian.AppendUint16(nil, uint16(number)), "\r\n"...)
}

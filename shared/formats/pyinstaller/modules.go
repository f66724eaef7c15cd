package pyinstaller

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/marshal"
)

// ModulesMark starts an archive of modules.
const ModulesMark = "PYZ\x00"

var errModules = errors.New("its archive of Python modules is damaged")

// WalkModules visits each module of a PYZ archive as a .pyc file. The key is nil unless the program has one.
func WalkModules(r io.ReaderAt, at extent.Extent, key cipher.Block, claims *layout.Layout, visit archive.Visitor) error {
	const headerLen = 12
	fields := extent.Big(at.Bytes(r, headerLen), uint64(len(ModulesMark)))
	magic, directoryAt := fields.Take(4), int64(fields.U32())
	version, _ := marshal.VersionOf(magic)
	directory := extent.Extent{Offset: at.Offset + directoryAt, Size: at.Size - directoryAt}
	listed, size, err := marshal.LoadAs(directory.Bytes(r, maxDirectory), version)
	if fields.Short || err != nil {
		return errModules
	}
	claims.Claim(coverage.Structure, at.Offset, headerLen)
	claims.Claim(coverage.Structure, directory.Offset, int64(size))
	for _, pair := range pairsOf(listed) {
		e, ok := moduleEntry(pair, at)
		switch {
		case !ok:
			err = errModules
		case e.stored.Size > 0 && key != nil:
			claims.Claim(coverage.Piece, e.stored.Offset, e.stored.Size)
			err = e.visitDecrypted(r, key, marshal.Header(magic), visit)
		case e.stored.Size > 0:
			err = e.visit(r, marshal.Header(magic), claims, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pairsOf takes a list of pairs, or the dictionary that old versions wrote.
func pairsOf(directory any) (pairs []marshal.Tuple) {
	if dict, ok := directory.(marshal.Dict); ok {
		for pair := range slices.Chunk(dict, 2) {
			pairs = append(pairs, marshal.Tuple(pair))
		}
	}
	list, _ := directory.(marshal.List)
	for _, item := range list {
		pair, _ := item.(marshal.Tuple)
		pairs = append(pairs, pair)
	}
	return pairs
}

// moduleEntry reads (name, (kind, offset, size)).
func moduleEntry(pair marshal.Tuple, within extent.Extent) (e entry, ok bool) {
	if len(pair) != 2 {
		return e, false
	}
	place, _ := pair[1].(marshal.Tuple)
	if len(place) != 3 {
		return e, false
	}
	offset, _ := place[1].(int64)
	size, _ := place[2].(int64)
	e = entry{name: strings.ReplaceAll(textOf(pair[0]), ".", "/"), stored: extent.Extent{Offset: within.Offset + offset, Size: size}, isPacked: true}
	const isPackage = 1
	if kind, _ := place[0].(int64); kind == isPackage {
		e.name += "/__init__"
	}
	e.name += ".pyc"
	return e, offset >= 0 && size >= 0 && size <= within.Size && offset <= within.Size-size
}

func textOf(value any) string {
	if data, ok := value.([]byte); ok {
		return string(data)
	}
	text, _ := value.(string)
	return text
}

// key returns the cipher of a program that was built with --key, which keeps the key in a module of its own.
func (a *Archive) key() (key cipher.Block) {
	const maxModule = 4096
	at := slices.IndexFunc(a.entries, func(e entry) bool { return e.name == "pyimod00_crypto_key" })
	if at < 0 {
		return nil
	}
	var data []byte
	// A module that cannot be read gives no key, and is reported when its own turn comes.
	_ = a.entries[at].visit(a.r, marshal.Header(a.version.Magic()), &layout.Layout{}, func(e archive.Entry) error {
		_, err := e.Extract(func(content io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(content, maxModule))
			return err
		})
		return err
	})
	if module, _, _ := marshal.ReadCompiled(data); module != nil && len(module.Constants) > 0 {
		key, _ = aes.NewCipher([]byte(textOf(module.Constants[0])))
	}
	return key
}

// visitDecrypted undoes AES in counter mode, which PyInstaller 4 and 5 use.
func (e entry) visitDecrypted(r io.ReaderAt, key cipher.Block, header []byte, visit archive.Visitor) error {
	const zlibMethod = 0x78
	data := e.stored.Bytes(r, maxDirectory)
	if len(data) <= aes.BlockSize {
		return errModules
	}
	plain := data[aes.BlockSize:]
	cipher.NewCTR(key, data[:aes.BlockSize]).XORKeyStream(plain, plain)
	if plain[0] != zlibMethod {
		return fmt.Errorf("the encryption of its Python modules is %w", archive.ErrUnsupported)
	}
	e.stored = extent.Extent{Size: int64(len(plain))}
	var claims layout.Layout
	err := e.visit(bytes.NewReader(plain), header, &claims, visit)
	if err == nil && claims.End() < int64(len(plain)) {
		return errModules
	}
	return err
}

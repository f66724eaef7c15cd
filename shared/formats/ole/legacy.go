package ole

import (
	"bytes"
	"errors"
	"math/bits"
	"slices"
	"strings"

	"tribunal/shared/formats/fields"
)

const (
	// slidePassword is the one that PowerPoint tries by itself.
	slidePassword = "/01Hannes Ruescher/01"

	wordFlagsAt, wordKeyAt                         = 10, 14
	wordEncrypted, wordSecondTable, wordObfuscated = 1 << 8, 1 << 9, 1 << 15

	xlsPassword = 0x2f
)

// lock is the encryption of Office 97 to 2003 in one file.
type lock struct {
	streams []string
	// open returns the plain content of each of the streams.
	open func(password string) ([][]byte, error)
}

// Locked names the streams that have the encryption of Office 97 to 2003, and that are not yet opened.
func (f *File) Locked() []string { return f.lock().streams }

// Unlock opens those streams with the first password that fits. From then on they read as plain ones.
func (f *File) Unlock(passwords []string) (string, error) {
	l := f.lock()
	if l.open == nil {
		return "", nil
	}
	for _, password := range append([]string{DefaultPassword, slidePassword}, passwords...) {
		contents, err := l.open(password)
		if errors.Is(err, ErrLocked) {
			continue
		} else if err != nil {
			return "", err
		}
		f.plain, f.knownLock = map[Entry][]byte{}, &lock{}
		for i, path := range l.streams {
			if entry, ok := f.Find(path); ok {
				f.plain[entry] = contents[i]
			}
		}
		return password, nil
	}
	return "", ErrLocked
}

func (f *File) lock() *lock {
	if f.knownLock == nil {
		f.knownLock = &lock{}
		for _, find := range []func() *lock{f.wordLock, f.excelLock, f.slideLock} {
			if found := find(); found != nil {
				f.knownLock = found
			}
		}
	}
	return f.knownLock
}

func (f *File) head(path string, length int) []byte {
	entry, ok := f.Find(path)
	if !ok {
		return nil
	}
	content, data := f.Stream(entry), make([]byte, length)
	n, _ := content.ReadAt(data, 0)
	f.budget += content.Size() - int64(n)
	return data[:n]
}

func tableStream(document []byte) string {
	if fields.NumberAt(document, wordFlagsAt, 2)&wordSecondTable != 0 {
		return "1Table"
	}
	return "0Table"
}

func (f *File) wordLock() *lock {
	const clearLen, blockLen = 68, 512
	head := f.head("WordDocument", clearLen)
	flags := fields.NumberAt(head, wordFlagsAt, 2)
	if flags&wordEncrypted == 0 {
		return nil
	}
	streams := []string{"WordDocument", tableStream(head), "Data"}
	header := f.head(streams[1], 4096)
	return &lock{streams, func(password string) (contents [][]byte, err error) {
		var decrypt func([]byte) []byte
		if flags&wordObfuscated != 0 {
			var pad [16]byte
			pad, err = xorPad(password, fields.NumberAt(head, wordKeyAt+2, 2), fields.NumberAt(head, wordKeyAt, 2))
			decrypt = func(data []byte) []byte { return unmaskWord(data, pad) }
		} else {
			var cipher blockCipher
			cipher, err = openRC4(header, password)
			decrypt = func(data []byte) []byte { return cipher.decrypt(data, blockLen) }
		}
		if err != nil {
			return nil, err
		}
		for _, path := range streams {
			contents = append(contents, decrypt(f.Bytes(path)))
		}
		copy(contents[0], head)
		return contents, nil
	}}
}

// unmaskWord leaves alone a zero, and a byte that would become one.
func unmaskWord(data []byte, pad [16]byte) []byte {
	for i, c := range data {
		if mask := pad[i%len(pad)]; c != 0 && c != mask {
			data[i] = c ^ mask
		}
	}
	return data
}

func (f *File) excelLock() *lock {
	path := f.workbookStream()
	for in := fields.Reader(f.head(path, 64<<10)); len(in) >= 4; {
		if kind, record := in.Number(2), in.Take(in.Number(2)); kind == xlsPassword {
			return &lock{[]string{path}, func(password string) ([][]byte, error) { return f.openWorkbook(path, record, password) }}
		}
	}
	return nil
}

func (f *File) openWorkbook(path string, header fields.Reader, password string) ([][]byte, error) {
	const blockLen, excel5HeaderLen = 1024, 4
	if len(header) == excel5HeaderLen || header.Number(2) == 0 {
		pad, err := xorPad(password, header.Number(2), header.Number(2))
		if err != nil {
			return nil, err
		}
		data := f.Bytes(path)
		openRecords(data, func(at, recordLen int) byte { return bits.RotateLeft8(data[at]^pad[(at+recordLen)%len(pad)], 3) })
		return [][]byte{data}, nil
	}
	cipher, err := openRC4(header, password)
	if err != nil {
		return nil, err
	}
	data := f.Bytes(path)
	plain := cipher.decrypt(data, blockLen)
	openRecords(data, func(at, _ int) byte { return plain[at] })
	return [][]byte{data}, nil
}

// openRecords replaces the bytes that MS-XLS 2.2.10 has encrypted, and blanks the record which says that they are.
func openRecords(data []byte, plain func(at, recordLen int) byte) {
	const sheet = 0x85
	neverEncrypted, isEncrypted := []int{0x809, 0xe1, 0x138, 0x194, 0x195, 0x196}, false
	for at := 0; at+4 <= len(data); {
		kind, length := fields.NumberAt(data, at, 2), fields.NumberAt(data, at+2, 2)
		start, end := at+4, min(at+4+length, len(data))
		switch {
		case kind == xlsPassword:
			isEncrypted = true
			clear(data[at : at+2])
			start = end
		case !isEncrypted || slices.Contains(neverEncrypted, kind):
			start = end
		case kind == sheet:
			start += 4
		}
		for i := start; i < end; i++ {
			data[i] = plain(i, length)
		}
		at = end
	}
}

func (f *File) slideLock() *lock {
	const tokenAt, editAt, encryptedToken, directoryAt, sessionAt = 12, 16, 0xf3d1c4df, 20, 36
	user := f.head("Current User", editAt+4)
	if fields.NumberAt(user, tokenAt, 4) != encryptedToken {
		return nil
	}
	data := f.Bytes(slideStream)
	edit := fields.At(data, fields.NumberAt(user, editAt, 4))
	places, session := persistentObjects(fields.At(data, fields.NumberAt(edit, directoryAt, 4))), fields.NumberAt(edit, sessionAt, 4)
	return &lock{[]string{slideStream, "Pictures", "EncryptedSummary"}, func(password string) ([][]byte, error) {
		cipher, err := openRC4(fields.At(data, places[session]+recordHeaderLen), password)
		if err != nil {
			return nil, err
		}
		plain, left := bytes.Clone(data), len(data)
		for id, at := range places {
			if id == session || at+recordHeaderLen > len(data) {
				continue
			}
			stream := cipher(id)
			stream.XORKeyStream(plain[at:], data[at:at+recordHeaderLen])
			body := fields.At(data, at+recordHeaderLen)
			body = body.Take(fields.NumberAt(plain, at+4, 4))
			left -= len(body)
			if left < 0 {
				return nil, errEncryption // its objects overlap
			}
			stream.XORKeyStream(plain[at+recordHeaderLen:], body)
		}
		return [][]byte{plain, openPictures(f.Bytes("Pictures"), cipher), f.Bytes("EncryptedSummary")}, nil
	}}
}

// persistentObjects reads a PersistDirectoryAtom, and returns each object's place by its number.
func persistentObjects(atom fields.Reader) map[int]int {
	places := map[int]int{}
	atom.Take(4)
	for in := atom.Take(atom.Number(4)); len(in) > 0; {
		entry := in.Number(4)
		for i := range min(entry>>20, len(in)/4) {
			places[entry&0xfffff+i] = in.Number(4)
		}
	}
	return places
}

// openPictures decrypts each field of each picture's record by itself, from the start of the first block.
func openPictures(data []byte, cipher blockCipher) []byte {
	const firstMetafile, lastMetafile, idLen, metafileHeaderLen = 0xf01a, 0xf01c, 16, 34
	open := func(field []byte) { cipher(0).XORKeyStream(field, field) }
	for in := fields.Reader(data); len(in) >= recordHeaderLen; {
		header := in.Take(recordHeaderLen)
		open(header)
		instance, kind := header.Number(2)>>4, header.Number(2)
		record := in.Take(header.Number(4))
		for range 1 + instance&1 {
			open(record.Take(idLen))
		}
		if kind >= firstMetafile && kind <= lastMetafile {
			open(record.Take(metafileHeaderLen))
		} else {
			open(record.Take(1))
		}
		open(record)
	}
	return data
}

// IsLocked reports whether the stream is one of those that Locked names.
func (f *File) IsLocked(entry Entry) bool {
	return slices.ContainsFunc(f.Locked(), func(path string) bool { return strings.EqualFold(path, entry.Path) })
}

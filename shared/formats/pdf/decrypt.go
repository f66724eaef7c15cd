package pdf

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"

	"tribunal/shared/coverage"
)

const passwordPadding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// decrypter holds the file's key, and the methods for streams and strings: V2, AESV2, AESV3 or none.
type decrypter struct {
	key              []byte
	streams, strings name
}

// unlock tries the empty password and then the others, as the user's password of the standard handler.
func (f *file) unlock(passwords []string) {
	settings := f.dictionary(f.trailer["Encrypt"])
	if f.Encrypted = settings != nil; !f.Encrypted {
		return
	}
	d := &decrypter{streams: "V2", strings: "V2"}
	if f.integer(settings["V"]) >= 4 {
		d.streams, d.strings = f.cryptMethod(settings, settings["StmF"]), f.cryptMethod(settings, settings["StrF"])
	}
	for _, password := range append([]string{""}, passwords...) {
		if f.integer(settings["R"]) >= 5 {
			d.key = f.modernKey(settings, password)
		} else {
			d.key = f.legacyKey(settings, password)
		}
		if d.key != nil {
			f.cipher, f.Password = d, password
			for i, item := range f.objects {
				f.objects[i].value = d.decryptStrings(item, item.value)
			}
			return
		}
	}
	if encrypts(d.streams) || encrypts(d.strings) {
		f.Locked = true
		return
	}
	// Only some streams are encrypted, as when a viewer asks for the password on opening an attachment.
	f.cipher = d
}

func encrypts(method name) bool { return method != "" && method != "None" }

func (f *file) legacyKey(settings dictionary, password string) []byte {
	revision, length := f.integer(settings["R"]), min(max(f.integer(settings["Length"])/8, 5), md5.Size)
	if revision == 4 {
		length = md5.Size
	}
	var id []byte
	if ids := f.list(f.trailer["ID"]); len(ids) > 0 {
		id = f.bytes(ids[0])
	}
	owner := f.bytes(settings["O"])
	seed := slices.Concat([]byte(password + passwordPadding)[:32], owner[:min(len(owner), 32)],
		binary.LittleEndian.AppendUint32(nil, uint32(f.integer(settings["P"]))), id)
	if revision >= 4 && settings["EncryptMetadata"] == keyword("false") {
		seed = append(seed, 0xff, 0xff, 0xff, 0xff)
	}
	sum := md5.Sum(seed)
	if revision < 3 {
		if bytes.HasPrefix(f.bytes(settings["U"]), applyRC4(sum[:5], []byte(passwordPadding))) {
			return sum[:5]
		}
		return nil
	}
	for range 50 {
		sum = md5.Sum(sum[:length])
	}
	start := md5.Sum(append([]byte(passwordPadding), id...))
	check := start[:]
	for round := range byte(20) {
		key := slices.Clone(sum[:length])
		for i := range key {
			key[i] ^= round
		}
		check = applyRC4(key, check)
	}
	if bytes.HasPrefix(f.bytes(settings["U"]), check) {
		return sum[:length]
	}
	return nil
}

func (f *file) modernKey(settings dictionary, password string) []byte {
	user, wrapped, revision := f.bytes(settings["U"]), f.bytes(settings["UE"]), f.integer(settings["R"])
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(hashPassword(password, user[32:40], revision), user[:32]) {
		return nil
	}
	return decryptCBC(hashPassword(password, user[40:48], revision), make([]byte, aes.BlockSize), wrapped[:32])
}

// hashPassword is algorithm 2.B of ISO 32000-2.
func hashPassword(password string, salt []byte, revision int) []byte {
	password = password[:min(len(password), 127)]
	first := sha256.Sum256(append([]byte(password), salt...))
	key := first[:]
	for round, last := 0, 0; revision >= 6 && (round < 64 || last > round-32); round++ {
		data := bytes.Repeat(append([]byte(password), key...), 64)
		block, _ := aes.NewCipher(key[:16])
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(data, data)
		remainder := 0
		for _, b := range data[:16] {
			remainder += int(b)
		}
		digest := sha256.New()
		switch remainder % 3 {
		case 1:
			digest = sha512.New384()
		case 2:
			digest = sha512.New()
		}
		digest.Write(data)
		key, last = digest.Sum(nil), int(data[len(data)-1])
	}
	return key[:32]
}

func (d *decrypter) decryptStrings(owner indirect, value object) object {
	switch typed := value.(type) {
	case string:
		return string(d.decrypt(d.strings, owner.number, owner.generation, []byte(typed)))
	case array:
		for i, item := range typed {
			typed[i] = d.decryptStrings(owner, item)
		}
	case dictionary:
		for key, item := range typed {
			typed[key] = d.decryptStrings(owner, item)
		}
	case *stream:
		d.decryptStrings(owner, typed.dictionary)
	}
	return value
}

func (d *decrypter) decrypt(method name, number, generation int, data []byte) []byte {
	key := d.key
	if method == "V2" || method == "AESV2" {
		seed := append(slices.Clone(key), byte(number), byte(number>>8), byte(number>>16), byte(generation), byte(generation>>8))
		if method == "AESV2" {
			seed = append(seed, "sAlT"...)
		}
		sum := md5.Sum(seed)
		key = sum[:min(len(key)+5, md5.Size)]
	}
	switch method {
	case "V2":
		return applyRC4(key, data)
	case "AESV2", "AESV3":
		if len(data) < 2*aes.BlockSize {
			return nil
		}
		plain := decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
		if len(plain) > 0 && plain[len(plain)-1] <= aes.BlockSize {
			plain = plain[:len(plain)-int(plain[len(plain)-1])]
		}
		return plain
	}
	return data
}

func applyRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if stream, err := rc4.NewCipher(key); err == nil {
		stream.XORKeyStream(out, data)
	}
	return out
}

func decryptCBC(key, iv, data []byte) []byte {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	out := make([]byte, len(data)&^(aes.BlockSize-1))
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, data[:len(out)])
	return out
}

// decrypted returns the bytes that a stream's filters take.
func (f *file) decrypted(s *stream, steps []step) []byte {
	if f.cipher == nil {
		return s.raw
	}
	settings, method := f.dictionary(f.trailer["Encrypt"]), f.cipher.streams
	switch kind := f.name(s.dictionary["Type"]); {
	case len(steps) > 0 && steps[0].filter == "Crypt":
		method = f.cryptMethod(settings, steps[0].parameters["Name"])
	case settings["EFF"] != nil && (kind == "EmbeddedFile" || f.attached[s]):
		method = f.cryptMethod(settings, settings["EFF"])
	case f.crossReferences[s], kind == "Metadata" && settings["EncryptMetadata"] == keyword("false"):
		return s.raw
	}
	if f.cipher.key == nil && encrypts(method) {
		f.Unread.Add(coverage.Locked, "an attachment or a stream in it is locked, and no password that was tried opens it")
		return nil
	}
	return f.cipher.decrypt(method, s.number, s.generation, s.raw)
}

func (f *file) cryptMethod(settings dictionary, filter object) name {
	return f.name(f.dictionary(f.dictionary(settings["CF"])[f.name(filter)])["CFM"])
}

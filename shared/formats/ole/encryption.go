package ole

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"hash"
	"slices"

	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

// DefaultPassword is the one that Excel tries by itself, so a workbook with it opens without a prompt.
const DefaultPassword = "VelvetSweatshop"

// maxSpins is ten times the number of rounds that Office uses.
const maxSpins = 1_000_000

// ErrLocked means that none of the passwords opens the document.
var ErrLocked = errors.New("no password that was tried opens it")

var errEncryption = errors.New("its kind of encryption is not supported")

// HasEncryptedPackage reports whether the file wraps an encrypted Office Open XML document.
func (f *File) HasEncryptedPackage() bool {
	_, ok := f.Find("EncryptedPackage")
	return ok
}

// DecryptPackage opens agile and standard encryption with the first password that fits.
func (f *File) DecryptPackage(passwords []string) (plain []byte, password string, err error) {
	info, encrypted := f.Bytes("EncryptionInfo"), f.Bytes("EncryptedPackage")
	if len(info) < 8 || len(encrypted) < 8 {
		return nil, "", errEncryption
	}
	open := openStandard
	if le.Uint16(info[2:]) == 4 {
		open = openAgile
	}
	for _, password := range append([]string{DefaultPassword}, passwords...) {
		plain, err := open(info[8:], encrypted[8:], password)
		if !errors.Is(err, ErrLocked) {
			return plain[:min(le.Uint64(encrypted), uint64(len(plain)))], password, err
		}
	}
	return nil, "", ErrLocked
}

func digest(h hash.Hash, parts ...[]byte) []byte {
	h.Reset()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

func spin(h hash.Hash, salt []byte, password string, rounds int) []byte {
	state := append(make([]byte, 4), digest(h, salt, text.UTF16LE.Encode(password))...)
	for i := range rounds {
		le.PutUint32(state, uint32(i))
		h.Reset()
		h.Write(state)
		state = h.Sum(state[:4])
	}
	return state[4:]
}

func openStandard(info, encrypted []byte, password string) ([]byte, error) {
	in := fields.Reader(info)
	header := in.Take(in.Number(4))
	header.Take(16)
	keyLen := header.Number(4) / 8
	salt, verifier := in.Take(in.Number(4)), in.Take(16)
	in.Take(4)
	if !slices.Contains([]int{16, 24, 32}, keyLen) || len(in) < 32 {
		return nil, errEncryption
	}
	h := sha1.New()
	final := digest(h, spin(h, salt, password, 50_000), make([]byte, 4))
	var key []byte
	for _, fill := range []byte{0x36, 0x5c} {
		pad := bytes.Repeat([]byte{fill}, 64)
		for i, b := range final {
			pad[i] ^= b
		}
		key = append(key, digest(h, pad)...)
	}
	block, err := aes.NewCipher(key[:keyLen])
	if err != nil {
		return nil, errEncryption
	}
	decrypt := func(data []byte) []byte {
		out := make([]byte, len(data)&^(aes.BlockSize-1))
		for at := 0; at < len(out); at += aes.BlockSize {
			block.Decrypt(out[at:], data[at:])
		}
		return out
	}
	if !bytes.HasPrefix(decrypt(in[:32]), digest(h, decrypt(verifier))) {
		return nil, ErrLocked
	}
	return decrypt(encrypted), nil
}

type encoded []byte

func (e *encoded) UnmarshalText(text []byte) (err error) {
	*e, err = base64.StdEncoding.AppendDecode(nil, text)
	return err
}

type agileKey struct {
	Salt         encoded `xml:"saltValue,attr"`
	Hash         string  `xml:"hashAlgorithm,attr"`
	Bits         int     `xml:"keyBits,attr"`
	Spins        int     `xml:"spinCount,attr"`
	Verifier     encoded `xml:"encryptedVerifierHashInput,attr"`
	VerifierHash encoded `xml:"encryptedVerifierHashValue,attr"`
	Key          encoded `xml:"encryptedKeyValue,attr"`
}

func (k agileKey) newHash() hash.Hash {
	switch k.Hash {
	case "SHA1":
		return sha1.New()
	case "SHA256":
		return sha256.New()
	case "SHA384":
		return sha512.New384()
	}
	return sha512.New()
}

func openAgile(info, encrypted []byte, password string) ([]byte, error) {
	var settings struct {
		Data     agileKey `xml:"keyData"`
		Password agileKey `xml:"keyEncryptors>keyEncryptor>encryptedKey"`
	}
	err := xml.Unmarshal(info, &settings)
	k := settings.Password
	if err != nil || k.Spins > maxSpins || len(k.Salt) != aes.BlockSize || !slices.Contains([]int{128, 192, 256}, k.Bits) {
		return nil, errEncryption
	}
	h := k.newHash()
	spun := spin(h, k.Salt, password, k.Spins)
	unwrap := func(purpose string, wrapped []byte) []byte {
		key := append(digest(h, spun, []byte(purpose)), bytes.Repeat([]byte{0x36}, 32)...)
		return decryptCBC(key[:k.Bits/8], k.Salt, wrapped)
	}
	verifier := unwrap("\xfe\xa7\xd2\x76\x3b\x4b\x9e\x79", k.Verifier)
	if !bytes.HasPrefix(unwrap("\xd7\xaa\x0f\x6d\x30\x61\x34\x4e", k.VerifierHash), digest(h, verifier)) {
		return nil, ErrLocked
	}
	key := unwrap("\x14\x6e\x0b\xe7\xab\xac\xd0\xd6", k.Key)
	key = key[:max(min(settings.Data.Bits/8, len(key)), 0)]
	const segment = 4096
	var plain []byte
	for at := 0; at < len(encrypted); at += segment {
		iv := digest(settings.Data.newHash(), settings.Data.Salt, le.AppendUint32(nil, uint32(at/segment)))
		plain = append(plain, decryptCBC(key, iv[:aes.BlockSize], encrypted[at:min(at+segment, len(encrypted))])...)
	}
	if len(plain) == 0 {
		return nil, errEncryption
	}
	return plain, nil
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

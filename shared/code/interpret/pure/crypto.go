package pure

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rc4"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"hash"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
)

// Mode is a block cipher's mode, numbered as in .NET.
type Mode int

// The modes.
const (
	CBC Mode = 1
	ECB Mode = 2
	OFB Mode = 3
	CFB Mode = 4
	CTR Mode = 100
)

// Padding is how the last block is filled, numbered as in .NET.
type Padding int

// The paddings.
const (
	NoPadding Padding = iota + 1
	PKCS7
	Zeros
	ANSIX923
	ISO10126
)

// Cipher is a block cipher with its settings.
type Cipher struct {
	// Algorithm is "aes", "des" or "tripledes".
	Algorithm string
	Key, IV   []byte
	Mode      Mode
	Padding   Padding
	// Feedback is the bytes that CFB takes at a time. Zero is a whole block.
	Feedback int
}

func (c Cipher) block() (cipher.Block, error) {
	switch {
	case c.Algorithm == "aes":
		return aes.NewCipher(c.Key)
	case c.Algorithm == "des":
		return des.NewCipher(c.Key)
	case len(c.Key) == 16:
		return des.NewTripleDESCipher(slices.Concat(c.Key, c.Key[:8]))
	}
	return des.NewTripleDESCipher(c.Key)
}

// Apply encrypts or decrypts. It reports false where the real thing would fail.
func (c Cipher) Apply(data []byte, encrypts bool) ([]byte, bool) {
	block, err := c.block()
	if err != nil {
		return nil, false
	}
	size := block.BlockSize()
	unit := size
	if c.Mode == CFB && c.Feedback > 0 {
		unit = min(c.Feedback, size)
	}
	out := bytes.Clone(data)
	if encrypts {
		out = c.pad(out, unit)
	}
	if c.Mode != ECB && len(c.IV) < size || c.Mode <= ECB && len(out)%size != 0 {
		return nil, false
	}
	switch {
	case c.Mode == ECB && encrypts:
		for part := range slices.Chunk(out, size) {
			block.Encrypt(part, part)
		}
	case c.Mode == ECB:
		for part := range slices.Chunk(out, size) {
			block.Decrypt(part, part)
		}
	case c.Mode == CTR:
		cipher.NewCTR(block, c.IV[:size]).XORKeyStream(out, out)
	case c.Mode == CFB || c.Mode == OFB:
		c.feedBack(block, out, unit, encrypts)
	case encrypts:
		cipher.NewCBCEncrypter(block, c.IV[:size]).CryptBlocks(out, out)
	default:
		cipher.NewCBCDecrypter(block, c.IV[:size]).CryptBlocks(out, out)
	}
	if encrypts {
		return out, true
	}
	return c.unpad(out, size)
}

// feedBack is CFB and OFB. The standard library has no CFB of single bytes, which is .NET's default.
func (c Cipher) feedBack(block cipher.Block, data []byte, unit int, encrypts bool) {
	register := bytes.Clone(c.IV[:block.BlockSize()])
	stream := make([]byte, len(register))
	for part := range slices.Chunk(data, unit) {
		block.Encrypt(stream, register)
		fed := bytes.Clone(part)
		subtle.XORBytes(part, part, stream)
		if c.Mode == OFB {
			fed = stream
		} else if encrypts {
			fed = part
		}
		register = append(register[len(fed):], fed...)
	}
}

func (c Cipher) pad(data []byte, size int) []byte {
	missing := size - len(data)%size
	switch c.Padding {
	case PKCS7, ISO10126:
		return append(data, bytes.Repeat([]byte{byte(missing)}, missing)...)
	case ANSIX923:
		return append(append(data, make([]byte, missing-1)...), byte(missing))
	case Zeros:
		return append(data, make([]byte, missing%size)...)
	}
	return data
}

func (c Cipher) unpad(data []byte, size int) ([]byte, bool) {
	if c.Padding <= NoPadding || c.Padding == Zeros || len(data) == 0 {
		return data, true
	}
	count := int(data[len(data)-1])
	if count == 0 || count > min(size, len(data)) {
		return nil, false
	}
	end := len(data) - count
	return data[:end], c.Padding != PKCS7 || bytes.Count(data[end:], []byte{byte(count)}) == count
}

// RC4 encrypts, which is also to decrypt.
func RC4(key, data []byte) ([]byte, bool) {
	stream, err := rc4.NewCipher(key)
	if err != nil {
		return nil, false
	}
	out := make([]byte, len(data))
	stream.XORKeyStream(out, data)
	return out, true
}

// HashNamed finds the hash that a name holds, such as "SHA256Managed" or "sha-1". It returns nil for others.
func HashNamed(name string) func() hash.Hash {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "")
	switch {
	case strings.Contains(name, "md5"):
		return md5.New
	case strings.Contains(name, "sha1"):
		return sha1.New
	case strings.Contains(name, "sha256"):
		return sha256.New
	case strings.Contains(name, "sha384"):
		return sha512.New384
	case strings.Contains(name, "sha512"):
		return sha512.New
	}
	return nil
}

// Sum hashes the parts as one.
func Sum(h hash.Hash, parts ...[]byte) []byte {
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// PBKDF2 derives a key. The caller pays for the rounds.
func PBKDF2(h func() hash.Hash, password, salt []byte, rounds, size int) ([]byte, bool) {
	key, err := pbkdf2.Key(h, string(password), salt, rounds, size)
	return key, err == nil
}

// PBKDF1 derives a key as .NET's PasswordDeriveBytes does, which counts on past the hash's length.
func PBKDF1(h func() hash.Hash, password, salt []byte, rounds, size int) []byte {
	base := Sum(h(), password, salt)
	for range rounds - 2 {
		base = Sum(h(), base)
	}
	key := Sum(h(), base)
	for i := 1; len(key) < size; i++ {
		key = append(key, Sum(h(), []byte(strconv.Itoa(i)), base)...)
	}
	return key[:size]
}

// Decompress undoes "deflate", "gzip", "zlib" or "brotli", and returns at most limit bytes.
// It keeps what a damaged stream gave, and reports false if that was nothing.
func Decompress(format string, data []byte, limit int) ([]byte, bool) {
	var r io.Reader = bytes.NewReader(data)
	var err error
	switch format {
	case "gzip":
		r, err = gzip.NewReader(r)
	case "zlib":
		r, err = zlib.NewReader(r)
	case "brotli":
		r = brotli.NewReader(r)
	default:
		r = flate.NewReader(r)
	}
	if err != nil {
		return nil, false
	}
	out, err := io.ReadAll(io.LimitReader(r, int64(limit)))
	return out, err == nil || len(out) > 0
}

package pure

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"strings"
)

// GCM applies AES-GCM to data without its tag, which it does not check.
func GCM(key, nonce, data []byte) ([]byte, bool) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, false
	}
	sealer, err := cipher.NewGCMWithNonceSize(block, len(nonce))
	if err != nil {
		return nil, false
	}
	// The key stream is the same both ways.
	return sealer.Seal(nil, nonce, data, nil)[:len(data)], true
}

// OpenSSLKey derives a key as OpenSSL's EVP_BytesToKey does, with MD5 and one round.
func OpenSSLKey(password, salt []byte, size int) []byte {
	var key, last []byte
	for len(key) < size {
		last = Sum(md5.New(), last, password, salt)
		key = append(key, last...)
	}
	return key[:size]
}

// ModeNamed finds the mode at the end of a name such as "aes-256-ctr". It is CBC when there is none.
func ModeNamed(name string) Mode {
	modes := map[string]Mode{"ecb": ECB, "ctr": CTR, "cfb": CFB, "ofb": OFB}
	return cmp.Or(modes[name[max(len(name)-3, 0):]], CBC)
}

// FromLooseBase64 skips what is in neither alphabet, as Node and Python do.
func FromLooseBase64(s string) ([]byte, bool) {
	return FromBase64(strings.Map(func(r rune) rune {
		if r < '+' || r > 'z' || strings.ContainsRune(",.:;<>?@[\\]^`", r) {
			return -1
		}
		return r
	}, s))
}

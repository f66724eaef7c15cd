package ole

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha1"
	"hash"
	"math/bits"

	"tribunal/shared/formats/fields"
	"tribunal/shared/text"
)

// blockCipher starts RC4 afresh for a numbered block, as MS-OFFCRYPTO 2.3.5 and 2.3.6 do.
type blockCipher func(block int) *rc4.Cipher

// openRC4 checks a password against an encryption header, of the plain kind or of CryptoAPI's.
func openRC4(header fields.Reader, password string) (blockCipher, error) {
	const saltLen, shortKeyLen, keyLen = 16, 5, 16
	_, minor := header.Number(2), header.Number(2)
	secret := text.UTF16LE.Encode(password)
	var h hash.Hash
	var seed []byte
	var verifier, verifierHash fields.Reader
	usedLen, paddedLen := keyLen, keyLen
	switch minor {
	case 1:
		h = md5.New()
		start := append(digest(h, secret)[:shortKeyLen], header.Take(saltLen)...)
		seed = digest(h, bytes.Repeat(start, 16))[:shortKeyLen]
		verifier, verifierHash = header.Take(16), header.Take(md5.Size)
	case 2:
		h = sha1.New()
		header.Take(4)
		usedLen = min(fields.NumberAt(header.Take(header.Number(4)), 16, 4)/8, keyLen)
		if usedLen > shortKeyLen {
			paddedLen = usedLen
		}
		usedLen = max(usedLen, shortKeyLen)
		seed = digest(h, header.Take(header.Number(4)), secret)
		verifier = header.Take(16)
		verifierHash = header.Take(header.Number(4))
	}
	if h == nil || len(verifierHash) < h.Size() {
		return nil, errEncryption
	}
	cipher := func(block int) *rc4.Cipher {
		key := make([]byte, paddedLen)
		copy(key, digest(h, seed, le.AppendUint32(nil, uint32(block)))[:usedLen])
		stream, _ := rc4.NewCipher(key)
		return stream
	}
	check := append(bytes.Clone(verifier), verifierHash[:h.Size()]...)
	cipher(0).XORKeyStream(check, check)
	if !bytes.Equal(digest(h, check[:len(verifier)]), check[len(verifier):]) {
		return nil, ErrLocked
	}
	return cipher, nil
}

func (c blockCipher) decrypt(data []byte, blockLen int) []byte {
	plain := make([]byte, len(data))
	for at := 0; at < len(data); at += blockLen {
		c(at/blockLen).XORKeyStream(plain[at:], data[at:min(at+blockLen, len(data))])
	}
	return plain
}

// xorPad returns the sixteen bytes of MS-OFFCRYPTO 2.3.7, given the key and the verifier that the file stores.
func xorPad(password string, key, verifier int) (pad [16]byte, err error) {
	const filler, longest = "\xbb\xff\xff\xba\xff\xff\xb9\x80\x00\xbe\x0f\x00\xbf\x0f\x00", 15
	var secret []byte
	for _, character := range password {
		secret = append(secret, byte(character))
	}
	secret = secret[:min(len(secret), longest)]
	check := 0
	for i := len(secret) - 1; i >= 0; i-- {
		check ^= int(secret[i])
		check = check<<1&0x7fff | check>>14&1
	}
	if len(secret) == 0 || check^len(secret)^0xce4b != verifier {
		return pad, ErrLocked
	}
	copy(pad[:], append(secret, filler...))
	for i := range pad {
		pad[i] = bits.RotateLeft8(pad[i]^byte(key>>(8*(i%2))), -1)
	}
	return pad, nil
}

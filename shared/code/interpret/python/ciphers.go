package python

import (
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"slices"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// ciphers holds hashlib, hmac, PyCryptodome and Fernet.
func ciphers() models {
	all := models{
		"hashlib.new": func(p *interpreter, c call) Value { return p.hasher(pure.HashNamed(c.Text(0)), c.At(1)) },
		"hmac.new hmac.HMAC": func(p *interpreter, c call) Value {
			return p.hasher(keyedHash(c.Bytes(0), c.get(2, "digestmod")), c.get(1, "msg"))
		},
		"hmac.digest": func(p *interpreter, c call) Value {
			return p.call(p.attribute(p.hasher(keyedHash(c.Bytes(0), c.At(2)), c.At(1)), "digest"), call{})
		},
		"hashlib.pbkdf2_hmac": func(p *interpreter, c call) Value {
			return p.deriveKey(c.Text(0), c.At(1), c.At(2), c.number(3, "iterations", 1), c.number(4, "dklen", 0))
		},
		"Protocol.KDF.PBKDF2": func(p *interpreter, c call) Value {
			return p.deriveKey("sha1", c.At(0), c.At(1), c.number(3, "count", 1000), c.number(2, "dkLen", 16))
		},
		"zlib.crc32 binascii.crc32": func(p *interpreter, c call) Value {
			p.Scan(len(c.Bytes(0)))
			return int64(crc32.ChecksumIEEE(c.Bytes(0)))
		},
		"Cipher.AES.new": (*interpreter).newAES,
		"Cipher.ARC4.new": func(p *interpreter, key call) Value {
			return p.decrypter(func(data []byte) ([]byte, bool) { return pure.RC4(key.Bytes(0), data) })
		},
		"Util.Padding.unpad": func(p *interpreter, c call) Value {
			return p.item(c.At(0), bounds{stop: p.unary("-", p.item(c.At(0), int64(-1)))})
		},
		"cryptography.fernet.Fernet fernet.Fernet": func(p *interpreter, c call) Value {
			key, _ := pure.FromBase64(raw(c.At(0)))
			return p.decrypter(func(token []byte) ([]byte, bool) { return openFernet(key, token) })
		},
	}
	for _, name := range []string{"md5", "sha1", "sha256", "sha384", "sha512"} {
		all["hashlib."+name] = func(p *interpreter, c call) Value { return p.hasher(pure.HashNamed(name), c.At(0)) }
	}
	return all
}

func keyedHash(key []byte, kind Value) func() hash.Hash {
	name, _ := kind.(builtin)
	inner := pure.HashNamed(string(name) + raw(kind))
	if inner == nil {
		return nil
	}
	return func() hash.Hash { return hmac.New(inner, key) }
}

func (p *interpreter) hasher(kind func() hash.Hash, first Value) Value {
	if kind == nil {
		return interpret.Unknown{}
	}
	var content Value = newBytes(raw(first))
	sum := func(write func([]byte) Value) native {
		return func(call) Value {
			data, ok := interpret.BytesOf(content)
			if !ok {
				return interpret.Derived(content)
			}
			p.pay(20 + len(data)/16)
			return write(pure.Sum(kind(), data))
		}
	}
	return object{
		"update": native(func(c call) Value {
			content = p.add(content, c.At(0))
			return nil
		}),
		"digest":    sum(func(digest []byte) Value { return p.NewBytes(digest) }),
		"hexdigest": sum(func(digest []byte) Value { return hex.EncodeToString(digest) }),
	}
}

func (p *interpreter) deriveKey(name string, password, salt Value, rounds, size int) Value {
	const maxKey = 1 << 16
	kind := pure.HashNamed(name)
	if kind == nil || size < 0 || size > maxKey || rounds < 1 {
		return interpret.Unknown{}
	}
	size = cmp.Or(size, kind().Size())
	p.pay(rounds * 8 * (1 + size/32))
	key, _ := pure.PBKDF2(kind, []byte(raw(password)), []byte(raw(salt)), rounds, size)
	return p.NewBytes(key)
}

func (p *interpreter) decrypter(open func([]byte) ([]byte, bool)) Value {
	decrypt := native(func(c call) Value {
		if !isText(c.At(0)) {
			return interpret.Derived(c.At(0))
		}
		data, ok := open([]byte(p.NewText(raw(c.At(0)))))
		if !ok {
			raise("ValueError")
		}
		return p.NewBytes(data)
	})
	return object{"decrypt": decrypt, "decrypt_and_verify": decrypt}
}

func (p *interpreter) newAES(c call) Value {
	key, mode := []byte(raw(c.get(0, "key"))), c.text(1, "mode", "")
	iv := []byte(c.text(2, "iv", c.text(-1, "IV", c.text(-1, "nonce", ""))))
	return p.decrypter(func(data []byte) ([]byte, bool) {
		cipher := pure.Cipher{Algorithm: "aes", Key: key, IV: iv, Mode: pure.ModeNamed(mode), Padding: pure.NoPadding, Feedback: c.number(-1, "segment_size", 8) / 8}
		switch mode {
		case "gcm":
			return pure.GCM(key, iv, data)
		case "ctr":
			cipher.IV = slices.Concat(iv, make([]byte, 16))
		}
		return cipher.Apply(data, false)
	})
}

// openFernet skips the token's version and time, and does not check its signature.
func openFernet(key, token []byte) ([]byte, bool) {
	const header, block, signature = 9, 16, 32
	data, _ := pure.FromBase64(string(token))
	if len(key) != 2*block || len(data) < header+block+signature {
		return nil, false
	}
	cipher := pure.Cipher{Algorithm: "aes", Key: key[block:], IV: data[header : header+block], Mode: pure.CBC, Padding: pure.PKCS7}
	return cipher.Apply(data[header+block:len(data)-signature], false)
}

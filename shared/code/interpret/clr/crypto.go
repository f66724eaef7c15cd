package clr

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"hash"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

func newCrypto(m *machine, kind string, a args) (value, bool) {
	starts := func(prefix string) bool { return strings.HasPrefix(kind, prefix) }
	switch {
	case kind == "aesgcm":
		return nil, false
	case starts("aes"), starts("rijndael"):
		return &algorithm{interpret.Bag{Name: "aes"}}, true
	case starts("tripledes"):
		return &algorithm{interpret.Bag{Name: "tripledes"}}, true
	case kind == "des", starts("descrypto"):
		return &algorithm{interpret.Bag{Name: "des"}}, true
	case kind == "rfc2898derivebytes", kind == "passwordderivebytes":
		return newDerivation(m, kind, a), a.Known()
	case kind == "securestring":
		return &Secret{Plain: ""}, true
	case kind == "pscredential", kind == "networkcredential":
		return &credential{interpret.Bag{Name: kind}, a.At(0), reveal(a.At(1))}, true
	case pure.HashNamed(kind) != nil && (starts("md5") || starts("sha") || starts("hmac")):
		h := &hasher{interpret.Bag{Name: kind}}
		h.Set(m, "key", a.At(0))
		return h, true
	}
	return nil, false
}

func staticCrypto(m *machine, kind, member string, a args) (value, bool) {
	switch {
	case member == "create" && len(a) == 1 && strings.HasSuffix(kind, "algorithm"):
		return newCrypto(m, ShortName(a.Text(0)), nil)
	case member == "create":
		return newCrypto(m, kind, nil)
	case member == "hashdata":
		return Call(m, New(m, kind, nil), "ComputeHash", a), true
	case kind == "marshal" && (strings.HasPrefix(member, "securestringto") || strings.HasPrefix(member, "ptrtostring")):
		return reveal(a.At(0)), true
	case kind == "marshal" && member == "copy":
		if data, known := interpret.BytesOf(a.At(0)); known && len(data) >= 64 {
			m.AddPiece("Marshal.Copy", data)
		}
	}
	return nil, false
}

// algorithm is a SymmetricAlgorithm.
type algorithm struct{ interpret.Bag }

func (c *algorithm) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "createdecryptor", "createencryptor":
		if len(a) == 0 {
			a = args{c.Get("key"), c.Get("iv")}
		}
		t := c.transform(a.At(0), a.At(1))
		t.encrypts = member == "createencryptor"
		return t, true
	case "decryptcbc":
		return c.transform(c.Get("key"), a.At(1)).apply(m, a.At(0)), true
	case "blocksize", "keysize":
		if c.Get(member) == nil && c.Name == "aes" {
			return map[string]int64{"blocksize": 128, "keysize": 256}[member], true
		}
	}
	return c.Bag.Call(m, member, a)
}

func (c *algorithm) transform(key, iv value) *transform {
	given := args{key, iv, c.Get("feedbacksize")}
	return &transform{Bag: interpret.Bag{Name: c.Name}, from: interpret.Derived(key, iv), cipher: pure.Cipher{
		Algorithm: c.Name,
		Key:       bytes.Clone(given.Bytes(0)),
		IV:        bytes.Clone(given.Bytes(1)),
		Mode:      pure.Mode(enum("ciphermode", c.Get("mode"), int(pure.CBC))),
		Padding:   pure.Padding(enum("paddingmode", c.Get("padding"), int(pure.PKCS7))),
		Feedback:  given.Int(2, 8) / 8,
	}}
}

// transform is an ICryptoTransform.
type transform struct {
	interpret.Bag
	cipher   pure.Cipher
	encrypts bool
	from     interpret.Unknown
}

func (t *transform) Call(m *machine, member string, a args) (value, bool) {
	if member == "transformblock" {
		return t.transformBlock(m, a)
	}
	if member != "transformfinalblock" {
		return nil, false
	}
	return t.apply(m, span(a.At(0), a, 1)), true
}

// transformBlock does whole blocks of ECB or CBC. It has no model for decrypting with padding, which holds a block back.
func (t *transform) transformBlock(m *machine, a args) (value, bool) {
	input, known := interpret.BytesOf(span(a.At(0), a, 1))
	output, at, plain := a.Bytes(3), a.Int(4, 0), t.cipher
	plain.Padding = pure.NoPadding
	m.Step(50 + len(input)/8)
	made, valid := plain.Apply(input, t.encrypts)
	holdsBack := !t.encrypts && t.cipher.Padding != pure.NoPadding && t.cipher.Padding != pure.Zeros
	if !known || !valid || holdsBack || plain.Mode > pure.ECB || at < 0 || at+len(made) > len(output) {
		return nil, false
	}
	if t.encrypts {
		input = made
	}
	if size := len(plain.IV); len(input) >= size {
		t.cipher.IV = bytes.Clone(input[len(input)-size:])
	}
	return int64(copy(output[at:], made)), true
}

func (t *transform) apply(m *machine, v value) value {
	data, known := interpret.BytesOf(v)
	m.Step(50 + len(data)/8)
	out, valid := t.cipher.Apply(data, t.encrypts)
	if !known || !valid {
		m.NotEvaluated("the cipher " + t.Name + ", whose key or data is not known or does not fit")
		return interpret.Derived(v, t.from)
	}
	made := m.NewBytes(out)
	m.Saw(made)
	return made
}

// hasher is a HashAlgorithm.
type hasher struct{ interpret.Bag }

func (h *hasher) Call(m *machine, member string, a args) (value, bool) {
	if member != "computehash" {
		return h.Bag.Call(m, member, a)
	}
	data, known := interpret.BytesOf(span(a.At(0), a, 1))
	m.Step(10 + len(data)/32)
	state := pure.HashNamed(h.Name)()
	if strings.HasPrefix(h.Name, "hmac") {
		key, hasKey := interpret.BytesOf(h.Get("key"))
		state, known = hmac.New(pure.HashNamed(h.Name), key), known && hasKey
	}
	return m.NewBytes(pure.Sum(state, data)), known
}

// derivation is a DeriveBytes, whose calls give one run of bytes.
type derivation struct {
	interpret.Bag
	hash           func() hash.Hash
	password, salt []byte
	rounds, given  int
}

func newDerivation(m *machine, kind string, a args) *derivation {
	bytesOf := func(v value) []byte {
		if _, isText := v.(string); isText {
			v = m.Encode(pure.UTF8, v)
		}
		return args{v}.Bytes(0)
	}
	d := &derivation{Bag: interpret.Bag{Name: kind}, password: bytesOf(a.At(0)), salt: bytesOf(a.At(1))}
	name := a.Text(3)
	d.rounds = a.Int(2, 1000)
	if kind == "passwordderivebytes" {
		name, d.rounds = a.Text(2), a.Int(3, 100)
	}
	d.hash = pure.HashNamed(cmp.Or(name, "sha1"))
	return d
}

func (d *derivation) Call(m *machine, member string, a args) (value, bool) {
	size := a.Int(0, 0)
	if member != "getbytes" || d.hash == nil || size <= 0 || size > 1<<16 || d.rounds < 1 {
		return nil, false
	}
	start := d.given
	d.given += size
	m.Step(min(d.rounds, 1<<30) * (1 + d.given/d.hash().Size()))
	if d.Name == "passwordderivebytes" {
		return m.NewBytes(pure.PBKDF1(d.hash, d.password, d.salt, d.rounds, d.given)[start:]), true
	}
	key, valid := pure.PBKDF2(d.hash, d.password, d.salt, d.rounds, d.given)
	return m.NewBytes(key[min(start, len(key)):]), valid
}

// Secret is a SecureString.
type Secret struct{ Plain value }

// Class implements interpret.Object.
func (*Secret) Class() string { return "SecureString" }

// Set implements interpret.Object.
func (*Secret) Set(*machine, string, value) {}

// Call implements interpret.Object.
func (s *Secret) Call(m *machine, member string, a args) (value, bool) {
	if member == "appendchar" {
		s.Plain = m.Concat(s.Plain, a.At(0))
	}
	return nil, member == "appendchar"
}

func reveal(v value) value {
	if secret, is := v.(*Secret); is {
		return secret.Plain
	}
	return v
}

type credential struct {
	interpret.Bag
	user, password value
}

func (c *credential) Call(_ *machine, member string, _ args) (value, bool) {
	switch member {
	case "getnetworkcredential":
		return c, true
	case "username":
		return c.user, true
	}
	return c.password, member == "password"
}

package javascript

import (
	"cmp"
	"crypto/hmac"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/crypto/scrypt"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

//go:embed library/*.js
var libraryFiles embed.FS

// libraryOf names the file that may model a global, a module or a member of one.
func libraryOf(path string) string {
	first, _, _ := strings.Cut(path, ".")
	switch first {
	case "Buffer", "buffer", "zlib", "pako", "TextDecoder", "TextEncoder", "Blob", "Response", "DecompressionStream":
		return "bytes"
	case "crypto", "CryptoJS", "crypto-js":
		return "crypto"
	case "atob", "btoa", "path", "localStorage", "sessionStorage", "Enumerator", "VBArray", "querystring", "ScriptEngine", "URLSearchParams", "structuredClone":
		return "small"
	}
	return ""
}

// fromLibrary returns the model of a path, or nil. A library is loaded when the code first asks for a part of it.
func (e *engine) fromLibrary(path string) goja.Value {
	file := libraryOf(path)
	if file == "" {
		return nil
	}
	if e.libraries[file] == nil {
		source, _ := libraryFiles.ReadFile("library/" + file + ".js")
		wasLoading := e.isLibraryLoading
		e.isLibraryLoading = true
		defer func() { e.isLibraryLoading = wasLoading }()
		e.allowance += 20_000
		load, _ := goja.AssertFunction(rethrow(e.vm.RunProgram(e.compile(string(source), asLibrary).statements[0])))
		e.libraries[file] = rethrow(load(goja.Undefined(), e.primitives())).ToObject(e.vm)
	}
	return e.libraries[file].Get(path)
}

// primitives are the functions of Go on which the libraries are built. One that is given anything unknown returns that.
func (e *engine) primitives() goja.Value {
	host := e.vm.NewObject()
	for key, run := range map[string]func(interpret.Args) (interpret.Value, bool){
		"encode": func(a interpret.Args) (interpret.Value, bool) { return e.NewBytes(encoded(a.Text(0), a.Text(1))), true },
		"decode": func(a interpret.Args) (interpret.Value, bool) { return e.seen(decoded(a.Bytes(0), a.Text(1)), true) },
		"keep": func(a interpret.Args) (interpret.Value, bool) {
			e.AddPiece(a.Text(0), a.Bytes(1))
			return nil, true
		},
		"inflate": func(a interpret.Args) (interpret.Value, bool) {
			data, ok := pure.Decompress(a.Text(0), a.Bytes(1), e.Room()+1)
			return e.seen(e.NewBytes(data), ok)
		},
		"cipher": e.cipher, "digest": e.digest, "derive": e.derive,
	} {
		_ = host.Set(key, func(call goja.FunctionCall) goja.Value {
			args := e.exportAll(call.Arguments)
			if !args.Known() {
				return e.value(interpret.Derived(args...))
			}
			result, ok := run(args)
			if !ok {
				e.throw("Error", "bad data")
			}
			return e.value(result)
		})
	}
	_ = host.Set("isUnknown", func(value goja.Value) bool { return e.standInOf(value) != nil })
	_ = host.Set("named", e.named)
	_ = host.Set("model", e.fromLibrary)
	return host
}

func (e *engine) seen(value interpret.Value, ok bool) (interpret.Value, bool) {
	if ok {
		e.Alloc(len(interpret.Text(value)))
		e.Saw(value)
	}
	return value, ok
}

// encoded returns the bytes that a text stands for in one of Node's encodings, which skip what they cannot read.
func encoded(s, encoding string) []byte {
	switch strings.ToLower(encoding) {
	case "base64", "base64url":
		data, _ := pure.FromLooseBase64(s)
		return data
	case "hex":
		data, _ := pure.FromHex(s)
		return data
	case "ascii":
		encoding = "latin1"
	}
	charset, _ := pure.CharsetNamed(encoding)
	return cmp.Or(charset, pure.UTF8).Encode(s)
}

func decoded(data []byte, encoding string) string {
	switch strings.ToLower(encoding) {
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data)
	case "hex":
		return hex.EncodeToString(data)
	}
	charset, _ := pure.CharsetNamed(encoding)
	return cmp.Or(charset, pure.UTF8).Decode(data)
}

// cipher takes a name such as "aes-256-cbc", the key, the IV, the data, whether to encrypt and whether there is padding.
func (e *engine) cipher(a interpret.Args) (interpret.Value, bool) {
	name, key, iv, data := strings.ToLower(a.Text(0)), a.Bytes(1), a.Bytes(2), a.Bytes(3)
	e.pay(len(data))
	c := pure.Cipher{Algorithm: "aes", Key: key, IV: iv, Mode: pure.ModeNamed(name), Padding: pure.NoPadding}
	switch {
	case strings.Contains(name, "ede") || strings.Contains(name, "des3") || strings.Contains(name, "triple"):
		c.Algorithm = "tripledes"
	case strings.HasPrefix(name, "des"):
		c.Algorithm = "des"
	}
	if c.Mode <= pure.ECB && a.Int(5, 0) == 1 {
		c.Padding = pure.PKCS7
	}
	var ok bool
	switch {
	case strings.HasPrefix(name, "rc4"):
		data, ok = pure.RC4(key, data)
	case strings.HasSuffix(name, "gcm"):
		data, ok = pure.GCM(key, iv, data)
	default:
		data, ok = c.Apply(data, a.Int(4, 0) == 1)
	}
	return e.seen(e.NewBytes(data), ok)
}

// digest takes the hash's name, the data, and for an HMAC the key.
func (e *engine) digest(a interpret.Args) (interpret.Value, bool) {
	newHash := pure.HashNamed(a.Text(0))
	if newHash == nil {
		return interpret.Unknown{}, true
	}
	e.pay(len(a.Bytes(1)) / 4)
	if a.At(2) != nil {
		return e.NewBytes(pure.Sum(hmac.New(newHash, a.Bytes(2)), a.Bytes(1))), true
	}
	return e.NewBytes(pure.Sum(newHash(), a.Bytes(1))), true
}

// derive takes "scrypt", "openssl" or the hash for PBKDF2, the password, the salt, the key's size and the rounds.
func (e *engine) derive(a interpret.Args) (interpret.Value, bool) {
	const maxKey, scryptCost = 1024, 1 << 14
	password, salt, size, rounds := a.Bytes(1), a.Bytes(2), min(max(a.Int(3, 32), 1), maxKey), max(a.Int(4, 1), 1)
	switch newHash := pure.HashNamed(a.Text(0)); {
	case a.Text(0) == "openssl":
		return e.NewBytes(pure.OpenSSLKey(password, salt, size)), true
	case a.Text(0) == "scrypt":
		e.pay(4_000_000)
		key, err := scrypt.Key(password, salt, scryptCost, 8, 1, size)
		return e.NewBytes(key), err == nil
	case newHash != nil:
		e.pay(rounds * 20 * (1 + size/32))
		key, ok := pure.PBKDF2(newHash, password, salt, rounds, size)
		return e.NewBytes(key), ok
	}
	return nil, false
}

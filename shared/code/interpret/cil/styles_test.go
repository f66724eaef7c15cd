//go:build full

package cil

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rc4"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/text"
)

// planting is what a style hides a text with. Its expression calls a decoder of testdata/decoders.cs.
type planting struct {
	*rand.Rand
	plain     []byte
	resources map[string][]byte
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (p planting) word() []byte { return fmt.Appendf(nil, "%016x", p.Uint64()) }

func quoted(data []byte) string {
	var b strings.Builder
	for _, c := range data {
		fmt.Fprintf(&b, `\u%04x`, c)
	}
	return `"` + b.String() + `"`
}

func listed[T byte | int](of string, items []T) string {
	return "new " + of + "[] {" + strings.ReplaceAll(strings.Trim(fmt.Sprint(items), "[]"), " ", ",") + "}"
}

func encoded(data []byte) string { return `"` + base64.StdEncoding.EncodeToString(data) + `"` }

func mapped[T any](data []byte, change func(i int, b byte) T) (out []T) {
	for i, b := range data {
		out = append(out, change(i, b))
	}
	return out
}

func padded(data []byte, size int) []byte {
	missing := size - len(data)%size
	return append(slices.Clone(data), bytes.Repeat([]byte{byte(missing)}, missing)...)
}

func withAES(data, key, iv []byte) []byte {
	out := padded(data, aes.BlockSize)
	cipher.NewCBCEncrypter(must(aes.NewCipher(key)), iv).CryptBlocks(out, out)
	return out
}

func compressed(data []byte, with func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := with(&out)
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	return compressed(data, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

// keyed is the styles whose decoder takes the text under a repeating key, as bytes, and the key.
func keyed(decoder string) func(planting) string {
	return func(p planting) string {
		key := p.word()
		return fmt.Sprintf("%s(%s, %s)", decoder, listed("byte", text.XOR(p.plain, key)), quoted(key))
	}
}

// masked is the styles whose decoder takes the text under one byte, as a string, and that byte.
func masked(decoder string) func(planting) string {
	return func(p planting) string {
		key := byte(1 + p.IntN(255))
		return fmt.Sprintf("%s(%s, %d)", decoder, quoted(text.XOR(p.plain, []byte{key})), key)
	}
}

func styles() map[string]func(planting) string {
	all := map[string]func(planting) string{
		"base64": func(p planting) string {
			return "Encoding.Unicode.GetString(Convert.FromBase64String(" + encoded(text.UTF16LE.Encode(string(p.plain))) + "))"
		},
		"hex": func(p planting) string { return `D.Hex("` + hex.EncodeToString(p.plain) + `")` },
		"junk": func(p planting) string {
			return `"` + strings.Join(strings.Split(string(p.plain), ""), "#!") + `".Replace("#!", "")`
		},
		"numbers": func(p planting) string {
			return `D.Numbers("` + strings.Join(mapped(p.plain, func(i int, b byte) string { return fmt.Sprint(int(b)*3 + i) }), "|") + `")`
		},
		"reversed": func(p planting) string {
			slices.Reverse(p.plain)
			return "new string(" + quoted(p.plain) + ".Reverse().ToArray())"
		},
		"table": func(p planting) string {
			return "D.Table(" + quoted(mapped(p.plain, func(_ int, b byte) byte { return 255 - b })) + ")"
		},
		"sorted": func(p planting) string {
			items := mapped(p.plain, func(i int, b byte) int { return i<<8 | int(b) })
			p.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
			return "D.Sorted(" + listed("int", items) + ")"
		},
		"keystream": func(p planting) string {
			seed := p.Uint32()
			state := seed
			return fmt.Sprintf("D.Stream(%s, %du)", listed("byte", mapped(p.plain, func(_ int, b byte) byte {
				state = state*1664525 + 1013904223
				return b ^ byte(state>>24)
			})), seed)
		},
		"rc4": func(p planting) string {
			key := p.word()
			must(rc4.NewCipher(key)).XORKeyStream(p.plain, p.plain)
			return fmt.Sprintf("D.RC4(%s, %s)", encoded(p.plain), quoted(key))
		},
		"aes": func(p planting) string {
			password, iv := p.word(), p.word()
			key := sha256.Sum256(password)
			return fmt.Sprintf("D.AES(%s, %s)", encoded(append(iv, withAES(p.plain, key[:], iv)...)), quoted(password))
		},
		"derived key": func(p planting) string {
			password, salt := p.word(), p.word()
			key := must(pbkdf2.Key(sha1.New, string(password), salt, 1000, 48))
			return fmt.Sprintf("D.Derived(%s, %s, %s)", encoded(withAES(p.plain, key[:32], key[32:])), quoted(password), listed("byte", salt))
		},
		"triple des": func(p planting) string {
			password, out := p.word(), padded(p.plain, des.BlockSize)
			key := md5.Sum(password)
			for block := range slices.Chunk(out, des.BlockSize) {
				must(des.NewTripleDESCipher(append(key[:], key[:8]...))).Encrypt(block, block)
			}
			return fmt.Sprintf("D.TripleDES(%s, %s)", encoded(out), quoted(password))
		},
		"gzip": func(p planting) string {
			return "Encoding.UTF8.GetString(D.Gunzip(Convert.FromBase64String(" + encoded(gzipped(p.plain)) + ")))"
		},
		"deflated resource": func(p planting) string {
			name := string(p.word())
			p.resources[name] = compressed(append([]byte{byte(len(p.plain))}, p.plain...), func(w io.Writer) io.WriteCloser { return must(flate.NewWriter(w, 9)) })
			return `D.Resource("` + name + `")`
		},
		"set of resources": func(p planting) string {
			name, key := string(p.word()), p.word()
			p.resources[name+".resources"] = dotnettest.ResourceSet("data", text.XOR(p.plain, key))
			return fmt.Sprintf(`D.Loop((byte[])new System.Resources.ResourceManager("%s", typeof(D).Assembly).GetObject("data"), %s)`, name, quoted(key))
		},
		"reflection": func(p planting) string { return "D.Reflected(" + encoded(p.plain) + ")" },
	}
	for _, decoder := range []string{"D.Loop", "D.Linq", "D.Pointers", "D.Words", "D.Generic<string>", "D.Grid", "D.Collections", "D.Structs"} {
		all[decoder] = keyed(decoder)
	}
	for _, decoder := range []string{"D.Builder", "D.Recursive", "D.Flattened", "D.Delegates", "D.Virtual", "D.Exceptions", "D.Guarded", "D.InPlace", "D.Query"} {
		all[decoder] = masked(decoder)
	}
	return all
}

// Package selfdecoding makes harmless scripts that work out a text with their own code, and only print it.
package selfdecoding

import (
	"bytes"
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rc4"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Style is one way to hide a text in one language.
type Style struct {
	Name string
	// Language is a file type.
	Language string
	make     func(w *writer, planted string) string
}

// Make returns a script, and the address at a reserved domain that it prints.
func (s Style) Make(seed uint64) (source, planted string) {
	w := &writer{rand.New(rand.NewPCG(seed, uint64(len(s.Name))))}
	planted = Marker(w.word(10))
	source = s.make(w, planted)
	for _, letter := range "ABCDEFG" {
		source = strings.ReplaceAll(source, "«"+string(letter)+"»", w.word(3+w.IntN(6))+"_")
	}
	return source, planted
}

// Marker returns the address that stands for a name.
func Marker(name string) string { return "https://example.org/marker/" + name + "/end" }

// writer draws the keys and names of a script. In a style's text, «A» to «G» stand for names.
type writer struct{ *rand.Rand }

func (w *writer) word(length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = byte('a' + w.IntN(26))
	}
	return string(letters)
}

func (w *writer) key() int { return 1 + w.IntN(120) }

// scattered returns a text in a random order, and the place in that of each of its letters.
func (w *writer) scattered(plain string) (mixed, places string) {
	order := w.Perm(len(plain))
	letters := make([]byte, len(plain))
	for i, place := range order {
		letters[place] = plain[i]
	}
	return string(letters), numbers(plain, func(i, _ int) int { return order[i] })
}

func numbers(plain string, change func(i, c int) int) string {
	parts := make([]string, len(plain))
	for i := range len(plain) {
		parts[i] = strconv.Itoa(change(i, int(plain[i])))
	}
	return strings.Join(parts, ",")
}

func masked(plain, key string) string {
	data := []byte(plain)
	for i := range data {
		data[i] ^= key[i%len(key)] | 0x80
	}
	return string(data)
}

func b64(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func reversed(s string) string {
	data := []byte(s)
	slices.Reverse(data)
	return string(data)
}

func deflated(plain string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	fmt.Fprint(w, plain)
	w.Close()
	return out.String()
}

func streamed(plain, key string) string {
	stream, _ := rc4.NewCipher([]byte(key))
	data := []byte(plain)
	stream.XORKeyStream(data, data)
	return string(data)
}

// sealed is AES-CBC, with the key as the IV too.
func sealed(plain, key string) string {
	block, _ := aes.NewCipher([]byte(key))
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	data := append([]byte(plain), bytes.Repeat([]byte{byte(padding)}, padding)...)
	cipher.NewCBCEncrypter(block, []byte(key)).CryptBlocks(data, data)
	return string(data)
}

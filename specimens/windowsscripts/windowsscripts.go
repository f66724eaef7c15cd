// Package windowsscripts makes harmless PowerShell, VBScript, VBA and Excel 4 macros that decode themselves.
// What each one decodes only prints a marker at a reserved address.
package windowsscripts

import (
	"crypto/rc4"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"

	"tribunal/shared/formats/workbook"
)

// Script is one generated file.
type Script struct {
	// Language is "powershell", "vbscript", "vba" or "excel".
	Language, Style string
	// Marker is the address that the script hides.
	Marker string
	// Source is the code. Excel 4 macros have a Book instead.
	Source string
	Book   *workbook.Book
}

type generator struct {
	*rand.Rand
	made []Script
}

// All returns a script in each style of each language. Each seed gives other names, keys and markers.
func All(seed uint64) []Script {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.powerShell()
	g.vbScript()
	g.macros()
	g.macroSheets()
	return g.made
}

func (g *generator) word(length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = byte('a' + g.IntN(26))
	}
	return string(letters)
}

func (g *generator) marker() string { return "https://example.org/marker/" + g.word(8) + "/end" }

// add makes a script of a style, which hides a command. In its template, @a to @h become fresh names.
func (g *generator) add(language, style, command string, template func(plain string) string) {
	marker := g.marker()
	var names []string
	for _, letter := range "abcdefgh" {
		names = append(names, "@"+string(letter), "q"+g.word(5+g.IntN(6)))
	}
	source := strings.NewReplacer(names...).Replace(template(fmt.Sprintf(command, marker)))
	g.made = append(g.made, Script{Language: language, Style: style, Marker: marker, Source: source})
}

// each words every byte of a text, given its place, and joins the words.
func each(plain, separator string, word func(i, c int) any) string {
	words := make([]string, len(plain))
	for i := range len(plain) {
		words[i] = fmt.Sprint(word(i, int(plain[i])))
	}
	return strings.Join(words, separator)
}

func hexOf(n int) string { return fmt.Sprintf("%02X", n&0xff) }

func base64Of(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func xor(plain, key string) []byte {
	data := []byte(plain)
	for i := range data {
		data[i] ^= key[i%len(key)]
	}
	return data
}

func withRC4(plain, key string) []byte {
	data := []byte(plain)
	stream, _ := rc4.NewCipher([]byte(key)) // the keys here have a valid length
	stream.XORKeyStream(data, data)
	return data
}

// shuffled returns the printable characters of ASCII without quotes and @, in a fresh order.
func (g *generator) shuffled() string {
	var letters []byte
	for c := byte(' '); c <= '~'; c++ {
		if c != '"' && c != '\'' && c != '@' {
			letters = append(letters, c)
		}
	}
	g.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
	return string(letters)
}

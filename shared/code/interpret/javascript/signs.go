package javascript

import (
	"strings"
	"sync"

	"tribunal/shared/text/keyword"
)

// acting holds words that code needs to reach its host or to evaluate text, and decoding those that it needs to make letters.
var (
	acting = wordSet("child_process activexobject wscript getobject( createobject eval( function(\" function(' execscript document.write " +
		"fetch( xmlhttprequest websocket sendbeacon createobjecturl 'fs' \"fs\" node:fs 'http \"http 'net' \"net\" 'vm' \"vm\" 'dns' \"dns\" " +
		".exec( execsync spawn readfile writefile .request( launchurl")
	decoding = wordSet("fromcharcode fromcodepoint atob unescape decodeuri buffer.from textdecoder .reverse( decrypt decipher")
	alarming = wordSet("child_process wscript eval( execscript document.write createobjecturl launchurl")
)

func wordSet(words string) func() *keyword.Set {
	return sync.OnceValue(func() *keyword.Set { return keyword.New(strings.Fields(words)) })
}

// needsEngine passes over long code that shows no way to act or to decode, and holds nothing that looks encoded.
func needsEngine(source string) bool {
	const largeSource = 48 << 10
	switch {
	case len(source) <= smallSource || looksObfuscated(source):
		return true
	case len(source) <= largeSource:
		return isPromising(source)
	}
	return alarming().In(source) || decoding().In(source) && holdsData(source)
}

func isPromising(source string) bool { return acting().In(source) || decoding().In(source) }

// looksObfuscated finds the marks of obfuscators, which minifiers do not leave.
func looksObfuscated(source string) bool {
	const few = 8
	count := func(marks ...string) (total int) {
		for _, mark := range marks {
			total += strings.Count(source, mark)
		}
		return total
	}
	return count("_0x") >= few || count("!![]", "+[]", "![]+") >= 2 || count(`"+"`, `'+'`, `" + "`, `' + '`, "](", `\x`)*100 > len(source)
}

// holdsData finds a long string or list that is not made of words.
func holdsData(source string) bool {
	const long = 96
	run := 0
	for i := range len(source) {
		switch source[i] {
		case ' ', '(', ')', ';', '{', '}', '.', ':', '|', '\n', '"', '\'', '[', '_':
			run = 0
		default:
			run++
		}
		if run == long {
			return true
		}
	}
	return false
}

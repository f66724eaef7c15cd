package ioc

import (
	"strings"
	"sync"

	indicatorlists "tribunal/rules/indicators"
)

// set is a list's words.
type set map[string]bool

type wordLists struct {
	infrastructure, userContent, tenants, schemas, licences, authorities, modules set
	usualTLDs, fileExtensions, codeWords, vendorLabels                            set
}

var lists = sync.OnceValue(func() *wordLists {
	return &wordLists{
		infrastructure: load("infrastructure"), userContent: load("user-content"), tenants: load("tenants"),
		schemas: load("schemas"), licences: load("licences"), authorities: load("authorities"), modules: load("modules"),
		usualTLDs: load("usual-tlds"), fileExtensions: load("file-extensions"), codeWords: load("code-words"),
		vendorLabels: load("vendor-labels"),
	}
})

func load(name string) set {
	raw, err := indicatorlists.Files.ReadFile(name + ".txt")
	if err != nil {
		panic(err)
	}
	words := set{}
	for line := range strings.Lines(string(raw)) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			words[word] = true
		}
	}
	return words
}

// covers reports whether the host, or a domain above it, is in the set.
func (s set) covers(host string) bool {
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if s[host] {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

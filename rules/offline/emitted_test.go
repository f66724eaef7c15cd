package offlinerules_test

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/detect/traitbook"
)

// joined lists the ids that a tool makes of a start and a word, with the sources under shared/ that hold the words.
var joined = map[string]string{
	"yara.": "tools/engine/yara*.go", "capa.": "tools/engine/capa.go", "reputation.": "tools/engine/reputation.go",
	"sigma.": "detect/sigma/*.go", "sigma_read.": "detect/sigma/*.go", "signature.": "formats/sandboxreport/*.go", "anti_analysis.": "code/evasion/*.go",
	"signing.chain_": "formats/authenticode/chain.go",
}

// emittedIDs returns the ids of the vocabularies, and the strings that the tools' sources hold.
func emittedIDs(t *testing.T) []string {
	t.Helper()
	ids := literalsIn(t, "tools/*/*.go")
	for start, sources := range joined {
		for _, word := range literalsIn(t, sources) {
			ids = append(ids, start+word)
		}
	}
	book := traitbook.BuiltIn
	for _, kind := range []*traitbook.Kind{traitbook.Commands, traitbook.Concepts, traitbook.Directed, traitbook.Behaviours, traitbook.Manifest, traitbook.Calls} {
		for _, e := range book.Entries(kind) {
			ids = append(ids, e.ID)
		}
	}
	for _, e := range book.Entries(traitbook.Capabilities) {
		ids = append(ids, e.ID, "hidden_"+e.ID)
	}
	for _, e := range book.Entries(traitbook.Evasion) {
		ids = append(ids, e.ID, strings.Replace(e.ID, ".", ".hidden.", 1))
	}
	return ids
}

func literalsIn(t *testing.T, pattern string) (literals []string) {
	t.Helper()
	for _, path := range must(filepath.Glob(filepath.Join("..", "..", "shared", pattern))) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		source := must(os.ReadFile(path))
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, written := s.Scan(); kind != token.EOF; _, kind, written = s.Scan() {
			if kind == token.STRING {
				literals = append(literals, must(strconv.Unquote(written)))
			}
		}
	}
	if literals == nil {
		t.Fatalf("no source matches shared/%s", pattern)
	}
	return literals
}

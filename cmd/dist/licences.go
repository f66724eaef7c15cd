package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|unlicense)([.-][^.]*)?$`)

// licences joins the terms of Go and of each module linked into the program. Most ask to go with every copy.
func licences(env []string) ([]byte, error) {
	const format = `{{if .Standard}}Go{{"\t"}}{{.Root}}{{else if not .Module.Main}}{{.Module}}{{"\t"}}{{.Module.Dir}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, program)
	list.Env, list.Stderr = env, os.Stderr
	modules, err := list.Output()
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		terms, err := termsIn(dir)
		if name == "Go" && err == nil && terms == nil {
			terms, err = termsIn(filepath.Dir(dir)) // where some packagers move them
		}
		if err != nil {
			return nil, err
		}
		if terms == nil {
			return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", name)
		}
		fmt.Fprintf(&all, "==== %s ====\n\n%s", name, terms)
	}
	return all.Bytes(), nil
}

func termsIn(dir string) (terms []byte, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || !licenceName.MatchString(entry.Name()) || strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		terms = append(append(terms, text...), '\n')
	}
	return terms, err
}

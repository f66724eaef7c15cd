// Package rulebook loads the rules of the offline agents, and weighs a file's traits by them.
package rulebook

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	offlinerules "tribunal/rules/offline"
	"tribunal/shared/text/yamlfile"
)

const policyFile = "policy.yaml"

// FromTrait stands for the technique that the matching trait carries.
const FromTrait = "from_trait"

// Means stands in a claim for what the matching trait says that the code does.
const Means = "{means}"

// The kinds of rule.
const (
	Static  = "static"
	Code    = "code"
	Dynamic = "dynamic"
	Network = "network"
)

// Rule turns traits into a claim. rules/offline/README.md gives the format.
type Rule struct {
	ID      string   `yaml:"id"`
	Analyst string   `yaml:"analyst"`
	All     []string `yaml:"all"`
	Any     []string `yaml:"any"`
	// AtLeast is how many different traits or groups of Any the file must have, when one is too few.
	AtLeast    int      `yaml:"at_least"`
	None       []string `yaml:"none"`
	FileTypes  []string `yaml:"file_types"`
	Claim      string   `yaml:"claim"`
	Technique  string   `yaml:"technique"`
	Confidence float64  `yaml:"confidence"`
	Weight     int      `yaml:"weight"`
	Category   string   `yaml:"category"`
	// Fallback marks a rule that counts only where the others find too little, and never makes a file Malware.
	Fallback bool      `yaml:"fallback"`
	Examples []Example `yaml:"examples"`
}

// Example is a file for which a rule holds, or as a near miss, does not. The tests run those of the built-in rules.
type Example struct {
	NearMiss bool     `yaml:"near_miss"`
	Type     string   `yaml:"type"`
	Text     string   `yaml:"text"`
	Large    bool     `yaml:"large"`
	Ran      string   `yaml:"ran"`
	Specimen string   `yaml:"specimen"`
	Traits   []string `yaml:"traits"`
}

type policy struct {
	Version       int                 `yaml:"version"`
	Analysts      map[string]Beat     `yaml:"analysts"`
	OtherAnalysts Beat                `yaml:"other_analysts"`
	Score         thresholds          `yaml:"score"`
	Groups        groups              `yaml:"groups"`
	Severity      map[string][]string `yaml:"severity"`
	// Advice is by verdict, and Recommendations by category.
	Advice          map[string]string `yaml:"advice"`
	Recommendations map[string]string `yaml:"recommendations"`
}

// groups names the sets of traits that show one thing by different means.
type groups map[string][]string

// Beat is what one analyst covers.
type Beat struct {
	Kinds []string `yaml:"kinds"`
	// Functions is how many functions it reads, and Claims the most that it files.
	Functions int `yaml:"functions"`
	Claims    int `yaml:"claims"`
}

type thresholds struct {
	WeakCap    int `yaml:"weak_cap"`
	Strong     int `yaml:"strong"`
	Suspicious int `yaml:"suspicious"`
	Malware    int `yaml:"malware"`
	Decisive   int `yaml:"decisive"`
}

// Book is the rules in force, with the policy that weighs them.
type Book struct {
	policy
	Rules []Rule
}

// Load reads the built-in rules, and then those in `offline/` under the home, if one is given.
// Callers must not change what it holds.
func Load(home string) (Book, error) {
	own := filepath.Join(home, "offline")
	if _, err := os.Stat(own); home == "" || errors.Is(err, fs.ErrNotExist) {
		return shared()
	}
	book, err := loadBuiltIn()
	if err != nil {
		return book, err
	}
	err = book.add(os.DirFS(own), own, yamlfile.YAML)
	return book, err
}

var shared = sync.OnceValues(loadBuiltIn)

func loadBuiltIn() (Book, error) {
	var book Book
	// For speed, this skips what only a user's file needs. The tests read the built-in ones strictly.
	err := book.add(offlinerules.Files, "", func(_ string, text []byte, into any) error { return yaml.Unmarshal(text, into) })
	return book, err
}

type decoder func(path string, text []byte, into any) error

func (b *Book) add(folder fs.FS, dir string, decode decoder) error {
	names, err := fs.Glob(folder, "*.y*ml")
	if err != nil {
		return err
	}
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		if path := filepath.Join(dir, name); name == policyFile {
			err = b.addPolicy(path, text)
		} else {
			err = b.addRules(path, text, decode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Book) addPolicy(path string, text []byte) error {
	if err := yamlfile.YAML(path, text, &b.policy); err != nil {
		return err
	}
	if s := b.Score; min(s.Strong, s.Suspicious, s.Malware, s.Decisive) < 1 {
		return fmt.Errorf("%s: strong, suspicious, malware and decisive must each be 1 or more", path)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Groups)) {
		if problem := patternProblem(b.Groups[name]); problem != "" {
			return fmt.Errorf("%s: the group %q %s", path, name, problem)
		}
	}
	return nil
}

func (b *Book) addRules(path string, text []byte, decode decoder) error {
	var rules []Rule
	if err := decode(path, text, &rules); err != nil {
		return err
	}
	for _, r := range rules {
		r.Analyst = strings.ToLower(r.Analyst)
		if problem := r.problem(); problem != "" {
			return fmt.Errorf("%s: the rule %q %s", path, r.ID, problem)
		}
		b.Rules = append(slices.DeleteFunc(b.Rules, func(earlier Rule) bool { return earlier.ID == r.ID }), r)
	}
	return nil
}

func (r Rule) problem() string {
	switch {
	case r.ID == "" || r.Claim == "" || len(r.All)+len(r.Any) == 0:
		return "needs an id, a claim, and traits under all or any"
	case !slices.Contains([]string{Static, Code, Dynamic, Network}, r.Analyst):
		return "needs an analyst: static, code, dynamic or network"
	case !(r.Confidence > 0 && r.Confidence <= 1) || r.Weight < 0:
		return "needs a confidence above 0 and up to 1, and a weight of 0 or more"
	}
	return patternProblem(slices.Concat(r.All, r.Any, r.None))
}

func patternProblem(patterns []string) string {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Sprintf("names %q, which is not a pattern; use a trait's id, with * for any run of characters", pattern)
		}
	}
	return ""
}

// BeatOf returns what an analyst covers.
func (b Book) BeatOf(analyst string) Beat {
	if own, listed := b.Analysts[analyst]; listed {
		return own
	}
	return b.OtherAnalysts
}

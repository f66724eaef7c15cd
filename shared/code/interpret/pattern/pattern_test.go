package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"unicode/utf16"
)

func unitsOf(s string) Units { return utf16.Encode([]rune(s)) }

func TestMatchesAgreeWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(count int, parts ...string) (s string) {
		for range count {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 3000 {
		source := draw(1+random.IntN(4), "a", "b+", "a*?", "[^a]", "(a|ab)", "(b{1,2})", `\d?`, `\b`, "^", "$", ".", "(?:a1)*", "|b")
		subject := draw(random.IntN(7), "a", "b", "1", " ")
		compiled, err := Compile(source, Flags{})
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		got, want := compiled.Find(unitsOf(subject), 0, false, func(int) {}), regexp.MustCompile(source).FindStringSubmatchIndex(subject)
		if !slices.Equal(got, want) {
			t.Fatalf("%s in %q gave %v, want %v", source, subject, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`(?<x>a+)(?<!b)\1[\w-]{2,}(?=\x41)`, "aaaaaA")
	f.Fuzz(func(t *testing.T, source, subject string) {
		type spent struct{}
		defer func() {
			if cause := recover(); cause != nil && cause != (spent{}) {
				t.Fatal(cause)
			}
		}()
		compiled, err := Compile(source, Flags{IgnoreCase: true, Unicode: true})
		if err != nil {
			return
		}
		left, units := 100_000, unitsOf(subject)
		bounds := compiled.Find(units, 0, false, func(steps int) {
			left -= steps
			if left < 0 {
				panic(spent{})
			}
		})
		if bounds != nil && slices.Max(bounds) > len(units) {
			t.Errorf("bounds %v", bounds)
		}
	})
}

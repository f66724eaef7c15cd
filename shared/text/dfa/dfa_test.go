package dfa

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func randomExpression(random *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "K", "é", " ", `\n`, ".", "(?s:.)", `\w`, `\S`, "[^a]", "(?i:k)", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, `\x{fffd}`, ""}
	if depth == 0 {
		return atoms[random.IntN(len(atoms))]
	}
	left, right := randomExpression(random, depth-1), randomExpression(random, random.IntN(depth))
	forms := []string{left + right, left + right, "(" + left + "|" + right + ")", "(?:" + left + ")*" + right, "(?:" + left + ")+?", "(?:" + left + "){1,3}"}
	return forms[random.IntN(len(forms))]
}

func randomText(random *rand.Rand, letters []string, length int) string {
	var text strings.Builder
	for range length {
		text.WriteString(letters[random.IntN(len(letters))])
	}
	return text.String()
}

func TestAgreesWithTheStandardMatcher(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []string{"a", "b", "k", "K", "\u212a", "é", " ", "\n", "\xff"}
	for range 3000 {
		expression := randomExpression(random, random.IntN(5))
		ours, standard := MustCompile(expression), regexp.MustCompile(expression)
		for range 20 {
			text := randomText(random, letters, random.IntN(7))
			if got := ours.MatchString(text); got != standard.MatchString(text) {
				t.Fatalf("%q in %q: got %v", expression, text, got)
			}
			if !slices.Equal(ours.FindStringIndex(text), standard.FindStringIndex(text)) {
				t.Fatalf("%q in %q: the first match differs", expression, text)
			}
			if !slices.Equal(ours.FindAll(text), standard.FindAllString(text, -1)) || ours.ReplaceAllString(text, "<$0>") != standard.ReplaceAllString(text, "<$0>") {
				t.Fatalf("%q in %q: the matches differ", expression, text)
			}
		}
	}
}

func TestStaysRightAndBoundedWhenStatesRunOut(t *testing.T) {
	const expression = `a[ab]{14}$`
	ours, standard := MustCompile(expression), regexp.MustCompile(expression)
	var searches sync.WaitGroup
	for seed := range uint64(4) {
		searches.Go(func() {
			random := rand.New(rand.NewPCG(seed, 2))
			for range 100 {
				if text := randomText(random, []string{"a", "b"}, 60); ours.MatchString(text) != standard.MatchString(text) {
					t.Errorf("wrong for %q", text)
				}
			}
		})
	}
	searches.Wait()
	if len(ours.states) != maxStates {
		t.Errorf("it has %d states, and should have stopped at %d", len(ours.states), maxStates)
	}
}

func FuzzMatchString(f *testing.F) {
	f.Add(`^(?:set \w+|.*;$)`, "set x")
	f.Fuzz(func(t *testing.T, expression, text string) {
		standard, err := regexp.Compile(expression)
		if err == nil && MustCompile(expression).MatchString(text) != standard.MatchString(text) {
			t.Errorf("%q in %q", expression, text)
		}
	})
}

package literal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/text/lazy"
)

// Pair is two values that a sentence ties to each other.
type Pair struct {
	Subject, Object Value
	// Calls is set when the subject is a function that is said to call the object.
	Calls bool
}

// In a sentence's outline each value is one letter of its kind, and its number.
const (
	anAddress, anAPI, aHost, aNumber = `⟦A\d+⟧`, `⟦F\d+⟧`, `⟦H\d+⟧`, `⟦N\d+⟧`
	apiList                          = anAPI + `(?:(?:,? (?:and then|and|or|then)|,) ` + anAPI + `)*`
)

var (
	outlined = lazy.Regexp(`⟦[AFHN](\d+)⟧`)
	// Only the plainest wordings count, since a wrong guess at what a sentence means would refuse a true one.
	pairShapes = []struct {
		shape                 func() *regexp.Regexp
		isCall, isObjectFirst bool
	}{
		{lazy.Regexp(anAddress + `\)?(?: (?:then|also|first|directly))? (?:calls|invokes) ` + apiList), true, false},
		{lazy.Regexp(apiList + ` (?:is |are )?(?:called|invoked) (?:by|from|in) (?:the )?(?:function |routine )?(?:at )?` + anAddress), true, true},
		{lazy.Regexp(anAddress + ` (?:resolves to|maps to|is the hash (?:of|for)|=|→|->) ` + anAPI), false, false},
		{lazy.Regexp(anAPI + ` \((?:hash )?` + anAddress + `\)`), false, true},
		{lazy.Regexp(aHost + `(?:,? which)? (?:resolves|resolved) to ` + aHost), false, false},
		{lazy.Regexp(aHost + ` (?:on|over|at) (?:TCP |UDP )?port ` + aNumber), false, false},
	}
)

// Pairs returns what a sentence says of which function calls which API, and of which value goes with which.
func Pairs(sentence string) (pairs []Pair) {
	ties := []string{"call", "invoke", "resolve", "maps to", "hash", "=", "→", "->", "(0x", "port "}
	if !strings.ContainsAny(sentence, "0123456789") || !slices.ContainsFunc(ties, func(tie string) bool { return strings.Contains(sentence, tie) }) {
		return nil
	}
	values := append(In(sentence), Numbers(sentence)...)
	shape := outline(sentence, values)
	for _, known := range pairShapes {
		for _, match := range known.shape().FindAllString(shape, -1) {
			var named []Value
			for _, mark := range outlined().FindAllStringSubmatch(match, -1) {
				if number, err := strconv.Atoi(mark[1]); err == nil && number < len(values) {
					named = append(named, values[number])
				}
			}
			if known.isObjectFirst {
				slices.Reverse(named)
			}
			for i := 1; i < len(named); i++ {
				pairs = append(pairs, Pair{named[0], named[i], known.isCall})
			}
		}
	}
	return pairs
}

func outline(sentence string, values []Value) string {
	letters := map[Kind]string{Address: "A", API: "F", Host: "H", Number: "N"}
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	// The longest goes first, so that a name is not taken for the start of another.
	slices.SortStableFunc(order, func(a, b int) int { return len(values[b].Text) - len(values[a].Text) })
	replacements := []string{"`", "", `"`, "", "()", "", "⟦", ""}
	for _, i := range order {
		if letter := letters[values[i].Kind]; letter != "" {
			replacements = append(replacements, values[i].Text, "⟦"+letter+strconv.Itoa(i)+"⟧")
		}
	}
	return strings.NewReplacer(replacements...).Replace(sentence)
}

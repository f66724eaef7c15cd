package debate

import (
	"math"
	"slices"
	"strings"

	"tribunal/shared/answer/claim"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/literal"
)

// sameConfidence is how far a confidence may drift in a claim that was merely reworded.
const sameConfidence = 0.051

// Compare says what a revision did to an analyst's claims.
func Compare(before, after claim.Filing) Revision {
	old, revised := before.InForce(), after.InForce()
	revision := Revision{
		Analyst: after.Analyst, Report: after.Report, Withdrawn: after.Withdrawn,
		Added: missingFrom(old, revised), Removed: missingFrom(revised, old),
	}
	revision.Changed = !covers(revised, revision.Removed) || !covers(old, revision.Added)
	revision.DroppedValues = droppedValues(revision.Removed, after)
	for _, c := range revision.Added {
		for _, id := range c.Evidence {
			cited := slices.ContainsFunc(old, func(c claim.Claim) bool { return slices.Contains(c.Evidence, id) })
			if !cited && !slices.Contains(revision.NewEvidence, id) {
				revision.NewEvidence = append(revision.NewEvidence, id)
			}
		}
	}
	return revision
}

// missingFrom returns the claims whose ids are not in the set.
func missingFrom(set, claims []claim.Claim) []claim.Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c claim.Claim) bool {
		_, found := claim.Find(set, c.ID)
		return found
	})
}

// covers reports whether each claim has a twin in the set.
func covers(set, claims []claim.Claim) bool {
	for _, c := range claims {
		if !slices.ContainsFunc(set, func(twin claim.Claim) bool { return sameSubstance(c, twin) }) {
			return false
		}
	}
	return true
}

var negation = lazy.Regexp(`(?i)\b(no|not|never|none|nothing|neither|without|cannot|unlinked|unrelated|unreachable|lacks?)\b|n't\b`)

// sameSubstance compares everything in two claims but their choice of words.
func sameSubstance(a, b claim.Claim) bool {
	return math.Abs(*a.Confidence-*b.Confidence) < sameConfidence &&
		a.IsObserved() == b.IsObserved() && slices.EqualFunc(a.Techniques(), b.Techniques(), strings.EqualFold) &&
		len(a.Indicators) == len(b.Indicators) &&
		negation().MatchString(a.Text) == negation().MatchString(b.Text) &&
		slices.Equal(distinct.Sorted(a.Evidence), distinct.Sorted(b.Evidence)) &&
		holdsValuesOf(a, b) && holdsValuesOf(b, a)
}

func holdsValuesOf(holder, other claim.Claim) bool {
	said := literal.NewText(wordsOf(holder)...)
	return !slices.ContainsFunc(literal.In(other.Text, other.Indicators...), func(v literal.Value) bool { return !said.Holds(v) })
}

func wordsOf(c claim.Claim) []string {
	words := []string{c.Text}
	for _, indicator := range c.Indicators {
		words = append(words, indicator.Value)
	}
	return words
}

// droppedValues finds the values of removed claims that the new filing neither withdraws nor mentions.
func droppedValues(removed []claim.Claim, after claim.Filing) []string {
	words := []string{after.Report}
	for _, c := range after.InForce() {
		words = append(words, wordsOf(c)...)
	}
	said := literal.NewText(words...)
	var dropped []string
	for _, c := range removed {
		if slices.ContainsFunc(after.Withdrawn, func(w claim.Withdrawal) bool { return w.ID == c.ID }) {
			continue
		}
		for _, value := range literal.In(c.Text, c.Indicators...) {
			if !said.Holds(value) && !slices.Contains(dropped, value.Text) {
				dropped = append(dropped, value.Text)
			}
		}
	}
	return dropped
}

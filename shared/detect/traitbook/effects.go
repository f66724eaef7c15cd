package traitbook

import (
	"fmt"
	"strings"

	"tribunal/shared/detect/effectpattern"
)

// Grade is the patterns of an entry of the kind Effects that weigh alike.
type Grade struct{ Name, Patterns string }

// Grades returns an entry's patterns, the weightiest first.
func (e Entry) Grades() []Grade {
	return []Grade{{"strong", e.Strong}, {"notable", e.Notable}, {"weak", e.Weak}, {"context", e.Context}}
}

// PlaceWords returns the words for which each place stands, by its name.
func (b *Book) PlaceWords() effectpattern.Places {
	places := effectpattern.Places{}
	for _, e := range b.Entries(Places) {
		name := strings.TrimPrefix(e.ID, "place.")
		places[name] = append(places[name], e.Needs[0]...)
	}
	return places
}

// checkEffects parses the user's patterns of effects.
func (b *Book) checkEffects() error {
	for _, e := range b.own {
		if kindOf(e.ID) != Effects {
			continue
		}
		patterns := strings.TrimSpace(e.Strong + "\n" + e.Notable + "\n" + e.Weak + "\n" + e.Context)
		if patterns == "" {
			return fmt.Errorf("%s: the entry %q has no pattern; add one under context, weak, notable or strong", e.place, e.ID)
		}
		places := b.PlaceWords()
		for line := range effectpattern.Lines(patterns) {
			if _, err := effectpattern.Parse(line, places); err != nil {
				return fmt.Errorf("%s: the pattern %q of %q %w", e.place, line, e.ID, err)
			}
		}
	}
	return nil
}

package offline

import (
	"slices"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/verdict"
)

// techniquesOfCommands returns the techniques that a file's commands use, which is a fact of a harmless file too.
// What only its strings or its structure hint at is left out.
func (t *turn) techniquesOfCommands(files []*examined) (stated []verdict.StatedTechnique) {
	var used []sighted
	for _, f := range files {
		used = append(used, f.find("effect.*", "observed.effect.*")...)
	}
	positions, _ := prompting.PositionsBlock.Read(t.prompt)
	for _, position := range positions {
		for _, c := range position.Claims {
			isUsed := slices.ContainsFunc(used, func(trait sighted) bool {
				return slices.Contains(trait.Techniques, c.Technique) && slices.Contains(c.Evidence, trait.entry)
			})
			if _, contradicted := t.contradiction(c.Claim); isUsed && !contradicted && !c.RuledAgainst() && len(c.Unresolved) == 0 {
				stated = append(stated, verdict.StatedTechnique{ID: c.Technique, Claims: []string{c.ID}})
			}
		}
	}
	return stated
}

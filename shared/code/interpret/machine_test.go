package interpret

import (
	"slices"
	"strconv"
	"testing"

	"tribunal/shared/code/effect"
)

func TestEachLimitEndsARunAsAGap(t *testing.T) {
	for name, work := range map[string]func(*Machine){
		"steps":  func(m *Machine) { m.Step(101) },
		"memory": func(m *Machine) { m.AllocEach(1<<62, 8) },
		"depth":  func(m *Machine) { m.Enter(); m.Enter(); m.Enter() },
	} {
		m := NewWithin("", Limits{Steps: 100, Memory: 100, Depth: 2})
		if !m.Run(func() { m.Step(1) }) || m.Run(func() { work(m) }) || len(m.Unread) != 1 {
			t.Errorf("the limit of %s gives the gaps %v", name, m.Unread)
		}
	}
}

func TestBranchesStartFromTheSameVariables(t *testing.T) {
	m := New("")
	address, flag := &Cell{Value: "https://example.org"}, &Cell{Value: false}
	adding := func(path string, goesOn bool) func() bool {
		return func() bool {
			m.Assign(address, m.Concat(address.Value, path))
			m.Assign(flag, path == "/b")
			return goesOn
		}
	}
	m.Either(adding("/a", false), adding("/b", true), adding("/c", true))
	want := []string{"https://example.org/a", "https://example.org/b", "https://example.org/c"}
	if address.Value != want[1] || !IsUnknown(flag.Value) || !slices.Equal(m.Texts, want) {
		t.Errorf("got %v and %v, with the texts %q", address.Value, flag.Value, m.Texts)
	}
}

func TestAddingToOneStringTakesLinearMemory(t *testing.T) {
	const length = 100_000
	m := NewWithin("", Limits{Steps: length, Memory: 4 * length})
	var s Value
	m.Run(func() {
		for range length {
			s = m.Concat(s, "x")
		}
	})
	if len(Text(s)) != length {
		t.Errorf("it stopped at %d bytes", len(Text(s)))
	}
}

func TestCallsDoNotCrowdOutOtherEffects(t *testing.T) {
	var r Record
	for i := range 2 * maxEffects {
		r.Note(effect.Effect{Kind: effect.Calls, Target: strconv.Itoa(i)})
	}
	if r.Note(effect.Effect{Kind: effect.Runs}) < 0 || r.Unread != nil {
		t.Errorf("a command was lost, with the gaps %v", r.Unread)
	}
	for i := range maxEffects {
		r.Note(effect.Effect{Kind: effect.Runs, Target: strconv.Itoa(i)})
	}
	if len(r.Effects) != maxEffects || r.Unread == nil {
		t.Errorf("%d effects are kept, with the gaps %v", len(r.Effects), r.Unread)
	}
}

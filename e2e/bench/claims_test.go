package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tribunal/e2e/harness"
	"tribunal/shared/answer/claim"
	"tribunal/shared/answer/objection"
	"tribunal/shared/answer/validate"
	"tribunal/shared/pipeline/workspace"
	"tribunal/specimens"
	"tribunal/specimens/documents"
	"tribunal/specimens/packages"
	"tribunal/specimens/traces"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tally counts claims, and those of them that the checks flagged.
type tally struct{ claims, flagged int }

func (t tally) share() float64 { return 100 * float64(t.flagged) / float64(max(t.claims, 1)) }
func (t tally) String() string { return fmt.Sprintf("%5.1f%% of %d", t.share(), t.claims) }

const (
	untouched     = "untouched"
	slip          = "one character wrong"
	foreign       = "another file's value"
	wrongCitation = "wrong citation"
)

type planting struct {
	t       *testing.T
	random  *rand.Rand
	sources []source
	tallies map[string]tally
	// errors holds the first few claims of each sort that the checks got wrong.
	errors map[string][]string
}

func TestPlantedErrorsInSpecimens(t *testing.T) {
	measurePlanted(t, specimenJobs(t, documents.All, packages.All), 4)
}

func specimenJobs(t *testing.T, builders ...func() ([]specimens.Specimen, error)) []harness.Job {
	report, capture := madeUpRun(t, 20)
	jobs := []harness.Job{{Name: "note.txt", Bytes: harness.Note, SandboxReport: report, Pcap: capture}}
	for _, build := range builders {
		built, err := build()
		must(t, err)
		for _, specimen := range built {
			jobs = append(jobs, harness.Job{Name: specimen.Name, Bytes: specimen.Bytes})
		}
	}
	return jobs
}

// madeUpRun returns a sandbox report and a capture with about n of each kind of event, and ten times as many calls.
func madeUpRun(t testing.TB, n int) (report, capture []byte) {
	made := traces.Run{Name: "sample"}
	for i := range n {
		host, file := fmt.Sprintf("node%d.relay.example", i), fmt.Sprintf(`C:\Users\Public\Local Cache\part%d\update%d.exe`, i, i)
		made.Lookups = append(made.Lookups, traces.Lookup{Name: host, Address: fmt.Sprint("203.0.113.", 3+i*7%250)})
		made.Requests = append(made.Requests, traces.Request{URL: fmt.Sprintf("http://%s/gate/%d.php?id=%d", host, i, i*977), Repeat: 3, Every: time.Minute})
		made.Registry = append(made.Registry, traces.RegistryWrite{Key: fmt.Sprintf(`HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run\Helper%d`, i), Value: file})
		made.Dropped = append(made.Dropped, traces.File{Path: file})
		for j := range 10 {
			made.Calls = append(made.Calls, traces.Call{API: "NtWriteFile", Arguments: []traces.Argument{{Name: "HandleName", Value: file}, {Name: "Length", Value: fmt.Sprint(512 * j)}}})
		}
	}
	report, err := made.CAPEReport()
	must(t, err)
	capture, err = made.Capture()
	must(t, err)
	return report, capture
}

func packed(t testing.TB, p *harness.Pipeline, job harness.Job) *validate.Checker {
	checker, err := workspace.With(t.Context(), p.Site, p.Create(job), func(w *workspace.Workspace) (*validate.Checker, error) {
		bench := workspace.Bench{Workspace: w, Runner: p.Runner}
		must(t, bench.Route(t.Context()))
		must(t, bench.Pack(t.Context(), false))
		return w.Checker(t.Context())
	})
	must(t, err)
	return checker
}

// measurePlanted writes up to each true claims for every kind of value in every file, and plants three errors in each.
func measurePlanted(t *testing.T, jobs []harness.Job, each int) {
	seed, _ := strconv.ParseUint(os.Getenv("TRIBUNAL_SEED"), 10, 64)
	m := planting{t: t, random: rand.New(rand.NewPCG(seed, 1)), tallies: map[string]tally{}, errors: map[string][]string{}}
	p := harness.New(t)
	var checkers []*validate.Checker
	for _, job := range jobs {
		checker := packed(t, p, job)
		checkers, m.sources = append(checkers, checker), append(m.sources, readSource(job.Name, checker.Evidence))
	}
	for i, s := range m.sources {
		m.plantRelations(checkers[i], s, each)
		for _, k := range kinds {
			for _, j := range m.random.Perm(len(s.facts[k]))[:min(each, len(s.facts[k]))] {
				m.plant(checkers[i], s, s.facts[k][j])
			}
		}
	}
	m.report(seed)
}

func (m *planting) plant(checker *validate.Checker, s source, truth fact) {
	// Half of the claims name a second true value, from an entry that they also cite.
	rest, alsoCited := pick(m.random, prose...), []string{}
	if others := s.facts[pick(m.random, kinds...)]; len(others) > 0 && m.random.IntN(2) == 0 {
		second := pick(m.random, others...)
		rest, alsoCited = " "+m.sentence(second.kind, second.text, s)+rest, []string{second.entry}
	}
	try := func(sort, value, entry string) {
		cited := append([]string{entry}, alsoCited...)
		if sort != untouched && slices.ContainsFunc(cited, func(id string) bool { return !s.surelyLacks(id, truth.kind, value) }) {
			return
		}
		if _, err := netip.ParseAddr(value); truth.kind == ip && err != nil {
			return
		}
		text := m.sentence(truth.kind, value, s)
		// A true part that is flagged must not pass for a catch.
		if rest != "" && sort != untouched && len(unsupported(checker, rest, cited)) > 0 {
			return
		}
		m.count(sort, truth.kind, fmt.Sprintf("%s %v: %s", s.name, cited, text+rest), unsupported(checker, text+rest, cited))
	}
	try(untouched, truth.text, truth.entry)
	for range 10 {
		if wrong := slipped(m.random, truth.kind, truth.text); wrong != truth.text {
			try(slip, wrong, truth.entry)
			break
		}
	}
	if others := pick(m.random, m.sources...).facts[truth.kind]; len(others) > 0 {
		try(foreign, pick(m.random, others...).text, truth.entry)
	}
	try(wrongCitation, truth.text, pick(m.random, slices.Sorted(maps.Keys(s.texts))...))
}

func (m *planting) sentence(k kind, value string, s source) string {
	return fmt.Sprintf(pick(m.random, sentences[k]...), written(m.random, k, value, s.imageBase))
}

func unsupported(checker *validate.Checker, text string, cited []string) []objection.Finding {
	return slices.DeleteFunc(checker.Claim(claim.Claim{ID: "a-1", Statement: harness.Claim(text, cited...)}, nil), func(raised objection.Finding) bool {
		return raised.Code != objection.ValueNotInEvidence
	})
}

func (m *planting) count(sort string, k kind, text string, findings []objection.Finding) {
	group := "planted"
	if sort == untouched {
		group = untouched
	}
	for _, key := range slices.Compact([]string{group, sort, group + string(k)}) {
		m.tallies[key] = tally{m.tallies[key].claims + 1, m.tallies[key].flagged + min(1, len(findings))}
	}
	if key := sort + ", " + string(k); (len(findings) > 0) == (sort == untouched) && len(m.errors[key]) < 4 {
		if len(findings) > 0 {
			text += " => " + findings[0].Message
		}
		m.errors[key] = append(m.errors[key], text)
	}
}

func (m *planting) report(seed uint64) {
	var table strings.Builder
	for _, k := range append([]kind{decimal, pairing}, kinds...) {
		fmt.Fprintf(&table, "\n%-22s caught %s, wrongly flagged %s", k, m.tallies["planted"+string(k)], m.tallies[untouched+string(k)])
	}
	for _, sort := range []string{slip, foreign, wrongCitation} {
		fmt.Fprintf(&table, "\n%-22s caught %s", sort, m.tallies[sort])
	}
	for _, key := range slices.Sorted(maps.Keys(m.errors)) {
		fmt.Fprintf(&table, "\nmisjudged (%s):\n  %s", key, strings.Join(m.errors[key], "\n  "))
	}
	caught, flagged := m.tallies["planted"], m.tallies[untouched]
	m.t.Logf("%d files, seed %d: caught %s, wrongly flagged %s%s", len(m.sources), seed, caught, flagged, &table)
	if caught.share() < 98 || flagged.share() > 2 {
		m.t.Error("at least 98% must be caught, and at most 2% wrongly flagged")
	}
}

package custody_test

import (
	"testing"

	"tribunal/e2e/rig"
	"tribunal/shared/service/custody"
	"tribunal/shared/service/intake"
	"tribunal/shared/service/queue"
	"tribunal/shared/service/search"
)

func TestWhatWasOnlySeenIsFoundUntilAPurge(t *testing.T) {
	r := rig.New(t, queue.Config{})
	archive := rig.Zip(t, "docs/Minutes.txt", "See https://wiki.example.org/minutes for the rest.", "other.txt", "Nothing.")
	r.Analyse(archive, intake.Submission{Name: "notes.zip"})
	r.Analyse("another note", intake.Submission{})
	expect := func(want int) {
		t.Helper()
		for _, value := range []string{"hxxps://wiki[.]example[.]org/minutes", "WIKI.example.org", "minutes.txt"} {
			if page, err := r.Index.List(t.Context(), search.Filter{Seen: value}); err != nil || len(page.Runs) != want {
				t.Errorf("%s: %d runs, want %d: %v", value, len(page.Runs), want, err)
			}
		}
	}
	expect(1)
	_, err := r.Custody.Purge(t.Context(), custody.PurgeRequest{SHA256: digest(archive), Reason: "sent by mistake", By: "officer"})
	rig.Must(t, err)
	expect(0)
}

package search

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/sightings"
	"tribunal/shared/ioc"
	"tribunal/shared/service/review"
	"tribunal/shared/store"
)

// maxSeen bounds, for one run, the values that are indexed, and apart from them the names of inner files.
const maxSeen = 1000

// seenTerms gives the terms of what a run's evidence holds, published or not.
func (x *Index) seenTerms(ctx context.Context, runID string, entries []ledger.Entry, members review.Members) ([]string, error) {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if entry.OutputRef == "" {
			continue
		}
		output, err := store.ReadBlob(ctx, x.stores.Blobs, ledger.BlobKey(runID, entry.OutputRef))
		// The working files may have expired. What was indexed before stays.
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		entries[i].Output = output
	}
	var names []string
	for _, member := range members.Entries {
		if len(member.Path) > 0 {
			names = append(names, path.Base(strings.ReplaceAll(member.Path[len(member.Path)-1], `\`, "/")))
		}
	}
	values := append(identitiesIn(entries), sightedIn(entries)...)
	return append(firstTerms(values), firstTerms(names)...), nil
}

func firstTerms(values []string) (terms []string) {
	known := map[string]bool{"": true}
	for _, value := range values {
		if !known[value] && len(terms) < maxSeen {
			known[value] = true
			terms = append(terms, term(bySeen, value))
		}
	}
	return terms
}

// sightedIn puts first the values whose role is known, and last the noise.
func sightedIn(entries []ledger.Entry) []string {
	var cast, held, noise []string
	for _, seen := range sightings.Gather(entries) {
		list := &held
		switch {
		case seen.IsLookAlike():
			continue
		case seen.Role != "":
			list = &cast
		case seen.Noise != "" && ioc.Host(seen.Indicator) == "":
			continue
		case seen.Noise != "":
			list = &noise
		}
		*list = append(*list, seen.Value, ioc.Host(seen.Indicator))
	}
	return slices.Concat(cast, held, noise)
}

// identitiesIn returns the import hashes and the signers. A signer is found by its whole name and by its common name.
func identitiesIn(entries []ledger.Entry) (values []string) {
	for _, entry := range entries {
		var output struct {
			Imphash    string
			Signatures []struct{ Signer string }
		}
		if entry.Tool != "hashes" && entry.Tool != "signing_info" || json.Unmarshal(entry.Output, &output) != nil {
			continue
		}
		values = append(values, output.Imphash)
		for _, signature := range output.Signatures {
			_, common, _ := strings.Cut(signature.Signer, "CN=")
			common, _, _ = strings.Cut(common, ",")
			values = append(values, signature.Signer, common)
		}
	}
	return values
}

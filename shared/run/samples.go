package run

import (
	"context"
	"errors"
	"strings"
	"time"

	"tribunal/shared/store"
	"tribunal/shared/version"
)

// AllSamples is the partition of Stored records, in the order of their digests.
const AllSamples = "samples"

const sampleRunPrefix = "run#"

// Stored is the record of a submitted file whose bytes are kept. Rescans and expiry walk these.
type Stored struct {
	Version int    `json:"version"`
	SHA256  string `json:"sha256"`
	// Received is when it last arrived. A rescan is no arrival.
	Received time.Time `json:"received"`
	// RunID is its latest run with a verdict or, if none has one, its latest sealed run.
	RunID      string    `json:"run_id,omitempty"`
	RunCreated time.Time `json:"run_created,omitzero"`
	HasVerdict bool      `json:"has_verdict,omitempty"`
}

// StoredKey is where a sample's Stored record stands.
func StoredKey(sha256 string) store.Key { return store.Key{Partition: AllSamples, Sort: sha256} }

var errStale = errors.New("nothing newer")

func (s Store) updateStored(ctx context.Context, sha256 string, change func(*Stored) bool) error {
	if sha256 == "" {
		return nil
	}
	_, err := store.Update(ctx, s.Records, StoredKey(sha256), func(stored *Stored) error {
		if err := version.CheckFormat("the record of sample "+sha256, stored.Version, FormatVersion); err != nil {
			return err
		}
		if !change(stored) {
			return errStale
		}
		stored.Version = FormatVersion
		return nil
	})
	if errors.Is(err, errStale) {
		return nil
	}
	return err
}

// Received notes that a run's file has arrived, which starts its retention anew.
func (s Store) Received(ctx context.Context, r Run) error {
	return s.updateStored(ctx, r.Submitted.SHA256, func(stored *Stored) bool {
		if stored.SHA256 != "" && (r.Previous != nil || !r.Created.After(stored.Received)) {
			return false
		}
		stored.SHA256, stored.Received = r.Submitted.SHA256, r.Created
		return true
	})
}

// Analysed makes a sealed run the one that rescans compare with, unless a better one is.
func (s Store) Analysed(ctx context.Context, r Run) error {
	return s.updateStored(ctx, r.Submitted.SHA256, func(stored *Stored) bool {
		hasVerdict := r.Status == Completed
		better := hasVerdict && !stored.HasVerdict || hasVerdict == stored.HasVerdict && r.Created.After(stored.RunCreated)
		if stored.SHA256 == "" || !better {
			return false
		}
		stored.RunID, stored.RunCreated, stored.HasVerdict = r.ID, r.Created, hasVerdict
		return true
	})
}

// Unanalysed notes that a run is gone, so that rescans no longer compare with it.
func (s Store) Unanalysed(ctx context.Context, r Run) error {
	return s.updateStored(ctx, r.Submitted.SHA256, func(stored *Stored) bool {
		if stored.RunID != r.ID {
			return false
		}
		*stored = Stored{SHA256: stored.SHA256, Received: stored.Received}
		return true
	})
}

// links are the records through which a run is found from its files.
func links(r Run) []store.Key {
	var keys []store.Key
	if r.Submitted.SHA256 != "" {
		keys = append(keys, SampleLink(r.Submitted.SHA256, r.ID))
	}
	if r.Wrapped() && r.Sample.SHA256 != "" {
		keys = append(keys, SampleLink(r.Sample.SHA256, r.ID))
	}
	for _, digest := range r.Inputs.Attachments() {
		keys = append(keys, store.Key{Partition: AttachmentPartition(digest), Sort: r.ID})
	}
	return keys
}

// SampleLink is the record that ties a sample to one of its runs.
func SampleLink(sha256, id string) store.Key {
	return store.Key{Partition: SamplePartition(sha256), Sort: sampleRunPrefix + id}
}

// Attachments lists the digests of the attachments.
func (i Inputs) Attachments() []string { return strings.Fields(i.SandboxReport + " " + i.Pcap) }

// Link makes a run findable from its sample, its wrapper and its attachments.
func (s Store) Link(ctx context.Context, r Run) error {
	for _, key := range links(r) {
		if err := store.PutJSON(ctx, s.Records, key, r.ID); err != nil {
			return err
		}
	}
	return nil
}

// OfSample lists the runs of a file, whether it came bare or wrapped, oldest first. Some may have no record.
func (s Store) OfSample(ctx context.Context, sha256 string) ([]string, error) {
	return store.QueryJSON[string](ctx, s.Records, store.Query{Partition: SamplePartition(sha256), Prefix: sampleRunPrefix})
}

// Package intake checks submissions, stores their files, and gives each a new run or one that it can share.
package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/run"
	"tribunal/shared/run/team"
	"tribunal/shared/sample"
	"tribunal/shared/service/internal/schema"
	"tribunal/shared/service/mistake"
	"tribunal/shared/service/notify"
	"tribunal/shared/service/queue"
	"tribunal/shared/service/rulestore"
	"tribunal/shared/service/search"
	"tribunal/shared/store"
	"tribunal/shared/text/printable"
)

// Desk takes submissions. service.New makes one.
type Desk struct {
	workspace.Site
	Config   queue.Config
	Queue    *queue.Queue
	Index    *search.Index
	Notifier *notify.Notifier
	Rules    *rulestore.Store
	// Services describes what the host has, outside its home, that can change a result: remote engines, a sandbox.
	Services string
	Now      func() time.Time

	stock team.Stock
}

// Submit stores a file and queues its run. The same bytes under the same reuseKey
// share the run that is under way, or that ended with a lasting verdict. A file over the size limit is refused on
// the record; any other mistake is a *mistake.Error, and leaves no run.
func (d *Desk) Submit(ctx context.Context, s Submission) (Receipt, error) {
	t, settings, err := d.check(s)
	if err != nil {
		return Receipt{}, err
	}
	if s.Body != nil {
		size, err := sizeOf(s.Body)
		if err != nil {
			return Receipt{}, err
		}
		if reason := d.tooLarge(size); reason != "" {
			return d.Refuse(ctx, s, size, reason)
		}
	}
	r, err := d.keepAll(ctx, s)
	if err != nil {
		return Receipt{}, err
	}
	r.Settings, r.Custody, r.Previous, r.Status, r.Created = settings, s.Custody, s.Previous, run.Queued, d.Now()
	rules, err := d.Rules.Current(ctx)
	if err != nil {
		return Receipt{}, err
	}
	request := schema.Digest(r.Submitted.SHA256, t.Name, s.Settings, r.Inputs, s.Passwords, s.Custody.CaseID, s.Force)
	r.Inputs.RuleDirs, r.Inputs.RulesDigest = rules.Dirs, rules.Digest
	r.ID, err = d.once(ctx, s, request, func() (string, error) { return d.choose(ctx, r, t, s) })
	if err != nil {
		return Receipt{}, err
	}
	created, err := d.create(ctx, r, t, s.Passwords)
	if err != nil {
		return Receipt{}, err
	}
	if err := d.deliver(ctx, r, s); err != nil {
		return Receipt{}, err
	}
	d.Queue.Admit(ctx)
	r, err = d.Runs().Get(ctx, r.ID)
	return Receipt{Run: r, Reused: !created}, err
}

// tooLarge says why a file of the size is refused, or is empty.
func (d *Desk) tooLarge(size int64) string {
	if size <= d.Config.MaxSampleBytes {
		return ""
	}
	return fmt.Sprintf("the file has %d bytes, over the limit of %d; raise the limit, or submit the part that matters", size, d.Config.MaxSampleBytes)
}

// Refuse records that a submission will not be analysed, tags its objects and announces it. It reads no Body.
func (d *Desk) Refuse(ctx context.Context, s Submission, size int64, reason string) (Receipt, error) {
	now := d.Now()
	file := sample.Sample{Name: s.name(), Size: size}
	r := run.Run{
		Status: run.Refused, Reason: printable.Clip(reason, 2*MaxTextBytes), Created: now, Finished: now, Submitted: file, Sample: file,
		Team: printable.Clip(cmp.Or(s.Team, d.Config.Team), 100), Custody: s.Custody,
	}
	r.Custody.CaseID = printable.Clip(r.Custody.CaseID, MaxTextBytes)
	s.Custody = r.Custody
	var err error
	if r.ID, err = d.once(ctx, s, schema.Digest(file), func() (string, error) { return run.NewID(now), nil }); err != nil {
		return Receipt{}, err
	}
	err = d.Runs().Create(ctx, r)
	receipt := Receipt{Reused: errors.Is(err, store.ErrConflict)}
	if err = store.Ignoring(store.ErrConflict, err); err == nil {
		err = d.deliver(ctx, r, s)
	}
	if err == nil {
		receipt.Run, err = d.Runs().Get(ctx, r.ID)
	}
	return receipt, err
}

func (d *Desk) keep(ctx context.Context, body io.ReadSeeker, digest string, keyOf func(string) string) (string, int64, error) {
	if body != nil {
		return workspace.Keep(ctx, d.Blobs, body, keyOf)
	}
	if digest == "" {
		return "", 0, nil
	}
	digest, err := mistake.ParseSHA256(digest)
	if err != nil {
		return "", 0, err
	}
	info, err := d.Blobs.Stat(ctx, keyOf(digest))
	if errors.Is(err, store.ErrNotFound) {
		err = mistake.NotFound("the file %s is not stored; submit its bytes", digest)
	}
	return digest, info.Size, err
}

// choose names the run that answers a request. The run may not exist yet: whoever comes first creates it.
func (d *Desk) choose(ctx context.Context, r run.Run, t team.Team, s Submission) (string, error) {
	same, err := d.reuseKey(r, t, s.Passwords)
	if err != nil {
		return "", err
	}
	key := store.Key{Partition: run.SamplePartition(r.Submitted.SHA256), Sort: search.ReusePrefix + same}
	id, err := store.Update(ctx, d.Records, key, func(id *string) error {
		if *id != "" && !s.Force {
			earlier, err := d.Runs().Get(ctx, *id)
			if err = store.Ignoring(store.ErrNotFound, err); err != nil {
				return err
			}
			if earlier.ID == "" || answers(earlier) {
				return store.ErrUnchanged
			}
		}
		*id = run.NewID(r.Created)
		return nil
	})
	return id, store.Ignoring(store.ErrUnchanged, err)
}

// create records the run, or adds this submission's name and urgency to the one that has its id.
func (d *Desk) create(ctx context.Context, r run.Run, t team.Team, passwords []string) (bool, error) {
	_, err := d.Runs().Get(ctx, r.ID)
	if errors.Is(err, store.ErrNotFound) {
		// Its place in line comes first, so that no crash leaves a queued run without one.
		if err := d.Queue.Enqueue(ctx, r); err != nil {
			return false, err
		}
		if _, err = workspace.Create(ctx, d.Stores, r, t, passwords); err == nil {
			return true, nil
		}
	}
	if err = store.Ignoring(store.ErrConflict, err); err != nil {
		return false, err
	}
	return false, d.join(ctx, r)
}

const maxOtherNames = 20

func (d *Desk) join(ctx context.Context, late run.Run) error {
	shared, err := d.Runs().Update(ctx, late.ID, func(r *run.Run) error {
		name := late.Submitted.Name
		newName := name != "" && name != r.Submitted.Name && !slices.Contains(r.OtherNames, name) && len(r.OtherNames) < maxOtherNames
		if newName {
			r.OtherNames = append(r.OtherNames, name)
		}
		if late.Urgent && !r.Urgent && !r.Status.Final() {
			r.Urgent = true
		} else if !newName {
			return store.ErrUnchanged
		}
		return nil
	})
	if err = store.Ignoring(store.ErrUnchanged, err); err != nil {
		return err
	}
	if late.Urgent && (shared.Status == run.Queued || shared.Status == run.Deferred) {
		if err := d.Queue.Requeue(ctx, shared); err != nil {
			return err
		}
	}
	return d.Runs().Received(ctx, late)
}

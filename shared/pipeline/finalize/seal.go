package finalize

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tribunal/shared/agent/filings"
	"tribunal/shared/report/bundle"
	"tribunal/shared/tools"

	"golang.org/x/sync/errgroup"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/report"
	"tribunal/shared/report/export"
	"tribunal/shared/report/finished"
	"tribunal/shared/run"
	"tribunal/shared/store"
)

// Seal stores a run's bundle, with the seal last: a bundle without one was never finished. Once the seal
// is there, Seal changes nothing.
func Seal(ctx context.Context, w *workspace.Workspace, signer seal.Signer, d finished.Run) error {
	prefix := run.BundlePrefix(w.Run.ID)
	if _, err := w.Blobs.Stat(ctx, prefix+seal.FileName); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	lines, chain := w.Ledger.Stored()
	files, err := render(ctx, w, d)
	if err != nil {
		return err
	}
	files[seal.LedgerName] = nil
	for _, line := range lines {
		files[seal.LedgerName] = append(append(files[seal.LedgerName], line...), '\n')
	}
	digests := map[string]string{}
	var storing errgroup.Group
	storing.SetLimit(8)
	for name, content := range files {
		digests[name] = ledger.Digest(content)
		storing.Go(func() error { return w.Blobs.Put(ctx, prefix+name, bytes.NewReader(content)) })
	}
	if err := storing.Wait(); err != nil {
		return fmt.Errorf("writing the bundle: %w", err)
	}
	subject := seal.Bundle{RunID: w.Run.ID, SampleSHA256: w.Run.Sample.SHA256, LedgerHead: chain.Head.String(), LedgerLength: chain.Length}
	envelope, err := seal.Sign(ctx, signer, seal.BundleType, subject, digests)
	if err != nil {
		return err
	}
	if err := w.Blobs.Create(ctx, prefix+seal.FileName, bytes.NewReader(envelope)); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

func render(ctx context.Context, w *workspace.Workspace, d finished.Run) (map[string][]byte, error) {
	files, problems, err := export.Files(d)
	if err != nil {
		return nil, fmt.Errorf("writing the exports: %w", err)
	}
	for _, problem := range problems {
		d.Summary.Validation.Leave(finished.Raised{Speaker: model.Speaker{Stage: "seal", Agent: ledger.Pipeline}, Finding: problem})
	}
	pages, err := report.Files(d, export.DraftsAmong(files))
	if err != nil {
		return nil, fmt.Errorf("writing the report: %w", err)
	}
	maps.Copy(files, pages)
	for _, entry := range d.Evidence {
		if entry.OutputRef != "" {
			files[entry.OutputRef] = entry.Output
		}
	}
	return files, errors.Join(
		addJSON(files, bundle.VerdictFile, d.Verdict), addJSON(files, bundle.ClaimsFile, d.Claims), addJSON(files, bundle.DebateFile, d.Debate),
		addJSON(files, bundle.SummaryFile, d.Summary), addJSON(files, bundle.TeamFile, w.Team), addTranscripts(ctx, files, w, d.Summary.Conversations),
	)
}

func addTranscripts(ctx context.Context, files map[string][]byte, w *workspace.Workspace, conversations []finished.Conversation) error {
	c, err := w.Case(ctx)
	if err != nil {
		return err
	}
	if offline := slices.DeleteFunc(c.Results, func(result filings.Result) bool { return result.Model != model.Offline }); len(offline) > 0 {
		if files[bundle.OfflineFile], err = tools.Encode(offline); err != nil {
			return err
		}
	}
	for _, conversation := range conversations {
		if conversation.Model == model.Offline {
			continue
		}
		transcript, err := w.Journal().Transcript(ctx, conversation.Speaker)
		if errors.Is(err, store.ErrNotFound) {
			continue // its model could not be reached, as the summary says
		}
		if err := errors.Join(err, addJSON(files, bundle.TranscriptFile(conversation.Speaker), transcript)); err != nil {
			return err
		}
	}
	return nil
}

func addJSON[T any](files map[string][]byte, name string, value T) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	files[name] = buffer.Bytes()
	return err
}

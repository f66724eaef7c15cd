// Package home opens the folder of local state, and wires it to the pipeline and the service.
package home

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"time"

	"tribunal/cmd/tribunal/internal/dropfolder"
	"tribunal/functions/api"
	"tribunal/shared/evidence/seal"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/service"
	"tribunal/shared/service/custody"
	"tribunal/shared/service/notify"
	"tribunal/shared/service/queue"
	"tribunal/shared/service/rescan"
	"tribunal/shared/store/folder"
	"tribunal/shared/store/sqlite"
	"tribunal/shared/tools"
	"tribunal/shared/tools/catalog"
	"tribunal/shared/tools/confine"
	"tribunal/shared/tools/engine"
	"tribunal/shared/tools/mcpclient"
	"tribunal/shared/tools/worker"
)

// What a home holds.
const (
	DatabaseFile   = "tribunal.db"
	BlobsFolder    = "blobs"
	SigningKeyFile = "signing-key.pem"
)

// Local is an open home.
type Local struct {
	*workspace.Host
	// Folder is the blobs, as the files that they are.
	Folder *folder.Blobs

	log      *slog.Logger
	database *sqlite.DB
	pool     *worker.Pool
}

// Catalog returns the tools of this machine.
func Catalog(ctx context.Context, dir string) (tools.Catalog, error) {
	served, err := mcpclient.Tools(ctx, dir)
	if err != nil {
		return nil, err
	}
	return catalog.New(engine.Tools(), served)
}

// Open opens a home, whose warnings go to log. The caller closes it.
func Open(ctx context.Context, dir string, log io.Writer) (*Local, error) {
	all, err := Catalog(ctx, dir)
	if err != nil {
		return nil, err
	}
	key, keyErr := seal.LoadOrCreateKey(filepath.Join(dir, SigningKeyFile))
	blobs, blobsErr := folder.Open(filepath.Join(dir, BlobsFolder))
	models, modelsErr := modelAccess(dir)
	detonator, sandboxErr := sandboxAccess()
	if err := errors.Join(keyErr, blobsErr, modelsErr, sandboxErr); err != nil {
		return nil, err
	}
	database, err := sqlite.Open(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	pool := NewWorkers(all)
	stores := workspace.Stores{Records: database.Table("records"), LedgerTable: database.Table("ledger"), Blobs: blobs}
	site := workspace.Site{Stores: stores, Tools: all, Home: dir}
	return &Local{
		Host:     &workspace.Host{Site: site, ModelAccess: models, SandboxAccess: detonator, Runner: pool, Signer: key},
		Folder:   blobs,
		log:      slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelWarn})),
		database: database,
		pool:     pool,
	}, nil
}

// Confinement says what is in force in the home's workers.
func (l *Local) Confinement(ctx context.Context) (confine.State, error) {
	return l.pool.Confinement(ctx, worker.File{Inputs: tools.Inputs{Home: l.Home}})
}

// Close ends the home's workers, and closes its database.
func (l *Local) Close() {
	l.pool.Close()
	l.database.Close()
}

// Service returns the home's service, whose workflows the executor runs.
func (l *Local) Service(config queue.Config, executions queue.Executions, rescans rescan.Starter) *service.Service {
	return service.New(l.Host, config, service.Parts{
		Executions: executions,
		Rescans:    rescans,
		Announcer:  notify.Nobody{},
		Objects:    dropfolder.Objects{Blobs: l.Folder},
		CustodyKey: l.Signer,
		Services:   services(),
		Log:        l.log,
		Clock:      time.Now,
	})
}

// API returns the home's API. Whoever reaches it acts as the user.
func (l *Local) API(s *service.Service, channel, user string) http.Handler {
	caller := func(context.Context) string { return user }
	return api.New(api.Config{Service: s, Site: l.Site, SealKey: l.Signer, Caller: caller, Channel: channel, Scrub: l.database.Scrub})
}

// Tidy deletes what has expired.
func (l *Local) Tidy(ctx context.Context, keeper *custody.Keeper) error {
	_, err := keeper.Expire(ctx)
	return errors.Join(err, api.ClearUploads(ctx, l.Blobs, time.Now()), l.database.Scrub(ctx))
}

// Package sqlite keeps records in one SQLite file, which several processes may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"tribunal/shared/store"
	"tribunal/shared/store/diskfull"
)

const schemaVersion = 1

// Keys are blobs so that they sort by their bytes, as DynamoDB's do.
const schema = `CREATE TABLE IF NOT EXISTS records (
	table_name    TEXT    NOT NULL,
	partition_key BLOB    NOT NULL,
	sort_key      BLOB    NOT NULL,
	revision      INTEGER NOT NULL,
	value         BLOB    NOT NULL,
	PRIMARY KEY (table_name, partition_key, sort_key)
)`

// busyTimeout is how long a call waits for another process to finish writing.
const busyTimeout = 30 * time.Second

// DB is an open file of records. It is safe for concurrent use.
type DB struct {
	path       string
	sql        *sql.DB
	statements statements
}

// Open opens the file, and creates it and its folder if they are missing.
func Open(path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("making the folder for records: %w", err)
	}
	handle, err := sql.Open("sqlite", address(path))
	if err != nil {
		return nil, err
	}
	// Goroutines queue for one connection, which is faster than polling SQLite's lock.
	handle.SetMaxOpenConns(1)
	db := &DB{path: path, sql: handle}
	// SQLite does not wait when two processes switch a new file to WAL at once.
	deadline := time.Now().Add(busyTimeout)
	for err = db.prepare(); code(err) == codes.SQLITE_BUSY && time.Now().Before(deadline); err = db.prepare() {
		time.Sleep(5 * time.Millisecond)
	}
	if err == nil {
		db.statements, err = prepareStatements(handle)
	}
	if err != nil {
		return nil, errors.Join(db.explain(err), handle.Close())
	}
	return db, nil
}

// address is a URI, so that a ? or # in the path stays part of it.
func address(path string) string {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if !strings.HasPrefix(uri.Path, "/") {
		uri.Path = "/" + uri.Path
	}
	uri.RawQuery = url.Values{"_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
		"synchronous(NORMAL)",
		"secure_delete(ON)",
	}}.Encode()
	return uri.String()
}

// prepare may run any number of times, in any number of processes at once.
func (db *DB) prepare() error {
	var version int
	if err := db.sql.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > schemaVersion {
		return fmt.Errorf("its format is version %d, and this program reads up to %d; upgrade Tribunal", version, schemaVersion)
	}
	if version == schemaVersion {
		return nil
	}
	_, err := db.sql.Exec(fmt.Sprintf("PRAGMA journal_mode = WAL; %s; PRAGMA user_version = %d", schema, schemaVersion))
	return err
}

// Table returns the records under one name. A table needs no creating.
func (db *DB) Table(name string) store.Records { return table{db, name} }

// Scrub empties the write-ahead log, after which no file holds a value that was deleted or replaced.
func (db *DB) Scrub(ctx context.Context) error {
	for deadline := time.Now().Add(busyTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var busy, logged, moved int
		err := db.sql.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &moved)
		if err != nil || busy == 0 {
			return db.explain(err)
		}
	}
	return db.explain(errors.New("deleted values are still in the log, which another process is using; stop it and try again"))
}

// Close releases the file.
func (db *DB) Close() error { return db.explain(db.sql.Close()) }

func (db *DB) explain(err error) error {
	if err == nil {
		return nil
	}
	remedy := ""
	switch code(err) {
	case codes.SQLITE_FULL:
		err = fmt.Errorf("%w; %w", err, diskfull.ErrFull)
	case codes.SQLITE_IOERR: // which is also what a full disk gives when the shared-memory file grows
		remedy = "; if the disk is full, free some space, and otherwise check that it is a local one"
	case codes.SQLITE_BUSY:
		remedy = "; another process holds the file, so try again when it has finished"
	case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
		remedy = "; restore the file from a backup, or move it away to start afresh"
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY:
		remedy = "; check that you may write the file and its folder"
	}
	return fmt.Errorf("records in %s: %w%s", db.path, err, remedy)
}

// code is SQLite's primary result code, or zero for any other error.
func code(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

package sqlite

import "database/sql"

// statements are compiled once, which takes longer than most of them take to run.
// Those of one record take the table, partition and sort key as ?1, ?2 and ?3, and a value as ?4.
type statements struct {
	get, ascending, descending, create, replace, put, remove *sql.Stmt
}

func prepareStatements(handle *sql.DB) (all statements, err error) {
	const (
		whereKey = ` WHERE table_name = ?1 AND partition_key = CAST(?2 AS BLOB) AND sort_key = CAST(?3 AS BLOB)`
		insert   = `INSERT INTO records VALUES (?1, CAST(?2 AS BLOB), CAST(?3 AS BLOB), 1, coalesce(?4, x''))`
		between  = `SELECT sort_key, value, revision FROM records
			WHERE table_name = ? AND partition_key = CAST(? AS BLOB) AND sort_key >= CAST(? AS BLOB) AND sort_key < CAST(? AS BLOB)`
		// With a bare parameter here, SQLite would compile the statement again for each value.
		limit = `LIMIT CAST(? AS INTEGER)`
	)
	for statement, text := range map[**sql.Stmt]string{
		&all.get:        `SELECT value, revision FROM records` + whereKey,
		&all.ascending:  between + ` ORDER BY sort_key ASC ` + limit,
		&all.descending: between + ` ORDER BY sort_key DESC ` + limit,
		&all.create:     insert + ` ON CONFLICT DO NOTHING`,
		&all.replace:    `UPDATE records SET value = coalesce(?4, x''), revision = revision + 1` + whereKey + ` AND revision = ?5`,
		&all.put:        insert + ` ON CONFLICT DO UPDATE SET value = excluded.value, revision = 1`,
		&all.remove:     `DELETE FROM records` + whereKey,
	} {
		if *statement, err = handle.Prepare(text); err != nil {
			break
		}
	}
	return all, err
}

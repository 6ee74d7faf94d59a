package sqlitestore

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// pruneBatch is how many runs one transaction deletes. Live runs write between two batches.
const pruneBatch = 200

// Prune deletes the final runs that were last updated before a time, and counts them. Their space is reused.
// It leaves those that only a later version can read.
func (s *Store) Prune(ctx context.Context, before time.Time) (int, error) {
	var ids []string
	err := s.each(ctx, func(rows *sql.Rows) error {
		var id string
		var status graph.Status
		var updated int64
		err := rows.Scan(&id, &status, &updated)
		if status.Final() && time.Unix(0, updated).Before(before) {
			ids = append(ids, id)
		}
		return err
	}, "SELECT id, status, updated FROM runs WHERE format <= ?", event.LatestFormat)
	if err != nil {
		return 0, err
	}

	total := 0
	for batch := range slices.Chunk(ids, pruneBatch) {
		if ctx.Err() != nil {
			return total, ctx.Err()
		}
		var deleted int
		err := s.writer.do(func() error {
			deleted = 0
			for _, id := range batch {
				gone, err := s.deleteRun(id, before)
				if err != nil {
					return err
				}
				if gone {
					deleted++
				}
			}
			return nil
		})
		if err != nil {
			return total, s.explain(err)
		}
		total += deleted
	}
	return total, nil
}

// deleteRun deletes a run, unless it has been taken up since it was chosen. It is part of a change.
func (s *Store) deleteRun(id string, before time.Time) (bool, error) {
	w := s.writer
	var run, updated int64
	if holder, _, err := s.holder(kindRun, id); holder != "" || err != nil {
		return false, err
	}
	if found, err := w.get("SELECT pk, updated FROM runs WHERE id = ?", []any{id}, &run, &updated); !found || !time.Unix(0, updated).Before(before) {
		return false, err
	}
	err := w.exec("DELETE FROM entries WHERE run = ?", run)
	if err == nil {
		err = w.exec("DELETE FROM runs WHERE pk = ?", run)
	}
	if err == nil {
		err = claim{kind: kindRun, id: id}.drop(w)
	}
	return err == nil, err
}

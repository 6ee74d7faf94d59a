package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// pruneBatch is how many runs one transaction deletes. Live runs write between two batches.
const pruneBatch = 200

// A candidate is a run that is old enough to prune, and the length of its journal when it was chosen.
type candidate struct {
	id      string
	entries int
}

// Prune deletes the final runs that were last updated before a time, with their children, and counts them without.
// Their space is reused.
// It leaves those that only a later version can read.
func (s *Store) Prune(ctx context.Context, before time.Time) (int, error) {
	var candidates []candidate
	err := s.each(ctx, func(rows *sql.Rows) error {
		var run candidate
		var status graph.Status
		var updated int64
		err := rows.Scan(&run.id, &run.entries, &status, &updated)
		if status.Final() && time.Unix(0, updated).Before(before) {
			candidates = append(candidates, run)
		}
		return err
	}, "SELECT id, entries, status, updated FROM runs WHERE format <= ? AND root = ''", event.LatestFormat)
	if err != nil {
		return 0, err
	}

	total := 0
	for batch := range slices.Chunk(candidates, pruneBatch) {
		if ctx.Err() != nil {
			return total, ctx.Err()
		}
		batch, err := s.withoutNewer(ctx, batch)
		if err != nil {
			return total, err
		}
		var deleted int
		err = s.writer.do(func() error {
			deleted = 0
			for _, run := range batch {
				gone, err := s.deleteRun(run, before)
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

// withoutNewer leaves out the runs whose journals only a later version can read, which the column format need not show.
// It reads outside the change, so that live runs do not wait for it.
func (s *Store) withoutNewer(ctx context.Context, runs []candidate) ([]candidate, error) {
	var rest []candidate
	for _, run := range runs {
		switch _, err := s.Journal(ctx, run.id); {
		case err == nil, errors.Is(err, ErrDamaged): // pruning is the way to be rid of a damaged run
			rest = append(rest, run)
		case !errors.Is(err, ErrNewer) && !errors.Is(err, graph.ErrNotFound):
			return nil, err
		}
	}
	return rest, nil
}

// deleteRun deletes a run, unless it has been taken up since it was chosen. It is part of a change.
func (s *Store) deleteRun(chosen candidate, before time.Time) (bool, error) {
	w, id := s.writer, chosen.id
	var run, updated int64
	if holder, _, err := s.holder(kindRun, id); holder != "" || err != nil {
		return false, err
	}
	found, err := w.get("SELECT pk, updated FROM runs WHERE id = ? AND entries = ?", []any{id, chosen.entries}, &run, &updated)
	if !found || !time.Unix(0, updated).Before(before) {
		return false, err
	}
	for _, query := range []string{
		"DELETE FROM entries WHERE run = ?1 OR run IN (SELECT pk FROM runs WHERE root = ?2 AND root <> '')",
		"DELETE FROM runs WHERE pk = ?1 OR root = ?2 AND root <> ''",
		"DELETE FROM texts WHERE rowid = ?1 AND ?2 <> ''",
		"DELETE FROM posted WHERE run = ?2",
	} {
		if err := w.exec(query, run, id); err != nil {
			return false, err
		}
	}
	err = claim{kind: kindRun, id: id}.drop(w)
	return err == nil, err
}

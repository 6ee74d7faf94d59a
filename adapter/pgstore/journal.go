package pgstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
)

// maxChangeAge keeps old entries out of the stream of changes. Those of a restored dump have the transaction ids of
// another server, which this one may come to use.
const maxChangeAge = time.Hour

// Journal returns a run's entries in order.
func (s *Store) Journal(ctx context.Context, id string) ([]event.Entry, error) {
	return s.journal(ctx, id, brief)
}

// storedJournal is a row of the SQL function journals. Its format is 0 if there is no such run.
type storedJournal struct {
	entries, format int
	lines           []byte
}

func scanJournal(row pgx.CollectableRow) (j storedJournal, err error) {
	err = row.Scan(&j.entries, &j.format, &j.lines)
	return j, err
}

func (s *Store) journal(ctx context.Context, id string, p patience) ([]event.Entry, error) {
	stored, err := s.journals.callWith(ctx, p, escape(id), escape(id))
	switch {
	case err != nil:
		return nil, err
	case stored.format == 0:
		return nil, runError(id, graph.ErrNotFound)
	case stored.format > event.LatestFormat:
		return nil, fmt.Errorf("run %q: %w: its format is %d, and this one reads up to %d", id, event.ErrNewer, stored.format, event.LatestFormat)
	}
	var journal []event.Entry
	var decoder codec.Codec
	for line := range bytes.Lines(stored.lines) {
		entry, err := decoder.Decode(line)
		switch {
		case errors.Is(err, event.ErrNewer):
			return nil, runError(id, err)
		case err != nil:
			return nil, s.explain(fmt.Errorf("%w: run %q, entry %d: %w", ErrDamaged, id, len(journal)+1, err))
		}
		journal = append(journal, entry)
	}
	if len(journal) != stored.entries {
		return nil, s.explain(fmt.Errorf("%w: run %q has %d of its %d entries", ErrDamaged, id, len(journal), stored.entries))
	}
	return journal, nil
}

// Changes returns the entries that any replica has stored since a cursor, and the next cursor. A cursor is a snapshot
// of the database, so an entry whose transaction commits late is not missed, and holds no other up.
func (s *Store) Changes(ctx context.Context, cursor string) (entries []event.Entry, next string, err error) {
	type row struct {
		Snapshot string
		Lines    []string
	}
	rows, err := query(ctx, s, brief, pgx.RowToStructByPos[row], `
		SELECT now::text, ARRAY(SELECT @.changes(coalesce(nullif($1, '')::pg_snapshot, now), now)) FROM pg_current_snapshot() now`, cursor)
	if err != nil {
		return nil, cursor, err
	}
	for _, lines := range rows[0].Lines {
		for line := range bytes.Lines([]byte(lines)) {
			if entry, err := codec.DecodeAlone(line); err == nil && time.Since(entry.Time) < maxChangeAge {
				entries = append(entries, entry)
			}
		}
	}
	return entries, rows[0].Snapshot, nil
}

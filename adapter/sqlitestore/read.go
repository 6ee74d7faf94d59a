package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
)

// prepare returns a query's statement, which lasts as long as the store. There are only a few dozen queries.
func (s *Store) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := s.statements.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := s.readers.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	if first, raced := s.statements.LoadOrStore(query, statement); raced {
		return first.(*sql.Stmt), statement.Close()
	}
	return statement, nil
}

// each calls visit for every row of a query.
func (s *Store) each(ctx context.Context, visit func(*sql.Rows) error, query string, args ...any) error {
	statement, err := s.prepare(ctx, query)
	if err != nil {
		return s.explain(err)
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return s.explain(err)
		}
	}
	return s.explain(rows.Err())
}

// Journal returns a run's entries in order.
func (s *Store) Journal(ctx context.Context, id string) ([]event.Entry, error) {
	var journal []event.Entry
	var decoder codec.Codec
	expected, format := -1, 0
	err := s.each(ctx, func(rows *sql.Rows) error {
		var data sql.RawBytes
		if err := rows.Scan(&expected, &format, &data); err != nil || data == nil {
			return err
		}
		if format > event.LatestFormat {
			return fmt.Errorf("run %q: %w: its format is %d, and this one reads up to %d", id, ErrNewer, format, event.LatestFormat)
		}
		entry, err := decoder.Decode(data)
		switch {
		case errors.Is(err, ErrNewer):
			return fmt.Errorf("run %q: %w", id, err)
		case err != nil:
			return fmt.Errorf("%w: run %q, entry %d: %w", ErrDamaged, id, len(journal)+1, err)
		}
		journal = append(journal, entry)
		return nil
	}, "SELECT runs.entries, format, entry FROM runs LEFT JOIN entries ON run = pk WHERE id = ? ORDER BY seq", id)
	switch {
	case err != nil:
		return nil, err
	case expected < 0:
		return nil, fmt.Errorf("run %q: %w", id, graph.ErrNotFound)
	case expected != len(journal):
		return nil, s.explain(fmt.Errorf("%w: run %q has %d of its %d entries", ErrDamaged, id, len(journal), expected))
	}
	return journal, nil
}

// List returns the runs that match a filter, the newest first. Only with a Search does its time grow with the number
// of stored runs.
func (s *Store) List(ctx context.Context, filter graph.Filter) ([]graph.RunInfo, error) {
	before, err := s.keyOf(ctx, filter.After)
	if err != nil {
		return nil, err
	}
	selection, args := selectRuns(filter, before)

	var page []graph.RunInfo
	err = s.each(ctx, func(rows *sql.Rows) error {
		run, err := scanRun(rows)
		page = append(page, run)
		return err
	}, "SELECT "+runColumns+" FROM runs WHERE pk IN ("+selection+") ORDER BY pk DESC", args...)
	return page, err
}

// keyOf returns the key of the run after which a page begins. Without one, it is above all keys.
func (s *Store) keyOf(ctx context.Context, after string) (key int64, err error) {
	if after == "" {
		return math.MaxInt64, nil
	}
	if err = s.readers.QueryRowContext(ctx, "SELECT pk FROM runs WHERE id = ?", after).Scan(&key); errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("run %q: %w", after, graph.ErrNotFound)
	}
	return key, s.explain(err)
}

const runColumns = "runs.id, name, source, status, reason, attempts, replans, created, updated, due, root, title, failed_action, cause, attention"

// scanRun reads [runColumns], and then any more.
func scanRun(rows *sql.Rows, more ...any) (r graph.RunInfo, err error) {
	var created, updated, due int64
	err = rows.Scan(append([]any{&r.ID, &r.Name, &r.Source, &r.Status, &r.Reason, &r.Attempts, &r.Replans, &created, &updated, &due, &r.Root,
		&r.Title, &r.FailedAction, &r.Cause, &r.NeedsAttention}, more...)...)
	r.Created, r.Updated = time.Unix(0, created).UTC(), time.Unix(0, updated).UTC()
	if due == dueSinceCreation {
		r.Due = r.Created
	} else if due > 0 {
		r.Due = time.Unix(0, due).UTC()
	}
	return r, err
}

// Due returns the runs that are due by a time and have no live driver. It leaves out those that only a later version
// can read. Its time does not grow with the number of runs that are due later, or not at all.
func (s *Store) Due(ctx context.Context, before time.Time) ([]graph.RunInfo, error) {
	var due []graph.RunInfo
	err := s.each(ctx, func(rows *sql.Rows) error {
		var owner, token sql.NullString
		var posted bool
		run, err := scanRun(rows, &owner, &token, &posted)
		if err != nil {
			return err
		}
		if posted {
			run.Due = run.Created
		}
		driven, err := s.owner.holds(owner.String, token.String)
		if !driven {
			due = append(due, run)
		}
		return err
	}, "SELECT "+runColumns+`, owner, token, runs.id IN (SELECT run FROM posted)
		FROM runs LEFT JOIN leases ON kind = 'run' AND leases.id = runs.id
		WHERE format <= ?2 AND pk IN (
			SELECT pk FROM runs WHERE due > 0 AND due <= ?1 UNION ALL SELECT pk FROM runs WHERE due > updated AND updated > ?1
			UNION ALL SELECT runs.pk FROM posted CROSS JOIN runs ON runs.id = run)
		ORDER BY pk`, before.UnixNano(), event.LatestFormat)
	return due, err
}

// Count returns how many runs have each status. Its time does not grow with their number.
func (s *Store) Count(ctx context.Context) (map[graph.Status]int, error) {
	counts := map[graph.Status]int{}
	err := s.each(ctx, func(rows *sql.Rows) error {
		var status graph.Status
		var runs int
		err := rows.Scan(&status, &runs)
		counts[status] = runs
		return err
	}, "SELECT status, runs FROM counts WHERE runs > 0")
	return counts, err
}

// selectRuns returns a query for the keys of one page. It reads one stretch of an index for each status, and merges them.
func selectRuns(filter graph.Filter, before int64) (query string, args []any) {
	if filter.Limit <= 0 {
		filter.Limit = -1 // none
	}
	args = []any{before, filter.Limit, filter.Name, filter.Search}
	statuses, from := slices.Compact(slices.Sorted(slices.Values(filter.Statuses))), "SELECT pk FROM runs WHERE pk < ?1"
	if !filter.Children {
		from += " AND root = ''"
	}
	if filter.Name != "" {
		from += " AND name = ?3"
		if len(statuses) == 0 {
			statuses = event.Statuses()
		}
	}
	if filter.Search != "" {
		from += " AND (instr(lower(id), lower(?4)) OR instr(lower(name), lower(?4)))"
	}
	stretches := []string{from}
	if len(statuses) > 0 {
		stretches = nil
	}
	for _, status := range statuses {
		args = append(args, string(status))
		stretches = append(stretches, fmt.Sprintf("%s AND status = ?%d", from, len(args)))
	}
	return strings.Join(stretches, " UNION ALL ") + " ORDER BY pk DESC LIMIT ?2", args
}

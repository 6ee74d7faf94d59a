package sqlitestore

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// Post keeps an event for a run's driver. One in another process hears of it within a few milliseconds.
func (s *Store) Post(_ context.Context, id string, e event.Received) error {
	data, err := json.Marshal(e)
	if err != nil {
		return fmt.Errorf("the event cannot be stored: %w", err)
	}
	var number int64
	err = s.writer.do(func() error {
		w := s.writer
		switch found, err := w.get("UPDATE runs SET updated = max(updated + 1, ?) WHERE id = ? RETURNING pk", []any{e.At.UnixNano(), id}, &number); {
		case err != nil:
			return err
		case !found:
			return fmt.Errorf("run %q: %w", id, graph.ErrNotFound)
		}
		_, err := w.get("INSERT INTO posted (run, id, event) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING pk",
			[]any{id, e.ID, string(data)}, &number)
		return err
	})
	if l := s.leaseOn(id); l != nil && err == nil {
		l.tellPosted(number)
	}
	return s.explain(err)
}

// Posted returns the events that are kept for a run, the earliest first.
func (s *Store) Posted(ctx context.Context, id string) (events []event.Received, err error) {
	s.listenFor(id)
	err = s.each(ctx, func(rows *sql.Rows) error {
		var data sql.RawBytes
		var e event.Received
		if err := rows.Scan(&data); err != nil {
			return err
		}
		if err := json.Unmarshal(data, &e); err != nil {
			return fmt.Errorf("%w: run %q, posted event %d: %w", ErrDamaged, id, len(events)+1, err)
		}
		events = append(events, e)
		return nil
	}, "SELECT event FROM posted WHERE run = ? ORDER BY pk", id)
	return events, err
}

// Unpost drops events that a run's journal now has.
func (s *Store) Unpost(_ context.Context, id string, events []event.Received) error {
	return s.explain(s.writer.do(func() error {
		for _, e := range events {
			if err := s.writer.exec("DELETE FROM posted WHERE run = ? AND id = ?", id, e.ID); err != nil {
				return err
			}
		}
		return nil
	}))
}

// tellPosted tells the holder of a lease of the event with a number, unless it has been told of that or a later one.
func (l *lease) tellPosted(number int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.notify != nil && number > l.toldPosted {
		l.toldPosted = number
		l.notify(graph.SignalEvent)
	}
}

// pollEvents passes on the news of events that other processes have posted.
func (s *Store) pollEvents(owner string) {
	_ = s.each(context.Background(), func(rows *sql.Rows) error {
		var id string
		var number int64
		err := rows.Scan(&id, &number)
		if l := s.leaseOn(id); l != nil && err == nil {
			l.tellPosted(number)
		}
		return err
	}, "SELECT run, posted.pk FROM posted CROSS JOIN leases ON kind = 'run' AND leases.id = run WHERE owner = ?", owner)
}

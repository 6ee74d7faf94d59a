package pgstore

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// posting is an event for the SQL function post.
type posting struct {
	ID      string `json:"id"`
	EventID string `json:"event_id"`
	Event   string `json:"event"`
	At      int64  `json:"at"`
}

func newPosting(id string, e event.Received) (posting, error) {
	data, err := json.Marshal(e)
	if err != nil {
		return posting{}, fmt.Errorf("the event cannot be stored: %w", err)
	}
	return posting{escape(id), escape(e.ID), string(data), nanoseconds(e.At)}, nil
}

// Post keeps an event for a run's driver, on any replica.
func (s *Store) Post(ctx context.Context, id string, e event.Received) error {
	p, err := newPosting(id, e)
	if err != nil {
		return err
	}
	r, err := s.posts.call(ctx, p.ID, p)
	if r.Outcome == refused {
		return runError(id, graph.ErrNotFound)
	}
	return err
}

// Posted returns the events that are kept for a run, the earliest first.
func (s *Store) Posted(ctx context.Context, id string) (events []event.Received, err error) {
	// It is a run's driver that asks, and it would have to stop.
	rows, err := query(ctx, s, lasting, pgx.RowTo[string], "SELECT event FROM @.posted WHERE run = $1 ORDER BY number", escape(id))
	for i, data := range rows {
		var e event.Received
		if err := json.Unmarshal([]byte(data), &e); err != nil {
			return nil, s.explain(fmt.Errorf("%w: run %q, posted event %d: %w", ErrDamaged, id, i+1, err))
		}
		events = append(events, e)
	}
	return events, err
}

// Unpost drops events that a run's journal now has.
func (s *Store) Unpost(ctx context.Context, id string, events []event.Received) error {
	ids := make([]string, len(events))
	for i, e := range events {
		ids[i] = escape(e.ID)
	}
	_, err := s.unposts.call(ctx, escape(id), struct {
		ID       string   `json:"id"`
		EventIDs []string `json:"event_ids"`
	}{escape(id), ids})
	return err
}

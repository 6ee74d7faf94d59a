package sqlitestore

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/saga"
)

// Saga keeps the steps of one saga log. Give it to saga.Config as its Store.
type Saga struct{ claim claim }

var _ saga.Store = (*Saga)(nil)

// OpenSaga returns the storage of the named log, which need not exist yet. One [saga.Log] at a time may use it: until
// it is closed, or its process dies, OpenSaga returns [graph.ErrLeased] for that name.
func (s *Store) OpenSaga(_ context.Context, name string) (*Saga, error) {
	c, _, err := s.claim("saga", name)
	if err != nil {
		return nil, err
	}
	return &Saga{c}, nil
}

// Sagas returns the names of the stored logs, in order. After a crash, these are the ones to finish or roll back.
func (s *Store) Sagas(ctx context.Context) (names []string, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, "SELECT DISTINCT saga FROM saga_steps ORDER BY saga")
	return names, err
}

// Load returns the log's steps in order.
func (s *Saga) Load(ctx context.Context) (steps []saga.Step, err error) {
	err = s.claim.store.each(ctx, func(rows *sql.Rows) error {
		var data sql.RawBytes
		if err := rows.Scan(&data); err != nil {
			return err
		}
		var step saga.Step
		if err := json.Unmarshal(data, &step); err != nil {
			return fmt.Errorf("%w: saga %q, step %d: %w", ErrDamaged, s.claim.id, len(steps)+1, err)
		}
		steps = append(steps, step)
		return nil
	}, "SELECT step FROM saga_steps WHERE saga = ? ORDER BY id", s.claim.id)
	return steps, err
}

// Save stores steps, all or none.
func (s *Saga) Save(_ context.Context, steps ...saga.Step) error {
	return s.claim.write(func(w *writer, _ graph.Signal) error {
		for _, step := range steps {
			data, err := json.Marshal(step)
			if err == nil {
				err = w.exec("REPLACE INTO saga_steps (saga, id, step) VALUES (?, ?, ?)", s.claim.id, step.ID, string(data))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Delete removes the log's steps, once its job is over, and closes it.
func (s *Saga) Delete(context.Context) error {
	err := s.claim.write(func(w *writer, _ graph.Signal) error {
		return w.exec("DELETE FROM saga_steps WHERE saga = ?", s.claim.id)
	})
	return errors.Join(err, s.Close())
}

// Close lets another log use the name. The steps stay.
func (s *Saga) Close() error {
	defer s.claim.store.owner.tokens.Delete(s.claim.token)
	if err := s.claim.write(func(w *writer, _ graph.Signal) error { return s.claim.drop(w) }); !errors.Is(err, graph.ErrLeaseLost) {
		return err
	}
	return nil
}

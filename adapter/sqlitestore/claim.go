package sqlitestore

import (
	"crypto/rand"
	"fmt"

	"github.com/goapher/goapher/graph"
)

// A claim is the sole right to write to a run or to a saga's log.
type claim struct {
	store    *Store
	kind, id string
	token    string
}

// holder returns the live owner of a lease, or "", and the signal that stands for it. It is part of a change.
func (s *Store) holder(kind, id string) (name string, signal graph.Signal, err error) {
	var token string
	_, err = s.writer.get("SELECT owner, token, signal FROM leases WHERE kind = ? AND id = ?", []any{kind, id}, &name, &token, &signal)
	if err != nil {
		return "", 0, err
	}
	if live, err := s.owner.holds(name, token); !live || err != nil {
		return "", signal, err
	}
	return name, signal, nil
}

// claim takes a lease, and returns it with the signal that still stands from before.
func (s *Store) claim(kind, id string) (c claim, signal graph.Signal, err error) {
	name, err := s.owner.name()
	if err != nil {
		return claim{}, 0, s.explain(err)
	}
	c = claim{s, kind, id, rand.Text()}
	s.owner.tokens.Store(c.token, true)
	err = s.writer.do(func() (err error) {
		var holder string
		switch holder, signal, err = s.holder(kind, id); {
		case err != nil:
			return err
		case holder != "":
			return fmt.Errorf("%s %q: %w, by process %s", kind, id, graph.ErrLeased, process(holder))
		}
		return s.writer.exec(`INSERT INTO leases (kind, id, owner, token) VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET owner = excluded.owner, token = excluded.token`, kind, id, name, c.token)
	})
	if err != nil {
		s.owner.tokens.Delete(c.token)
	}
	return c, signal, s.explain(err)
}

// write makes a change, provided that the claim still stands. The change is told the signal that stands.
func (c claim) write(apply func(*writer, graph.Signal) error) error {
	w := c.store.writer
	return c.store.explain(w.do(func() error {
		var signal graph.Signal
		_, inForce := c.store.owner.tokens.Load(c.token)
		switch held, err := w.get("SELECT signal FROM leases WHERE kind = ? AND id = ? AND token = ?", []any{c.kind, c.id, c.token}, &signal); {
		case err != nil:
			return err
		case !held || !inForce:
			return fmt.Errorf("%s %q: %w", c.kind, c.id, graph.ErrLeaseLost)
		}
		return apply(w, signal)
	}))
}

// drop is the change that ends the claim and its signal.
func (c claim) drop(w *writer) error {
	return w.exec("DELETE FROM leases WHERE kind = ? AND id = ?", c.kind, c.id)
}

package sqlitestore

import (
	"context"
	"errors"
	"sync"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/codec"
)

const kindRun = "run"

type lease struct {
	claim

	appending sync.Mutex
	// stored is the run's row as the lease last wrote it. encoder is nil until the lease has stored a plan.
	stored  row
	encoder *codec.Codec

	mu sync.Mutex
	// notify is nil once the lease is released. told is the strongest signal that it has been given.
	notify func(graph.Signal)
	told   graph.Signal
	// toldPosted is the number of the latest event that it has been told of.
	toldPosted int64
}

// Acquire takes the lease on a run. A signal from another process reaches notify within a tenth of a second.
func (s *Store) Acquire(_ context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	c, signal, err := s.claim(kindRun, id)
	if err != nil {
		return nil, err
	}
	l := &lease{claim: c, notify: notify}
	s.watch(l)
	l.tell(signal)
	return l, nil
}

func (l *lease) tell(signal graph.Signal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.notify != nil && signal > l.told {
		l.told = signal
		l.notify(signal)
	}
}

func (l *lease) Release(context.Context) error {
	err := l.write(func(w *writer, signal graph.Signal) error {
		var posted int64
		if _, err := w.get("SELECT coalesce(max(pk), 0) FROM posted WHERE run = ?", []any{l.id}, &posted); err != nil {
			return err
		}
		l.tellPosted(posted)
		if signal == 0 {
			return l.drop(w)
		}
		l.tell(signal)
		var status graph.Status
		exists, err := w.get("SELECT status FROM runs WHERE id = ?", []any{l.id}, &status)
		switch {
		case err != nil:
			return err
		case !exists, status.Final(), status.Suspended() && signal == graph.SignalPause:
			return l.drop(w)
		}
		return w.exec("UPDATE leases SET owner = '', token = '' WHERE kind = ? AND id = ?", l.kind, l.id)
	})
	l.store.owner.tokens.Delete(l.token)
	l.store.unwatch(l)
	l.mu.Lock()
	l.notify = nil
	l.mu.Unlock()
	if errors.Is(err, graph.ErrLeaseLost) {
		return nil
	}
	return err
}

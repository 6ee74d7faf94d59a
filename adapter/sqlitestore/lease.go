package sqlitestore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

const kindRun = "run"

type lease struct {
	claim

	mu sync.Mutex
	// notify is nil once the lease is released. told is the strongest signal that it has been given.
	notify func(graph.Signal)
	told   graph.Signal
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

func (l *lease) Append(_ context.Context, entries []event.Entry, info graph.RunInfo) error {
	encoded := make([]string, len(entries))
	for i, entry := range entries {
		data, err := json.Marshal(entry)
		if err != nil {
			return fmt.Errorf("entry %d cannot be stored: %w", entry.Seq, err)
		}
		encoded[i] = string(data)
	}
	return l.write(func(w *writer, signal graph.Signal) error {
		l.tell(signal)
		var run, last int
		_, err := w.get(`INSERT INTO runs (id, name, source, status, reason, attempts, replans, entries, created, updated)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET status = excluded.status, reason = excluded.reason, attempts = excluded.attempts,
				replans = excluded.replans, entries = entries + excluded.entries, updated = excluded.updated
			RETURNING pk, entries`,
			[]any{l.id, info.Name, info.Source, string(info.Status), info.Reason, info.Attempts, info.Replans, len(encoded),
				info.Created.UnixNano(), info.Updated.UnixNano()}, &run, &last)
		for i := 0; err == nil && i < len(encoded); i++ {
			err = w.exec("INSERT INTO entries (run, seq, entry) VALUES (?, ?, ?)", run, last-len(encoded)+i+1, encoded[i])
		}
		return err
	})
}

func (l *lease) Release(context.Context) error {
	err := l.write(func(w *writer, signal graph.Signal) error {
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

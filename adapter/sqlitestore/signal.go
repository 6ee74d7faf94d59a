package sqlitestore

import (
	"context"
	"database/sql"
	"time"

	"github.com/goapher/goapher/graph"
)

// A store that holds leases looks for signals from other processes this often, and more often while the holder of one
// takes events.
const (
	pollInterval      = 100 * time.Millisecond
	eventPollInterval = 3 * time.Millisecond
)

// Signal leaves a signal for the live driver of a run, in this process or another.
func (s *Store) Signal(_ context.Context, id string, signal graph.Signal) (leased bool, err error) {
	err = s.writer.do(func() error {
		holder, _, err := s.holder(kindRun, id)
		leased = holder != ""
		if !leased {
			return err
		}
		return s.writer.exec("UPDATE leases SET signal = max(signal, ?) WHERE kind = ? AND id = ?", int(signal), kindRun, id)
	})
	if err != nil {
		return false, s.explain(err)
	}
	if leased {
		s.tell(id, "", signal)
	}
	return leased, nil
}

// tell passes a signal on to this store's lease on a run, if it has one and, where a token is given, has that one.
func (s *Store) tell(id, token string, signal graph.Signal) {
	if l := s.leaseOn(id); l != nil && (token == "" || token == l.token) {
		l.tell(signal)
	}
}

func (s *Store) leaseOn(id string) *lease {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[id]
}

// listenFor polls more often for as long as this store has its lease on a run, if it has one.
func (s *Store) listenFor(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held[id] != nil && s.ticker != nil && !s.listening[id] {
		if s.listening[id] = true; len(s.listening) == 1 {
			s.ticker.Reset(eventPollInterval)
		}
	}
}

func (s *Store) watch(l *lease) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[l.id] = l
	if s.stopWatching != nil || s.closed {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	s.stopWatching, s.ticker = func() { cancel(); <-stopped }, time.NewTicker(pollInterval)
	go func() {
		defer close(stopped)
		for {
			select {
			case <-s.ticker.C:
				s.poll()
			case <-ctx.Done():
				return
			}
		}
	}()
}

func (s *Store) unwatch(l *lease) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held[l.id] != l {
		return
	}
	if s.listening[l.id] && len(s.listening) == 1 {
		s.ticker.Reset(pollInterval)
	}
	delete(s.held, l.id)
	delete(s.listening, l.id)
}

// poll passes on the signals that stand. After an error the next poll, or the run's next write, does so.
func (s *Store) poll() {
	s.mu.Lock()
	idle := len(s.held) == 0
	s.mu.Unlock()
	name, err := s.owner.name()
	if idle || err != nil {
		return
	}
	_ = s.each(context.Background(), func(rows *sql.Rows) error {
		var id, token string
		var signal graph.Signal
		err := rows.Scan(&id, &token, &signal)
		if err == nil {
			s.tell(id, token, signal)
		}
		return err
	}, "SELECT id, token, signal FROM leases WHERE owner = ? AND signal > 0", name)
	s.pollEvents(name)
}

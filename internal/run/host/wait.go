package host

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// Wait returns a run's journal once it has ended, or is suspended until a person acts. It waits on through waits for
// events, and while the store cannot be reached. It hears at once of a run that this scheduler drives, and within a
// second of any other.
func (s *Scheduler) Wait(ctx context.Context, id string) ([]event.Entry, error) {
	changed, stop := s.Watch(id)
	defer stop()
	for soon, look := 10*time.Millisecond, !s.has(id); ; look = true { // of a run that it has, news will come
		if look {
			if entries, err := s.journalIfStopped(ctx, id); entries != nil || err != nil && !errors.Is(err, ErrUnavailable) {
				return entries, err
			}
		}
		pause := time.Second
		if s.cfg.Store.Shared() && !s.has(id) { // it is usual that another replica takes it
			pause, soon = soon, min(2*soon, pause)
		}
		select {
		case <-changed:
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// journalIfStopped returns nil for a run that can go on without a person.
func (s *Scheduler) journalIfStopped(ctx context.Context, id string) ([]event.Entry, error) {
	entries, err := s.cfg.Store.Journal(ctx, id)
	if err != nil {
		return nil, err
	}
	if run, err := engine.Fold(entries); err != nil || !run.Status.Final() && run.Pausable() {
		return nil, err
	}
	return entries, nil
}

// has reports whether a run is being driven here, or is in the queue.
func (s *Scheduler) has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.jobs[id] != nil || s.queue.has(id)
}

// Watch returns a channel that gets a value whenever this scheduler has stopped driving a run, until stop is called.
func (s *Scheduler) Watch(id string) (stopped <-chan struct{}, stop func()) {
	changed := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[id] = append(s.watchers[id], changed)
	return changed, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watchers[id] = slices.DeleteFunc(s.watchers[id], func(other chan struct{}) bool { return other == changed })
		if len(s.watchers[id]) == 0 {
			delete(s.watchers, id)
		}
	}
}

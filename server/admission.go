package server

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/goapher/goapher/graph"
)

// admission keeps submissions within the queue's limit. The store counts the tasks, since the parked ones are nowhere else.
type admission struct {
	// creating has one request at a time make the task with an id.
	creating singleflight.Group
	// storing counts the submissions that the store may not have counted yet. They share the lock while there is room
	// for them all, and otherwise take turns.
	storing atomic.Int64
	turn    sync.RWMutex
}

// room returns how many more tasks the server takes, or an error if that is none.
func (s *Server) room(ctx context.Context) (int, error) {
	if s.draining.Err() != nil {
		return 0, errStopping
	}
	counts, err := s.cfg.Store.Count(ctx)
	room := s.cfg.QueueLimit - counts[graph.Pending] - counts[graph.Running]
	if err == nil && room <= 0 {
		err = problem(http.StatusTooManyRequests, "the queue is full, with %d unfinished tasks: try again shortly", s.cfg.QueueLimit)
	}
	return room, err
}

// admit calls store if there is room for one more task.
func (s *Server) admit(ctx context.Context, store func() error) error {
	a := &s.admission
	a.turn.RLock()
	place := a.storing.Add(1)
	room, err := s.room(ctx)
	fits := err == nil && place <= int64(room)
	if fits {
		err = store()
	}
	a.storing.Add(-1)
	a.turn.RUnlock()
	if fits || err != nil {
		return err
	}

	a.turn.Lock()
	defer a.turn.Unlock()
	if _, err := s.room(ctx); err != nil {
		return err
	}
	return store()
}

package server

import (
	"sync"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

// stops remembers the pauses and cancels that were passed to a task's driver. The journal has no trace of one until the
// attempt in flight returns.
type stops struct {
	mu     sync.Mutex
	byTask map[string]stop
}

type stop struct {
	phase view.Phase
	// after is the task's revision when it was asked.
	after int
}

// add lets no pause replace a cancel.
func (s *stops) add(id string, asked stop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byTask == nil {
		s.byTask = map[string]stop{}
	}
	if s.byTask[id].phase != view.Cancelling {
		s.byTask[id] = asked
	}
}

// pending returns what a task has been asked and has not done yet, or "". It forgets a request that the entries, which
// are the task's latest, show to be done.
func (s *stops) pending(id string, entries ...event.Entry) view.Phase {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, ok := s.byTask[id]
	for i := len(entries) - 1; ok && i >= 0 && entries[i].Seq > asked.after; i-- {
		switch entries[i].Event.(type) {
		case event.Suspended, event.Finished:
			delete(s.byTask, id)
			return ""
		}
	}
	return asked.phase
}

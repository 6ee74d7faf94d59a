package server

import (
	"sync"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

// phases remembers which tasks are on their way to stopping. A list reads no journals, and a journal has no trace of a
// pause or a cancel until the attempt in flight returns.
type phases struct {
	mu     sync.Mutex
	byTask map[string]phase
}

type phase struct {
	name view.Phase
	// since is the task's revision when it began.
	since int
}

// begin keeps the weightier of two phases: a cancel, and then a pause.
func (p *phases) begin(id string, next phase) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byTask == nil {
		p.byTask = map[string]phase{}
	}
	if old := p.byTask[id].name; old == "" || next.name == view.Cancelling || next.name == view.Pausing && old == view.RollingBack {
		p.byTask[id] = next
	}
}

// follow takes in a task's next entry.
func (p *phases) follow(entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.Ending:
		if e.Status == event.Cancelled {
			p.begin(entry.Run, phase{view.Cancelling, entry.Seq})
		}
	case event.UndoPlanned:
		if e.Purpose == event.PurposeRollback {
			p.begin(entry.Run, phase{view.RollingBack, entry.Seq})
		}
	case event.Suspended, event.Finished:
		p.of(entry.Run, entry)
	}
}

// of returns a task's phase, or "". It forgets one that the entries, which are the task's latest, show to be over.
func (p *phases) of(id string, entries ...event.Entry) view.Phase {
	p.mu.Lock()
	defer p.mu.Unlock()
	current, ok := p.byTask[id]
	for i := len(entries) - 1; ok && i >= 0 && entries[i].Seq > current.since; i-- {
		switch entries[i].Event.(type) {
		case event.Suspended, event.Finished:
			delete(p.byTask, id)
			return ""
		}
	}
	return current.name
}

package engine

import (
	"time"

	"github.com/goapher/goapher/graph/event"
)

// setClock moves the run to the time of an entry. Where the clock was set back, no time has passed, and each wait has
// as long to go as it had before.
func (r *Run) setClock(entry event.Entry) {
	previous := r.Now
	r.Now = entry.Time
	if r.Now.Before(previous) {
		r.Idle += r.Now.Sub(previous)
		r.rebase(previous)
	} else if _, takenUp := entry.Event.(event.Started); takenUp {
		if !r.ParkedUntil.IsZero() { // a run is running while it waits, in memory or not
			previous = r.ParkedUntil
		}
		r.Idle += max(r.Now.Sub(previous), 0)
		r.rebase(r.Now) // times that were stored gain the monotonic reading of this process
	} else if e, _ := entry.Event.(event.Received); e.Idle && r.ParkedUntil.IsZero() {
		r.Idle += r.Now.Sub(previous)
	}
}

// rebase moves each time that the run counts from or waits for, so that it is as far from now as it was from origin.
func (r *Run) rebase(origin time.Time) {
	move := func(times ...*time.Time) {
		for _, t := range times {
			if !t.IsZero() {
				*t = r.Now.Add(t.Sub(origin))
			}
		}
	}
	for _, t := range r.Tasks {
		move(&t.Started, &t.Ended, &t.Inquiry.RetryAt)
	}
	for _, record := range r.Actions {
		move(&record.NotBefore)
	}
	for _, undo := range r.Undos {
		move(&undo.RetryAt)
	}
}

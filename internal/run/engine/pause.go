package engine

import (
	"strings"
	"time"

	"github.com/goapher/goapher/graph/event"
)

// PauseFor returns a pause whose cause says it all: a request, a single step or a shutdown.
func PauseFor(cause event.PauseCause) Pause {
	switch cause {
	case event.PausedAfterStep:
		return Pause{Cause: cause, Reason: "stopped after a step, as asked"}
	case event.PausedByShutdown:
		return Pause{Cause: cause, Reason: "its worker stopped; it goes on when one is back"}
	}
	return Pause{Cause: cause, Reason: "paused on request"}
}

// feed lets a person's request replace a pause that a worker would end by itself. Otherwise the first pause stands.
func (in Pause) feed(s *step) {
	if first := s.live.pause; first == nil || in.Cause == event.PausedByRequest && endsByItself(first.Cause) {
		s.live.pause = &in
	}
}

// endsByItself reports whether a worker carries a run on, unasked, from a pause with this cause.
func endsByItself(cause event.PauseCause) bool {
	return cause == event.PausedByShutdown || cause == event.PausedByInterrupt
}

// pauseCause returns the cause of a suspension that is a pause. The first release recorded it only in words.
func pauseCause(e event.Suspended) event.PauseCause {
	switch {
	case e.Status != event.Paused, e.Cause != "":
		return e.Cause
	case e.Reason == "the server stopped; it goes on when the server is back":
		return event.PausedByShutdown
	case e.Reason == "stopped after a step, as asked":
		return event.PausedAfterStep
	case strings.HasPrefix(e.Reason, "interrupted: "):
		return event.PausedByInterrupt
	case strings.HasPrefix(e.Reason, "a sensor "):
		return event.PausedBySensor
	}
	return event.PausedByRequest
}

func (Park) feed(s *step) { s.parking = true }

// CanPark reports whether a run that is being driven would lose nothing that it counts by leaving memory.
func (r *Run) CanPark() bool {
	return r.live != nil && r.live.calls == 0 && r.live.stepsLeft <= 0 && r.live.sensing.failures == 0
}

// WakesAt returns the time for which a run that nobody drives waits, or the zero time if it waits for none.
func (r *Run) WakesAt() time.Time {
	if r.Status.Suspended() {
		return r.Suspension.Due
	}
	return r.ParkedUntil
}

// Due returns the time from which the run has work to do that nobody needs to ask for, or the zero time if it has none.
// A child has none: that is its parent's.
func (r *Run) Due() time.Time {
	switch {
	case r.Created.Parent != nil:
		return time.Time{}
	case !r.WakesAt().IsZero():
		return r.WakesAt()
	case r.Status == event.Pending, r.Status == event.Running, endsByItself(r.PauseCause):
		return r.Began
	}
	return time.Time{}
}

// Pausable reports whether a pause would change anything: the run is going, or would go on without a person.
func (r *Run) Pausable() bool {
	return !r.Status.Suspended() || r.Status == event.WaitingForEvent || endsByItself(r.PauseCause)
}

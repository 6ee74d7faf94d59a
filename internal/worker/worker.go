// Package worker lets a server share a few workers among many runs. The server gives each run a [Seat] through its
// context, and the run's driver leaves the seat whenever it only waits for a time.
package worker

import (
	"context"
	"errors"
)

// Stopped is the reason of a run that was paused because its server stopped, and not because anyone wanted it paused.
const Stopped = "the server stopped; it goes on when the server is back"

// ErrNotRecorded tells a driver that stopped because it could not write from a run that was paused.
var ErrNotRecorded = errors.New("the run could not be recorded")

// A Pool holds a value for each worker that is busy.
type Pool chan struct{}

// A Seat is one run's place in a pool. Only the goroutine that drives the run may use it. A nil Seat has no pool.
type Seat struct {
	// Run is the id of the run. Others that inherit the context, such as a run inside an action, have no seat.
	Run  string
	Pool Pool
	// Taken says that the run has put a value in the pool.
	Taken bool
	// Stop pauses the run when it is closed, once the attempts in flight have returned.
	Stop <-chan struct{}
	// OneStep pauses the run after its next step.
	OneStep bool
}

type seatKey struct{}

// With returns a context that carries a seat.
func With(ctx context.Context, seat *Seat) context.Context {
	return context.WithValue(ctx, seatKey{}, seat)
}

// SeatOf returns the seat that ctx has for a run, or nil.
func SeatOf(ctx context.Context, run string) *Seat {
	if seat, ok := ctx.Value(seatKey{}).(*Seat); ok && seat.Run == run {
		return seat
	}
	return nil
}

// Leave frees the run's worker, if it has one.
func (s *Seat) Leave() {
	if s != nil && s.Taken {
		s.Taken = false
		<-s.Pool
	}
}

// Vacancy returns the pool in which the run must put a value before it works, or nil if it need not.
func (s *Seat) Vacancy() Pool {
	if s == nil || s.Taken {
		return nil
	}
	return s.Pool
}

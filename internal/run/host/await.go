package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

var (
	errWaitTooLong = fmt.Errorf("the next wait would pass the deadline: %w", context.DeadlineExceeded)
	errCancelled   = errors.New("the run was cancelled")
)

// Await passes a pause on to the run's children, and lets no timer fire before the events that were posted by then.
func (s *session) Await(wake time.Time) (engine.Input, error) {
	if err := s.unpost(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRecorded, err)
	}
	var in engine.Input
	switch {
	case s.stay && s.run.Status == event.WaitingForEvent:
		in = s.awaitEvent(wake)
	case s.run.Status == event.Running && s.run.ParkedUntil.IsZero():
		in = s.next(wake)
	}
	var by event.Actor
	switch answer := in.(type) {
	case nil:
		return nil, nil
	case withheld:
		return nil, fmt.Errorf("%w: %w", ErrNotRecorded, answer.cause)
	case engine.Deliver:
		return s.withPosted(in)
	case engine.Signed:
		in, by = answer.Input, answer.By
	case engine.Cancel:
		by = s.job.signer(SignalCancel)
	case engine.Pause:
		if answer.Cause == event.PausedByRequest {
			by = s.job.signer(SignalPause)
		}
		if s.family != nil {
			s.family.pause()
		}
	}
	if s.family != nil && !wake.IsZero() && !time.Now().Before(wake) {
		in, err := s.withPosted(in)
		return engine.Sign(in, by), err
	}
	return engine.Sign(in, by), nil
}

// awaitEvent stays with a run that is suspended. The end of the context, or the loss of the lease, leaves it so.
func (s *session) awaitEvent(wake time.Time) engine.Input {
	var alarm <-chan time.Time
	if !wake.IsZero() {
		alarm = time.After(time.Until(wake))
	}
	for s.ctx.Err() == nil && s.held.Err() == nil {
		if in := s.interruption(); in != nil {
			return in
		}
		select {
		case <-alarm:
			return engine.Proceed{}
		case <-s.ctx.Done():
		case <-s.signalled:
		}
	}
	return nil
}

// next puts an interruption before the answers that it may have caused. A scheduler's run, or a child, that only waits
// for a time is parked. Failing that, a scheduler's gives up its worker until then.
func (s *session) next(wake time.Time) engine.Input {
	var alarm <-chan time.Time
	var workers semaphore
	for {
		if in := s.interruption(); in != nil {
			return in
		}
		if in := s.answer; in != nil {
			s.answer = nil
			return in
		}
		if s.parent != nil && !s.undoing && alarm == nil && ChildParks(s.run, time.Until(wake)) {
			return engine.Park{}
		}
		var done, stopping <-chan struct{}
		var retries <-chan engine.Input
		if !s.interrupted {
			done = s.ctx.Done()
			if deadline, ok := s.ctx.Deadline(); ok && s.outstanding == 0 && !wake.Before(deadline) {
				return s.interrupt(errWaitTooLong)
			}
		}
		if s.job != nil {
			if alarm == nil && s.job.parks(s.run, wake) {
				return engine.Park{}
			}
			stopping, retries = s.job.stopping, s.job.retries
			if s.outstanding == 0 {
				s.job.release()
			}
		}
		if alarm == nil && !wake.IsZero() {
			alarm = time.After(time.Until(wake))
		}
		select {
		case s.answer = <-s.answers:
			s.outstanding--
		case <-alarm:
			if s.job == nil || s.job.working || s.job.workers == nil {
				return engine.Proceed{}
			}
			workers = s.job.workers
		case workers <- struct{}{}:
			s.job.working = true
			return engine.Proceed{}
		case retry := <-retries: // a person's request does not queue for a worker
			s.job.working = s.job.working || s.job.workers.tryAcquire()
			return retry
		case <-stopping:
		case <-s.halt:
		case <-done:
		case <-s.signalled:
		}
	}
}

// interruption returns a request from outside that the run has not been given yet, or nil.
func (s *session) interruption() engine.Input {
	for _, signal := range [...]Signal{SignalCancel, SignalPause, SignalLost} {
		if s.take(signal) {
			return signal.input()
		}
	}
	select {
	case <-s.halt:
		s.halt = nil
		return engine.PauseFor(event.PausedByRequest)
	default:
	}
	if s.take(SignalEvent) {
		return engine.Deliver{}
	}
	if s.job != nil {
		if in := s.job.interruption(); in != nil {
			return in
		}
	}
	if !s.interrupted && s.ctx.Err() != nil {
		cause := context.Cause(s.ctx)
		if !errors.Is(cause, s.ctx.Err()) {
			cause = fmt.Errorf("%w: %w", s.ctx.Err(), cause)
		}
		return s.interrupt(cause)
	}
	return nil
}

// interrupt tells the run that its context has ended. A deploy is no reason to roll back a run that can be resumed.
func (s *session) interrupt(cause error) engine.Input {
	s.interrupted = true
	if s.Store != nil && s.Store.Durable() {
		return engine.Pause{Cause: event.PausedByInterrupt, Reason: "interrupted: " + cause.Error(), Err: cause}
	}
	return engine.Cancel{Reason: cause.Error(), Err: cause}
}

// signal takes a signal from the store, on any goroutine.
func (s *session) signal(signal Signal) {
	s.signals.Or(1 << signal)
	switch signal {
	case SignalCancel:
		s.cut(errCancelled)
	case SignalLost:
		s.pausing.Store(true)
		s.lose(ErrLeaseLost)
		s.cut(ErrLeaseLost)
	case SignalPause:
		s.pausing.Store(true)
	}
	notify(s.signalled)
}

// take reports whether a signal has come, and forgets it.
func (s *session) take(signal Signal) bool {
	bit := uint32(1) << signal
	return s.signals.Load()&bit != 0 && s.signals.And(^bit)&bit != 0
}

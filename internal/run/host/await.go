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

// Await puts an interruption before the answers that it may have caused. A scheduler's run that only waits for a time
// is parked or, failing that, gives up its worker until then.
func (s *session) Await(wake time.Time) (engine.Input, error) {
	if s.run.Status != event.Running || !s.run.ParkedUntil.IsZero() {
		return nil, nil
	}
	var alarm <-chan time.Time
	var workers semaphore
	for {
		if in := s.interruption(); in != nil {
			return in, nil
		}
		if in := s.answer; in != nil {
			s.answer = nil
			return in, nil
		}
		var done, stopping <-chan struct{}
		if !s.interrupted {
			done = s.ctx.Done()
			if deadline, ok := s.ctx.Deadline(); ok && s.outstanding == 0 && !wake.Before(deadline) {
				return s.interrupt(errWaitTooLong), nil
			}
		}
		if s.job != nil {
			if alarm == nil && s.job.parks(s.run, wake) {
				return engine.Park{}, nil
			}
			stopping = s.job.stopping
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
				return engine.Proceed{}, nil
			}
			workers = s.job.workers
		case workers <- struct{}{}:
			s.job.working = true
			return engine.Proceed{}, nil
		case <-stopping:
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

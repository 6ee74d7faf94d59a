package graph

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/worker"
)

var (
	errWaitTooLong = fmt.Errorf("the next wait would pass the deadline: %w", context.DeadlineExceeded)
	errCancelled   = errors.New("the run was cancelled")
)

// interruption returns a request from outside that the run has not been given yet, or nil.
func (d *driver) interruption() engine.Input {
	for _, signal := range [...]Signal{SignalCancel, SignalPause, SignalLost} {
		if d.take(signal) {
			return signal.input()
		}
	}
	if in := d.serverRequest(); in != nil {
		return in
	}
	if !d.interrupted && d.ctx.Err() != nil {
		cause := context.Cause(d.ctx)
		if !errors.Is(cause, d.ctx.Err()) {
			cause = fmt.Errorf("%w: %w", d.ctx.Err(), cause)
		}
		return d.interrupt(cause)
	}
	return nil
}

// serverRequest returns what the run's seat asks of it and it has not been given yet, or nil.
func (d *driver) serverRequest() engine.Input {
	if d.seat == nil {
		return nil
	}
	select {
	case <-d.stop:
		d.stop = nil
		return engine.Pause{Reason: worker.Stopped}
	default:
	}
	if d.seat.OneStep {
		d.seat.OneStep = false
		return engine.Proceed{Steps: 1}
	}
	return nil
}

// interrupt tells the run that its context has ended. A deploy is no reason to roll back a run that can be resumed.
func (d *driver) interrupt(cause error) engine.Input {
	d.interrupted = true
	if d.cfg.Store != nil && d.cfg.Store.Durable() {
		return engine.Pause{Reason: "interrupted: " + cause.Error(), Err: cause}
	}
	return engine.Cancel{Reason: cause.Error(), Err: cause}
}

// notify takes a signal from the store, on any goroutine.
func (d *driver) notify(signal Signal) {
	d.signals.Or(1 << signal)
	switch signal {
	case SignalCancel:
		d.cut(errCancelled)
	case SignalLost:
		d.cut(ErrLeaseLost)
	case SignalPause:
		d.pausing.Store(true)
	}
	select {
	case d.bell <- struct{}{}:
	default:
	}
}

// take reports whether a signal has come, and forgets it.
func (d *driver) take(signal Signal) bool {
	bit := uint32(1) << signal
	return d.signals.Load()&bit != 0 && d.signals.And(^bit)&bit != 0
}

func (s Signal) input() engine.Input {
	if s == SignalCancel {
		return engine.Cancel{}
	}
	// After SignalLost the store refuses the entries, which is what stops the driver.
	return engine.Pause{Reason: "paused on request"}
}

package temporalrun

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
)

// A lease keeps an activity by its heartbeats, and cuts the call short before the server can give it up. Otherwise a
// worker that is cut off would go on acting while another is asked whether it did.
//
// The SDK's own heartbeats will not do: they leave the call running for as long as the server is out of reach.
type lease struct {
	// held ends on release. An undo outlasts the context that cut ends, and so must the heartbeats.
	held    context.Context
	release context.CancelFunc
	cut     context.CancelCauseFunc

	// Each heartbeat that gets through puts expiry off by term.
	interval, term time.Duration
	expiry         *time.Timer
}

// newLease returns the context for an activity's call. It also ends when the run is cancelled, and drain after the
// worker is told to stop.
func newLease(ctx context.Context, drain time.Duration) (context.Context, *lease) {
	lostAfter := max(activity.GetInfo(ctx).HeartbeatTimeout, time.Second)
	l := &lease{interval: lostAfter / 5, term: lostAfter * 2 / 3}
	l.held, l.release = context.WithCancel(context.WithoutCancel(ctx))
	ctx, l.cut = context.WithCancelCause(ctx)
	l.expiry = time.AfterFunc(l.term, func() { l.cut(errors.New("its worker lost touch with the server")) })
	go l.keep()
	go l.drain(drain)
	return ctx, l
}

func (l *lease) keep() {
	ticker := time.NewTicker(l.interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			l.renew()
		case <-l.held.Done():
			l.expiry.Stop()
			l.cut(nil)
			return
		}
	}
}

// renew sends a heartbeat, and reports whether the server still wants the call.
func (l *lease) renew() bool {
	ctx, cancel := context.WithTimeout(l.held, l.term)
	defer cancel()
	sent := time.Now()
	err := activity.GetClient(ctx).RecordActivityHeartbeat(ctx, activity.GetInfo(ctx).TaskToken)
	switch {
	case err == nil:
		l.expiry.Reset(l.term - time.Since(sent))
	case temporal.IsCanceledError(err):
		l.cut(errors.New("the run was cancelled"))
	case errors.As(err, new(*serviceerror.NotFound)):
		l.cut(errors.New("the server has given it up"))
	}
	return err == nil
}

func (l *lease) drain(patience time.Duration) {
	select {
	case <-activity.GetWorkerStopChannel(l.held):
	case <-l.held.Done():
		return
	}
	select {
	case <-time.After(patience):
		l.cut(errors.New("the worker is stopping"))
	case <-l.held.Done():
	}
}

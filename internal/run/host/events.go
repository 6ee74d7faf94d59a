package host

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// An event takes one way to its run, whoever drives that. The sender posts it to the store, and is then answered. The
// run's driver copies what is posted into the journal, and takes it out of the store afterwards. A crash between the two
// has it delivered again, which the run ignores by its id.

// Post checks an event against a stored run, and leaves it for that run's driver. It reports false, with no error, for one
// that the run has had.
func (r *Runner) Post(ctx context.Context, run *engine.Run, e event.Received) (bool, error) {
	if e.ID == "" {
		e.ID = rand.Text()
	}
	posted, err := r.Store.Posted(ctx, run.ID)
	if err != nil {
		return false, err
	}
	posted = slices.DeleteFunc(posted, func(other event.Received) bool { return run.EventIDs[other.ID] })
	if slices.ContainsFunc(posted, func(other event.Received) bool { return other.ID == e.ID }) {
		return true, nil
	}
	if err := errors.Join(RefuseChild(run), r.Performer.Rules.CheckEvent(run, e, len(posted))); err != nil {
		return false, RefusedError{err}
	}
	if run.EventIDs[e.ID] {
		return false, nil
	}
	e.At = time.Now()
	return true, r.Store.Post(ctx, run.ID, e)
}

// onceDelivered returns a run that another driver has, after giving that a moment to take what is posted.
func (r *Runner) onceDelivered(ctx context.Context, req Request) (*engine.Run, error) {
	posted, _ := r.Store.Posted(ctx, req.ID) // without them the run is only read sooner
	for wait := time.Millisecond; ; wait *= 2 {
		run, err := Load(ctx, r.Store, req.ID, req.View)
		missing := func(e event.Received) bool { return !run.EventIDs[e.ID] }
		if err != nil || !slices.ContainsFunc(posted, missing) || wait > 100*time.Millisecond || !sleep(ctx, wait) {
			return run, err
		}
	}
}

// sleep waits for a time, and reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Send posts an event to a stored run, and has the run carried on in the background.
// Check, if set, may refuse the run as it stands.
func (s *Scheduler) Send(ctx context.Context, id string, e event.Received, check func(*engine.Run) error) error {
	run, err := Load(ctx, s.cfg.Store, id, nil)
	if err != nil {
		return err
	}
	runner, err := s.cfg.RunnerFor(run)
	if err == nil && check != nil {
		err = check(run)
	}
	if err != nil {
		return err
	}
	if posted, err := runner.Post(ctx, run, e); !posted || err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if j := s.jobs[id]; j != nil {
		j.posted = true // it may have let go of the run already
	}
	s.enqueue(entry{id: id, sent: true}, true)
	return nil
}

// withPosted puts the events that are posted before an input, which may be nil or a bare [engine.Deliver]. A driver asks
// for them when it takes a run up, when it is told of one, and before it lets a timer fire.
func (s *session) withPosted(in engine.Input) (engine.Input, error) {
	if _, bare := in.(engine.Deliver); s.Store == nil || s.parent != nil || !bare && !s.Performer.Rules.TakesEvents() {
		return in, nil
	}
	s.take(SignalEvent)
	var err error
	s.delivered, err = s.Store.Posted(s.detached, s.id)
	if _, bare := in.(engine.Deliver); bare {
		in = nil
	} else if len(s.delivered) == 0 {
		return in, err
	}
	return engine.Deliver{Events: s.delivered, Then: in}, err
}

// unpost takes the events out of the store that the journal now has. While there are few, it leaves that until no
// command is out, so that the write does not hold up the next step.
func (s *session) unpost() error {
	const few = 16
	if len(s.delivered) == 0 || s.outstanding > 0 && len(s.delivered) < few {
		return nil
	}
	defer func() { s.delivered = nil }()
	return s.Store.Unpost(s.detached, s.id, s.delivered)
}

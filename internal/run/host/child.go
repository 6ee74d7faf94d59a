package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

// A family is what a session shares with those of its children.
type family struct {
	// paused is closed once the session's run has been told to pause.
	paused chan struct{}
	pause  func()
	// runs holds every descendant by its id, where there is no store.
	runs *sync.Map
}

func newFamily(parent *family) *family {
	f := &family{paused: make(chan struct{}), runs: new(sync.Map)}
	f.pause = sync.OnceFunc(func() { close(f.paused) })
	if parent != nil {
		f.runs = parent.runs
	}
	return f
}

// RefuseChild returns an error for a run that only its parent may drive.
func RefuseChild(run *engine.Run) error {
	if parent := run.Created.Parent; parent != nil {
		return fmt.Errorf("%w: run %q is a sub-goal of run %q, which takes all its answers and events", engine.ErrWrongStatus, run.ID, parent.Root)
	}
	return nil
}

// delegate drives a child on the calling goroutine, under its own lease, until it has nothing to do for a while.
func (s *session) delegate(d engine.Delegate) engine.Input {
	child := s.Performer.Child(d.Action)
	ctx, runner := s.calls, &Runner{Performer: child.Performer, Store: s.Store, Listeners: s.Listeners}
	if d.Outlasts() {
		ctx = s.held
	}
	if s.held.Err() != nil {
		return withheld{cause: ErrLeaseLost}
	}
	c, err := runner.open(ctx, Request{ID: d.Child, parent: s.family})
	// The driver that had the parent before may not have got to release the child.
	for began := time.Now(); errors.Is(err, ErrLeased) && s.Store.Shared() && time.Since(began) < leasePatience && sleep(ctx, leasePoll); {
		c, err = runner.open(ctx, Request{ID: d.Child, parent: s.family})
	}
	if errors.Is(err, ErrLeased) && s.Store.Shared() {
		err = fmt.Errorf("%w: another replica still holds it", ErrLeaseLost)
	}
	if err != nil {
		return unreached(d, err)
	}
	defer c.close()
	if c.undoing = d.Undo; !d.Undo {
		c.halt = s.family.paused
	}
	if err := c.findChild(ctx, child, d); errors.Is(err, ErrNotFound) {
		return perform.Unreached(d, err)
	} else if err != nil {
		return perform.Unmade(d, err)
	}

	c.run.Allow(d.Allowance(c.run))
	before := maps.Clone(c.run.Spend)
	in, refused := d.Input(child.Rules, c.run, time.Now())
	if in != nil {
		if err := child.Rules.Accepts(c.run, time.Now(), in); err != nil {
			return perform.Unreached(d, err)
		}
		if err := Drive(child.Rules, c.run, c, in); err != nil {
			return unreached(d, c.abandon(err))
		}
	}
	if c.held.Err() != nil && (d.Outlasts() || s.held.Err() == nil) { // the parent would take the child's pause for its own doing
		return withheld{cause: ErrLeaseLost}
	}
	return child.Answer(d, s.Performer.Rules, c.run, before, refused)
}

// unreached is [perform.Unreached], unless the error is one that passes without a person.
func unreached(d engine.Delegate, err error) engine.Input {
	if passes(err) {
		return withheld{cause: fmt.Errorf("its child %s: %w", d.Child, err)}
	}
	return perform.Unreached(d, err)
}

// findChild gives the session its run, which it makes if it may.
func (s *session) findChild(ctx context.Context, child *perform.Child, d engine.Delegate) error {
	if kept, ok := s.parent.runs.Load(s.id); ok {
		s.run = kept.(*engine.Run)
	}
	switch {
	case s.run.Seq > 0:
		return nil
	case !d.New:
		return ErrNotFound
	}
	created, err := child.Created(ctx, d)
	if err != nil {
		return err
	}
	run, first := engine.NewRun(s.id, time.Now(), created)
	s.run, s.unstored = run, []event.Entry{first}
	if s.Store == nil {
		s.parent.runs.Store(s.id, run)
	}
	return nil
}

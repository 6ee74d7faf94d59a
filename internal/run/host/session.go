package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/perform"
)

// A session is the [Driver] of one run in this process, for as long as it holds the run's lease.
type session struct {
	*Runner
	id   string
	view *journal.View
	// job is set where a scheduler drives the run, and outer where an action of another run does.
	job   *job
	outer *perform.Scope
	// family is set where the run may have children, and parent where it is one. Then halt, if set, is closed when the
	// parent pauses, and undoing says that the parent's step is being undone.
	family, parent *family
	halt           <-chan struct{}
	undoing        bool
	// stay keeps the session with a run that waits for an event. delivered holds the events that are still to be unposted.
	stay      bool
	delivered []event.Received

	// ctx is the caller's. calls, which attempts get, ends with it or by cut. held ends only by lose, when the lease may
	// have passed to another driver. detached never ends.
	ctx, calls, held, detached context.Context
	cut, lose                  context.CancelCauseFunc

	run   *engine.Run
	lease Lease
	// unstored is the first entry of a new run, which is stored with those of its first step.
	unstored []event.Entry

	// answer is that of a command that was carried out in line. Those of the others, outstanding of them, come on answers.
	answer      engine.Input
	answers     chan engine.Input
	outstanding int

	// signals has a bit for each signal that the store has passed on, and signalled has a value once one is added.
	signals   atomic.Uint32
	signalled chan struct{}
	// pausing stays set once a pause has come.
	pausing atomic.Bool
	// interrupted says that the run has been told of the end of ctx, and forwarded that a signal was left for another driver.
	interrupted, forwarded bool
}

// open returns a session that holds the run's lease and has read its journal. The run need not exist.
func (r *Runner) open(ctx context.Context, req Request) (*session, error) {
	s := &session{
		Runner: r, id: req.ID, view: req.View, job: req.job, parent: req.parent, stay: req.Stay,
		ctx: ctx, calls: ctx, detached: context.WithoutCancel(ctx),
	}
	s.held = s.detached
	if s.parent == nil { // a child's spend reaches the action around them both through its parent
		s.outer = perform.ScopeOf(ctx)
	}
	if r.Performer.Rules.MayWait() {
		s.family = newFamily(s.parent)
	}
	if r.Store == nil {
		s.run = &engine.Run{}
		return s, nil
	}
	s.calls, s.cut = context.WithCancelCause(ctx)
	s.held, s.lose = context.WithCancelCause(s.detached)
	s.signalled = make(chan struct{}, 1)

	var err error
	if s.lease, err = r.Store.Acquire(s.detached, s.id, s.signal); err != nil {
		s.cut(err)
		return nil, err
	}
	if req.Fresh {
		s.run = &engine.Run{}
		return s, nil
	}
	s.run, err = Load(s.detached, r.Store, s.id, s.view)
	switch {
	case errors.Is(err, ErrNotFound):
		s.run = &engine.Run{}
	case err != nil:
		s.close()
		return nil, err
	}
	return s, nil
}

// close gives up the lease. All that matters is stored by now, and a lease that cannot be released runs out.
func (s *session) close() {
	if s.lease == nil {
		return
	}
	if err := s.lease.Release(s.detached); err != nil && s.Listeners.logger != nil {
		s.Listeners.logger.WarnContext(s.detached, "the lease was not released", "run", s.id, "error", err)
	}
	s.cut(nil)
}

// Commit gives a run inside an action what is left to that action, and has it spend on that action's account.
func (s *session) Commit(step func(time.Time) engine.Output) (out engine.Output, err error) {
	if s.outer == nil {
		out = step(time.Now())
	} else {
		s.run.Allow(s.outer.Left())
		before := maps.Clone(s.run.Spend)
		out = step(time.Now())
		s.outer.SpendNested(before, s.run.Spend)
	}
	out.Entries, err = s.store(out.Entries)
	return out, err
}

// store stores entries, after any that are unstored, and returns them all.
func (s *session) store(entries []event.Entry) ([]event.Entry, error) {
	if s.unstored != nil {
		entries = append(s.unstored, entries...)
	}
	if s.lease != nil && len(entries) > 0 {
		if err := s.lease.Append(s.detached, entries, InfoOf(s.run)); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNotRecorded, err)
		}
	}
	s.unstored = nil
	return entries, nil
}

func (s *session) Notify(entry event.Entry) {
	if s.view != nil {
		s.view.Add(entry)
	}
	entry.Parent = s.run.Created.Parent
	s.Listeners.Notify(s.detached, entry)
}

// Dispatch carries a command out in line, if nothing else can need the session meanwhile.
func (s *session) Dispatch(commands []engine.Command) {
	if s.job != nil {
		s.job.begin()
	}
	if len(commands) == 1 && s.Performer.Rules.Parallel <= 1 && s.family == nil && s.parent == nil && s.outstanding == 0 && s.answer == nil && len(s.run.Tasks) <= 1 {
		s.answer = s.perform(commands[0])
		return
	}
	for _, command := range commands {
		if s.answers == nil {
			s.answers = make(chan engine.Input)
		}
		s.outstanding++
		lent, release := s.run.Lend(command)
		go func() {
			answer := s.perform(lent)
			release()
			s.answers <- answer
		}()
	}
}

// perform skips an attempt if a pause came while its intent was being stored: whoever asked has been told by now that
// nothing more will begin.
func (s *session) perform(command engine.Command) engine.Input {
	switch c := command.(type) {
	case engine.Execute:
		if s.pausing.Load() {
			return s.Performer.Skip(s.calls, c.Call)
		}
	case engine.Delegate:
		return s.delegate(c)
	case engine.Reconcile, engine.Compensate:
		return s.settle(command)
	}
	return s.Performer.Do(s.calls, command)
}

// withheld stands in for an answer that would blame the run for the store's trouble. It ends the session as a crash
// would, so that the next driver carries the command out again.
type withheld struct {
	engine.Input
	cause error
}

// settle carries out an undo or a reconcile. Only the loss of the lease cuts that short.
func (s *session) settle(command engine.Command) engine.Input {
	if s.held.Err() == nil {
		if answer, failed := s.Performer.Settle(s.held, command); !failed || s.held.Err() == nil {
			return answer
		}
	}
	return withheld{cause: ErrLeaseLost}
}

// abandon stops driving a run whose entries cannot be stored.
func (s *session) abandon(cause error) error {
	s.cut(cause)
	if s.family != nil {
		s.family.pause()
	}
	for ; s.outstanding > 0; s.outstanding-- {
		<-s.answers
	}
	s.run.Status, s.run.Reason = event.Paused, cause.Error()
	return cause
}

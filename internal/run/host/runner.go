package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/action/tracing"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

// A Runner drives the runs of one set of actions in this process, by the wall clock. It is safe for concurrent use.
type Runner struct {
	Performer *perform.Performer
	// Store is nil where runs are not kept.
	Store     Store
	Listeners Listeners
}

// A Handle lets an exported type hold a runner without exporting it. A graph.Graph embeds one.
type Handle struct{ r *Runner }

func (h Handle) runner() *Runner { return h.r }

// HandleOf returns a handle on a runner.
func HandleOf(r *Runner) Handle { return Handle{r} }

// RunnerOf returns the runner of whatever embeds a [Handle].
func RunnerOf(h interface{ runner() *Runner }) *Runner { return h.runner() }

// A Request is what a caller wants of a run.
type Request struct {
	ID string
	// Create, if set, makes the run where there is none with that id.
	Create *event.Created
	// Fresh says that the id was just drawn at random, so that the store need not be asked for its journal.
	Fresh bool
	// Input is given to the run. Without one, a run that is made stays pending.
	Input engine.Input
	// By, if set, is recorded as who made the request. That is lost where it only signals the run's driver.
	By event.Actor
	// Check, if set, may refuse the run as it stands under the lease.
	Check func(*engine.Run) error
	// View, if set, is kept up with the run's journal.
	View *journal.View

	// Stay goes on waiting while the run waits for an event, with its lease.
	Stay bool

	// job is set where a scheduler makes the request, and parent where a run does.
	job    *job
	parent *family
}

// Do carries a request out, and returns once the run has ended, is suspended or is parked. A pause or a cancel of a run
// that is being driven only signals its driver. The run is nil where there is none, or it could not be read.
func (r *Runner) Do(ctx context.Context, req Request) (*engine.Run, error) {
	for began := time.Now(); ; {
		run, err := r.drive(ctx, req)
		req.Fresh = false
		if !errors.Is(err, ErrLeased) {
			return run, err
		}
		if req.Stay && sleep(ctx, 100*time.Millisecond) { // a sender may be carrying it on
			continue
		}
		signal := signalOf(req.Input)
		if signal == 0 {
			run, err = r.whileLeased(ctx, req, err)
			if req.Input == nil && errors.Is(err, ErrNotFound) && time.Since(began) < leasePatience && sleep(ctx, leasePoll) {
				continue // the other driver has yet to make it
			}
			return run, err
		}
		switch leased, err := r.Store.Signal(ctx, req.ID, signal); {
		case err != nil:
			return nil, err
		case leased:
			return Load(ctx, r.Store, req.ID, req.View)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
}

// whileLeased answers a request that needs the lease, which another driver holds.
func (r *Runner) whileLeased(ctx context.Context, req Request, leased error) (*engine.Run, error) {
	switch req.Input.(type) {
	case nil:
		return Load(ctx, r.Store, req.ID, req.View) // the run has been made already
	case engine.Deliver:
		if req.job != nil && req.job.wanted != nil { // from a queue, to which the run would go back at once
			return nil, leased
		}
		return r.onceDelivered(ctx, req)
	}
	if answer, ok := req.Input.(engine.Answer); ok && answer.Question != "" { // most likely an earlier answer has set it going
		if run, err := Load(ctx, r.Store, req.ID, nil); err == nil {
			return nil, cmp.Or(run.CheckQuestion(answer.Question), leased)
		}
	}
	return nil, qos.Unknown(leased) // for an action around the run: the other driver may be doing its work
}

func (r *Runner) drive(ctx context.Context, req Request) (*engine.Run, error) {
	s, err := r.open(ctx, req)
	if err != nil {
		return nil, err
	}
	if s.run.Seq == 0 && req.Create != nil {
		run, first := engine.NewRun(req.ID, time.Now(), *req.Create)
		s.run, s.unstored = run, []event.Entry{first}
	}
	err = s.serve(req)
	s.close()
	req.Fresh, req.By, req.Check = false, event.Actor{}, nil

	switch {
	case s.unstored != nil, s.run.Seq == 0:
		return nil, err
	case err != nil, s.forwarded:
		return s.run, err
	// A signal may have come as the run was being let go.
	case s.take(SignalCancel) && s.run.Ending == nil:
		req.Input, req.By = SignalCancel.input(), s.job.signer(SignalCancel)
	case s.take(SignalPause) && req.Input != nil && !s.run.Status.Final() && s.run.Pausable():
		req.Input, req.By = SignalPause.input(), s.job.signer(SignalPause)
	case s.take(SignalEvent) && r.Performer.Rules.TakesEvents():
		req.Input = engine.Deliver{}
	case req.Stay && s.held.Err() != nil && ctx.Err() == nil:
		return r.Do(ctx, req)
	default:
		return s.run, nil
	}
	if _, delivering := req.Input.(engine.Deliver); delivering {
		return r.Do(ctx, req)
	}
	return r.Do(s.detached, req)
}

// serve gives the run a request, and drives it from there.
func (s *session) serve(req Request) error {
	rules, run, in := s.Performer.Rules, s.run, req.Input
	_, proceeding := in.(engine.Proceed)
	_, pausing := in.(engine.Pause)
	switch {
	case run.Seq == 0:
		return fmt.Errorf("run %q: %w", s.id, ErrNotFound)
	case in == nil:
		return s.submit()
	case run.Created.Parent != nil:
		return RefuseChild(run)
	case proceeding && run.Status.Final(), pausing && !run.Pausable():
		return nil
	case proceeding && s.job != nil && s.job.wanted != nil && !s.job.wanted(run):
		return nil
	case signalOf(in) != 0 && !run.ParkedUntil.IsZero() && cmp.Or(rules.Accepts(run, time.Now(), in), rules.Owns(run, engine.Proceed{})) != nil:
		return s.forward(signalOf(in))
	}
	if err := cmp.Or(rules.Accepts(run, time.Now(), in), rules.Owns(run, in)); err != nil {
		return err
	}
	if req.Check != nil {
		if err := req.Check(run); err != nil {
			return err
		}
	}
	if s.stay && run.Status == event.WaitingForEvent {
		in = engine.Deliver{} // which leaves it as it is, unless something has come or is due
	}
	if s.take(SignalEvent); proceeding { // the events are read next
		switch first := s.interruption().(type) {
		case nil:
		case engine.Proceed, engine.Deliver:
			in = first
		default: // it is somebody else's
			in, req.By = first, event.Actor{}
		}
	}
	if _, dismissing := in.(engine.Dismiss); !dismissing {
		var err error
		if in, err = s.withPosted(in); err != nil {
			return err
		}
	}
	if trace := run.Created.Trace; trace != "" && tracing.Parent(s.ctx) == "" {
		s.calls, s.held, s.detached = tracing.WithParent(s.calls, trace), tracing.WithParent(s.held, trace), tracing.WithParent(s.detached, trace)
	}
	if err := Drive(rules, run, s, engine.Sign(in, req.By)); err != nil {
		return s.abandon(err)
	}
	return nil
}

// submit stores a new run without beginning it.
func (s *session) submit() error {
	entries, err := s.store(nil)
	for _, entry := range entries {
		s.Notify(entry)
	}
	return err
}

// forward leaves a signal for the worker of a parked run whose actions this runner lacks, and makes the run due at once.
func (s *session) forward(signal Signal) error {
	if _, err := s.Store.Signal(s.detached, s.id, signal); err != nil {
		return err
	}
	s.forwarded = true
	info := InfoOf(s.run)
	info.Due = info.Created
	return s.lease.Append(s.detached, nil, info)
}

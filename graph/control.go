package graph

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/perform"
	"github.com/goapher/goapher/internal/relay"
)

var (
	// ErrNoStore means that a method needs a [Config.Store], and there is none.
	ErrNoStore = errors.New("the graph has no store")
	// ErrWrongStatus means that a request does not apply to the run as it stands, such as approving one that is paused.
	ErrWrongStatus = engine.ErrWrongStatus
)

// Resume carries on a stored run, and returns as [Graph.Invoke] does. An attempt that a crash cut off has an unknown
// outcome. If the actions' definitions have changed, the run replans. For a run that is in doubt, Reconcile is asked
// again. For one that has ended, Resume returns its result. A run that has begun, and of whose actions the graph has
// none, is refused and left as it is.
func (g *Graph) Resume(ctx context.Context, id string) (*Result, error) {
	return relay.WithOutcome(g.control(ctx, id, engine.Proceed{}))
}

// Approve allows the step for which a run is [AwaitingApproval], puts values in the state, and carries the run on as
// [Graph.Resume] does. The approval holds through retries and replans, until the action succeeds.
func (g *Graph) Approve(ctx context.Context, id string, values goap.State) (*Result, error) {
	if err := perform.Storable(values); err != nil {
		return nil, err
	}
	return relay.WithOutcome(g.control(ctx, id, engine.Approve{Values: values}))
}

// Deny bans the action for which a run is [AwaitingApproval], and carries the run on as [Graph.Resume] does.
func (g *Graph) Deny(ctx context.Context, id, reason string) (*Result, error) {
	return relay.WithOutcome(g.control(ctx, id, engine.Deny{Reason: reason}))
}

// Resolution is a person's word on an attempt that is in doubt.
type Resolution struct {
	// Applied says that the action happened: its effects apply. Otherwise it counts as a failure in which nothing
	// happened, after which a FireOnce action is still not run again.
	Applied bool
	// Output is what an applied attempt would have returned. It must give the keys that the action produces.
	Output goap.State
}

// Resolve settles the attempt for which a run is [InDoubt], and carries the run on as [Graph.Resume] does.
func (g *Graph) Resolve(ctx context.Context, id string, r Resolution) (*Result, error) {
	if err := perform.Storable(r.Output); err != nil {
		return nil, err
	}
	return relay.WithOutcome(g.control(ctx, id, engine.Resolve(r)))
}

// Step carries a run on until one step is completed or given up, and then pauses it.
// The error says only whether that could be done; the result says how the run stands.
func (g *Graph) Step(ctx context.Context, id string) (*Result, error) {
	return g.control(ctx, id, engine.Proceed{Steps: 1})
}

// Pause suspends a run once its attempts in flight have returned. If the run is being driven, in any process, Pause
// leaves word for its driver and returns without waiting. The error says only whether that could be done.
func (g *Graph) Pause(ctx context.Context, id string) (*Result, error) {
	return g.signal(ctx, id, SignalPause)
}

// Cancel cuts short a run's attempts in flight, rolls it back and ends it. If the run is being driven, in any process,
// Cancel leaves word for its driver and returns without waiting. A run that is in doubt stays so, and is cancelled once
// it is resolved. The error says only whether the request could be made.
func (g *Graph) Cancel(ctx context.Context, id string) (*Result, error) {
	return g.signal(ctx, id, SignalCancel)
}

// Rollback undoes what a finished run left in place under [Config.ManualRollback], and tries again the undos that
// failed. Of a run that reached its goal, it undoes only the abandoned steps. The error says only whether that could
// be tried; the result says what was undone.
func (g *Graph) Rollback(ctx context.Context, id string) (*Result, error) {
	return g.control(ctx, id, engine.Rollback{})
}

func (g *Graph) signal(ctx context.Context, id string, signal Signal) (*Result, error) {
	for {
		result, err := g.control(ctx, id, signal.input())
		if !errors.Is(err, ErrLeased) {
			return result, err
		}
		switch leased, err := g.cfg.Store.Signal(ctx, id, signal); {
		case err != nil:
			return nil, err
		case leased:
			return Load(ctx, g.cfg.Store, id)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
}

func (g *Graph) control(ctx context.Context, id string, in engine.Input) (*Result, error) {
	if g.cfg.Store == nil {
		return nil, ErrNoStore
	}
	d, err := g.open(ctx, id)
	if err != nil {
		return nil, err
	}
	if d.run.Seq == 0 {
		return d.close(fmt.Errorf("run %q: %w", id, ErrNotFound))
	}
	return d.proceed(in)
}

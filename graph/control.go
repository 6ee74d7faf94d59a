package graph

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/relay"
)

var (
	// ErrNoStore means that a method needs a [Config.Store], and there is none.
	ErrNoStore = errors.New("the graph has no store")
	// ErrWrongStatus means that a request does not apply to the run as it stands, such as approving one that is paused,
	// or answering a question that it no longer asks.
	ErrWrongStatus = engine.ErrWrongStatus
)

// Resume carries on a stored run, and returns as [Graph.Invoke] does. An attempt that a crash cut off has an unknown
// outcome. If the actions' definitions have changed, the run replans. For a run that is in doubt, Reconcile is asked
// again. For one that has ended, Resume returns its result. A run that has begun, and of whose actions the graph has
// none, is refused and left as it is.
func (g *Graph) Resume(ctx context.Context, id string) (*Result, error) {
	return relay.WithOutcome(g.control(ctx, id, engine.Proceed{}))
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

// Dismiss records that a person has dealt with the failed undos of a finished run, which then no longer needs attention.
// It runs nothing, so any graph on the run's store will do. The error says only whether that could be done.
func (g *Graph) Dismiss(ctx context.Context, id string) (*Result, error) {
	return g.control(ctx, id, engine.Dismiss{})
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

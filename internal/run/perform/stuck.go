package perform

import (
	"context"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// A Handler helps a run that is stuck.
type Handler func(context.Context, stuck) (remedy, error)

// These convert to graph.Stuck and graph.Remedy, which say what their fields mean.
type (
	stuck = struct {
		RunID  string
		Number int
		Reason string
		Err    error
		State  goap.State
		Goals  []goals.GoalSpec
	}
	remedy = struct {
		Values goap.State
		Goal   goals.Goal
	}
)

// handle asks the handler to help a run that is stuck. A remedy that the run cannot take is the handler's failure.
func (p *Performer) handle(ctx context.Context, c engine.Handle) engine.HandleAnswer {
	if p.handler == nil { // the run is driven by another worker, which has one
		return engine.HandleAnswer{}
	}
	question := stuck{
		RunID: c.Run, Number: c.Number, Reason: c.Stuck.Reason, Err: engine.Revive(c.Stuck.Err, c.Stuck.Reason, qos.Failure{}),
		State: c.State.Clone(), Goals: slices.Clone(c.Goals),
	}
	r := call(ctx, 0, p.grace, func(ctx context.Context) (remedy, error) { return p.handler(ctx, question) })

	answer, err := engine.HandleAnswer{Changes: engine.Changed(c.State, r.value.Values)}, r.err
	if err == nil && r.value.Goal != nil {
		answer.Goal = r.value.Goal.Stages()
		err = engine.ValidateGoal(answer.Goal)
	}
	if err == nil {
		err = p.Rules.CheckValues(c.State, answer.Changes)
	}
	if err == nil && p.stored {
		err = p.keepStorable(c.State, answer.Changes)
	}
	if err != nil {
		return engine.HandleAnswer{Fault: Fault(qos.ActionQos{}, err)}
	}
	return answer
}

// HandlerOf adapts a handler of package graph. It returns nil for nil.
func HandlerOf[S ~stuck, R ~remedy](handler func(context.Context, S) (R, error)) Handler {
	if handler == nil {
		return nil
	}
	return func(ctx context.Context, s stuck) (remedy, error) {
		r, err := handler(ctx, S(s))
		return remedy(r), err
	}
}

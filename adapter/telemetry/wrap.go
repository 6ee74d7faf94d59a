package telemetry

import (
	"context"
	"slices"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/tracing"
	"github.com/goapher/goapher/internal/run/perform"
)

// Wrap returns copies of the actions whose functions get their span in their context: Execute and EffectValidator the
// attempt's, Reconcile the step's, and Compensate the undo's. That includes the actions of sub-goals.
//
// On Temporal that span may be open on another worker. The context then has a reference to it, which can be the parent
// of other spans but takes no attributes.
func (o *Observer) Wrap(actions []goap.ActionSpec) []goap.ActionSpec {
	wrapped := slices.Clone(actions)
	for i, action := range actions {
		if action.Execute != nil {
			wrapped[i].Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
				return action.Execute(o.withSpan(ctx), s)
			}
		}
		if subgoal, ok := action.Subgoal.(*perform.Subgoal); ok {
			own := *subgoal
			own.Specs, wrapped[i].Subgoal = o.Wrap(own.Specs), &own
		}
		if action.EffectValidator != nil {
			wrapped[i].EffectValidator = func(ctx context.Context, before, after goap.State) error {
				return action.EffectValidator(o.withSpan(ctx), before, after)
			}
		}
		if action.Reconcile != nil {
			wrapped[i].Reconcile = func(ctx context.Context, s goap.State) (goap.State, bool, error) {
				return action.Reconcile(o.withSpan(ctx), s)
			}
		}
		if action.Compensate != nil {
			wrapped[i].Compensate = func(ctx context.Context, s goap.State) error {
				return action.Compensate(o.withSpan(ctx), s)
			}
		}
	}
	return wrapped
}

// withSpan adds the span of the call that ctx belongs to, also in the form that requests and commands pass on.
func (o *Observer) withSpan(ctx context.Context) context.Context {
	ctx = o.withOpenSpan(ctx)
	header := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, header)
	return tracing.WithParent(ctx, header[tracing.Header])
}

// withOpenSpan adds the innermost span that is open here for the call.
func (o *Observer) withOpenSpan(ctx context.Context) context.Context {
	call := graph.CallFrom(ctx)
	r := o.find(call.RunID)
	if r == nil {
		return ctx
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.steps[call.Action]
	// A step without a key was taken up after its attempt began. One with another was left here by a run that moved on.
	if s == nil || s.key != "" && (s.key != call.IdempotencyKey || s.number != call.Attempt) {
		return ctx
	}
	return trace.ContextWithSpan(ctx, s.innermost())
}

func (s *step) innermost() trace.Span {
	switch {
	case s.undo != nil:
		return s.undo
	case s.attempt != nil:
		return s.attempt
	}
	return s.span
}

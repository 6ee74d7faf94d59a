package telemetry

import (
	"context"
	"maps"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// A step holds an action's open spans. Any of them may be nil.
type step struct {
	span, attempt, undo trace.Span
	// key is the idempotency key of the latest call, and number counts the calls of its kind.
	key    string
	number int
	// uses and retry are those of the attempt.
	uses  goap.Resources
	retry bool
}

func (r *run) takeForStep(ctx context.Context, e event.Event) {
	switch e := e.(type) {
	case event.AttemptStarted:
		s := r.step(e.Action)
		// An attempt that follows a replan is no retry, though it has a number above 1.
		s.retry = e.Number > 1 && (s.span != nil || !r.planned)
		s.key, s.number, s.uses = e.IdempotencyKey, e.Number, e.Uses
		s.attempt = r.startCall(r.within(ctx, e.Action, r.now), "attempt", e.Action, e.Number, r.now)
	case event.AttemptFinished:
		r.attemptFinished(ctx, e)
	case event.UndoStarted:
		s := r.step(e.Action)
		r.end(s.undo, "")
		s.key, s.number, s.undo = e.IdempotencyKey, e.Number, r.startCall(ctx, "undo", e.Action, e.Number, r.now)
	case event.UndoFinished:
		r.undoFinished(ctx, e)

	case event.Reconciled:
		attrs := []attribute.KeyValue{attribute.Bool("goapher.happened", e.Happened)}
		if e.Error != "" {
			attrs = []attribute.KeyValue{attribute.String("goapher.reason", readable(e.Error))}
		}
		r.note(trace.SpanFromContext(r.within(ctx, e.Action, r.now)), e, attrs...)
	case event.Resolved:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.Bool("goapher.happened", e.Applied), attribute.Bool("goapher.undo", e.Undo))
	case event.PartlyApplied:
		r.note(trace.SpanFromContext(r.within(ctx, e.Action, r.now)), e)
	case event.Doubted:
		r.endStep(e.Action, e.Reason)
	case event.GaveUp:
		if e.MaybeApplied {
			trace.SpanFromContext(r.within(ctx, e.Action, r.now)).SetAttributes(attribute.Bool("goapher.maybe_applied", true))
		}
		r.endStep(e.Action, e.Reason)
	case event.Completed:
		r.endStep(e.Action, "")
	}
}

func (r *run) attemptFinished(ctx context.Context, e event.AttemptFinished) {
	s := r.step(e.Action)
	if ctx = r.within(ctx, e.Action, r.ago(e.Took)); s.attempt == nil {
		s.attempt = r.startCall(ctx, "attempt", e.Action, e.Number, r.ago(e.Took))
	}
	if e.Outcome != event.OutcomeSkipped {
		spent := goap.Resources{}
		maps.Copy(spent, s.uses)
		maps.Copy(spent, e.Spent)
		r.meters.attempted(trace.ContextWithSpan(ctx, s.attempt), e, s.retry, spent)
	}
	s.attempt.SetAttributes(attribute.String(outcomeKey, string(e.Outcome)))
	r.end(s.attempt, e.Error)
	s.attempt, s.uses = nil, nil
	r.carry(e.Action, s.span) // for Reconcile
}

func (r *run) undoFinished(ctx context.Context, e event.UndoFinished) {
	s := r.step(e.Action)
	if s.undo == nil {
		s.undo = r.startCall(ctx, "undo", e.Action, e.Number, r.ago(e.Took))
	}
	r.meters.undone(trace.ContextWithSpan(ctx, s.undo), e)
	s.undo.SetAttributes(attribute.String(outcomeKey, string(e.Outcome())))
	if e.Error != "" && e.RetryAt.IsZero() {
		r.span.SetAttributes(attribute.Bool("goapher.needs_attention", true))
	}
	r.end(s.undo, e.Error)
	if s.undo = nil; s.span == nil {
		delete(r.steps, e.Action)
	}
}

func (r *run) step(action string) *step {
	if r.steps[action] == nil {
		r.steps[action] = &step{}
	}
	return r.steps[action]
}

// within returns a context with the span of the action's step, which begins at the given time unless it is open.
func (r *run) within(ctx context.Context, action string, at time.Time) context.Context {
	s := r.step(action)
	if s.span == nil {
		s.span = r.start(ctx, "step", action, at)
	}
	return trace.ContextWithSpan(ctx, s.span)
}

func (r *run) startCall(ctx context.Context, kind, action string, number int, at time.Time) trace.Span {
	span := r.start(ctx, kind, action, at, attribute.Int("goapher.number", number))
	r.carry(action, span)
	return span
}

func (r *run) start(ctx context.Context, kind, action string, at time.Time, attrs ...attribute.KeyValue) trace.Span {
	_, span := r.tracer.Start(ctx, kind+" "+r.meters.actions.label(action),
		trace.WithTimestamp(at), trace.WithAttributes(append(attrs, attribute.String(actionKey, action))...))
	return span
}

func (r *run) endStep(action, failure string) {
	if s := r.steps[action]; s != nil {
		r.end(s.attempt, "")
		r.end(s.undo, "")
		r.end(s.span, failure)
		delete(r.steps, action)
	}
}

// A carrier is the span in a listener's context where the run's calls are made in other processes, as on Temporal.
// It passes an action's span on to them.
type carrier interface {
	CarryTo(action string, span trace.SpanContext)
}

func (r *run) carry(action string, span trace.Span) {
	if r.carrier != nil {
		r.carrier.CarryTo(action, span.SpanContext())
	}
}

package telemetry

import (
	"context"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/action/tracing"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/narrate"
	"github.com/goapher/goapher/internal/text/redact"
)

const goalKey = "goapher.goal"

// A run is one stretch of a run: from where this process takes it up until it is suspended or has ended.
// The stretch may begin at any entry, so nothing may count on the entries before it.
type run struct {
	*Observer
	id string
	// seq is that of the latest entry, and is guarded by the observer's lock.
	seq int

	mu    sync.Mutex
	name  string
	view  journal.View
	span  trace.Span
	steps map[string]*step
	// carrier is that of the latest entry, or nil.
	carrier carrier
	// began and now are the times of the span's first entry and of the latest.
	began, now time.Time
	// choosing says that a plan has named its goal.
	choosing bool
	// resuming says that the latest entry took the run up again.
	resuming bool
	// byHand says that the stretch is the rollback, or the dismissal, of a run that had ended.
	byHand bool
	// child says that it is the run of a sub-goal, which the count of runs leaves out.
	child bool
}

func (r *run) take(ctx context.Context, entry event.Entry) {
	if created, ok := entry.Event.(event.Created); ok {
		r.name = created.Name
		return // the run may stay pending for long
	}
	if e, _ := entry.Event.(event.Received); e.Idle {
		return // nothing follows that would end a span
	}
	r.now, r.child = entry.Time, entry.Parent != nil
	if r.span == nil {
		r.began = r.now
		if !trace.SpanContextFromContext(ctx).IsValid() {
			ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{tracing.Header: tracing.Parent(ctx)})
		}
		_, r.span = r.tracer.Start(ctx, "run", trace.WithTimestamp(r.now), trace.WithAttributes(
			attribute.String("goapher.run.id", r.id), attribute.Bool("goapher.run.resumed", entry.Seq > 2)))
		if r.name != "" {
			r.span.SetAttributes(attribute.String("goapher.run.name", readable(r.name)))
		}
	}
	r.carrier, _ = trace.SpanFromContext(ctx).(carrier)
	ctx = trace.ContextWithSpan(ctx, r.span)
	resuming := r.resuming
	r.resuming = false
	var call *journal.Span
	if i := r.view.Add(entry); i >= 0 {
		call = &r.view.Spans[i]
	}

	switch e := entry.Event.(type) {
	case event.Started:
		r.resuming = e.Resumed
	case event.Requested:
		r.resuming = resuming
		r.note(r.span, e, attribute.String("goapher.control", string(e.Control)))
	case event.Planned:
		r.choosing = r.choosing || e.Goal != ""
		r.plan(ctx, e)
	case event.UndoPlanned:
		r.byHand = r.byHand || resuming && e.Purpose != event.PurposeReroute
	case event.Suspended:
		if e.Question != "" {
			r.span.SetAttributes(attribute.String("goapher.question", e.Question))
		}
		r.finish(ctx, e.Status, e.Reason)
	case event.Parked:
		r.note(r.span, e, attribute.Float64("goapher.wait", e.Until.Sub(r.now).Seconds()))
		r.close("")
	case event.Dismissed:
		r.note(r.span, e)
		r.byHand = true
		r.finish(ctx, e.Status, "")
	case event.Finished:
		r.finish(ctx, e.Status, e.Reason)

	case event.GoalReached:
		r.reached(e)
	case event.Received:
		r.note(r.span, e, attribute.String("goapher.event", readable(e.Name)))
	case event.Branched:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.String("goapher.key", e.Key))
	case event.FellBack:
		r.note(r.span, e, attribute.String(goalKey, readable(e.Goal)), attribute.String("goapher.reason", readable(e.Reason)))
	case event.Stuck:
		r.note(r.span, e, attribute.String("goapher.reason", readable(e.Reason)))
	case event.Helped:
		r.note(r.span, e, attribute.String("goapher.reason", readable(narrate.Help(e))))
	case event.Deviated:
		r.note(r.span, e, attribute.String("goapher.reason", readable(e.Reason)))
	case event.Vetoed:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.String("goapher.reason", readable(e.Reason)))
	case event.Approved:
		r.note(r.span, e, attribute.String(actionKey, e.Action))
	case event.Denied:
		r.note(r.span, e, attribute.String(actionKey, e.Action))
	case event.Waiting:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.Float64("goapher.wait", e.Until.Sub(r.now).Seconds()))
	case event.Queued:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.String(groupKey, readable(e.Group)), attribute.String("goapher.limit", string(e.Limit)))
	case event.Dequeued:
		r.note(r.span, e, attribute.String(actionKey, e.Action), attribute.Float64("goapher.wait", e.Waited.Seconds()))
		r.meters.dequeued(ctx, e)
	default:
		r.takeForStep(ctx, e, call)
	}
}

func (r *run) plan(ctx context.Context, e event.Planned) {
	ctx, span := r.tracer.Start(ctx, "plan", trace.WithTimestamp(r.ago(e.Took)), trace.WithAttributes(
		attribute.String(causeKey, string(e.Cause)), attribute.Int("goapher.plan.steps", len(e.Steps)),
		attribute.Float64("goapher.plan.cost", e.Cost), attribute.Bool("goapher.plan.optimal", e.Optimal)))
	if e.Goal != "" {
		span.SetAttributes(attribute.String(goalKey, readable(e.Goal)))
	}
	if e.Makespan > 0 {
		span.SetAttributes(attribute.Float64("goapher.plan.makespan", e.Makespan.Seconds()))
	}
	r.meters.planned(ctx, e)
	r.end(span, "")
}

// reached names the latest goal, where the journal shows that there was a choice. A fallback in any stage marks the run.
func (r *run) reached(e event.GoalReached) {
	if r.choosing || e.Choice > 0 || e.Fallback {
		r.span.SetAttributes(attribute.String(goalKey, readable(e.Goal)))
	}
	if e.Fallback {
		r.span.SetAttributes(attribute.Bool("goapher.goal.fallback", true))
	}
}

func (r *run) finish(ctx context.Context, status event.Status, reason string) {
	if !r.child && (!r.byHand || !status.Final()) {
		r.meters.rested(ctx, status)
	}
	r.span.SetAttributes(attribute.String(statusKey, string(status)))
	if status == event.GoalAchieved || status.Suspended() && status != event.InDoubt {
		reason = ""
	}
	r.close(reason)
}

// abandon ends the spans of a stretch whose end this process will not hear of. The run may be nil.
func (r *run) abandon() {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.span != nil {
		r.close("")
	}
}

func (r *run) close(failure string) {
	for action := range r.steps {
		r.endStep(action, "")
	}
	r.end(r.span, failure)
}

// end ends a span, which may be nil, as an error if there is a failure.
func (r *run) end(span trace.Span, failure string) {
	if span == nil {
		return
	}
	if failure != "" {
		span.SetStatus(codes.Error, readable(failure))
	}
	span.End(trace.WithTimestamp(r.now))
}

func (r *run) note(span trace.Span, e event.Event, attrs ...attribute.KeyValue) {
	span.AddEvent(e.Kind(), trace.WithTimestamp(r.now), trace.WithAttributes(attrs...))
}

// ago returns when something began that has just ended, but no time before the run's span.
func (r *run) ago(took time.Duration) time.Time { return r.now.Add(-min(took, r.now.Sub(r.began))) }

func readable(text string) string { return redact.Text(text, 1<<10) }

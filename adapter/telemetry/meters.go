package telemetry

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
)

// The attributes of the metrics, which spans have too.
const (
	actionKey   = "goapher.action"
	outcomeKey  = "goapher.outcome"
	causeKey    = "goapher.cause"
	groupKey    = "goapher.group"
	statusKey   = "goapher.status"
	resourceKey = "goapher.resource"
)

type meters struct {
	runs, attempts, retries, replans, undos, detours metric.Int64Counter
	attemptTime, planTime, queueTime                 metric.Float64Histogram
	spend                                            metric.Float64Counter

	actions, resources, groups vocabulary
}

func newMeters(meter metric.Meter) (*meters, error) {
	var errs []error
	counter := func(name, unit, description string) metric.Int64Counter {
		c, err := meter.Int64Counter(name, metric.WithUnit(unit), metric.WithDescription(description))
		errs = append(errs, err)
		return c
	}
	seconds := func(name, description string, bounds ...float64) metric.Float64Histogram {
		h, err := meter.Float64Histogram(name,
			metric.WithUnit("s"), metric.WithDescription(description), metric.WithExplicitBucketBoundaries(bounds...))
		errs = append(errs, err)
		return h
	}
	spend, err := meter.Float64Counter("goapher.spend", metric.WithDescription("What attempts and undos used of each resource."))
	m := &meters{
		runs:     counter("goapher.runs", "{run}", "Runs that ended or were suspended."),
		attempts: counter("goapher.attempts", "{attempt}", "Attempts that returned."),
		retries:  counter("goapher.retries", "{attempt}", "Attempts that followed a failed one with no replan between."),
		replans:  counter("goapher.replans", "{plan}", "Plans made after a failure, a deviation or a veto."),
		undos:    counter("goapher.undos", "{call}", "Calls of an undo that returned."),
		detours:  counter("goapher.group.detours", "{plan}", "Plans that went round a group whose breaker was open."),

		attemptTime: seconds("goapher.attempt.duration", "The time of an attempt.", 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600),
		planTime:    seconds("goapher.plan.duration", "The time to find a plan.", 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10),
		queueTime:   seconds("goapher.group.wait", "The time for which an attempt waited for its group, if it did.", 0.01, 0.1, 1, 10, 60, 600, 3600),

		spend:     spend,
		actions:   vocabulary{limit: maxActions},
		groups:    vocabulary{limit: maxActions},
		resources: vocabulary{limit: maxResources},
	}
	return m, errors.Join(append(errs, err)...)
}

func (m *meters) rested(ctx context.Context, status event.Status) {
	m.runs.Add(ctx, 1, metric.WithAttributes(attribute.String(statusKey, string(status))))
}

func (m *meters) planned(ctx context.Context, e event.Planned) {
	m.planTime.Record(ctx, e.Took.Seconds())
	if e.Cause.IsReplan() {
		m.replans.Add(ctx, 1, metric.WithAttributes(attribute.String(causeKey, string(e.Cause))))
	}
	if e.Breakers != nil {
		for _, group := range e.Breakers.Avoided {
			m.detours.Add(ctx, 1, metric.WithAttributes(attribute.String(groupKey, m.groups.label(group))))
		}
	}
}

func (m *meters) dequeued(ctx context.Context, e event.Dequeued) {
	m.queueTime.Record(ctx, e.Waited.Seconds(), metric.WithAttributes(attribute.String(groupKey, m.groups.label(e.Group))))
}

func (m *meters) attempted(ctx context.Context, call *journal.Span) {
	action := attribute.String(actionKey, m.actions.label(call.Declared()))
	m.attempts.Add(ctx, 1, metric.WithAttributes(action, attribute.String(outcomeKey, string(call.Outcome))))
	m.attemptTime.Record(ctx, call.Took.Seconds(), metric.WithAttributes(action))
	if call.Retry {
		m.retries.Add(ctx, 1, metric.WithAttributes(action))
	}
	m.spent(ctx, call.Spend())
}

func (m *meters) undone(ctx context.Context, call *journal.Span) {
	m.undos.Add(ctx, 1, metric.WithAttributes(
		attribute.String(actionKey, m.actions.label(call.Declared())), attribute.String(outcomeKey, string(call.Outcome))))
	m.spent(ctx, call.Spend())
}

func (m *meters) spent(ctx context.Context, spent goap.Resources) {
	for resource, amount := range spent {
		m.spend.Add(ctx, amount, metric.WithAttributes(attribute.String(resourceKey, m.resources.label(resource))))
	}
}

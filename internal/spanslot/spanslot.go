// Package spanslot lets a listener tell a driver which span each action is in, for the driver to pass on to the
// process that runs the action.
package spanslot

import (
	"context"

	"go.opentelemetry.io/otel/trace"
)

// Slots holds a span for each action of one run.
type Slots map[string]trace.SpanContext

type key struct{}

// With returns the context for a run's listeners, through which they fill slots.
func With(ctx context.Context, slots Slots) context.Context {
	return context.WithValue(ctx, key{}, slots)
}

// Fill notes an action's span, if the driver has asked for it.
func Fill(ctx context.Context, action string, span trace.SpanContext) {
	if slots, ok := ctx.Value(key{}).(Slots); ok {
		slots[action] = span
	}
}

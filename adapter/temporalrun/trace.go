package temporalrun

import (
	"context"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const traceparent = "traceparent"

// traceOf returns a span's W3C traceparent, or "" for no span.
func traceOf(span trace.SpanContext) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(trace.ContextWithSpanContext(context.Background(), span), carrier)
	return carrier[traceparent]
}

// withTrace makes a span of another process the parent of those that begin under ctx.
func withTrace(ctx context.Context, parent string) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{traceparent: parent})
}

// actionSpans holds the span that each action of a run is in, to be passed on to the worker that carries out its call.
type actionSpans map[string]trace.SpanContext

// listening returns the context for the run's listeners. Its span is that of ctx, and lets a tracing listener say
// which span each action is in.
func (spans actionSpans) listening(ctx context.Context) context.Context {
	return trace.ContextWithSpan(ctx, carrierSpan{trace.SpanFromContext(ctx), spans})
}

type carrierSpan struct {
	trace.Span
	spans actionSpans
}

// CarryTo is what package telemetry looks for.
func (c carrierSpan) CarryTo(action string, span trace.SpanContext) { c.spans[action] = span }

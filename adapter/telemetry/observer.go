package telemetry

import (
	"container/list"
	"context"
	"sync"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/graph/event"
)

const (
	scope = "github.com/goapher/goapher/adapter/telemetry"
	// maxRuns bounds the runs that are kept in mind. Nothing tells an observer that a run has moved to another worker.
	maxRuns = 20_000
)

// Options holds the settings of an [Observer]. The zero value uses OpenTelemetry's global providers.
type Options struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
}

// Observer makes the spans and metrics of any number of runs. It is safe for concurrent use.
type Observer struct {
	tracer trace.Tracer
	meters *meters

	mu   sync.Mutex
	runs map[string]*list.Element
	// recent holds each *run, the one that was last heard of first.
	recent list.List
}

// New returns an observer.
func New(opts Options) (*Observer, error) {
	if opts.TracerProvider == nil {
		opts.TracerProvider = otel.GetTracerProvider()
	}
	if opts.MeterProvider == nil {
		opts.MeterProvider = otel.GetMeterProvider()
	}
	meters, err := newMeters(opts.MeterProvider.Meter(scope))
	if err != nil {
		return nil, err
	}
	return &Observer{tracer: opts.TracerProvider.Tracer(scope), meters: meters, runs: map[string]*list.Element{}}, nil
}

// Listen is a graph.Listener. A run's span is a child of the span in the context that it was invoked with.
func (o *Observer) Listen(ctx context.Context, entry event.Entry) {
	r, displaced := o.follow(entry)
	displaced.abandon()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.take(ctx, entry)
}

// Close ends the spans of the runs that are still open, as when a Temporal worker stops. Call it before the tracer
// provider is shut down.
func (o *Observer) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.recent.Len() > 0 {
		o.forget(o.recent.Back()).abandon()
	}
}

// follow returns the run that an entry belongs to, and any that has had to make room for it.
func (o *Observer) follow(entry event.Entry) (r, displaced *run) {
	o.mu.Lock()
	defer o.mu.Unlock()
	element := o.runs[entry.Run]
	switch {
	case element != nil && element.Value.(*run).seq+1 != entry.Seq: // another process has had it meanwhile
		displaced, element = o.forget(element), nil
	case element == nil && len(o.runs) == maxRuns:
		displaced = o.forget(o.recent.Back())
	}
	if element == nil {
		element = o.recent.PushFront(&run{Observer: o, id: entry.Run, steps: map[string]*step{}})
		o.runs[entry.Run] = element
	}
	o.recent.MoveToFront(element)
	r = element.Value.(*run)
	r.seq = entry.Seq

	switch entry.Event.(type) {
	case event.Suspended, event.Parked, event.Finished, event.Dismissed:
		o.forget(element)
	}
	return r, displaced
}

func (o *Observer) forget(element *list.Element) *run {
	r := o.recent.Remove(element).(*run)
	delete(o.runs, r.id)
	return r
}

func (o *Observer) find(id string) *run {
	o.mu.Lock()
	defer o.mu.Unlock()
	if element := o.runs[id]; element != nil {
		return element.Value.(*run)
	}
	return nil
}

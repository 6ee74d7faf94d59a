package telemetry

import (
	"context"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/graph/event"
)

const (
	scope = "github.com/goapher/goapher/adapter/telemetry"
	// maxRuns bounds the runs that are tracked. Nothing tells an observer that a run has moved to another worker.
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
	meter  metric.Meter
	meters *meters

	mu   sync.Mutex
	runs *simplelru.LRU[string, *run]
}

// New returns an observer.
func New(opts Options) (*Observer, error) {
	if opts.TracerProvider == nil {
		opts.TracerProvider = otel.GetTracerProvider()
	}
	if opts.MeterProvider == nil {
		opts.MeterProvider = otel.GetMeterProvider()
	}
	meter := opts.MeterProvider.Meter(scope)
	meters, err := newMeters(meter)
	if err != nil {
		return nil, err
	}
	runs, _ := simplelru.NewLRU[string, *run](maxRuns, nil) // only a size below 1 fails
	return &Observer{tracer: opts.TracerProvider.Tracer(scope), meter: meter, meters: meters, runs: runs}, nil
}

// Listen is a graph.Listener. A run's span is a child of the span in the context that it was invoked with.
func (o *Observer) Listen(ctx context.Context, entry event.Entry) {
	r, evicted := o.track(entry)
	evicted.abandon()
	if entry.Parent != nil {
		ctx = o.underStep(ctx, entry.Parent)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.take(ctx, entry)
}

// Close ends the spans of the runs that are still open, as when a Temporal worker stops. Call it before the tracer
// provider is shut down.
func (o *Observer) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, r := range o.runs.Values() {
		r.abandon()
	}
	o.runs.Purge()
}

// track returns the run that an entry belongs to, and any that was evicted to make room for it.
func (o *Observer) track(entry event.Entry) (r, evicted *run) {
	o.mu.Lock()
	defer o.mu.Unlock()
	r, _ = o.runs.Get(entry.Run)
	switch {
	case r != nil && r.seq+1 != entry.Seq: // another process has had it meanwhile
		r, evicted = nil, r
	case r == nil && o.runs.Len() == maxRuns:
		_, evicted, _ = o.runs.RemoveOldest()
	}
	if r == nil {
		r = &run{Observer: o, id: entry.Run, steps: map[string]*step{}}
		o.runs.Add(entry.Run, r)
	}
	r.seq = entry.Seq

	switch e := entry.Event.(type) {
	case event.Suspended, event.Parked, event.Finished, event.Dismissed:
		o.runs.Remove(entry.Run)
	case event.Received:
		if e.Idle {
			o.runs.Remove(entry.Run)
		}
	}
	return r, evicted
}

func (o *Observer) find(id string) *run {
	o.mu.Lock()
	defer o.mu.Unlock()
	r, _ := o.runs.Peek(id)
	return r
}

// underStep adds the span of the step whose child a run is, if that is open here.
func (o *Observer) underStep(ctx context.Context, parent *event.Parent) context.Context {
	r := o.find(parent.Run)
	if r == nil {
		return ctx
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.steps[parent.Path[len(parent.Path)-1]]; s != nil && s.innermost() != nil {
		return trace.ContextWithSpan(ctx, s.innermost())
	}
	return ctx
}

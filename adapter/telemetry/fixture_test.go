package telemetry_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/adapter/telemetry"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A lab is an observer whose spans and metrics stay in memory.
type lab struct {
	*telemetry.Observer
	tb     testing.TB
	tracer trace.Tracer
	spans  *tracetest.SpanRecorder
	reader *sdkmetric.ManualReader
}

func newLab(tb testing.TB) *lab {
	l := &lab{tb: tb, spans: tracetest.NewSpanRecorder(), reader: sdkmetric.NewManualReader()}
	traces := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(l.spans))
	var err error
	l.Observer, err = telemetry.New(telemetry.Options{
		TracerProvider: traces, MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(l.reader)),
	})
	require.NoError(tb, err)
	l.tracer = traces.Tracer("test")
	return l
}

func (l *lab) graph(cfg graph.Config, actions ...goap.ActionSpec) *graph.Graph {
	cfg.Listeners = []graph.Listener{l.Listen}
	g, err := graph.New(l.Wrap(actions), cfg)
	require.NoError(l.tb, err)
	return g
}

// mark leaves a span under whichever the context has.
func (l *lab) mark(ctx context.Context, name string) {
	_, span := l.tracer.Start(ctx, name)
	span.End()
}

// tree shows the spans that have ended, each under its parent and with its error.
func (l *lab) tree() string {
	ended := l.spans.Ended()
	var lines []string
	var show func(parent trace.SpanID, indent string)
	show = func(parent trace.SpanID, indent string) {
		for _, span := range ended {
			if span.Parent().SpanID() == parent {
				lines = append(lines, strings.TrimSuffix(indent+span.Name()+": "+span.Status().Description, ": "))
				show(span.SpanContext().SpanID(), indent+"  ")
			}
		}
	}
	show(trace.SpanID{}, "")
	return strings.Join(lines, "\n")
}

// series returns each counter's value and each histogram's count, under its name and the values of its labels.
func (l *lab) series() map[string]float64 {
	var collected metricdata.ResourceMetrics
	require.NoError(l.tb, l.reader.Collect(context.Background(), &collected))
	all := map[string]float64{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		add := func(labels attribute.Set, value float64) {
			name := strings.TrimPrefix(m.Name, "goapher.")
			for _, label := range labels.ToSlice() {
				name += " " + label.Value.AsString()
			}
			all[name] = value
		}
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, float64(point.Value))
			}
		case metricdata.Gauge[int64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, float64(point.Value))
			}
		case metricdata.Sum[float64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, point.Value)
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, float64(point.Count))
			}
		}
	}
	return all
}

func (l *lab) open() int { return len(l.spans.Started()) - len(l.spans.Ended()) }

func want(key string) goals.GoalSpec { return goals.GoalSpec{Conditions: goap.Conditions{key: true}} }

// failing returns an action that gives a key, once it has returned each of the errors.
func failing(name, gives string, errs ...error) goap.ActionSpec {
	return goap.ActionSpec{
		Name: name, Effects: goap.Effects{gives: true},
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			return nil, append(slices.Clone(errs), nil)[graph.CallFrom(ctx).Attempt-1]
		},
	}
}

// trip books a flight, fails to pay for it, undoes it, and takes a train, whose outcome has to be reconciled.
func (l *lab) trip() []goap.ActionSpec {
	book := failing("book", "booked")
	book.Uses = goap.Resources{"usd": 2}
	book.EffectValidator = func(ctx context.Context, _, _ goap.State) error { l.mark(ctx, "check"); return nil }
	book.Compensate = func(ctx context.Context, _ goap.State) error { l.mark(ctx, "refund"); return nil }

	fly := failing("fly", "there", errors.New("busy"), errors.New("refused: token=abc123"))
	fly.Preconditions = goap.Conditions{"booked": true}
	fly.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Millisecond}

	train := goap.ActionSpec{Name: "train", Effects: goap.Effects{"there": true}, Cost: 1, Uses: goap.Resources{"usd": 9}, Qos: qos.FireOnce}
	train.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		l.mark(ctx, "ride")
		graph.Spend(ctx, "usd", 0.5)
		return nil, qos.Unknown(errors.New("no signal"))
	}
	train.Reconcile = func(ctx context.Context, _ goap.State) (goap.State, bool, error) {
		l.mark(ctx, "ask")
		return nil, true, nil
	}
	return []goap.ActionSpec{book, fly, train}
}

const tripTree = `request
  run
    plan
    step book
      attempt book
        check
    step fly: refused: token=[MASKED]
      attempt fly: busy
      attempt fly: refused: token=[MASKED]
    plan
    step train
      attempt train: no signal
        ride
      ask
    undo book
      refund`

func tripSeries() map[string]float64 {
	return map[string]float64{
		"runs goal_achieved":      1,
		"attempts book succeeded": 1, "attempts fly failed": 2, "attempts train unknown": 1,
		"attempt.duration book": 1, "attempt.duration fly": 2, "attempt.duration train": 1,
		"retries fly": 1, "replans failure": 1, "plan.duration": 2, "undos book succeeded": 1, "spend usd": 2.5,
	}
}

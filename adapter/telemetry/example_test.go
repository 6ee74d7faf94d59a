package telemetry_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/goapher/goapher/adapter/telemetry"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func Example() {
	actions := []goap.ActionSpec{{
		Name: "fetch", Effects: goap.Effects{"fetched": true},
		Qos: qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Millisecond},
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			if graph.CallFrom(ctx).Attempt == 1 {
				return nil, errors.New("busy")
			}
			return nil, nil
		},
	}}
	recorder := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))

	observer, err := telemetry.New(telemetry.Options{TracerProvider: provider})
	if err != nil {
		log.Fatal(err)
	}
	g, err := graph.New(observer.Wrap(actions), graph.Config{Listeners: []graph.Listener{observer.Listen}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := g.Invoke(context.Background(), goals.GoalSpec{Conditions: goap.Conditions{"fetched": true}}, nil); err != nil {
		log.Fatal(err)
	}
	for _, span := range recorder.Ended() {
		fmt.Println(span.Name(), span.Status().Code)
	}
	// Output:
	// plan Unset
	// attempt fetch Error
	// attempt fetch Unset
	// step fetch Unset
	// run Unset
}

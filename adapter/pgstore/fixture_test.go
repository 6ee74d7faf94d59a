package pgstore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// eventuallyWithin bounds a wait for what a healthy store does at once.
const eventuallyWithin = 20 * time.Second

// twoStores returns two stores on one new schema, as two replicas have.
func twoStores(t *testing.T, url string) (a, b *pgstore.Store) {
	opts := pgstore.Options{Schema: shared.Server(t).Schema()}
	return open(t, url, opts), open(t, url, opts)
}

// directAndPooled runs a test on the server itself, and behind PgBouncer.
func directAndPooled(t *testing.T, test func(t *testing.T, url string)) {
	t.Run("direct", func(t *testing.T) { test(t, shared.Server(t).URL()) })
	t.Run("pooled", func(t *testing.T) { test(t, shared.Server(t).PgBouncer(t)) })
}

func goalOf(key string) goals.GoalSpec { return goals.GoalSpec{Conditions: goap.Conditions{key: true}} }

// graphOn returns a graph that reaches "done" in one step, and "paid" by waiting for that event.
func graphOn(t *testing.T, store graph.Store) *graph.Graph {
	g, err := graph.New([]goap.ActionSpec{
		{Name: "work", Effects: goap.Effects{"done": true}, Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil }},
		{Name: "wait", Effects: goap.Effects{"paid": true}, Await: goap.Await{Event: "paid"}},
	}, graph.Config{Store: store})
	require.NoError(t, err)
	return g
}

// workerOn returns a worker for [graphOn], which runs until the test ends.
func workerOn(t *testing.T, store graph.Store) *graph.Worker {
	w, err := graph.NewWorker(graphOn(t, store), graph.WorkerOptions{})
	require.NoError(t, err)
	stopped := make(chan error)
	go func() { stopped <- w.Run(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
	return w
}

func idsIn(t *testing.T, store graph.Store, filter graph.Filter) (ids []string) {
	runs, err := store.List(t.Context(), filter)
	require.NoError(t, err)
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

// entryOf returns an entry of a run, with the summary of a running run.
func entryOf(id string, seq int) ([]event.Entry, graph.RunInfo) {
	now := time.Now().UTC()
	return []event.Entry{{Run: id, Seq: seq, Time: now, Event: event.Started{}}}, graph.RunInfo{ID: id, Status: graph.Running, Created: now, Updated: now}
}

// receive returns the next value on a channel.
func receive[T any](t *testing.T, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(eventuallyWithin):
		require.Fail(t, "nothing came")
	}
	return value
}

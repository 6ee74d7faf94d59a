package dbos

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// newChain returns a graph on a store with the default settings, and the goal at the end of its steps.
func newChain(b *testing.B, server *postgrestest.Server) (*graph.Graph, goals.Goal) {
	store, err := pgstore.Open(b.Context(), server.URL(), pgstore.Options{Schema: server.Schema()})
	require.NoError(b, err)
	b.Cleanup(func() { assert.NoError(b, store.Close()) })

	var actions []goap.ActionSpec
	for i := range steps {
		actions = append(actions, goap.ActionSpec{
			Name: fmt.Sprint("step", i), Preconditions: goap.Conditions{"at": i}, Effects: goap.Effects{"at": i + 1},
			Execute: func(context.Context, goap.State) (goap.State, error) { return goap.State{"at": i + 1}, nil },
		})
	}
	g, err := graph.New(actions, graph.Config{Store: store})
	require.NoError(b, err)
	return g, goals.GoalSpec{Conditions: goap.Conditions{"at": steps}}
}

func stepsOf(result *graph.Result, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return len(result.Attempts), result.Err()
}

func goapherInvoke(b *testing.B, server *postgrestest.Server) contender {
	g, goal := newChain(b, server)
	return contender{"invoke", func() (int, error) { return stepsOf(g.Invoke(b.Context(), goal, goap.State{"at": 0})) }}
}

// goapherWorker passes each run through the worker's queue, and reads its result back from the store.
func goapherWorker(b *testing.B, server *postgrestest.Server, atOnce int) contender {
	g, goal := newChain(b, server)
	worker, err := graph.NewWorker(g, graph.WorkerOptions{Concurrency: atOnce})
	require.NoError(b, err)
	stopped := make(chan error)
	go func() { stopped <- worker.Run(b.Context()) }()
	b.Cleanup(func() { assert.NoError(b, <-stopped) })

	return contender{"worker", func() (int, error) {
		started, err := worker.Start(b.Context(), goal, goap.State{"at": 0})
		if err != nil {
			return 0, err
		}
		return stepsOf(worker.Wait(b.Context(), started.ID))
	}}
}

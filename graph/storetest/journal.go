package storetest

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/cases"
)

func (s suite) journal() {
	t, ctx := s.t, s.t.Context()
	const id = `ü'; --"%`
	lease := s.acquire(id, ignore)
	_, err := s.store.Journal(ctx, id)
	assert.ErrorIs(t, err, graph.ErrNotFound, "a lease alone makes no run")

	want := entries(id, 1, 2, 3)
	want[1].Event = event.Sensed{Changes: goap.State{"large": 1<<30 + 1, "text": "a\x00b", "gone": nil}}
	lent := []event.Entry{want[0], want[1]}
	require.NoError(t, lease.Append(ctx, lent, info(id, graph.Running)))
	clear(lent)
	require.NoError(t, lease.Append(ctx, want[2:], info(id, graph.Paused)))

	got, err := s.store.Journal(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func (s suite) atomic() {
	t, ctx := s.t, s.t.Context()
	s.put(info("r", graph.Running))
	batch := entries("r", 2, 3)
	batch[1].Event = event.Sensed{Changes: goap.State{"unstorable": make(chan int)}}
	require.Error(t, s.acquire("r", ignore).Append(ctx, batch, info("r", graph.Paused)))

	got, err := s.store.Journal(ctx, "r")
	require.NoError(t, err)
	assert.Equal(t, entries("r", 1), got)
	assert.Equal(t, []string{"r"}, s.ids(graph.Filter{Statuses: []graph.Status{graph.Running}}))
}

func (s suite) concurrent() {
	t, ctx := s.t, s.t.Context()
	var runs sync.WaitGroup
	for i := range 20 {
		id := fmt.Sprint("r", i)
		lease := s.acquire(id, ignore)
		runs.Go(func() {
			for seq := 1; seq <= 3; seq++ {
				assert.NoError(t, lease.Append(ctx, entries(id, seq), info(id, graph.Running)))
				_, err := s.store.Acquire(ctx, id, ignore)
				assert.ErrorIs(t, err, graph.ErrLeased, "one run's refusal must not spoil another's write")
			}
			got, err := s.store.Journal(ctx, id)
			assert.NoError(t, err)
			assert.Equal(t, entries(id, 1, 2, 3), got)
		})
	}
	runs.Wait()
}

func (s suite) plans() {
	t, ctx := s.t, s.t.Context()
	var journal []event.Entry
	for first := range 4 {
		planned := event.Planned{Cause: event.CauseRoutine}
		for i := first; i < 20; i++ {
			planned.Steps = append(planned.Steps, event.PlanStep{Action: strconv.Itoa(i), Cost: 1})
		}
		journal = append(journal, event.Entry{Run: "r", Seq: first + 1, Time: day(1), Event: planned})
	}
	for pair := range slices.Chunk(journal, 2) {
		lease := s.acquire("r", ignore)
		for _, entry := range pair {
			require.NoError(t, lease.Append(ctx, []event.Entry{entry}, info("r", graph.Running)))
		}
		require.NoError(t, lease.Release(ctx))
	}
	got, err := s.store.Journal(ctx, "r")
	require.NoError(t, err)
	assert.Equal(t, journal, got)
}

func runCases(t *testing.T, open func(*testing.T) graph.Store) {
	cases.Check(t, func(t *testing.T, actions []goap.ActionSpec, cfg graph.Config) cases.Driver {
		cfg.Store = open(t)
		g, err := graph.New(actions, cfg)
		require.NoError(t, err)
		return reloading{g, cfg.Store}
	})
}

func runScripts(t *testing.T, open func(*testing.T) graph.Store) {
	cases.CheckScripts(t, func(t *testing.T, actions []goap.ActionSpec, cfg graph.Config) cases.EventDriver {
		cfg.Store = open(t)
		if _, ok := cfg.Store.(graph.EventStore); !ok {
			t.Skip("the store is no graph.EventStore")
		}
		g, err := graph.New(actions, cfg)
		require.NoError(t, err)
		return g
	})
}

// reloading is a graph whose first result of a run is what the store makes of it.
type reloading struct {
	*graph.Graph
	store graph.Store
}

func (r reloading) Invoke(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error) {
	result, err := r.Graph.Invoke(ctx, goal, state, opts...)
	if result == nil {
		return nil, err
	}
	return graph.Load(ctx, r.store, result.ID)
}

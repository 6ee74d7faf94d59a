package graph_test

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// counted is a shared store that counts the reads of journals, each of which takes a millisecond.
type counted struct {
	*remote
	reads atomic.Int32
}

func (m *counted) Journal(ctx context.Context, id string) ([]event.Entry, error) {
	m.reads.Add(1)
	time.Sleep(time.Millisecond)
	return m.remote.Journal(ctx, id)
}

func TestAWorkerLeavesAnEventToTheReplicaThatHasItsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &counted{remote: newRemote()}
		g := build(t, graph.Config{Store: store}, step("pack", takes(10*time.Second)), awaiting("paid", time.Hour, "pack"))
		hire(t, g, graph.WorkerOptions{}).start("r", "paid")
		time.Sleep(time.Second)
		store.reads.Store(0)

		require.NoError(t, hire(t, g, graph.WorkerOptions{}).Signal(t.Context(), "r", graph.Event{Name: "paid"}))
		time.Sleep(time.Minute)
		assert.Less(t, int(store.reads.Load()), 10)
		assert.Equal(t, graph.GoalAchieved, load(t, store, "r").Status)
	})
}

func TestReplicasShareABacklogWithoutEachReadingAllOfIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const runs, replicas, workers, each = 1200, 6, 4, 50 * time.Millisecond
		var done atomic.Int32
		store := &counted{remote: newRemote()}
		g := build(t, graph.Config{Store: store}, step("work", func(context.Context, goap.State) (goap.State, error) {
			time.Sleep(each)
			done.Add(1)
			return nil, nil
		}))
		for i := range runs {
			_, err := g.Submit(t.Context(), want("work"), nil, graph.RunOptions{ID: strconv.Itoa(i)})
			require.NoError(t, err)
		}
		store.reads.Store(0)
		for range replicas {
			hire(t, g, graph.WorkerOptions{Concurrency: workers})
		}
		time.Sleep(2 * runs * each / (replicas * workers))

		assert.EqualValues(t, runs, done.Load())
		assert.Less(t, int(store.reads.Load()), 5*runs, "two reads of a run are by its driver, and each other replica would add one")
	})
}

func TestARunWhoseChildIsHeldForLongNeedsNoPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &clinging{remote: newRemote(), until: time.Now().Add(time.Minute)}
		hire(t, build(t, graph.Config{Store: store}, sub("trip", step("book", succeed))), graph.WorkerOptions{}).start("r", "trip")
		time.Sleep(2 * time.Minute)
		result := load(t, store, "r")
		assert.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	})
}

// clinging is a shared store in which a dead replica holds every run but "r" until a time.
type clinging struct {
	*remote
	until time.Time
}

func (c *clinging) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	if id != "r" && time.Now().Before(c.until) {
		return nil, graph.ErrLeased
	}
	return c.remote.Acquire(ctx, id, notify)
}

func TestResumeDoesNotClaimToHaveResumedARunThatADeadReplicaHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &clinging{remote: newRemote()}
		g := build(t, graph.Config{Store: store}, step("work", succeed))
		_, err := g.Submit(t.Context(), want("work"), nil, graph.RunOptions{ID: "held"})
		require.NoError(t, err)
		result, _ := g.Pause(t.Context(), "held")
		require.Equal(t, graph.Paused, result.Status)

		store.until = time.Now().Add(time.Minute)
		assert.ErrorIs(t, hire(t, g, graph.WorkerOptions{}).Resume(t.Context(), "held"), graph.ErrLeased)
	})
}

// swamped is a shared store that takes two seconds to list its backlog, and in which a replica dies with the run "dropped".
type swamped struct {
	*remote
	death time.Time
}

func (s *swamped) Due(ctx context.Context, _ time.Time) ([]graph.RunInfo, error) {
	time.Sleep(2 * time.Second)
	return s.Abandoned(ctx)
}

func (s *swamped) Abandoned(ctx context.Context) ([]graph.RunInfo, error) {
	if time.Now().Before(s.death) {
		return nil, nil
	}
	return s.remote.Due(ctx, time.Now())
}

func TestALongBacklogDoesNotPutATakeoverOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &swamped{remote: newRemote(), death: time.Now().Add(20 * time.Second)}
		g := build(t, graph.Config{Store: store}, step("work", succeed))
		_, err := g.Submit(t.Context(), want("work"), nil, graph.RunOptions{ID: "dropped"})
		require.NoError(t, err)
		hire(t, g, graph.WorkerOptions{})
		time.Sleep(time.Until(store.death) + 2*time.Second)
		assert.Equal(t, graph.GoalAchieved, load(t, store, "dropped").Status)
	})
}

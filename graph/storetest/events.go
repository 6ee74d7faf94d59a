package storetest

import (
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

func (s suite) eventStore() graph.EventStore {
	store, ok := s.store.(graph.EventStore)
	if !ok {
		s.t.Skip("the store is no graph.EventStore")
	}
	return store
}

func news(id string) event.Received {
	return event.Received{Name: "paid", ID: id, At: day(1), Values: goap.State{"large": 1<<30 + 1, "text": "a\x00b"}}
}

func (s suite) posted(id string) []event.Received {
	events, err := s.eventStore().Posted(s.t.Context(), id)
	require.NoError(s.t, err)
	return events
}

func (s suite) events() {
	t, ctx, store := s.t, s.t.Context(), s.eventStore()
	assert.ErrorIs(t, store.Post(ctx, "r", news("z")), graph.ErrNotFound)
	s.put(info("r", graph.Waiting))
	s.put(info("other", graph.Waiting))
	again := news("z")
	again.Name = "refunded"
	for _, e := range []event.Received{news("z"), news("a"), again, news("m")} {
		require.NoError(t, store.Post(ctx, "r", e))
	}
	assert.Equal(t, []event.Received{news("z"), news("a"), news("m")}, s.posted("r"))
	assert.Empty(t, s.posted("other"))

	due, err := store.Due(ctx, day(2))
	require.NoError(t, err)
	require.Len(t, due, 1)
	assert.Equal(t, day(1), due[0].Due)
	assert.True(t, due[0].Updated.After(day(1)), "a worker that has passed the run over must see a change")

	require.NoError(t, store.Unpost(ctx, "r", []event.Received{news("m"), news("z"), news("never")}))
	assert.Equal(t, []event.Received{news("a")}, s.posted("r"))
	require.NoError(t, store.Unpost(ctx, "r", []event.Received{news("a")}))
	assert.Empty(t, s.dueIDs(day(2)))
}

func (s suite) eventSignals() {
	t, ctx, store := s.t, s.t.Context(), s.eventStore()
	s.put(info("r", graph.Waiting))
	var told atomic.Uint32
	lease := s.acquire("r", func(signal graph.Signal) { told.Or(1 << signal) })
	require.NoError(t, store.Post(ctx, "r", news("a")))
	_, err := store.Signal(ctx, "r", graph.SignalPause)
	require.NoError(t, err)
	require.NoError(t, lease.Release(ctx))
	assert.Equal(t, uint32(1<<graph.SignalEvent|1<<graph.SignalPause), told.Load())
}

func (s suite) family() {
	t, ctx, store := s.t, s.t.Context(), s.eventStore()
	for id, root := range map[string]string{"child": "ended", "grandchild": "ended", "done early": "waiting"} {
		run := info(id, graph.GoalAchieved)
		run.Root = root
		s.put(run)
	}
	s.put(info("ended", graph.Cancelled))
	s.put(info("waiting", graph.Waiting))
	require.NoError(t, store.Post(ctx, "ended", news("late")))
	assert.Equal(t, []string{"waiting", "ended"}, s.ids(graph.Filter{}))
	assert.Len(t, s.ids(graph.Filter{Children: true}), 5)

	pruned, err := store.Prune(ctx, day(9))
	require.NoError(t, err)
	assert.Equal(t, 1, pruned)
	left, err := store.List(ctx, graph.Filter{Children: true})
	require.NoError(t, err)
	require.Len(t, left, 2)
	assert.Equal(t, "waiting", left[1].Root)
	assert.Empty(t, s.posted("ended"))
	counts, err := store.Count(ctx)
	require.NoError(t, err)
	assert.Equal(t, map[graph.Status]int{graph.Waiting: 1}, counts)
}

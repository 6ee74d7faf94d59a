package storetest

import (
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
)

func (s suite) list() {
	t := s.t
	assert.Empty(t, s.ids(graph.Filter{}))
	newest := graph.RunInfo{
		ID: "b", Name: "order", Source: "order.yaml", Status: graph.InDoubt, Reason: "why", Attempts: 3, Replans: 1, Created: day(1), Updated: day(2),
	}
	oldest := info("c", graph.Paused)
	oldest.Name = "order"
	for _, run := range []graph.RunInfo{oldest, info("a", graph.GoalAchieved), info("d", graph.Paused), newest} {
		s.put(run)
	}

	page, err := s.store.List(t.Context(), graph.Filter{Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, []graph.RunInfo{newest}, page)
	suspended := []graph.Status{graph.Paused, graph.InDoubt, graph.Paused}
	assert.Equal(t, []string{"b", "d", "a", "c"}, s.ids(graph.Filter{}))
	assert.Equal(t, []string{"a", "c"}, s.ids(graph.Filter{After: "d"}))
	assert.Equal(t, []string{"b", "d"}, s.ids(graph.Filter{Statuses: suspended, Limit: 2}))
	assert.Equal(t, []string{"c"}, s.ids(graph.Filter{Statuses: suspended, After: "a"}))
	assert.Equal(t, []string{"b", "c"}, s.ids(graph.Filter{Name: "order"}))
	assert.Equal(t, []string{"c"}, s.ids(graph.Filter{Name: "order", Statuses: suspended[:1]}))
	assert.Equal(t, []string{"b", "d", "c"}, s.ids(graph.Filter{Search: "D"}))
	assert.Equal(t, []string{"c"}, s.ids(graph.Filter{Search: "rde", Statuses: suspended[:1]}))
	assert.Empty(t, s.ids(graph.Filter{Search: "%"}))
	_, err = s.store.List(t.Context(), graph.Filter{After: "z"})
	assert.ErrorIs(t, err, graph.ErrNotFound)

	const many = 150
	for i := range many {
		s.put(info(strconv.Itoa(i), graph.Running))
	}
	assert.Len(t, s.ids(graph.Filter{Statuses: []graph.Status{graph.Running}}), many, "without a limit, none is left out")
}

func (s suite) count() {
	t, ctx := s.t, s.t.Context()
	for _, run := range []graph.RunInfo{info("a", graph.Pending), info("b", graph.Paused), info("c", graph.Cancelled)} {
		s.put(run)
	}
	require.NoError(t, s.acquire("a", ignore).Append(ctx, entries("a", 2), info("a", graph.Paused)))
	_, err := s.store.Prune(ctx, day(5))
	require.NoError(t, err)

	counts, err := s.store.Count(ctx)
	require.NoError(t, err)
	assert.Equal(t, map[graph.Status]int{graph.Paused: 2}, counts)
}

func (s suite) prune() {
	t, ctx := s.t, s.t.Context()
	recent := info("recent", graph.GoalAchieved)
	recent.Updated = day(5)
	for _, run := range []graph.RunInfo{info("leased", graph.NoPlan), info("suspended", graph.InDoubt), recent, info("old", graph.Cancelled)} {
		s.put(run)
	}
	s.acquire("leased", ignore)

	n, err := s.store.Prune(ctx, day(5))
	require.NoError(t, err)
	assert.Equal(t, 1, n)
	assert.Equal(t, []string{"recent", "suspended", "leased"}, s.ids(graph.Filter{}))

	s.put(info("old", graph.Running))
	journal, err := s.store.Journal(ctx, "old")
	require.NoError(t, err)
	assert.Len(t, journal, 1, "an id that is used again starts afresh")
}

package storetest

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
)

func (s suite) parking() graph.ParkingStore {
	store, ok := s.store.(graph.ParkingStore)
	if !ok {
		s.t.Skip("the store is no graph.ParkingStore")
	}
	return store
}

func dueAt(id string, due time.Time) graph.RunInfo {
	run := info(id, graph.Running)
	run.Due = due
	return run
}

func (s suite) dueIDs(before time.Time) (ids []string) {
	runs, err := s.parking().Due(s.t.Context(), before)
	require.NoError(s.t, err)
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

func (s suite) due() {
	t := s.t
	assert.Empty(t, s.dueIDs(day(9)))
	// These two were stored before the clock was set back.
	parked, pending := dueAt("parked", day(21)), dueAt("pending", day(20))
	parked.Updated, pending.Created, pending.Updated = day(20), day(20), day(20)
	never := time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, run := range []graph.RunInfo{
		dueAt("first", day(5)), dueAt("second", day(1)), dueAt("later", day(6)), dueAt("driven", day(1)), dueAt("third", day(3)),
		info("suspended", graph.Paused), dueAt("never", never), parked, pending,
	} {
		s.put(run)
	}
	driven := s.acquire("driven", ignore)
	assert.Equal(t, []string{"first", "second", "third", "parked", "pending"}, s.dueIDs(day(5)))

	require.NoError(t, driven.Release(t.Context()))
	assert.Contains(t, s.dueIDs(day(5)), "driven")
	runs, err := s.parking().Due(t.Context(), day(3))
	require.NoError(t, err)
	assert.Subset(t, runs, []graph.RunInfo{dueAt("second", day(1)), dueAt("third", day(3))})
}

func (s suite) dueChanges() {
	t, ctx := s.t, s.t.Context()
	s.put(dueAt("r", day(1)))
	change := func(due time.Time, seqs ...int) {
		lease := s.acquire("r", ignore)
		require.NoError(t, lease.Append(ctx, nil, dueAt("r", day(2))))
		require.NoError(t, lease.Append(ctx, entries("r", seqs...), dueAt("r", due)))
		require.NoError(t, lease.Release(ctx))
	}
	change(day(9), 2)
	assert.Empty(t, s.dueIDs(day(5)))
	change(day(1))
	assert.Equal(t, []string{"r"}, s.dueIDs(day(5)), "an append with no entries counts")
	change(time.Time{}, 3)
	assert.Empty(t, s.dueIDs(day(30)))
}

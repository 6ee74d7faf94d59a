package pgstore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/graph"
)

func TestRunsThatShareTheirCommitsKeepTheirOwnEntriesAndSummaries(t *testing.T) {
	server := shared.Server(t)
	store := open(t, server.URL(), pgstore.Options{Schema: server.Schema()})
	statuses := []graph.Status{graph.Running, graph.Paused, graph.Waiting, graph.GoalAchieved}
	appendsOf := func(run int) int { return 1 + run%7 }

	last := make([]graph.RunInfo, 200)
	var drivers errgroup.Group
	for run := range last {
		drivers.Go(func() error {
			id, created := fmt.Sprint("run", run), time.Unix(int64(1+run), 0).UTC()
			lease, err := store.Acquire(t.Context(), id, func(graph.Signal) {})
			if err != nil {
				return err
			}
			for seq := 1; seq <= appendsOf(run); seq++ {
				entries, info := entryOf(id, seq)
				info.Created, info.Status, info.Reason, info.Attempts = created, statuses[(run+seq)%len(statuses)], id, seq
				if info.Status == graph.Running {
					info.Due = created
				}
				if err := lease.Append(t.Context(), entries, info); err != nil {
					return err
				}
				last[run] = info
			}
			return lease.Release(t.Context())
		})
	}
	require.NoError(t, drivers.Wait())

	wantCounts, wantDue := map[graph.Status]int{}, []graph.RunInfo{}
	var readers errgroup.Group
	for run, info := range last {
		wantCounts[info.Status]++
		if !info.Due.IsZero() {
			wantDue = append(wantDue, info)
		}
		readers.Go(func() error {
			journal, err := store.Journal(t.Context(), info.ID)
			assert.Len(t, journal, appendsOf(run))
			for i, entry := range journal {
				assert.Equal(t, info.ID, entry.Run)
				assert.Equal(t, i+1, entry.Seq)
			}
			return err
		})
	}
	require.NoError(t, readers.Wait())

	listed, err := store.List(t.Context(), graph.Filter{})
	require.NoError(t, err)
	assert.ElementsMatch(t, last, listed)
	due, err := store.Due(t.Context(), time.Now())
	require.NoError(t, err)
	assert.ElementsMatch(t, wantDue, due)
	counts, err := store.Count(t.Context())
	require.NoError(t, err)
	assert.Equal(t, wantCounts, counts)
}

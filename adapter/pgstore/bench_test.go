package pgstore_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// page is the length of a list, and the number of runs in each of the small sets that a query has to find.
const page = 50

// copyRuns stores $1 copies of the run "model". The oldest $2 have a name of their own, and have failed.
const copyRuns = `
	WITH copies AS (
		INSERT INTO runs (id, name, source, root, status, reason, attempts, replans, created, updated, due, entries, format)
		SELECT 'run' || n, CASE WHEN n <= $2 THEN 'refund' ELSE name END, source, root,
			CASE WHEN n <= $2 THEN 'action_failed' ELSE status END, reason, attempts, replans, created, updated, due, entries, format
		FROM runs, generate_series(1, $1::int) n WHERE id = 'model' RETURNING number, status
	), journals AS (
		INSERT INTO entries SELECT copies.number, seq, lines, xid FROM copies, entries
	)
	INSERT INTO counts SELECT status, count(*) FROM copies GROUP BY status`

// A history is a store with many finished runs, and a page of pending ones.
type history struct {
	*pgstore.Store
	graph    *graph.Graph
	finished int
}

func newHistory(b *testing.B, server *postgrestest.Server, finished int) history {
	schema := server.Schema()
	h := history{Store: open(b, server.URL(), pgstore.Options{Schema: schema}), finished: finished}
	var err error
	h.graph, err = graph.New([]goap.ActionSpec{{Name: confirm, Effects: goap.Effects{confirm: true}, Await: goap.Await{Event: confirm}}},
		graph.Config{Store: h.Store})
	require.NoError(b, err)

	_, err = h.graph.Invoke(b.Context(), goalOf(confirm), goap.State{confirm: true}, graph.RunOptions{ID: "model", Name: "order"})
	require.NoError(b, err)
	server.Exec(b, "ALTER ROLE postgres SET search_path = "+schema)
	server.Exec(b, copyRuns, finished-1, page)
	server.Exec(b, "ALTER ROLE postgres RESET search_path")
	for range page {
		_, err := h.graph.Submit(b.Context(), goalOf(confirm), nil, graph.RunOptions{Name: "order"})
		require.NoError(b, err)
	}
	return h
}

func listing(filter graph.Filter, want int) func(*testing.B, history) {
	filter.Limit = page
	return func(b *testing.B, h history) {
		for b.Loop() {
			runs, err := h.List(b.Context(), filter)
			require.NoError(b, err)
			require.Len(b, runs, want)
		}
	}
}

func counting(b *testing.B, h history) {
	for b.Loop() {
		counts, err := h.Count(b.Context())
		require.NoError(b, err)
		require.Equal(b, h.finished, counts[graph.GoalAchieved]+counts[graph.ActionFailed])
	}
}

func findingDue(b *testing.B, h history) {
	for b.Loop() {
		runs, err := h.Due(b.Context(), time.Now())
		require.NoError(b, err)
		require.Len(b, runs, page)
	}
}

// claiming does what a driver does before and after it works on a run that is due.
func claiming(b *testing.B, h history) {
	due, err := h.Due(b.Context(), time.Now())
	require.NoError(b, err)
	for i := 0; b.Loop(); i++ {
		id := due[i%len(due)].ID
		lease, err := h.Acquire(b.Context(), id, func(graph.Signal) {})
		require.NoError(b, err)
		_, err = h.Journal(b.Context(), id)
		require.NoError(b, err)
		require.NoError(b, lease.Release(b.Context()))
	}
}

// reading takes finished runs from all over the store, so that most of a million are not in the server's cache.
func reading(b *testing.B, h history) {
	for i := 0; b.Loop(); i++ {
		_, err := h.Journal(b.Context(), fmt.Sprint("run", 1+i*7919%(h.finished-1)))
		require.NoError(b, err)
	}
}

// waking measures from sending an event until a worker has taken the run that waited for it to its end.
func waking(b *testing.B, h history) {
	worker, err := graph.NewWorker(h.graph, graph.WorkerOptions{Name: "parcel"})
	require.NoError(b, err)
	ctx, stop := context.WithCancel(b.Context())
	stopped := make(chan error)
	go func() { stopped <- worker.Run(ctx) }()
	defer func() {
		stop()
		assert.NoError(b, <-stopped)
	}()

	for b.Loop() {
		b.StopTimer()
		run, err := h.graph.Invoke(ctx, goalOf(confirm), nil, graph.RunOptions{Name: "parcel"})
		require.Error(b, err)
		require.Equal(b, graph.Waiting, run.Status)
		b.StartTimer()
		require.NoError(b, worker.Signal(ctx, run.ID, graph.Event{Name: confirm}))
		_, err = worker.Wait(ctx, run.ID)
		require.NoError(b, err)
	}
}

// BenchmarkManyRuns does the same among a thousand finished runs and among a million. Storing those takes about half a minute.
func BenchmarkManyRuns(b *testing.B) {
	server := postgrestest.Start(b, postgrestest.WithFsync())
	histories := []history{newHistory(b, server, 1000), newHistory(b, server, 1_000_000)}
	server.Exec(b, "VACUUM ANALYZE") // or the server would do these two during the measurements
	server.Exec(b, "CHECKPOINT")

	for _, work := range []struct {
		name string
		do   func(*testing.B, history)
	}{
		{"list newest", listing(graph.Filter{}, page)},
		{"list with children", listing(graph.Filter{Children: true}, page)},
		{"list an old page", listing(graph.Filter{After: "run500"}, page)},
		{"list a common status", listing(graph.Filter{Statuses: []graph.Status{graph.GoalAchieved}}, page)},
		{"list a rare status", listing(graph.Filter{Statuses: []graph.Status{graph.ActionFailed, graph.InDoubt}}, page)},
		{"list a common name", listing(graph.Filter{Name: "order"}, page)},
		{"list a rare name", listing(graph.Filter{Name: "refund"}, page)},
		{"list a name and a status", listing(graph.Filter{Name: "refund", Statuses: []graph.Status{graph.GoalAchieved}}, 0)},
		{"search for common text", listing(graph.Filter{Search: "ORD"}, page)},
		{"search for rare text", listing(graph.Filter{Search: "FUND"}, page)},
		{"count", counting},
		{"due", findingDue},
		{"claim", claiming},
		{"read an old run", reading},
		{"wake", waking}, // the last, since it adds runs
	} {
		for _, h := range histories {
			b.Run(fmt.Sprint(work.name, "/", h.finished), func(b *testing.B) { work.do(b, h) })
		}
	}
}

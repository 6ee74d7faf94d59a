package pgstore_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/graph"
)

func TestASignalLeftForADeadReplicaIsActedOn(t *testing.T) {
	for signal, want := range map[graph.Signal]graph.Status{graph.SignalCancel: graph.Cancelled, graph.SignalPause: graph.Paused} {
		server, ctx := shared.Server(t), t.Context()
		schema := server.Schema()
		dead := open(t, server.URL(), pgstore.Options{Schema: schema, Lease: time.Hour})
		result, _ := graphOn(t, dead).Invoke(ctx, goalOf("paid"), nil)
		require.Equal(t, graph.Waiting, result.Status)
		_, err := dead.Acquire(ctx, result.ID, func(graph.Signal) {})
		require.NoError(t, err)
		require.NoError(t, dead.Close())

		store := open(t, server.URL(), pgstore.Options{Schema: schema})
		told, err := store.Signal(ctx, result.ID, signal)
		require.NoError(t, err)
		require.True(t, told)
		server.Exec(t, "UPDATE "+schema+".owners SET lease = '0'")
		workerOn(t, store)
		assert.Eventually(t, func() bool {
			return len(idsIn(t, store, graph.Filter{Statuses: []graph.Status{want}})) == 1
		}, eventuallyWithin/4, 10*time.Millisecond, want)
	}
}

func TestALeaseIsNotGivenToAReplicaWhoseTimeHasPassed(t *testing.T) {
	server := shared.Server(t)
	opts := pgstore.Options{Schema: server.Schema(), Lease: time.Hour}
	a, b := open(t, server.URL(), opts), open(t, server.URL(), opts)
	holding(t, a, "earlier")
	server.Exec(t, "UPDATE "+opts.Schema+".owners SET lease = '0'")

	_, told := holding(t, a, "r")
	assert.Empty(t, told)
	_, err := b.Acquire(t.Context(), "r", func(graph.Signal) {})
	assert.ErrorIs(t, err, graph.ErrLeased)
}

func TestALeaseOutlastsConnectionsThatFallSilent(t *testing.T) {
	t.Parallel()
	server := shared.Server(t)
	var store *pgstore.Store
	t.Cleanup(func() { _ = store.Close() }) // after the proxy, or it would wait for the silent connections
	proxy := server.Proxy(t)
	opts := pgstore.Options{Schema: server.Schema(), Lease: 5 * time.Second}
	store, err := pgstore.Open(t.Context(), proxy.URL(), opts)
	require.NoError(t, err)
	_, told := holding(t, store, "r")
	time.Sleep(opts.Lease / 4) // it listens by now, and has renewed
	proxy.Forget()
	time.Sleep(opts.Lease * 3 / 4)
	assert.Empty(t, told)
}

func TestOnlyTheRunsOfADeadReplicaAreAbandoned(t *testing.T) {
	server, ctx := shared.Server(t), t.Context()
	schema := server.Schema()
	dead := open(t, server.URL(), pgstore.Options{Schema: schema, Lease: time.Hour})
	alive := open(t, server.URL(), pgstore.Options{Schema: schema})
	for id, holder := range map[string]*pgstore.Store{"dropped": dead, "held": alive, "queued": nil} {
		_, err := graphOn(t, alive).Submit(ctx, goalOf("done"), nil, graph.RunOptions{ID: id})
		require.NoError(t, err)
		if holder != nil {
			_, err = holder.Acquire(ctx, id, func(graph.Signal) {})
			require.NoError(t, err)
		}
	}
	holding(t, dead, "not due")
	server.Exec(t, "UPDATE "+schema+".owners SET lease = '0' WHERE lease = '1h'")

	runs, err := alive.Abandoned(ctx)
	require.NoError(t, err)
	require.Len(t, runs, 1)
	assert.Equal(t, "dropped", runs[0].ID)
}

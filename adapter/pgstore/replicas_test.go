package pgstore_test

import (
	"math"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// holding takes a lease on a run that it stores, and returns the signals that it is told.
func holding(t *testing.T, store graph.Store, id string) (graph.Lease, <-chan graph.Signal) {
	told := make(chan graph.Signal, 10)
	lease, err := store.Acquire(t.Context(), id, func(signal graph.Signal) { told <- signal })
	require.NoError(t, err)
	entries, info := entryOf(id, 1)
	require.NoError(t, lease.Append(t.Context(), entries, info))
	return lease, told
}

func TestSignalsAndEventsReachTheHolderOnAnotherReplica(t *testing.T) {
	directAndPooled(t, func(t *testing.T, url string) {
		a, b := twoStores(t, url)
		_, told := holding(t, a, "r")
		_, err := b.Acquire(t.Context(), "r", func(graph.Signal) {})
		require.ErrorIs(t, err, graph.ErrLeased)
		require.NoError(t, b.Post(t.Context(), "r", event.Received{Name: "paid", ID: "1"}))
		assert.Equal(t, graph.SignalEvent, receive(t, told))
		leased, err := b.Signal(t.Context(), "r", graph.SignalCancel)
		require.NoError(t, err)
		assert.True(t, leased)
		assert.Equal(t, graph.SignalCancel, receive(t, told))
	})
}

func TestAReplicaHearsOfARunThatBecomesDue(t *testing.T) {
	a, b := twoStores(t, shared.Server(t).URL())
	due := make(chan struct{}, 10)
	b.WatchDue(t.Context(), func() { due <- struct{}{} })
	receive(t, due) // it has begun to listen, and may have missed one until then
	_, err := graphOn(t, a).Submit(t.Context(), goalOf("done"), nil)
	require.NoError(t, err)
	receive(t, due)
}

func TestALeaseThatHasPassedByTheDatabasesClockIsFenced(t *testing.T) {
	server, ctx := shared.Server(t), t.Context()
	opts := pgstore.Options{Schema: server.Schema(), Lease: time.Hour}
	a, b := open(t, server.URL(), opts), open(t, server.URL(), opts)
	taken, toldTaken := holding(t, a, "taken")
	left, toldLeft := holding(t, a, "left")
	server.Exec(t, "UPDATE "+opts.Schema+".owners SET lease = '0'")

	_, err := b.Acquire(ctx, "taken", func(graph.Signal) {})
	require.NoError(t, err)
	entries, info := entryOf("taken", 2)
	assert.ErrorIs(t, taken.Append(ctx, entries, info), graph.ErrLeaseLost)
	assert.Equal(t, graph.SignalLost, receive(t, toldTaken))
	assert.NoError(t, taken.Release(ctx))
	_, err = a.Acquire(ctx, "taken", func(graph.Signal) {})
	assert.ErrorIs(t, err, graph.ErrLeased)

	entries, info = entryOf("left", 2)
	assert.NoError(t, left.Append(ctx, entries, info), "what was done is worth storing while nobody else has the run")
	assert.Len(t, toldLeft, 1, "but the holder must know by then that it may begin nothing")
	holding(t, a, "under a new term")
}

func TestAReplicaPutsRightTheLeasesThatACrashHasChanged(t *testing.T) {
	server := shared.Server(t)
	opts := pgstore.Options{Schema: server.Schema(), Lease: 3 * time.Second}
	store := open(t, server.URL(), opts)
	_, told := holding(t, store, "forgotten")
	server.Exec(t, "UPDATE "+opts.Schema+".leases SET id = 'revived', token = 1")
	assert.Equal(t, graph.SignalLost, receive(t, told))
	holding(t, store, "revived")
}

func TestChangesMissNoEntryThatCommitsLate(t *testing.T) {
	ctx, url := t.Context(), shared.Server(t).URL()
	a, b := twoStores(t, url)
	holding(t, a, "before")
	_, cursor, err := b.Changes(ctx, "")
	require.NoError(t, err)
	changes := func() (seen []string) {
		var entries []event.Entry
		entries, cursor, err = b.Changes(ctx, cursor)
		require.NoError(t, err)
		for _, entry := range entries {
			seen = append(seen, entry.Run+strconv.Itoa(entry.Seq))
		}
		return seen
	}

	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	tx, err := conn.Begin(ctx)
	require.NoError(t, err)
	entries, info := entryOf("late", 1)
	require.NoError(t, a.Tx(tx).Create(ctx, entries, info))
	lease, _ := holding(t, a, "prompt")
	entries, info = entryOf("prompt", 2)
	require.NoError(t, lease.Append(ctx, entries, info))

	assert.Equal(t, []string{"prompt1", "prompt2"}, changes())
	assert.Empty(t, changes())
	require.NoError(t, tx.Commit(ctx))
	assert.Equal(t, []string{"late1"}, changes())
	assert.Empty(t, changes())
}

func TestReplicasLoseNoUpdateOfAGroup(t *testing.T) {
	a, b := twoStores(t, shared.Server(t).URL())
	var updates sync.WaitGroup
	for _, store := range []*pgstore.Store{a, b} {
		for range 5 {
			updates.Go(func() {
				for range 20 {
					assert.NoError(t, store.UpdateGroup(t.Context(), "g", func(state []byte) ([]byte, error) { return append(state, 0), nil }))
				}
			})
		}
	}
	updates.Wait()
	require.NoError(t, a.UpdateGroup(t.Context(), "g", func(state []byte) ([]byte, error) {
		assert.Len(t, state, 200)
		return nil, nil
	}))
}

func TestAnyTextAndAnyIntegerComeBackAsTheyWere(t *testing.T) {
	store, _ := twoStores(t, shared.Server(t).URL())
	state := goap.State{"text": "a\x00b\n\\u0000 \u2028'", "least": math.MinInt64, "most": math.MaxInt64}
	for i, text := range []string{"a\x00b", "\xff\x00", "\x1b\"quoted\"", "100% '_\\"} {
		id := strconv.Itoa(i)
		_, err := graphOn(t, store).Invoke(t.Context(), goalOf("done"), state, graph.RunOptions{ID: id, Name: text, Source: text})
		require.NoError(t, err)
		runs, err := store.List(t.Context(), graph.Filter{Name: text, Search: text})
		require.NoError(t, err)
		require.Len(t, runs, 1, "%q", text)
		assert.Equal(t, []string{text, text}, []string{runs[0].Name, runs[0].Source})
		result, err := graph.Load(t.Context(), store, id)
		require.NoError(t, err)
		assert.Subset(t, result.State, state)
		_, err = store.Journal(t.Context(), text)
		assert.ErrorIs(t, err, graph.ErrNotFound)
	}
}

func TestRunsThatCannotBeReadAreNamedAndNewerOnesKept(t *testing.T) {
	server, ctx := shared.Server(t), t.Context()
	schema := server.Schema()
	store := open(t, server.URL(), pgstore.Options{Schema: schema})
	for _, id := range []string{"newer", "garbled", "short"} {
		_, err := graphOn(t, store).Invoke(ctx, goalOf("done"), nil, graph.RunOptions{ID: id})
		require.NoError(t, err)
	}
	server.Exec(t, "SET search_path = "+schema+`; UPDATE runs SET format = 99 WHERE id = 'newer';
		UPDATE entries SET lines = 'x' FROM runs WHERE run = number AND id = 'garbled';
		DELETE FROM entries USING runs WHERE run = number AND id = 'short' AND seq > 1`)
	for id, fault := range map[string]error{"newer": event.ErrNewer, "garbled": pgstore.ErrDamaged, "short": pgstore.ErrDamaged} {
		_, err := store.Journal(ctx, id)
		assert.ErrorIs(t, err, fault)
		assert.ErrorContains(t, err, strconv.Quote(id))
	}
	_, err := store.Prune(ctx, time.Now())
	require.NoError(t, err)
	assert.Equal(t, []string{"newer"}, idsIn(t, store, graph.Filter{}))
}

package pgstore_test

import (
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestARunStartedInATransactionSharesItsFate(t *testing.T) {
	directAndPooled(t, func(t *testing.T, url string) {
		ctx := t.Context()
		store, other := twoStores(t, url)
		worker := workerOn(t, other)
		conn, err := pgx.Connect(ctx, url)
		require.NoError(t, err)
		defer conn.Close(ctx)
		start := func(id string, end func(pgx.Tx) error) {
			tx, err := conn.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.Serializable})
			require.NoError(t, err)
			started, err := worker.StartIn(ctx, store.Tx(tx), goalOf("done"), nil, graph.RunOptions{ID: id})
			require.NoError(t, err)
			assert.Equal(t, id, started)
			require.NoError(t, end(tx))
		}

		start("undone", func(tx pgx.Tx) error { return tx.Rollback(ctx) })
		start("kept", func(tx pgx.Tx) error {
			assert.Empty(t, idsIn(t, store, graph.Filter{}))
			_, err := graphOn(t, store).Invoke(ctx, goalOf("done"), nil, graph.RunOptions{ID: "meanwhile"})
			assert.NoError(t, err, "an open transaction must hold no other run up")
			return tx.Commit(ctx)
		})
		_, err = worker.Wait(ctx, "kept")
		require.NoError(t, err)
		start("kept", func(tx pgx.Tx) error { return tx.Commit(ctx) })

		assert.ElementsMatch(t, []string{"kept", "meanwhile"}, idsIn(t, store, graph.Filter{}))
		counts, err := store.Count(ctx)
		require.NoError(t, err)
		assert.Equal(t, map[graph.Status]int{graph.GoalAchieved: 2}, counts)
	})
}

func TestARunStartedInASQLTransactionWinsOverALaterStart(t *testing.T) {
	ctx, url := t.Context(), shared.Server(t).URL()
	store, _ := twoStores(t, url)
	worker := workerOn(t, store)
	db, err := sql.Open("pgx", url)
	require.NoError(t, err)
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	require.NoError(t, err)
	id, err := worker.StartIn(ctx, store.SQLTx(tx), goalOf("done"), goap.State{"by": "transaction"})
	require.NoError(t, err)

	rival := make(chan error)
	go func() {
		_, err := worker.Start(ctx, goalOf("done"), goap.State{"by": "rival"}, graph.RunOptions{ID: id})
		rival <- err
	}()
	require.Eventually(t, func() (waits bool) {
		return db.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)").Scan(&waits) == nil && waits
	}, eventuallyWithin, eventuallyWithin/2000)
	require.NoError(t, tx.Commit())
	require.NoError(t, receive(t, rival))

	result, err := worker.Wait(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, "transaction", result.State["by"])
}

func TestStartsThatWaitForATransactionHoldNoOtherRunUp(t *testing.T) {
	ctx, url := t.Context(), shared.Server(t).URL()
	store, _ := twoStores(t, url)
	worker := workerOn(t, store)
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	tx, err := conn.Begin(ctx)
	require.NoError(t, err)
	var rivals sync.WaitGroup
	for range 20 { // more than the pool has connections
		id, err := worker.StartIn(ctx, store.Tx(tx), goalOf("done"), nil)
		require.NoError(t, err)
		rivals.Go(func() {
			_, err := worker.Start(ctx, goalOf("done"), nil, graph.RunOptions{ID: id})
			assert.NoError(t, err)
		})
	}

	began := time.Now()
	for range 10 {
		_, err = graphOn(t, store).Invoke(ctx, goalOf("done"), nil)
		require.NoError(t, err)
	}
	assert.Less(t, time.Since(began), 5*time.Second)
	require.NoError(t, tx.Commit(ctx))
	rivals.Wait()
}

package pgstore_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/graph"
)

func TestAListDoesNotReadTheChildrenThatItLeavesOut(t *testing.T) {
	server, ctx := shared.Server(t), t.Context()
	schema := server.Schema()
	pool, err := pgxpool.New(ctx, server.URL()+"&pool_max_conns=1")
	require.NoError(t, err)
	defer pool.Close()
	store, err := pgstore.New(ctx, pool, pgstore.Options{Schema: schema})
	require.NoError(t, err)
	defer store.Close()
	server.Exec(t, "SET search_path = "+schema+`;
		INSERT INTO runs (id, name, source, root, status, reason, attempts, replans, created, updated, due, entries, format)
		SELECT status || n, 'order', '', root, status, '', 0, 0, 0, 0, 0, 0, 1
		FROM generate_series(1, 2000) n, (VALUES ('', 'goal_achieved'), ('parent', 'cancelled')) kinds (root, status);
		ANALYZE runs`)

	assert.Len(t, idsIn(t, store, graph.Filter{Limit: 10}), 10)
	assert.Len(t, idsIn(t, store, graph.Filter{Limit: 10, Name: "order"}), 10)
	_, err = pool.Exec(ctx, "SELECT pg_stat_force_next_flush()")
	require.NoError(t, err)
	var read int
	require.NoError(t, pool.QueryRow(ctx,
		"SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE schemaname = $1 AND relname = 'runs'", schema).Scan(&read))
	assert.InDelta(t, 20, read, 10)
}

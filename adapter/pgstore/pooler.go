package pgstore

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// modeKey is where a connection keeps the result of [cheapestMode].
const modeKey = "goapher.mode"

// pooled reports whether a connection leads to a pooler, which lends the server's session to others. A pooler makes up
// the process id that it gives a client.
func pooled(ctx context.Context, conn *pgx.Conn) (bool, error) {
	pid, err := collect(ctx, conn, pgx.RowTo[int64], "SELECT pg_backend_pid()")
	return err == nil && pid[0] != int64(conn.PgConn().PID()), err
}

// cheapestMode returns how to send a statement that is sent often. It is prepared, unless the connection leads to a
// pooler or its configuration rules that out.
func cheapestMode(ctx context.Context, conn *pgx.Conn) (pgx.QueryExecMode, error) {
	notes := conn.PgConn().CustomData()
	if mode, known := notes[modeKey].(pgx.QueryExecMode); known {
		return mode, nil
	}
	shared, err := pooled(ctx, conn)
	if err != nil {
		return 0, err
	}
	mode, config := pgx.QueryExecModeExec, conn.Config()
	if !shared && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement && config.StatementCacheCapacity > 0 {
		mode = pgx.QueryExecModeCacheStatement
	}
	notes[modeKey] = mode
	return mode, nil
}

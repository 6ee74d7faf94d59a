package pgstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/goapher/goapher/graph"
)

// patience is how long a statement is tried for.
type patience struct {
	// try is the time for the first try. It doubles whenever a try has used it up.
	try time.Duration
	// total is the time after which no try begins.
	total time.Duration
}

var (
	// brief is for what a caller can be refused.
	brief = patience{try: 10 * time.Second, total: 5 * time.Second}
	// lasting is for what a run has done already. Giving up may leave it in doubt.
	lasting = patience{try: 5 * time.Second, total: time.Minute}
	// slow is for what may read many rows.
	slow = patience{try: 5 * time.Minute, total: 5 * time.Second}
)

const (
	minBackoff = 10 * time.Millisecond
	maxBackoff = 500 * time.Millisecond
)

// A querier is a connection or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// qualify puts the store's schema in place of each "@." in a statement.
func (s *Store) qualify(statement string) string {
	return strings.ReplaceAll(statement, "@.", pgx.Identifier{s.opts.Schema}.Sanitize()+".")
}

// collect sends a statement once. It prepares nothing, and so works behind a pooler.
func collect[T any](ctx context.Context, db querier, row pgx.RowToFunc[T], statement string, args ...any) ([]T, error) {
	return collectIn(ctx, db, pgx.QueryExecModeExec, row, statement, args...)
}

func collectIn[T any](ctx context.Context, db querier, mode pgx.QueryExecMode, row pgx.RowToFunc[T], statement string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, statement, append([]any{mode}, args...)...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, row)
}

// query sends a statement until it has an answer. The statement must be safe to repeat.
func query[T any](ctx context.Context, s *Store, p patience, row pgx.RowToFunc[T], statement string, args ...any) (rows []T, err error) {
	statement = s.qualify(statement)
	err = s.retry(ctx, p, func(ctx context.Context) error {
		rows, err = once(ctx, s.pool, row, statement, args...)
		return err
	})
	return rows, err
}

// once sends a statement on a connection from a pool.
func once[T any](ctx context.Context, pool *pgxpool.Pool, row pgx.RowToFunc[T], statement string, args ...any) ([]T, error) {
	return borrow(ctx, pool, func(conn *pgx.Conn) ([]T, error) { return collect(ctx, conn, row, statement, args...) })
}

// oncePrepared is [once] for a statement that is sent often, and whose plan does not depend on its arguments.
func oncePrepared[T any](ctx context.Context, pool *pgxpool.Pool, row pgx.RowToFunc[T], statement string, args ...any) ([]T, error) {
	return borrow(ctx, pool, func(conn *pgx.Conn) ([]T, error) {
		mode, err := cheapestMode(ctx, conn)
		if err != nil {
			return nil, err
		}
		return collectIn(ctx, conn, mode, row, statement, args...)
	})
}

func borrow[T any](ctx context.Context, pool *pgxpool.Pool, use func(*pgx.Conn) ([]T, error)) ([]T, error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Release()
	rows, err := use(conn.Conn())
	if code(err) == readOnly { // after a failover, a new connection finds the new primary
		_ = conn.Conn().Close(ctx)
	}
	return rows, err
}

// retry calls try until it succeeds, fails for good, or has used its patience up.
func (s *Store) retry(ctx context.Context, p patience, try func(context.Context) error) error {
	if s.open.Err() != nil {
		return s.explain(errClosed)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.open, func() { cancel(errClosed) })()
	pauses := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(minBackoff), backoff.WithMaxInterval(maxBackoff), backoff.WithMaxElapsedTime(p.total))
	err := backoff.Retry(func() error {
		bounded, cancel := context.WithTimeout(ctx, p.try)
		defer cancel()
		err := try(bounded)
		if err == nil || !transient(err) {
			return backoff.Permanent(err)
		}
		if bounded.Err() != nil {
			// Not wrapped, or the caller would take it for its own deadline.
			err, p.try = fmt.Errorf("it did not answer within %v", p.try), 2*p.try
		}
		return fmt.Errorf("%w: %w", graph.ErrUnavailable, err)
	}, backoff.WithContext(pauses, ctx))
	if err != nil && s.open.Err() != nil {
		err = errClosed
	}
	return s.explain(err)
}

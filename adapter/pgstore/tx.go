package pgstore

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
)

// Tx returns a transaction on the store's database as [graph.Worker.StartIn] takes it. It may have any isolation level.
func (s *Store) Tx(tx pgx.Tx) graph.Tx {
	return transaction{s, func(ctx context.Context, statement, run string) error {
		_, err := tx.Exec(ctx, statement, pgx.QueryExecModeExec, run)
		return err
	}}
}

// SQLTx is [Store.Tx] for package database/sql.
func (s *Store) SQLTx(tx *sql.Tx) graph.Tx {
	return transaction{s, func(ctx context.Context, statement, run string) error {
		_, err := tx.ExecContext(ctx, statement, run)
		return err
	}}
}

type transaction struct {
	store *Store
	exec  func(ctx context.Context, statement, run string) error
}

func (t transaction) Create(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	a, err := newAddition(&codec.Codec{}, entries, info)
	if err != nil {
		return err
	}
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return t.store.explain(t.exec(ctx, t.store.qualify("SELECT @.start($1)"), string(data)))
}

package clienttest

import (
	"bytes"
	"context"
	"database/sql"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// A client runs a statement at an address.
type client func(ctx context.Context, address, statement string) error

func nativePgx(ctx context.Context, address, statement string) error {
	conn, err := pgx.Connect(ctx, postgrestest.URL(address))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// A scope is what database/sql runs a statement on.
type scope func(ctx context.Context, db *sql.DB, statement string) error

func onPool(ctx context.Context, db *sql.DB, statement string) error {
	_, err := db.ExecContext(ctx, statement)
	return err
}

func onConn(ctx context.Context, db *sql.DB, statement string) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, statement)
	return err
}

func inTransaction(ctx context.Context, db *sql.DB, statement string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, statement); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

func throughSQL(driver string, url func(address string) string, run scope) client {
	return func(ctx context.Context, address, statement string) error {
		db, err := sql.Open(driver, url(address))
		if err != nil {
			return err
		}
		defer db.Close()
		return run(ctx, db, statement)
	}
}

// cuttingProxy passes bytes both ways until the client has sent the word. It cuts the connection in place of the reply.
func cuttingProxy(t *testing.T, address, word string) string {
	return serve(t, func(front net.Conn) {
		back, err := net.Dial("tcp", address)
		if !assert.NoError(t, err) {
			return
		}
		defer back.Close()
		var sent atomic.Bool
		go func() {
			defer back.Close()
			_, _ = io.Copy(writerFunc(func(p []byte) (int, error) {
				if bytes.Contains(bytes.ToLower(p), []byte(word)) {
					sent.Store(true)
				}
				return back.Write(p)
			}), front)
		}()
		_, _ = io.Copy(writerFunc(func(p []byte) (int, error) {
			if sent.Load() {
				return 0, io.ErrClosedPipe
			}
			return front.Write(p)
		}), back)
	})
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestPostgreSQL(t *testing.T) {
	address := postgrestest.Start(t).Address()
	ledger, err := pgx.Connect(t.Context(), postgrestest.URL(address))
	require.NoError(t, err)
	defer ledger.Close(t.Context())
	_, err = ledger.Exec(t.Context(), "create table charges (amount int check (amount > 0))")
	require.NoError(t, err)
	takeCharges := func(t *testing.T) int {
		tag, err := ledger.Exec(t.Context(), "delete from charges")
		require.NoError(t, err)
		return int(tag.RowsAffected())
	}

	const charge = "insert into charges values (5)"
	for name, c := range map[string]struct {
		client
		commitsAt string
		charges   int
	}{
		"pgx":                     {nativePgx, "insert", 1},
		"pgx on a pool":           {throughSQL("pgx", postgrestest.URL, onPool), "insert", 1},
		"pgx in a transaction":    {throughSQL("pgx", postgrestest.URL, inTransaction), "commit", 1},
		"lib/pq on a connection":  {throughSQL("postgres", postgrestest.URL, onConn), "insert", 1},
		"lib/pq in a transaction": {throughSQL("postgres", postgrestest.URL, inTransaction), "commit", 1},
		// Here database/sql sends the statement three times in one attempt, as the manual warns.
		"lib/pq on a pool": {throughSQL("postgres", postgrestest.URL, onPool), "insert", 3},
	} {
		run := func(what, address, statement string, want order, charges int) {
			t.Run(name+"/"+what, func(t *testing.T) {
				checkOut(t, want, func(ctx context.Context) error { return c.client(ctx, address, statement) })
				assert.Equal(t, charges, takeCharges(t))
			})
		}
		run("the reply is cut", cuttingProxy(t, address, c.commitsAt), charge, inDoubt, c.charges)
		run("the backend is terminated", address, charge+"; commit; select pg_terminate_backend(pg_backend_pid())", inDoubt, c.charges)
		run("a constraint fails", address, "insert into charges values (0)", declined, 0)
		run("no connection", closedAddress(t), charge, refused, 0)
	}

	// A pool may be replacing a connection on which the action has already charged.
	t.Run("pgx is cut off before it has logged in", func(t *testing.T) {
		proxy := cuttingProxy(t, address, "user")
		checkOut(t, inDoubt, func(ctx context.Context) error { return nativePgx(ctx, proxy, charge) })
	})
	for state, want := range map[string]order{"08006": inDoubt, "08007": inDoubt, "40003": inDoubt, "57P02": inDoubt, "08001": declined, "08004": declined, "40001": declined} {
		t.Run("SQLSTATE "+state, func(t *testing.T) {
			for _, run := range []client{nativePgx, throughSQL("postgres", postgrestest.URL, onConn)} {
				checkOut(t, want, func(ctx context.Context) error {
					return run(ctx, address, "do $$ begin raise sqlstate '"+state+"'; end $$")
				})
			}
		})
	}
}

package postgrestest

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestServer(t *testing.T) {
	server := Start(t)
	server.Exec(t, "create table charges (amount int); create role clerk login password 'sesame'")
	charges := func(amount int) (n int) {
		row := connect(t, server.URL()).QueryRow(t.Context(), "select count(*) from charges where amount = $1", amount)
		require.NoError(t, row.Scan(&n))
		return n
	}
	const charge = "insert into charges values ($1)"

	t.Run("another role needs its password", func(t *testing.T) {
		_, err := pgx.Connect(t.Context(), "postgres://clerk:wrong@"+server.Address()+"/postgres")
		require.ErrorContains(t, err, "28P01")
		connect(t, "postgres://clerk:sesame@"+server.Address()+"/postgres")
	})
	t.Run("a crash ends the sessions and keeps the commits", func(t *testing.T) {
		conn := connect(t, server.URL())
		server.Exec(t, charge, 1)
		server.Crash()
		server.Restart(t)
		require.Error(t, conn.Ping(t.Context()))
		assert.Equal(t, 1, charges(1))
	})
	t.Run("a cut loses the reply to a statement that was prepared before", func(t *testing.T) {
		proxy := server.Proxy(t)
		conn := connect(t, proxy.URL())
		_, err := conn.Exec(t.Context(), charge, 2)
		require.NoError(t, err)
		cut := proxy.CutAfter("charges")
		require.NoError(t, conn.Ping(t.Context()))
		_, err = conn.Exec(t.Context(), charge, 2)
		require.Error(t, err)
		<-cut
		assert.Equal(t, 2, charges(2))
	})
	t.Run("a black hole holds a statement back until it is restored", func(t *testing.T) {
		proxy := server.Proxy(t)
		conn := connect(t, proxy.URL())
		restore := proxy.BlackHole()
		failed := make(chan error)
		go func() {
			_, err := conn.Exec(t.Context(), charge, 3)
			failed <- err
		}()
		time.Sleep(100 * time.Millisecond)
		assert.Zero(t, charges(3))
		restore()
		require.NoError(t, <-failed)
		assert.Equal(t, 1, charges(3))
	})
	t.Run("clients of PgBouncer share a session", func(t *testing.T) {
		url := server.PgBouncer(t) + "&default_query_exec_mode=exec"
		var sessions [2]int
		for i := range sessions {
			require.NoError(t, connect(t, url).QueryRow(t.Context(), "select pg_backend_pid()").Scan(&sessions[i]))
		}
		assert.Equal(t, sessions[0], sessions[1])
	})
}

package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// BenchmarkFind asks a server that has run 100,000 orders, of which one in ten has failed.
func BenchmarkFind(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) {
		store, err := sqlitestore.Open(b.Context(), filepath.Join(b.TempDir(), "runs.db"))
		require.NoError(b, err)
		defer store.Close()
		benchmarkFind(b, store, func() {})
	})
	b.Run("PostgreSQL", func(b *testing.B) {
		database := postgrestest.Start(b)
		store, err := pgstore.Open(b.Context(), database.URL(), pgstore.Options{Schema: database.Schema()})
		require.NoError(b, err)
		defer store.Close()
		benchmarkFind(b, store, func() { database.Exec(b, "VACUUM ANALYZE") })
	})
}

func benchmarkFind(b *testing.B, store graph.Store, settle func()) {
	d := orders(b)
	g, err := graph.New(d.Actions, graph.Config{Store: store})
	require.NoError(b, err)
	var filling errgroup.Group
	filling.SetLimit(64)
	for n := range 100_000 {
		state := goap.State{"order": 1_000_000 + n, "email": fmt.Sprintf("buyer%d@example.com", n*7919%65537), "street": "Große Straße 12, Köln"}
		if n%10 == 0 {
			state["ship"] = fmt.Sprintf("parcel %d was refused: status %d", n, 500+n%3)
		}
		filling.Go(func() error {
			if result, err := g.Invoke(b.Context(), d.Goal, state, graph.RunOptions{Name: d.Name, Title: d.Title(state)}); result == nil {
				return err
			}
			return nil
		})
	}
	require.NoError(b, filling.Wait())
	settle()
	s, err := New(Config{Store: store})
	require.NoError(b, err)
	defer func() { require.NoError(b, s.Shutdown(context.Background())) }()

	for _, path := range []string{
		"tasks?q=1000033", "tasks?q=GROSSE", "tasks?q=nowhere", "tasks?q=%C3%A4", "tasks?q=order&status=completed", "tasks?q=order&status=paused", "tasks?q=order&needs_attention=true",
		"tasks?until=2001-01-01T00:00:00Z", "tasks?failed_action=charge", "failures", "failures?q=order", "tasks?q=example.com+order",
	} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				w := httptest.NewRecorder()
				r := httptest.NewRequestWithContext(b.Context(), http.MethodGet, "http://localhost/api/v1/"+path, nil)
				r.RemoteAddr = "127.0.0.1:50000"
				s.ServeHTTP(w, r)
				require.Equal(b, http.StatusOK, w.Code, w.Body)
			}
		})
	}
}

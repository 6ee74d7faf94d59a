package server

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// replica starts a server on a schema of a PostgreSQL database. Its domains' files lie where no other replica's do.
func replica(t *testing.T, url, schema string, domains ...*domain.Domain) site {
	store, err := pgstore.Open(t.Context(), url, pgstore.Options{Schema: schema})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	for _, d := range domains {
		d.Source = t.TempDir()
	}
	return start(t, Config{Store: store}, domains...)
}

func (s site) await(id string, status graph.Status) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(c *assert.CollectT) {
		result, err := graph.Load(s.t.Context(), s.cfg.Store, id)
		require.NoError(c, err)
		assert.Equal(c, status, result.Status)
	}, 20*time.Second, 5*time.Millisecond)
}

func TestReplicas(t *testing.T) {
	database := postgrestest.Start(t)
	url := database.URL()

	t.Run("any of them answers for a task, and streams it", func(t *testing.T) {
		gated := func() *domain.Domain { return chain("gated", goap.ActionSpec{Name: "ship", RequireApproval: true}) }
		schema := database.Schema()
		a, b, bare := replica(t, url, schema, gated()), replica(t, url, schema, gated()), replica(t, url, schema)
		front := httptest.NewServer(bare)
		defer front.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, front.URL+"/api/v1/stream/queue", nil)
		require.NoError(t, err)
		stream, err := front.Client().Do(request)
		require.NoError(t, err)
		defer stream.Body.Close()

		id := a.add("gated")
		a.await(id, graph.AwaitingApproval)
		assert.Empty(t, b.status(id).ReadOnly)
		bare.refuses(http.StatusConflict, "has not loaded the domain", "POST /api/v1/tasks/"+id+"/approve", "{}")
		b.order(id, "approve", "{}")

		news := linesUntil(t, stream.Body, `"status":"goal_achieved"`)
		for _, kind := range []string{"created", "suspended", "attempt_started"} {
			assert.Equal(t, 1, strings.Count(news, `"kind":"`+kind+`"`), "%s in %s", kind, news)
		}
		assert.NotContains(t, news, "reset")
	})

	t.Run("an idempotency key holds across them", func(t *testing.T) {
		var calls, fresh atomic.Int32
		counted := func() *domain.Domain {
			return chain("counted", goap.ActionSpec{Name: "a", Execute: func(context.Context, goap.State) (goap.State, error) { calls.Add(1); return nil, nil }})
		}
		schema := database.Schema()
		replicas := []site{replica(t, url, schema, counted()), replica(t, url, schema, counted())}
		const keys = 20
		var callers sync.WaitGroup
		for i := range 4 * keys {
			callers.Go(func() {
				w := replicas[i%2].send(submitRoute, `{"domain": "counted"}`, "Idempotency-Key", strconv.Itoa(i/4))
				if assert.Equal(t, http.StatusOK, w.Code, w.Body) && w.Header().Get("Idempotent-Replayed") == "" {
					fresh.Add(1)
				}
			})
		}
		callers.Wait()
		for key := range keys {
			replicas[0].await(digest(strconv.Itoa(key)), graph.GoalAchieved)
		}
		assert.EqualValues(t, keys, fresh.Load())
		assert.EqualValues(t, keys, calls.Load())
	})

	t.Run("a task at work on one is steered through the others", func(t *testing.T) {
		schema := database.Schema()
		a := replica(t, url, schema, chain("long", goap.ActionSpec{Name: "a", Execute: takes(time.Hour, nil)}))
		id := a.add("long")
		a.await(id, graph.Running)
		b, bare := replica(t, url, schema, chain("long", goap.ActionSpec{Name: "a"})), replica(t, url, schema)
		b.order(id, "resume", "{}")
		b.refuses(http.StatusConflict, "running", "POST /api/v1/tasks/"+id+"/approve", "{}")
		bare.order(id, "cancel", "")
		a.await(id, graph.Cancelled)
	})

	t.Run("without its database one asks callers to come back", func(t *testing.T) {
		a := replica(t, url, database.Schema(), quick())
		database.Stop()
		header := a.refuses(http.StatusServiceUnavailable, "cannot be reached", submitRoute, `{"domain": "quick"}`)
		assert.NotEmpty(t, header.Get("Retry-After"))
		database.Restart(t)
		a.await(a.add("quick"), graph.GoalAchieved)
	})
}

// linesUntil returns the text up to the first line that has a part.
func linesUntil(t *testing.T, r io.Reader, part string) string {
	var text strings.Builder
	for lines := bufio.NewScanner(r); !strings.Contains(lines.Text(), part); text.Write(lines.Bytes()) {
		require.True(t, lines.Scan(), "no %s in %s", part, &text)
	}
	return text.String()
}

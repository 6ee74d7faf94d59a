package sqlitestore_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// firstReleaseWrite is the one statement with which the first release creates and updates a run's row.
const firstReleaseWrite = `INSERT INTO runs (id, name, source, status, reason, attempts, replans, entries, created, updated)
	VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
	ON CONFLICT (id) DO UPDATE SET status = excluded.status, reason = excluded.reason, attempts = excluded.attempts,
		replans = excluded.replans, entries = entries + excluded.entries, updated = excluded.updated
	RETURNING pk, entries`

func TestWhatTheFirstReleaseWritesAfterTheMigrationIsDueByItsStatus(t *testing.T) {
	ctx, dir, now := t.Context(), t.TempDir(), time.Now()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	path := filepath.Join(dir, "format1.db")
	old, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer old.Close()
	statement, err := old.PrepareContext(ctx, firstReleaseWrite)
	require.NoError(t, err)
	defer statement.Close()
	write := func(id string, status graph.Status) {
		var key, entries int
		row := statement.QueryRowContext(ctx, id, "", "", string(status), "", 0, 0, 0, now.UnixNano(), now.UnixNano())
		require.NoError(t, row.Scan(&key, &entries))
	}
	write("before", graph.AwaitingApproval)

	store := open(t, path)
	isDue := func(id string) bool {
		runs, err := store.Due(ctx, now.Add(time.Minute))
		require.NoError(t, err)
		for _, run := range runs {
			if run.ID == id {
				return true
			}
		}
		return false
	}
	for _, status := range event.Statuses() {
		want := status == graph.Pending || status == graph.Running || status == graph.Paused
		created := "created as " + string(status)
		write(created, status)
		assert.Equal(t, want, isDue(created), created)
		write("before", status)
		assert.Equal(t, want, isDue("before"), "changed to %s", status)
	}

	// The first release takes over a run to which this one gave a due of its own, and leaves the status as it is.
	for _, due := range []time.Time{{}, now.Add(time.Hour)} {
		lease, err := store.Acquire(ctx, "shared", func(graph.Signal) {})
		require.NoError(t, err)
		require.NoError(t, lease.Append(ctx, nil, graph.RunInfo{ID: "shared", Status: graph.Paused, Created: now, Updated: now, Due: due}))
		require.NoError(t, lease.Release(ctx))
		assert.False(t, isDue("shared"))
		write("shared", graph.Paused)
		assert.True(t, isDue("shared"))
	}
}

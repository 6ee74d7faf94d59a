//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server"
)

// firstRelease moves to a copy of what the first release wrote, with runs that are unfinished in each way. Never change
// those files.
func firstRelease(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "release1"))))
	t.Chdir(folder)
	require.NoError(t, os.WriteFile("mended", nil, 0o600))
}

func carryEachToItsEnd(t *testing.T, db string) {
	for _, c := range []struct {
		request string
		status  graph.Status
	}{
		{"resolve doubt --applied", graph.AwaitingApproval}, {"approve doubt", graph.GoalAchieved},
		{"approve approval", graph.GoalAchieved},
		{"resume paused", graph.AwaitingApproval}, {"approve paused", graph.GoalAchieved},
		{"resume backoff", graph.AwaitingApproval}, {"approve backoff", graph.GoalAchieved},
		{"resume rollback", graph.ActionFailed},
	} {
		var stdout, stderr bytes.Buffer
		Main(append(strings.Fields(c.request), "--db", db, "--file", "shop.yaml", "--json"), nil, &stdout, &stderr)
		var result graph.Result
		require.NoError(t, json.Unmarshal(stdout.Bytes(), &result), "%s", &stderr)
		assert.Equal(t, c.status, result.Status, "%s: %s", c.request, &stderr)
	}
	ledger, err := os.ReadFile("ledger")
	require.NoError(t, err)
	assert.Equal(t, "doubt ship,approval ship,paused charge,paused ship,backoff charge,backoff ship,rollback release,",
		strings.ReplaceAll(string(ledger), "\n", ","), "what the first release had done is not done again")
}

func TestTheRunsInADatabaseOfTheFirstReleaseGoOn(t *testing.T) {
	firstRelease(t)
	carryEachToItsEnd(t, "runs.db")
}

func TestTheRunsInAJournalThatTheFirstReleaseExportedGoOn(t *testing.T) {
	firstRelease(t)
	entries, err := (&app{}).readJournal("runs.jsonl")
	require.NoError(t, err)
	journals := map[string][]event.Entry{}
	for _, entry := range entries {
		journals[entry.Run] = append(journals[entry.Run], entry)
	}
	store, err := sqlitestore.Open(t.Context(), "imported.db")
	require.NoError(t, err)
	for id, journal := range journals {
		lease, err := store.Acquire(t.Context(), id, func(graph.Signal) {})
		require.NoError(t, err)
		require.NoError(t, lease.Append(t.Context(), journal, graph.RunInfo{ID: id}))
	}
	require.NoError(t, store.Close())
	carryEachToItsEnd(t, "imported.db")
}

func TestATaskThatAServerOfTheFirstReleaseDrainedGoesOnByItself(t *testing.T) {
	firstRelease(t)
	synctest.Test(t, func(t *testing.T) {
		store, err := sqlitestore.Open(t.Context(), "runs.db")
		require.NoError(t, err)
		defer store.Close()
		s, err := server.New(server.Config{Store: store})
		require.NoError(t, err)
		time.Sleep(time.Minute)
		require.NoError(t, s.Shutdown(t.Context()))
		counts, err := store.Count(t.Context())
		require.NoError(t, err)
		assert.Equal(t, map[graph.Status]int{graph.GoalAchieved: 1, graph.Running: 2, graph.Paused: 1, graph.AwaitingApproval: 1, graph.InDoubt: 1}, counts)
	})
}

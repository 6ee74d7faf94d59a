package sqlitestore_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func succeed(context.Context) error { return nil }

// spoilt returns the path of a database with the finished run "r", on which a statement has been run.
func spoilt(t *testing.T, statement string) string {
	path := tempPath(t)
	store := open(t, path)
	_, err := once(t, store, succeed).Invoke(t.Context(), done, nil, named)
	require.NoError(t, err)
	require.NoError(t, store.Exec(statement))
	require.NoError(t, store.Close())
	return path
}

func TestAFileThatIsNotForUsIsRefusedAndLeftAsItIs(t *testing.T) {
	text := tempPath(t)
	require.NoError(t, os.WriteFile(text, bytes.Repeat([]byte("name: not a database\n"), 50), 0o600))
	truncated := spoilt(t, "VACUUM")
	require.NoError(t, os.Truncate(truncated, 5000))

	for path, want := range map[string]error{
		text: sqlitestore.ErrDamaged, truncated: sqlitestore.ErrDamaged,
		spoilt(t, "PRAGMA application_id = 7"): sqlitestore.ErrDamaged,
		spoilt(t, "PRAGMA user_version = 999"): sqlitestore.ErrNewer,
	} {
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = sqlitestore.Open(t.Context(), path)
		assert.ErrorIs(t, err, want)
		assert.ErrorContains(t, err, path)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestADamagedJournalIsNotResumed(t *testing.T) {
	for _, damage := range []string{
		"DELETE FROM entries WHERE seq > 2", "DELETE FROM entries", "UPDATE entries SET entry = substr(entry, 1, 20) WHERE seq = 3",
	} {
		_, err := once(t, open(t, spoilt(t, damage)), never(t)).Invoke(t.Context(), done, nil, named)
		assert.ErrorIs(t, err, sqlitestore.ErrDamaged, damage)
		assert.ErrorContains(t, err, `run "r"`)
	}
}

func TestADamagedRunCanBePruned(t *testing.T) {
	store := open(t, spoilt(t, "UPDATE entries SET entry = substr(entry, 1, 20) WHERE seq = 3"))
	pruned, err := store.Prune(t.Context(), time.Now().Add(time.Hour))
	require.NoError(t, err)
	assert.Equal(t, 1, pruned)
}

func TestARunOfANewerVersionIsLeftAloneAndTheOthersGoOn(t *testing.T) {
	for _, newer := range []string{
		`UPDATE entries SET entry = replace(entry, '"completed"', '"teleported"')`,
		`UPDATE entries SET entry = replace(entry, '"kind":', '"format":99,"kind":') WHERE seq = 3`,
		"UPDATE runs SET format = 99, due = 1",
	} {
		ctx, store := t.Context(), open(t, spoilt(t, newer))
		before, err := store.List(ctx, graph.Filter{})
		require.NoError(t, err)
		_, err = once(t, store, never(t)).Invoke(ctx, done, nil, named)
		assert.ErrorIs(t, err, sqlitestore.ErrNewer, newer)
		assert.NotErrorIs(t, err, sqlitestore.ErrDamaged)
		assert.ErrorContains(t, err, `run "r"`)

		_, err = once(t, store, succeed).Invoke(ctx, done, nil)
		assert.NoError(t, err)
		pruned, err := store.Prune(ctx, time.Now().Add(time.Hour))
		require.NoError(t, err)
		assert.Equal(t, 1, pruned, newer)

		after, err := store.List(ctx, graph.Filter{})
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestARunThatRecordsANewerFormatIsNeitherDueNorPruned(t *testing.T) {
	store, later := open(t, spoilt(t, "UPDATE runs SET format = 99, due = 1")), time.Now().Add(time.Hour)
	due, err := store.Due(t.Context(), later)
	require.NoError(t, err)
	assert.Empty(t, due)
	pruned, err := store.Prune(t.Context(), later)
	require.NoError(t, err)
	assert.Zero(t, pruned)
}

func TestAMigrationThatOlderVersionsCanLiveWithDoesNotShutThemOut(t *testing.T) {
	path := spoilt(t, "ALTER TABLE runs ADD COLUMN colour TEXT NOT NULL DEFAULT ''; UPDATE migrated SET version = 99")
	_, err := once(t, open(t, path), succeed).Invoke(t.Context(), done, nil)
	assert.NoError(t, err)
}

func TestOnAFullDiskNoActionStartsAndTheRunGoesOnLater(t *testing.T) {
	store := open(t, tempPath(t))
	require.NoError(t, store.Exec("PRAGMA max_page_count = 1"))
	large := goap.State{"document": strings.Repeat("x", 1<<20)}
	result, err := once(t, store, never(t)).Invoke(t.Context(), done, large, named)
	assert.Nil(t, result)
	assert.ErrorContains(t, err, "the disk is full")

	require.NoError(t, store.Exec("PRAGMA max_page_count = 1000000"))
	_, err = once(t, store, succeed).Invoke(t.Context(), done, large, named)
	assert.NoError(t, err)
}

func TestAPathThatCannotHoldADatabaseIsExplained(t *testing.T) {
	_, err := sqlitestore.Open(t.Context(), t.TempDir())
	assert.ErrorContains(t, err, "it is a folder")
	_, err = sqlitestore.Open(t.Context(), ":memory:")
	assert.ErrorContains(t, err, "NewMemoryStore")

	if runtime.GOOS != "windows" && os.Geteuid() != 0 { // the others ignore a folder's mode
		path := spoilt(t, "VACUUM")
		require.NoError(t, os.Chmod(filepath.Dir(path), 0o500))
		defer func() { require.NoError(t, os.Chmod(filepath.Dir(path), 0o700)) }()
		_, err = sqlitestore.Open(t.Context(), path)
		assert.ErrorContains(t, err, "must be writable")
	}
}

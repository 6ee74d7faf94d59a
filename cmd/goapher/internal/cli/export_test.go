package cli

import (
	"bytes"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/graph"
)

func TestExportSkipsAndNamesTheRunsOfANewerVersion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	store, err := sqlitestore.Open(t.Context(), path)
	require.NoError(t, err)
	defer store.Close()
	g, err := graph.New(nil, graph.Config{Store: store})
	require.NoError(t, err)
	for _, id := range []string{"a", "b", "c", "d"} {
		_, err := g.Submit(t.Context(), goals.GoalSpec{}, nil, graph.RunOptions{ID: id})
		require.NoError(t, err)
	}
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `UPDATE runs SET format = 99 WHERE id = 'd';
		UPDATE entries SET entry = replace(entry, '"created"', '"teleported"') WHERE entry ->> 'run' = 'b'`)
	require.NoError(t, err)

	for _, ids := range [][]string{nil, {"d", "c", "b", "a"}} {
		var stdout, stderr bytes.Buffer
		assert.Equal(t, int(exitNotReached), Main(append([]string{"export", "--db", path}, ids...), nil, &stdout, &stderr))
		assert.Equal(t, 2, strings.Count(stdout.String(), `"kind":"created"`))
		assert.Regexp(t, `(?s)"run":"c".*"run":"a"`, stdout.String())
		assert.Regexp(t, `^skipped: .*run "d".*newer version.*\nskipped: .*run "b".*newer version.*\n.*incomplete: 2 runs skipped\n$`, stderr.String())
	}
}

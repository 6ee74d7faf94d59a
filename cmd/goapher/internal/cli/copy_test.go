//go:build unix

package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/saga"
)

func TestTheRunsOfTheFirstReleaseGoOnAfterACopyToPostgreSQL(t *testing.T) {
	url := newSchemaURL(startPostgres(t))
	firstRelease(t)
	file, err := sqlitestore.Open(t.Context(), "runs.db")
	require.NoError(t, err)
	log, err := file.OpenSaga(t.Context(), "trip")
	require.NoError(t, err)
	require.NoError(t, log.Save(t.Context(), saga.Step{ID: 1}))
	require.NoError(t, file.Close())

	var stdout, stderr bytes.Buffer
	require.Zero(t, Main([]string{"copy", "--from", "runs.db", "--to", url}, nil, &stdout, &stderr), "%s", &stderr)
	assert.Equal(t, "copied 6 runs and 0 groups to "+strings.Replace(url, ":sesame", "", 1)+"\n", stdout.String())
	assert.Contains(t, stderr.String(), "warning: both stores now have 6 unfinished runs")
	assert.Contains(t, stderr.String(), "warning: saga logs are not copied; keep runs.db to finish or roll back its 1 saga")

	assert.Equal(t, goapher(t, "export", "--db", "runs.db"), goapher(t, "export", "--db", url))
	carryEachToItsEnd(t, url)

	assert.Contains(t, goapher(t, "copy", "--from", "runs.db", "--to", url), "skipped 6 runs copied before")
	assert.Contains(t, goapher(t, "show", "doubt", "--db", url), "goal_achieved", "a second copy puts no run back")
}

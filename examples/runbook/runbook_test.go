//go:build unix

package runbook

import (
	"compress/gzip"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
)

func TestTheRunbookGetsPastThreeFailuresAndPublishesOnce(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"export.sh", "publish.sh"} {
		script, err := os.ReadFile(name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), script, 0o600))
	}
	dom, err := domain.Options{Dir: dir}.Load("runbook.yaml")
	require.NoError(t, err)
	g, err := graph.New(dom.Actions, dom.Config)
	require.NoError(t, err)
	res, err := g.Invoke(t.Context(), dom.Goal, dom.State)
	require.NoError(t, err)

	var story []string
	for _, attempt := range res.Attempts {
		story = append(story, attempt.Action+" "+string(attempt.Outcome))
	}
	assert.Equal(t, []string{
		"export not_applied", "export succeeded", "compress_fast failed", "compress_gzip succeeded", "check succeeded", "publish unknown",
	}, story)

	releases, err := os.ReadFile(filepath.Join(dir, "out", "releases.log"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(releases), "\n"))

	archive, err := os.Open(filepath.Join(dir, "out", "published", res.ID+".csv.gz"))
	require.NoError(t, err)
	defer archive.Close()
	table, err := gzip.NewReader(archive)
	require.NoError(t, err)
	rows, err := csv.NewReader(table).ReadAll()
	assert.NoError(t, err)
	assert.Len(t, rows, 1+5000)
}

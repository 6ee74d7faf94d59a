package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/graph"
)

func TestCompletionOffersAHundredRunsAndExportPrintsThemAll(t *testing.T) {
	const runs = 130
	path := filepath.Join(t.TempDir(), "runs.db")
	store, err := sqlitestore.Open(t.Context(), path)
	require.NoError(t, err)
	defer store.Close()
	g, err := graph.New(nil, graph.Config{Store: store})
	require.NoError(t, err)
	for range runs {
		_, err := g.Submit(t.Context(), goals.GoalSpec{}, nil)
		require.NoError(t, err)
	}
	count := func(text string, args ...string) int {
		var stdout, stderr bytes.Buffer
		require.Zero(t, Main(args, nil, &stdout, &stderr), "%s", &stderr)
		return strings.Count(stdout.String(), text)
	}

	assert.Equal(t, 100, count("pending", "__complete", "show", "--db", path, ""))
	assert.Equal(t, runs, count(`"kind":"created"`, "export", "--db", path))
}

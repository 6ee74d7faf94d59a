//go:build unix

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/temporaltest"
)

// goapher runs a command that must succeed, and returns its stdout.
func goapher(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, Main(args, nil, &stdout, &stderr), "%v: %s", args, &stderr)
	return stdout.String()
}

// orderWithPayment moves to a folder with order.yaml, whose one step is the sub-goal payment.yaml.
func orderWithPayment(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("order.yaml", []byte(`{name: billing, goal: {paid: true},
 actions: [{name: pay, effects: {paid: true}, subgoal: {file: payment.yaml}}]}`), 0o600))
	require.NoError(t, os.WriteFile("payment.yaml", []byte(`{goal: {charged: true},
 actions: [{name: charge, effects: {charged: true}, run: "true"}]}`), 0o600))
}

// readsAFamily runs order.yaml in the store that the flags name, and reads it back with each command.
func readsAFamily(t *testing.T, place ...string) {
	on := func(command string) string { return goapher(t, append(strings.Fields(command), place...)...) }
	on("run order.yaml --id bill")

	exported := on("export bill")
	assert.Equal(t, 2, strings.Count(exported, `"kind":"created"`))
	assert.Equal(t, 2, strings.Count(exported, `"kind":"finished"`))
	require.NoError(t, os.WriteFile("bill.jsonl", []byte(exported), 0o600))
	assert.Contains(t, on("viz --run bill"), "charge")
	assert.Equal(t, goapher(t, "viz", "bill.jsonl", "-f", "mermaid"), on("viz --run bill -f mermaid"))

	require.Eventually(t, func() bool { // Temporal's list lags
		var stdout bytes.Buffer
		Main(append([]string{"simulate", "payment.yaml", "--fit", "--runs", "10"}, place...), nil, &stdout, &stdout)
		return strings.Contains(stdout.String(), "charge, fitted to 1 attempt")
	}, time.Minute, 50*time.Millisecond)
	assert.Equal(t, exported, on("export --name billing"))
	assert.Contains(t, on("tune payment.yaml --fit --runs 10 --success-rate 0.5"), "charge, fitted to 1 attempt")
}

func TestExportVizAndFitReadSQLite(t *testing.T) {
	orderWithPayment(t)
	readsAFamily(t, "--db", filepath.Join(t.TempDir(), "runs.db"))
}

func TestExportVizAndFitReadTemporal(t *testing.T) {
	// The server's pages are small, so that the list has several.
	server := temporaltest.Server{Settings: []string{"frontend.visibilityMaxPageSize=40"}}
	defer server.Stop()
	conn := server.Client(t)
	orderWithPayment(t)
	dom, err := domain.Load("order.yaml")
	require.NoError(t, err)
	worker, err := temporalrun.NewWorker(dom.Actions, dom.Config, temporalrun.WorkerOptions{TaskQueue: dom.Name})
	require.NoError(t, err)
	t.Run("with a sub-goal", func(t *testing.T) {
		stopped := make(chan error, 1)
		go func() { stopped <- worker.Run(t.Context(), conn) }()
		t.Cleanup(func() { assert.NoError(t, <-stopped) })
		readsAFamily(t, "--temporal", server.Address(t))
	})

	const runs = 110
	for range runs {
		_, err := temporalrun.NewClient(conn, temporalrun.ClientOptions{}).Submit(t.Context(), goals.GoalSpec{}, nil, graph.RunOptions{Name: "many"})
		require.NoError(t, err)
	}
	require.Eventually(t, func() bool {
		listed, err := temporalrun.NewClient(conn, temporalrun.ClientOptions{}).List(t.Context(), graph.Filter{Name: "many"})
		return err == nil && len(listed) == runs
	}, time.Minute, 200*time.Millisecond)
	assert.Equal(t, runs, strings.Count(goapher(t, "export", "--name", "many", "--temporal", server.Address(t)), `"kind":"created"`))
}

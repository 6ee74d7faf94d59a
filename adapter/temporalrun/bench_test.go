package temporalrun_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/temporaltest"
)

// BenchmarkRuns gives SQLite and Temporal the same runs: five steps that do nothing.
func BenchmarkRuns(b *testing.B) {
	const steps = 5
	actions := chain("step", steps)
	measure := func(b *testing.B, atOnce int, invoke func() (*graph.Result, error)) {
		for b.Loop() {
			concurrently(atOnce, 4*atOnce, func(int) {
				_, err := invoke()
				assert.NoError(b, err)
			})
		}
		b.ReportMetric(float64(b.N*4*atOnce)/b.Elapsed().Seconds(), "runs/s")
	}
	for _, atOnce := range []int{1, 100} {
		b.Run(fmt.Sprintf("SQLite/%d at once", atOnce), func(b *testing.B) {
			store, err := sqlitestore.Open(b.Context(), filepath.Join(b.TempDir(), "runs.db"))
			require.NoError(b, err)
			defer store.Close()
			g, err := graph.New(actions, graph.Config{Store: store})
			require.NoError(b, err)
			measure(b, atOnce, func() (*graph.Result, error) { return g.Invoke(b.Context(), want("step"), nil) })
		})
		b.Run(fmt.Sprintf("Temporal/%d at once", atOnce), func(b *testing.B) {
			var plain temporaltest.Server
			b.Cleanup(plain.Stop)
			s := siteOn(b, &plain)
			s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{})
			sample := s.invoke(want("step"), nil)
			measure(b, atOnce, func() (*graph.Result, error) { return s.Invoke(b.Context(), want("step"), nil) })

			described, err := s.temporal.DescribeWorkflow(b.Context(), sample.ID, "")
			require.NoError(b, err)
			info := described.RawResponse.GetWorkflowExecutionInfo()
			b.ReportMetric(float64(info.GetHistoryLength()), "events/run")
			b.ReportMetric(float64(info.GetHistorySizeBytes()), "history-B/run")
			b.ReportMetric(float64(info.GetStateTransitionCount()), "transitions/run")
		})
	}
}

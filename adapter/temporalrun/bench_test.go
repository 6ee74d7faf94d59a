//go:build unix

package temporalrun_test

import (
	"context"
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/temporaltest"
)

const benchSteps = 5

// BenchmarkRuns gives SQLite and Temporal the same runs, of steps that do nothing. To tell our share from the
// server's, it also has a plain workflow run as many activities.
func BenchmarkRuns(b *testing.B) {
	for _, atOnce := range []int{1, 100} {
		b.Run(fmt.Sprintf("SQLite/%d at once", atOnce), func(b *testing.B) { onSQLite(b, atOnce) })
		b.Run(fmt.Sprintf("Temporal/%d at once", atOnce), func(b *testing.B) { onTemporal(b, atOnce) })
		b.Run(fmt.Sprintf("plain workflow/%d at once", atOnce), func(b *testing.B) { asPlainWorkflow(b, atOnce) })
	}
}

func onSQLite(b *testing.B, atOnce int) {
	store, err := sqlitestore.Open(b.Context(), filepath.Join(b.TempDir(), "runs.db"))
	require.NoError(b, err)
	defer store.Close()
	g, err := graph.New(chain("step", benchSteps), graph.Config{Store: store})
	require.NoError(b, err)
	measure(b, atOnce, func() error {
		_, err := g.Invoke(b.Context(), want("step"), nil)
		return err
	})
}

func onTemporal(b *testing.B, atOnce int) {
	s := freshSite(b)
	s.serve(chain("step", benchSteps), graph.Config{}, temporalrun.WorkerOptions{})
	sample, err := s.temporal.DescribeWorkflow(b.Context(), s.invoke(want("step"), nil).ID, "")
	require.NoError(b, err)
	measure(b, atOnce, func() error {
		_, err := s.Invoke(b.Context(), want("step"), nil)
		return err
	})

	info := sample.RawResponse.GetWorkflowExecutionInfo()
	b.ReportMetric(float64(info.GetHistoryLength()), "events/run")
	b.ReportMetric(float64(info.GetHistorySizeBytes()), "history-B/run")
	b.ReportMetric(float64(info.GetStateTransitionCount()), "transitions/run")
}

func asPlainWorkflow(b *testing.B, atOnce int) {
	s := freshSite(b)
	w := worker.New(s.temporal, s.queue, worker.Options{})
	w.RegisterWorkflow(plainWorkflow)
	w.RegisterActivity(plainActivity)
	require.NoError(b, w.Start())
	defer w.Stop()
	measure(b, atOnce, func() error {
		run, err := s.temporal.ExecuteWorkflow(b.Context(), client.StartWorkflowOptions{TaskQueue: s.queue}, plainWorkflow)
		if err != nil {
			return err
		}
		return run.Get(b.Context(), nil)
	})
}

func plainWorkflow(ctx workflow.Context) (err error) {
	for i := 0; i < benchSteps && err == nil; i++ {
		err = workflow.ExecuteActivity(workflow.WithStartToCloseTimeout(ctx, time.Minute), plainActivity).Get(ctx, nil)
	}
	return err
}

func plainActivity(context.Context) error { return nil }

// freshSite has a server of its own, with the default settings.
func freshSite(b *testing.B) *site {
	var fresh temporaltest.Server
	b.Cleanup(fresh.Stop)
	return siteOn(b, &fresh)
}

func measure(b *testing.B, atOnce int, run func() error) {
	batch, before := 3*atOnce, processorTime(b)
	for b.Loop() {
		concurrently(atOnce, batch, func(int) { assert.NoError(b, run()) })
	}
	runs := float64(b.N * batch)
	b.ReportMetric(runs/b.Elapsed().Seconds(), "runs/s")
	b.ReportMetric((processorTime(b)-before).Seconds()*1000/runs, "cpu-ms/run")
}

// processorTime leaves out the server, which is another process.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

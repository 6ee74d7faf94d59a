package dbos

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// steps is the length of a run. A step does nothing, and is on disk before the next begins.
const steps = 5

// A contender is one way to do a run.
type contender struct {
	name string
	// run returns when a new run has ended, with the number of steps that it took.
	run func() (int, error)
}

// BenchmarkFiveSteps gives each contender one turn in each iteration, so that a change in the machine's load falls on
// all of them. It reports the median of each one's turns.
func BenchmarkFiveSteps(b *testing.B) {
	for _, load := range []struct{ atOnce, runs int }{{1, 100}, {100, 1000}} {
		b.Run(fmt.Sprint(load.atOnce, " at once"), func(b *testing.B) {
			server := postgrestest.Start(b, postgrestest.WithFsync())
			contenders := []contender{
				dbosWorkflow(b, server, dbosDefaultPool), dbosWorkflow(b, server, 100),
				goapherInvoke(b, server), goapherWorker(b, server, load.atOnce),
			}
			for _, c := range contenders { // opens the connections, and prepares the statements
				c.rate(b, load.atOnce, load.runs/2)
			}

			rates := make([][]float64, len(contenders))
			for b.Loop() {
				for i, c := range contenders {
					rates[i] = append(rates[i], c.rate(b, load.atOnce, load.runs))
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, c := range contenders {
				b.Logf("%-14s %.0f", c.name, rates[i])
				slices.Sort(rates[i])
				b.ReportMetric(rates[i][len(rates[i])/2], c.name+"-runs/s")
			}
		})
	}
}

// rate does so many runs, and returns how many ended in a second.
func (c contender) rate(b *testing.B, atOnce, runs int) float64 {
	var begun atomic.Int64
	var callers errgroup.Group
	start := time.Now()
	for range atOnce {
		callers.Go(func() error {
			for begun.Add(1) <= int64(runs) {
				took, err := c.run()
				if err != nil {
					return err
				}
				if took != steps {
					return fmt.Errorf("a run took %d steps", took)
				}
			}
			return nil
		})
	}
	require.NoError(b, callers.Wait(), c.name)
	return float64(runs) / time.Since(start).Seconds()
}

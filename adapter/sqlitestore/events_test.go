package sqlitestore_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

var gone = goals.GoalSpec{Conditions: goap.Conditions{"gone": true}}

// shipper returns a graph with a store of its own on the file, as another process would have. It calls did with the way
// that a run takes: "van" after its event, and "courier" after its timeout.
func shipper(tb testing.TB, path string, timeout time.Duration, did func(run, way string)) *graph.Graph {
	way := func(name string, cost float64, needs goap.Conditions) goap.ActionSpec {
		return goap.ActionSpec{
			Name: name, Cost: cost, Preconditions: needs, Effects: goap.Effects{"gone": true},
			Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
				did(graph.CallFrom(ctx).RunID, name)
				return nil, nil
			},
		}
	}
	g, err := graph.New([]goap.ActionSpec{
		{Name: "pickup", Cost: 1, Effects: goap.Effects{"here": true}, Await: goap.Await{Event: "pickup", Timeout: timeout}},
		way("van", 1, goap.Conditions{"here": true}), way("courier", 9, nil),
	}, graph.Config{Store: open(tb, path)})
	require.NoError(tb, err)
	return g
}

func TestOfAnEventAndItsTimeoutExactlyOneWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const runs, timeout = 30, 30 * time.Millisecond
		var mu sync.Mutex
		ledger, path := map[string][]string{}, filepath.Join(t.TempDir(), "runs.db")
		did := func(run, way string) {
			mu.Lock()
			defer mu.Unlock()
			ledger[run] = append(ledger[run], way)
		}
		driver, sender := shipper(t, path, timeout, did), shipper(t, path, timeout, did)
		var racing sync.WaitGroup
		for i := range runs {
			id := strconv.Itoa(i)
			_, err := driver.Invoke(t.Context(), gone, nil, graph.RunOptions{ID: id})
			require.ErrorContains(t, err, "waiting")
			racing.Go(func() {
				_, err := driver.Wait(t.Context(), id)
				assert.NoError(t, err)
			})
			racing.Go(func() {
				time.Sleep(timeout + time.Duration(i%3-1)) // just before, at the very time, and just after
				if _, err := sender.Signal(t.Context(), id, graph.Event{Name: "pickup"}); !errors.Is(err, graph.ErrWrongStatus) {
					assert.NoError(t, err)
				}
			})
		}
		racing.Wait()
		for i := range runs {
			assert.Equal(t, []string{[]string{"van", "courier", "courier"}[i%3]}, ledger[strconv.Itoa(i)], "run %d", i)
		}
	})
}

// BenchmarkEvent measures the time from sending an event to the start of the step after its wait.
func BenchmarkEvent(b *testing.B) {
	for _, driver := range []string{"nobody", "worker", "another-store"} {
		b.Run(driver, func(b *testing.B) {
			ctx, path, stepped := b.Context(), filepath.Join(b.TempDir(), "runs.db"), make(chan time.Time, 1)
			did := func(string, string) { stepped <- time.Now() }
			g, other := shipper(b, path, time.Hour, did), shipper(b, path, time.Hour, did)
			worker, err := graph.NewWorker(g, graph.WorkerOptions{})
			require.NoError(b, err)
			var background sync.WaitGroup
			b.Cleanup(background.Wait)
			if driver == "worker" {
				background.Go(func() { assert.NoError(b, worker.Run(ctx)) })
			}

			var took []time.Duration
			for b.Loop() {
				id, e := fmt.Sprint(len(took)), graph.Event{Name: "pickup"}
				_, _ = g.Invoke(ctx, gone, nil, graph.RunOptions{ID: id})
				if driver == "another-store" {
					background.Go(func() { _, _ = other.Wait(ctx, id) })
				}
				time.Sleep(10*time.Millisecond + time.Duration(len(took)%30)*100*time.Microsecond) // for the last run to end, and this one to be taken
				sent := time.Now()
				if driver == "worker" {
					err = worker.Signal(ctx, id, e)
				} else {
					_, err = g.Signal(ctx, id, e)
				}
				require.NoError(b, err)
				took = append(took, (<-stepped).Sub(sent))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1e3, "p50-ms")
			b.ReportMetric(took[len(took)*99/100].Seconds()*1e3, "p99-ms")
		})
	}
}

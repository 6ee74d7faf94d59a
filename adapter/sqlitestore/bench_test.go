package sqlitestore_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// concurrently makes n calls of each from a number of goroutines.
func concurrently(goroutines, n int, each func(i int)) {
	var all sync.WaitGroup
	for g := range goroutines {
		all.Go(func() {
			for i := g; i < n; i += goroutines {
				each(i)
			}
		})
	}
	all.Wait()
}

// BenchmarkDurableSteps runs chains of ten steps that do nothing, each step on disk before the next begins.
func BenchmarkDurableSteps(b *testing.B) {
	const steps = 10
	var actions []goap.ActionSpec
	for i := range steps {
		actions = append(actions, goap.ActionSpec{
			Name: fmt.Sprint("step", i), Preconditions: goap.Conditions{"at": i}, Effects: goap.Effects{"at": i + 1},
			Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil },
		})
	}
	for _, runs := range []int{1, 100} {
		b.Run(fmt.Sprint(runs, " at once"), func(b *testing.B) {
			g, err := graph.New(actions, graph.Config{Store: open(b, tempPath(b))})
			require.NoError(b, err)
			for b.Loop() {
				concurrently(runs, runs, func(int) {
					_, err := g.Invoke(b.Context(), goals.GoalSpec{Conditions: goap.Conditions{"at": steps}}, nil)
					assert.NoError(b, err)
				})
			}
			b.ReportMetric(float64(b.N*runs*steps)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}

// BenchmarkManyRuns lists and resumes among more and more stored runs. Filling the store takes about a minute.
func BenchmarkManyRuns(b *testing.B) {
	store, stored := open(b, tempPath(b)), 0
	g := once(b, store, succeed)
	for _, total := range []int{1000, 100_000} {
		concurrently(200, total-stored, func(i int) {
			_, err := g.Invoke(b.Context(), done, nil, graph.RunOptions{ID: fmt.Sprint(stored + i), Name: "pay"})
			assert.NoError(b, err)
		})
		stored = total

		for name, filter := range map[string]graph.Filter{
			"newest": {}, "by name": {Name: "pay"}, "in doubt": {Statuses: []graph.Status{graph.InDoubt, graph.Paused}},
		} {
			b.Run(fmt.Sprintf("list %s/%d", name, total), func(b *testing.B) {
				for b.Loop() {
					_, err := store.List(b.Context(), filter)
					require.NoError(b, err)
				}
			})
		}
		b.Run(fmt.Sprint("resume/", total), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, err := g.Resume(b.Context(), fmt.Sprint(i*7919%total))
				require.NoError(b, err)
			}
		})
	}
}

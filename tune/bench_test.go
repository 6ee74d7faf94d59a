package tune_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/testing/peakheap"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

func BenchmarkSimulate(b *testing.B) {
	const runs = 10_000
	for b.Loop() {
		simulate(b, pipeline(5, 2), runs)
	}
	b.ReportMetric(float64(b.N)*runs/b.Elapsed().Seconds(), "runs/s")
}

func BenchmarkRecommend(b *testing.B) {
	for name, s := range map[string]tune.Scenario{"2 actions": mirrored(), "5 stages of 2": pipeline(5, 2), "10 stages": pipeline(10, 1)} {
		for _, objective := range []tune.Objective{tune.Cheapest, tune.Fastest} {
			b.Run(name+"/"+string(objective), func(b *testing.B) {
				for b.Loop() {
					_, err := tune.Recommend(b.Context(), s, tune.Options{Objective: objective})
					require.NoError(b, err)
				}
			})
		}
	}
}

// BenchmarkGrowth grows the actions tenfold, at the same plan length.
func BenchmarkGrowth(b *testing.B) {
	for _, actions := range []int{80, 800} {
		b.Run(fmt.Sprint(actions), func(b *testing.B) {
			s := pipeline(4, actions/4)
			peakheap.Loop(b, func() {
				_, err := tune.Recommend(b.Context(), s, tune.Options{Runs: 1000})
				require.NoError(b, err)
			})
		})
	}
}

// BenchmarkAgainstTheGrid reports how far above the best of an exhaustive grid the recommendations are.
func BenchmarkAgainstTheGrid(b *testing.B) {
	deadline := mirrored()
	deadline.Goal, deadline.Config.Policy = done(3), policy.MaxWallClock(20*time.Second)
	both := mirrored()
	both.Faults["mirror"] = fault.Profile{Latency: time.Second, FailureRate: 0.1, Outages: fault.Outages{MeanUp: time.Minute, MeanDown: 10 * time.Second}}
	for name, s := range map[string]tune.Scenario{
		"mirror": mirrored(), "deadline": deadline, "two outages": both, "chain of 2": pipeline(2, 1), "chain of 3": pipeline(3, 1),
	} {
		b.Run(name, func(b *testing.B) {
			opts := tune.Options{Runs: 10_000, Seed: 1, Attempts: []int{1, 2, 3, 5, 10}, Backoffs: []time.Duration{250 * ms, 4 * time.Second, 15 * time.Second}}
			if len(s.Actions) > 2 {
				opts.Attempts, opts.Backoffs = []int{1, 3, 10}, []time.Duration{250 * ms, 15 * time.Second}
			}
			for b.Loop() {
				all := grid(b, s, opts)
				for _, opts.Objective = range []tune.Objective{tune.Cheapest, tune.Fastest} {
					for _, opts.SuccessRate = range []float64{0.95, 0.99} {
						b.ReportMetric(100*gap(b, s, opts, all), fmt.Sprintf("%%above/%s@%v", opts.Objective, opts.SuccessRate))
					}
				}
			}
		})
	}
}

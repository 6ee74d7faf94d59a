package tune_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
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

// BenchmarkAgainstTheGrid reports how far above the best of an exhaustive grid a recommendation is.
func BenchmarkAgainstTheGrid(b *testing.B) {
	deadline := mirrored()
	deadline.Goal, deadline.Config.Policy = done(3), policy.MaxWallClock(20*time.Second)
	shared := mirrored()
	shared.Faults["mirror"] = fault.Profile{Latency: time.Second, FailureRate: 0.1, Outages: fault.Outages{MeanUp: time.Minute, MeanDown: 10 * time.Second}}
	domains := map[string]tune.Scenario{"mirror": mirrored(), "deadline": deadline, "two outages": shared, "chain": pipeline(2, 1)}
	for name, s := range domains {
		for _, objective := range []tune.Objective{tune.Cheapest, tune.Fastest} {
			b.Run(name+"/"+string(objective), func(b *testing.B) {
				opts := tune.Options{
					Objective: objective, SuccessRate: 0.99, Runs: 10_000, Seed: 1,
					Attempts: []int{1, 2, 3, 5, 10}, Backoffs: []time.Duration{250 * ms, 4 * time.Second, 15 * time.Second},
				}
				for b.Loop() {
					gap, r := gapToTheGrid(b, s, opts)
					b.ReportMetric(100*gap, "%above")
					b.ReportMetric(100*r.Tuned.SuccessRate.Value, "%success")
				}
			})
		}
	}
}

// gapToTheGrid simulates every combination of the options' values, on the runs on which a recommendation is reported.
func gapToTheGrid(t testing.TB, s tune.Scenario, opts tune.Options) (float64, *tune.Recommendation) {
	t.Helper()
	r, err := tune.Recommend(t.Context(), s, opts)
	require.NoError(t, err)
	objective := func(s *tune.Summary) float64 {
		if opts.Objective == tune.Fastest {
			return s.MeanTime.Value.Seconds()
		}
		return s.MeanCost.Value
	}
	best := math.Inf(1)
	s.Actions = slices.Clone(s.Actions)
	var grid func(rest []goap.ActionSpec)
	grid = func(rest []goap.ActionSpec) {
		if len(rest) == 0 {
			if summary := simulate(t, s, opts.Runs); summary.SuccessRate.Value >= opts.SuccessRate {
				best = min(best, objective(summary))
			}
			return
		}
		for _, rest[0].Qos.MaxAttempts = range opts.Attempts {
			for _, rest[0].Qos.BackoffInitial = range opts.Backoffs {
				grid(rest[1:])
			}
		}
	}
	grid(s.Actions)
	require.False(t, math.IsInf(best, 0), "nothing in the grid reaches the success rate")
	return objective(r.Tuned)/best - 1, r
}

package tune_test

import (
	"cmp"
	"go/parser"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

func recommend(t testing.TB, s tune.Scenario, opts tune.Options) *tune.Recommendation {
	t.Helper()
	r, err := tune.Recommend(t.Context(), s, opts)
	require.NoError(t, err)
	return r
}

// A cell is one combination of settings, with what it comes to.
type cell struct {
	tune.Scenario
	*tune.Summary
}

// grid simulates every combination of the options' values, on the runs on which a recommendation is reported.
func grid(t testing.TB, s tune.Scenario, opts tune.Options) (all []cell) {
	actions := slices.Clone(s.Actions)
	var vary func(rest []goap.ActionSpec)
	vary = func(rest []goap.ActionSpec) {
		if len(rest) == 0 {
			s.Actions = slices.Clone(actions)
			all = append(all, cell{s, simulate(t, s, opts.Runs)})
			return
		}
		for _, rest[0].Qos.MaxAttempts = range opts.Attempts {
			for _, rest[0].Qos.BackoffInitial = range opts.Backoffs {
				vary(rest[1:])
			}
		}
	}
	vary(actions)
	return all
}

// gap returns how far the recommendation is above the best cell that reaches the success rate. A cell whose interval
// leaves that open is judged on 50 times as many runs.
func gap(t testing.TB, s tune.Scenario, opts tune.Options, grid []cell) float64 {
	objective := func(s *tune.Summary) float64 {
		if opts.Objective == tune.Fastest {
			return s.MeanTime.Value.Seconds()
		}
		return s.MeanCost.Value
	}
	slices.SortStableFunc(grid, func(a, b cell) int { return cmp.Compare(objective(a.Summary), objective(b.Summary)) })
	best := slices.IndexFunc(grid, func(c cell) bool {
		return c.SuccessRate.Low >= opts.SuccessRate ||
			c.SuccessRate.Value >= opts.SuccessRate && simulate(t, c.Scenario, 50*opts.Runs).SuccessRate.Value >= opts.SuccessRate
	})
	r := recommend(t, s, opts)
	require.True(t, best >= 0 && r.Met)
	return objective(r.Recommended)/objective(grid[best].Summary) - 1
}

func TestTheRecommendationIsWithinTwoPercentOfAnExhaustiveGrid(t *testing.T) {
	opts := tune.Options{SuccessRate: 0.97, Runs: 500, Seed: 1, Attempts: []int{1, 2, 5}, Backoffs: []time.Duration{250 * ms, 15 * time.Second}}
	all := grid(t, mirrored(), opts)
	for _, opts.Objective = range []tune.Objective{tune.Cheapest, tune.Fastest} {
		assert.Less(t, gap(t, mirrored(), opts, all), 0.02, opts.Objective)
	}
}

func TestTheFewestAttemptsThatReachTheRateAreThoseOfTheClosedForm(t *testing.T) {
	// 1 - 0.5^n first reaches 0.9 at n = 4, and each further attempt costs more.
	s := single(idempotent(1), fault.Profile{FailureRate: 0.5})
	r := recommend(t, s, tune.Options{SuccessRate: 0.9, Runs: 2000, Seed: 1})
	assert.Equal(t, idempotent(4), r.Advice[0].Recommended, "a backoff that gains nothing stays as it is")
	assert.True(t, r.Met)
	assert.InDelta(t, 0.875, r.Advice[0].ByAttempts[3].SuccessRate, 0.03)
	assert.True(t, slices.IsSortedFunc(r.TradeOff, func(a, b tune.Point) int { return int(1e6 * (a.MeanCost - b.MeanCost)) }))
	assert.Greater(t, len(r.TradeOff), 3)

	// Making only the affected runs again gives just what making all of them does.
	assert.Equal(t, simulate(t, s, 2000), r.Today)
	s.Actions[0].Qos = r.Advice[0].Recommended
	assert.Equal(t, simulate(t, s, 2000), r.Recommended)
}

func TestNoActionLeavesItsRowOfTheQosTable(t *testing.T) {
	s := pipeline(1, 4)
	s.Actions[0].Qos, s.Actions[1].Qos, s.Actions[2].Qos = qos.ActionQos{MaxAttempts: 9}, qos.FireOnce, qos.ActionQos{}
	s.Actions[3].Qos = qos.ActionQos{MaxAttempts: 9, Idempotent: true, Jitter: 0.5, Timeout: time.Minute}
	for name := range s.Faults {
		s.Faults[name] = fault.Profile{RefusalRate: 1, Latency: time.Second}
	}
	r := recommend(t, s, tune.Options{Runs: 10, SuccessRate: 0.5, Attempts: []int{1, 2}, Backoffs: []time.Duration{250 * ms}})
	assert.False(t, r.Met)
	var tuned []qos.ActionQos
	for _, advice := range r.Advice {
		tuned = append(tuned, advice.Recommended)
	}
	assert.Equal(t, []qos.ActionQos{{MaxAttempts: 2}, qos.FireOnce, {}, {MaxAttempts: 1, Idempotent: true, Jitter: 0.5, Timeout: time.Minute}}, tuned)
	assert.Contains(t, r.Advice[1].Why, "must not be run twice")
	assert.Contains(t, r.Advice[2].Why, "mark it idempotent")
}

func TestRecommendationsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	s := single(idempotent(1), fault.Profile{FailureRate: 0.02, Latency: ms, LatencyP99: time.Second})
	opts := tune.Options{Runs: 500, Attempts: []int{2, 3}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := recommend(t, s, opts)
	runtime.GOMAXPROCS(5)
	assert.Equal(t, one, recommend(t, s, opts))
}

func TestSettingsArePrintedSoThatTheyCanBeReadBack(t *testing.T) {
	q := qos.ActionQos{
		MaxAttempts: 4, Idempotent: true, Backoff: qos.Linear, BackoffInitial: 1500 * time.Microsecond, BackoffMultiplier: 1.5,
		BackoffMax: time.Minute, Jitter: 0.1, Timeout: 90 * time.Second,
	}
	for _, name := range []string{"fetch", "null", "true", "007", `a: "b" # é`} {
		r := tune.Recommendation{Advice: []tune.Advice{{Action: name, Recommended: q, Changed: true}, {Action: "same"}}}
		dom, err := domain.Parse("tuned.yaml", []byte("goal: {}\n"+r.YAML()), domain.Options{})
		require.NoError(t, err)
		assert.Equal(t, []goap.ActionSpec{{Name: name, Qos: q}}, dom.Actions)
		_, err = parser.ParseExpr(r.Go())
		assert.NoError(t, err)
		assert.Contains(t, r.Go(), "Backoff: qos.Linear, BackoffInitial: 1500000 * time.Nanosecond, BackoffMultiplier: 1.5, BackoffMax: time.Minute")
	}
}

func TestRecommendReportsEveryBadOption(t *testing.T) {
	_, err := tune.Recommend(t.Context(), mirrored(), tune.Options{Objective: "best", SuccessRate: 99, Attempts: []int{0}, Backoffs: []time.Duration{0}})
	for _, want := range []string{`"best"`, "such as 0.99", "attempts to try", "backoffs to try"} {
		assert.ErrorContains(t, err, want)
	}
}

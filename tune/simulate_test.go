package tune_test

import (
	"context"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

// near asserts that a true value is within twice the estimate's interval, which is about four standard errors.
func near[T float64 | time.Duration](t *testing.T, want T, got tune.Estimate[T]) {
	t.Helper()
	assert.InDelta(t, float64(want), float64(got.Value), float64(got.High-got.Low)+1e-9)
}

func TestIndependentFailuresFollowTheGeometricSeries(t *testing.T) {
	const p = 0.3
	s := simulate(t, single(idempotent(3), fault.Profile{FailureRate: p, Latency: 200 * ms}), 10_000)
	near(t, 1-p*p*p, s.SuccessRate)
	near(t, 1+p+p*p, s.MeanAttempts)
	near(t, 2*(1+p+p*p), s.MeanCost)
	near(t, time.Duration((200+p*(250+200)+p*p*(500+200))*float64(ms)), s.MeanTime)
	assert.Equal(t, []time.Duration{200 * ms, 1350 * ms, 1350 * ms}, []time.Duration{s.P50.Value, s.P95.Value, s.P99.Value})
}

func TestAReplanTakesOverWhenTheAttemptsAreUsedUp(t *testing.T) {
	const p, q = 0.5, 0.2
	s := mirrored()
	s.Actions[0].Qos, s.Actions[1].Qos = idempotent(2), qos.FireOnce
	s.Faults = fault.Model{"fetch": {FailureRate: p}, "mirror": {FailureRate: q}}
	got := simulate(t, s, 10_000)
	near(t, 1-p*p*q, got.SuccessRate)
	near(t, p*p, got.MeanReplans)
	near(t, 1+p+3*p*p, got.MeanCost)
}

func TestAnOutageOutlastsAWaitAsATwoStateMarkovChainSays(t *testing.T) {
	for _, outages := range []fault.Outages{{MeanUp: time.Minute, MeanDown: 40 * time.Second}, {MeanUp: 3, MeanDown: 2}} {
		q := qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: 20 * time.Second}
		const down = 0.4
		still := down + (1-down)*math.Exp(-20/outages.MeanUp.Seconds()-20/outages.MeanDown.Seconds())
		near(t, 1-down*still, simulate(t, single(q, fault.Profile{Outages: outages}), 8_000).SuccessRate)
	}
}

func TestAGroupIsDownTogether(t *testing.T) {
	s := mirrored()
	down := fault.Profile{Outages: fault.Outages{MeanUp: 1000 * time.Hour, MeanDown: 1000 * time.Hour}}
	s.Actions[0].Qos, s.Actions[1].Qos = qos.FireOnce, qos.FireOnce
	s.Faults = fault.Model{"fetch": down, "mirror": down}
	near(t, 0.75, simulate(t, s, 2_000).SuccessRate)

	s.Actions[0].Group, s.Actions[1].Group, s.Faults = "cdn", "cdn", fault.Model{"fetch": down}
	near(t, 0.5, simulate(t, s, 2_000).SuccessRate)
}

func TestARateLimitMakesARunWaitForTheNextWindow(t *testing.T) {
	s := single(idempotent(2), fault.Profile{Latency: time.Second, RateLimit: fault.RateLimit{Calls: 2, Per: 10 * time.Second}})
	goal := done(0)
	goal.Conditions, s.Actions[0].Effects = goap.Conditions{"pages": 5}, goap.Effects{"pages": goap.Add(1)}
	s.Goal = goal
	got := simulate(t, s, 10)
	assert.Equal(t, 23*time.Second, got.MeanTime.Value) // a refusal takes its second too, so windows open at 0, 11 and 22 s
	assert.Equal(t, 7.0, got.MeanAttempts.Value)
}

func TestLatencyHasItsPercentilesAndIsCutOffAtTheTimeout(t *testing.T) {
	s := single(idempotent(1), fault.Profile{Latency: 100 * ms, LatencyP99: time.Second})
	got := simulate(t, s, 10_000)
	near(t, 100*ms, got.P50)
	near(t, time.Second, got.P99)

	s.Actions[0].Qos.Timeout = 200 * ms
	rates, err := s.Faults.SuccessRates(s.Actions)
	require.NoError(t, err)
	got = simulate(t, s, 4_000)
	near(t, rates["call"], got.SuccessRate)
	assert.Equal(t, 200*ms, got.P99.Value)
}

func TestEachKindOfErrorSteersAnUnsafeActionAsTheRulesSay(t *testing.T) {
	unsafe := qos.ActionQos{MaxAttempts: 2, Timeout: time.Minute}
	near(t, 0.5, simulate(t, single(unsafe, fault.Profile{FailureRate: 0.5}), 1000).SuccessRate)
	near(t, 0.75, simulate(t, single(unsafe, fault.Profile{RefusalRate: 0.5}), 1000).SuccessRate)
	near(t, 0.5, simulate(t, single(idempotent(9), fault.Profile{PermanentRate: 0.5}), 1000).SuccessRate)
	assert.Equal(t, 5*time.Second, simulate(t, single(unsafe, fault.Profile{RefusalRate: 1, RetryAfter: 5 * time.Second}), 1).MeanTime.Value)

	s := single(unsafe, fault.Profile{TimeoutRate: 1})
	got := simulate(t, s, 10)
	assert.Equal(t, map[graph.Status]int{graph.InDoubt: 10}, got.Statuses)
	assert.Equal(t, time.Minute, got.MeanTime.Value)

	s = single(qos.FireOnce, fault.Profile{UnknownRate: 1})
	s.Actions[0].RequireApproval = true
	s.Actions[0].Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { panic("called") }
	near(t, 0.5, simulate(t, s, 1000).SuccessRate)
}

func TestIntervalsCoverTheTruthNineteenTimesInTwenty(t *testing.T) {
	const p, seeds = 0.4, 200
	s := single(idempotent(2), fault.Profile{FailureRate: p})
	var success, attempts float64
	for seed := range uint64(seeds) {
		got, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: 100, Seed: seed})
		require.NoError(t, err)
		if got.SuccessRate.Low <= 1-p*p && 1-p*p <= got.SuccessRate.High {
			success++
		}
		if got.MeanAttempts.Low <= 1+p && 1+p <= got.MeanAttempts.High {
			attempts++
		}
	}
	assert.InDelta(t, 0.95, success/seeds, 0.04)
	assert.InDelta(t, 0.95, attempts/seeds, 0.04)
}

func TestFailureAwarePlanningPrefersTheReliableRoute(t *testing.T) {
	s := mirrored()
	s.Actions[0].Qos, s.Faults = idempotent(3), fault.Model{"fetch": {FailureRate: 0.9}}
	near(t, 1+0.9+0.81+3*0.729, simulate(t, s, 2_000).MeanCost)

	var err error
	s.Config.Planning.SuccessRates, err = s.Faults.SuccessRates(s.Actions)
	require.NoError(t, err)
	assert.Equal(t, 3.0, simulate(t, s, 100).MeanCost.Value)
}

func TestResultsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := simulate(t, pipeline(3, 2), 500)
	runtime.GOMAXPROCS(7)
	assert.Equal(t, one, simulate(t, pipeline(3, 2), 500))

	other, err := tune.Simulate(t.Context(), pipeline(3, 2), tune.SimulateOptions{Runs: 500, Seed: 2})
	require.NoError(t, err)
	assert.NotEqual(t, one.MeanTime, other.MeanTime)
}

func TestSimulateRefusesBadInputAndStopsWithItsContext(t *testing.T) {
	s := mirrored()
	_, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: -1})
	assert.ErrorContains(t, err, "from 1 to 5000000")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = tune.Simulate(ctx, s, tune.SimulateOptions{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = tune.Recommend(ctx, s, tune.Options{})
	assert.ErrorIs(t, err, context.Canceled)

	s.Faults["mirorr"] = fault.Profile{}
	_, err = tune.Simulate(t.Context(), s, tune.SimulateOptions{})
	assert.ErrorContains(t, err, `there is no action "mirorr" (did you mean "mirror"?)`)
}

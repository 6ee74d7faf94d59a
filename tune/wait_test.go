package tune_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

// waiting has one action, named wait, that may be retried.
func waiting(a goap.ActionSpec, p fault.Profile) tune.Scenario {
	a.Name, a.Cost, a.Effects, a.Qos = "wait", 1, goap.Effects{"done": true}, idempotent(3)
	return tune.Scenario{Actions: []goap.ActionSpec{a}, Goal: goals.GoalSpec{Conditions: goap.Conditions{"done": true}}, Faults: fault.Model{"wait": p}}
}

func awaiting(timeout time.Duration) tune.Scenario {
	return waiting(goap.ActionSpec{Await: goap.Await{Event: "e", Timeout: timeout}}, fault.Profile{Latency: time.Hour, TimeoutRate: 0.2})
}

func polling() tune.Scenario {
	return waiting(goap.ActionSpec{Until: goap.Polling{Every: time.Minute, For: 3 * time.Minute}}, fault.Profile{FailureRate: 0.5})
}

// nested makes a scenario the sub-goal of a step named outer.
func nested(s tune.Scenario) tune.Scenario {
	step := graph.WithSubgoal(goap.ActionSpec{Name: "outer", Cost: 10, Effects: goap.Effects{"done": true}}, graph.Subgoal{Actions: s.Actions, Goal: s.Goal})
	s.Actions, s.Faults = []goap.ActionSpec{step}, fault.Model{"outer/wait": s.Faults["wait"]}
	return s
}

func TestAnEventTakesItsLatencyOrTheWholeTimeout(t *testing.T) {
	for cost, s := range map[float64]tune.Scenario{1: awaiting(6 * time.Hour), 11: nested(awaiting(6 * time.Hour))} {
		got := simulate(t, s, 2_000)
		near(t, 0.8, got.SuccessRate)
		near(t, 2*time.Hour, got.MeanTime)
		near(t, cost, got.MeanCost)
	}
	got := simulate(t, awaiting(0), 200)
	assert.Equal(t, got.Runs, got.Statuses[graph.GoalAchieved]+got.Statuses[graph.Waiting])
	near(t, 0.8, got.SuccessRate)
}

func TestEachPollDrawsItsOwnFault(t *testing.T) {
	s := polling()
	got := simulate(t, s, 2_000)
	near(t, 1-math.Pow(0.5, 4), got.SuccessRate)
	near(t, time.Minute*7/8, got.MeanTime)
	near(t, 1, got.MeanAttempts)

	rates, err := s.Faults.SuccessRates(s.Actions)
	require.NoError(t, err)
	assert.InDelta(t, 1-math.Pow(0.5, 4), rates["wait"], 1e-9)
}

func TestWaitsAndSubgoalsAreLeftAlone(t *testing.T) {
	for why, s := range map[string]tune.Scenario{
		"20% of its events never come, but a wait is not retried: it is left alone.": awaiting(6 * time.Hour),
		"but it polls every 1m0s for 3m0s whatever its QoS: it is left alone.":       polling(),
		"In its sub-goal, outer/wait can fail: tune the sub-goal by itself.":         nested(polling()),
	} {
		r, err := tune.Recommend(t.Context(), s, tune.Options{Runs: 100, SuccessRate: 0.5})
		require.NoError(t, err)
		require.Len(t, r.Advice, 1)
		assert.Contains(t, r.Advice[0].Why, why)
		assert.Empty(t, r.YAML())
	}
}

func TestFaultsThatNothingCouldHaveAreRefused(t *testing.T) {
	step, misspelt := nested(polling()), nested(polling())
	step.Faults["outer"], misspelt.Faults["outer/wiat"] = fault.Profile{FailureRate: 1}, fault.Profile{FailureRate: 1}
	for want, s := range map[string]tune.Scenario{
		"a sleep takes its own time":        waiting(goap.ActionSpec{Sleep: time.Hour}, fault.Profile{FailureRate: 1}),
		"a sub-goal goes as its actions do": step,
		`did you mean "wait"?`:              misspelt,
	} {
		_, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: 1})
		assert.ErrorContains(t, err, want)
	}
}

func TestAWaitThatRanOutIsFittedAsAnEventThatNeverComes(t *testing.T) {
	var entries []event.Entry
	for i, outcome := range []event.Outcome{event.OutcomeSucceeded, event.OutcomeWithdrawn, event.OutcomeFailed} {
		entries = append(entries, event.Entry{Seq: i, Event: event.AttemptFinished{Action: "wait", Outcome: outcome, Took: time.Duration(i+1) * time.Hour}})
	}
	assert.Equal(t, fault.Model{"wait": {TimeoutRate: 0.5, Latency: time.Hour}}, tune.Fit(awaiting(3*time.Hour).Actions, entries).Model)
	assert.Empty(t, tune.Fit(polling().Actions, entries).Model)
}

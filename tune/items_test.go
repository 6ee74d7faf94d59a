package tune_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

// fleet discovers hosts, and upgrades each. An upgrade that has used up its attempts ends the run.
func fleet(hosts int, faults fault.Model) tune.Scenario {
	var names []string
	for i := range hosts {
		names = append(names, fmt.Sprint("web", i+1))
	}
	return tune.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.upgraded": true}},
		Actions: []goap.ActionSpec{
			{Name: "inventory", Effects: goap.Effects{"hosts": goap.Produced()}},
			{Name: "upgrade", ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Effects: goap.Effects{"host.upgraded": true},
				Cost: 1, Qos: qos.ActionQos{MaxAttempts: 2, Idempotent: true, OnExhausted: qos.ExhaustedAbort}},
		},
		Faults: faults, StandIns: goap.State{"hosts": names},
	}
}

func simulated(t *testing.T, s tune.Scenario, runs int) *tune.Summary {
	t.Helper()
	summary, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: runs, Seed: 1})
	require.NoError(t, err)
	return summary
}

// covers allows twice the interval, which is about four standard errors.
func covers(t *testing.T, want float64, got tune.Estimate[float64]) {
	t.Helper()
	assert.InDelta(t, want, got.Value, got.High-got.Low)
}

func TestEachInstanceFailsByItsOwnChanceOrItsTemplates(t *testing.T) {
	s := fleet(4, fault.Model{"upgrade": {FailureRate: 0.2}, "upgrade/web2": {FailureRate: 0.5}, "upgrade/web3": {}})
	covers(t, (1-0.2*0.2)*(1-0.5*0.5)*(1-0.2*0.2), simulated(t, s, 2000).SuccessRate)

	rates, err := s.Faults.SuccessRates(s.Actions)
	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"upgrade": 0.8, "upgrade/web2": 0.5, "upgrade/web3": 1}, rates)
}

func TestInstancesShareOutagesUnlessOneHasItsOwn(t *testing.T) {
	halfTheTime := fault.Profile{Outages: fault.Outages{MeanUp: 1000 * time.Hour, MeanDown: 1000 * time.Hour}}
	covers(t, 0.5, simulated(t, fleet(3, fault.Model{"upgrade": halfTheTime, "upgrade/web1": {Latency: 1}}), 1000).SuccessRate)
	covers(t, 0.25, simulated(t, fleet(3, fault.Model{"upgrade": halfTheTime, "upgrade/web1": halfTheTime}), 1000).SuccessRate)
}

func TestASlipInAnInstancesNameOrAStandInIsRefused(t *testing.T) {
	s := fleet(3, fault.Model{"upgrade/wbe2": {FailureRate: 0.5}})
	_, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{})
	require.EqualError(t, err, `faults: there is no action "upgrade/wbe2" (did you mean "upgrade/web2"?)`)

	s.Faults, s.StandIns = nil, goap.State{"hosst": []string{"a"}}
	_, err = tune.Simulate(t.Context(), s, tune.SimulateOptions{})
	require.EqualError(t, err, `stand-ins: there is no produced key or outcome "hosst" (did you mean "hosts"?)`)
}

func TestAdviceForAnInstanceGoesOnItsTemplate(t *testing.T) {
	// 1 - 0.5³ misses the rate, and 1 - 0.5⁷ meets it.
	s := fleet(2, fault.Model{"upgrade/web2": {FailureRate: 0.5}})
	r, err := tune.Recommend(t.Context(), s, tune.Options{SuccessRate: 0.95, Attempts: []int{1, 3, 7}, Runs: 300})
	require.NoError(t, err)
	require.Len(t, r.Advice, 1)
	assert.Equal(t, 7, r.Advice[0].Recommended.MaxAttempts)
	assert.Contains(t, r.Advice[0].Why, "For upgrade/web2, 50% of attempts fail")
	assert.Contains(t, r.YAML(), "- name: upgrade\n")
}

func TestFitPoolsATemplatesInstances(t *testing.T) {
	var entries []event.Entry
	for i, outcome := range []event.Outcome{event.OutcomeFailed, event.OutcomeSucceeded, event.OutcomeSucceeded, event.OutcomeSucceeded} {
		entries = append(entries, event.Entry{Seq: i, Event: event.AttemptFinished{Action: fmt.Sprint("upgrade/web", i), Outcome: outcome}})
	}
	fitted := tune.Fit(fleet(0, nil).Actions, entries)
	assert.Equal(t, fault.Model{"upgrade": {FailureRate: 0.25}}, fitted.Model)
	assert.Equal(t, map[string]int{"upgrade": 4}, fitted.Attempts)
}

// triage finds a size out, and then pays 1, 10 or 100 for it.
func triage(size goap.Outcome) tune.Scenario {
	handle := func(name string, size any, cost float64) goap.ActionSpec {
		return goap.ActionSpec{Name: name, Preconditions: goap.Conditions{"size": size}, Effects: goap.Effects{"done": true}, Cost: cost}
	}
	return tune.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"done": true}},
		Actions: []goap.ActionSpec{
			{Name: "weigh", Effects: goap.Effects{"size": size}},
			handle("small", goap.Lt(10), 1), handle("medium", goap.Gte(10).And(goap.Lt(50)), 10), handle("large", goap.Gte(50), 100),
		},
	}
}

func TestOutcomesAreDrawnByTheirChances(t *testing.T) {
	chances := goap.Chances(map[int]float64{1: 0.7, 20: 0.25, 99: 0.05})
	for name, c := range map[string]struct {
		size    goap.Outcome
		standIn any
		cost    float64
	}{
		"declared":                {chances, nil, 0.7*1 + 0.25*10 + 0.05*100},
		"equal for each value":    {goap.Outcomes(1, 2, 3, 99), nil, 0.75*1 + 0.25*100},
		"equal for each range":    {goap.AnyOutcome(), nil, (1 + 10 + 100) / 3.0},
		"as the stand-in has it":  {goap.AnyOutcome(), chances, 0.7*1 + 0.25*10 + 0.05*100},
		"fixed by the stand-in":   {chances, 20, 10},
		"never with no chance of": {goap.Chances(map[int]float64{1: 0, 20: 1}), nil, 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := triage(c.size)
			if c.standIn != nil {
				s.StandIns = goap.State{"size": c.standIn}
			}
			covers(t, c.cost, simulated(t, s, 2000).MeanCost)
		})
	}
}

func TestEachTurnOfALoopDrawsAnewWhateverTheCores(t *testing.T) {
	s := tune.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"verdict": "approved"}},
		Actions: []goap.ActionSpec{
			{Name: "review", Effects: goap.Effects{"verdict": goap.Chances(map[string]float64{"approved": 0.8, "rejected": 0.2})}, Cost: 1},
			{Name: "revise", Preconditions: goap.Conditions{"verdict": "rejected"}, Effects: goap.Effects{"verdict": nil}},
		},
	}
	summary := simulated(t, s, 2000)
	covers(t, 1/0.8, summary.MeanCost) // the mean of a geometric distribution

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	assert.Equal(t, summary, simulated(t, s, 2000))
}

func TestAnOutcomeThatReconcileFindsIsDrawnToo(t *testing.T) {
	s := triage(goap.Outcomes(1, 99))
	s.Actions[0].Qos, s.Faults = qos.FireOnce, fault.Model{"weigh": {UnknownRate: 1}}
	s.Actions[0].Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { panic("called") }
	summary := simulated(t, s, 2000)
	happened := float64(summary.Statuses[graph.GoalAchieved]) / 2000
	covers(t, happened*(1+100)/2, summary.MeanCost)
}

func BenchmarkSimulateAList(b *testing.B) {
	for _, hosts := range []int{20, 200} {
		b.Run(fmt.Sprint(hosts, " hosts"), func(b *testing.B) {
			s, runs := fleet(hosts, fault.Model{"upgrade": {FailureRate: 0.02, Latency: time.Second}}), 20_000/hosts
			s.Actions[1].Qos.OnExhausted = ""
			for b.Loop() {
				_, err := tune.Simulate(b.Context(), s, tune.SimulateOptions{Runs: runs})
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*runs)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}

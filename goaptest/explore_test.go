package goaptest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func chain(steps int, q qos.ActionQos) goaptest.Scenario {
	s := goaptest.Scenario{State: goap.State{"f0": true}}
	for i := range steps {
		s.Actions = append(s.Actions, goap.ActionSpec{
			Name: fmt.Sprint("step", i), Qos: q,
			Preconditions: goap.Conditions{fmt.Sprint("f", i): true}, Effects: goap.Effects{fmt.Sprint("f", i+1): true},
		})
	}
	s.Goal = goals.GoalSpec{Conditions: goap.Conditions{fmt.Sprint("f", steps): true}}
	return s
}

func TestExploreTriesEveryCombination(t *testing.T) {
	// Each of 3 steps has 4 faults. A permanent one ends the run. After the other 3 the step is tried again, so a
	// second fault may strike it or any step after it: 3+2+1 places, times 3 first faults, times 4 second ones.
	s := chain(3, qos.Retry)
	found := goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: 2, Crashes: goaptest.None})
	assert.Equal(t, 1+3*4+6*3*4, found.Runs)
	assert.Equal(t, map[graph.Status]int{graph.GoalAchieved: 1 + 3*3 + 6*3*3, graph.ActionFailed: 3 + 6*3}, found.Statuses)

	// The writes are the start, the plan with the first intent, and one after each step.
	found = goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: goaptest.None})
	assert.Equal(t, 1+2*(2+3), found.Runs)
}

func TestExploreFindsTheShortestStoryAndAScriptThatRepeatsIt(t *testing.T) {
	s := order()
	s.Actions[3].Qos = qos.ActionQos{} // a timeout now counts as a failure, although the parcel may have left
	unpaid := goaptest.Invariant{Name: "never shipped without being paid", Never: goap.Conditions{"shipped": true, "paid": false}}

	var r recorder
	failure := goaptest.Explore(&r, s, goaptest.ExploreOptions{Faults: 3, Invariants: []goaptest.Invariant{unpaid}}).Failure
	require.NotNil(t, failure)
	assert.Contains(t, r.String(), "never shipped without being paid")
	assert.Contains(t, r.String(), `"ship": {goaptest.TimeOut().Applied(), goaptest.FailPermanently()},`)
	assert.Len(t, failure.Script.Actions, 1)
	assert.Empty(t, failure.Script.Crashes)
	assert.Equal(t, failure.Story.String(), goaptest.Run(t, s, failure.Script).Story.String())

	assert.Nil(t, goaptest.Explore(t, order(), goaptest.ExploreOptions{Invariants: []goaptest.Invariant{unpaid}}).Failure)
}

func TestACrashThatExploreFindsCanBeRepeated(t *testing.T) {
	achieved := goaptest.Invariant{Check: func(story *goaptest.Story) error { return story.Result.Err() }}
	s := chain(2, qos.FireOnce)
	var r recorder
	failure := goaptest.Explore(&r, s, goaptest.ExploreOptions{Faults: goaptest.None, Invariants: []goaptest.Invariant{achieved}}).Failure
	require.NotNil(t, failure)
	assert.Equal(t, []goaptest.Crash{{Write: 2, Stored: true}}, failure.Script.Crashes)
	assert.Contains(t, r.String(), "⚡ the process dies, and the run is resumed")
	goaptest.Run(t, s, failure.Script).Status(graph.ActionFailed)
}

func TestAnUnsafeActionThatLiesAboutItsFailureIsCaughtHappeningTwice(t *testing.T) {
	q := qos.ActionQos{MaxAttempts: 2}
	run := goaptest.Run(t, chain(1, q), goaptest.Script{Actions: goaptest.Replies{"step0": {goaptest.Refuse().Applied()}}})
	assert.Equal(t, []string{"step0", "step0"}, run.Story.Standing)
}

func TestExploreRefusesWhatItCannotFinishOrCheck(t *testing.T) {
	var r recorder
	goaptest.Explore(&r, order(), goaptest.ExploreOptions{MaxRuns: 10})
	goaptest.Explore(&r, order(), goaptest.ExploreOptions{Invariants: []goaptest.Invariant{{Name: "empty"}}})
	require.Len(t, r.failures, 2)
	assert.Contains(t, r.failures[0], "more than 10 runs")
	assert.Contains(t, r.failures[1], "neither Never nor Check")
}

func TestASlipInAnInvariantOrAScriptCannotMakeATestPass(t *testing.T) {
	var r recorder
	goaptest.Explore(&r, order(), goaptest.ExploreOptions{Invariants: []goaptest.Invariant{{Never: goap.Conditions{"shipper": true}}}})
	goaptest.Run(&r, order(), goaptest.Script{Undos: goaptest.Replies{"ship": {goaptest.Fail()}}})
	goaptest.Run(&r, order(), goaptest.Script{Reconciles: goaptest.Replies{"ship": {goaptest.Fail()}}})
	assert.Equal(t, []string{
		`goaptest: invariant 1: there is no key "shipper" (did you mean "shipped"?)`,
		`goaptest: the script answers the undo of "ship", which has none`,
		`goaptest: the script answers the reconcile of "ship", which has none`,
	}, r.failures)
}

func TestExploreReportsARunThatStaysPaused(t *testing.T) {
	s := order()
	s.Config.Sensors = []graph.Sensor{failingSensor(errors.New("no signal"))}
	var r recorder
	goaptest.Explore(&r, s, goaptest.ExploreOptions{})
	assert.Contains(t, r.String(), "the run does not end")
}

func TestSurvivesNamesASmallestSetOfBrokenActions(t *testing.T) {
	s := order()
	s.State, s.Goal = goap.State{"reserved": true}, goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}
	assert.Equal(t, 2, goaptest.Survives(t, s, 1).Runs)

	var r recorder
	failure := goaptest.Survives(&r, s, 2).Failure
	require.NotNil(t, failure)
	assert.Contains(t, r.String(), "the goal is not reached when charge_card and charge_wallet are broken")
	assert.Contains(t, r.String(), `"charge_wallet": {goaptest.Fail().Always()},`)
	goaptest.Run(t, s, failure.Script).Status(graph.ActionFailed)
}

func BenchmarkExplore(b *testing.B) {
	for name, opts := range map[string]goaptest.ExploreOptions{"faults": {Crashes: goaptest.None}, "faults and a crash": {}} {
		b.Run(name, func(b *testing.B) {
			s, runs := chain(5, qos.Retry), 0
			b.ReportAllocs()
			for b.Loop() {
				runs += goaptest.Explore(b, s, opts).Runs
			}
			b.ReportMetric(float64(runs)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}

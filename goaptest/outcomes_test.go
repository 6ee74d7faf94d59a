package goaptest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestAScriptGivesEachTurnOfALoopItsOutcome(t *testing.T) {
	run := goaptest.Run(t, manuscript("accept", "revise"), goaptest.Script{Actions: goaptest.Replies{
		"review": {goaptest.Return(goap.State{"verdict": "revise"}).Times(2)},
	}})
	run.Attempts("review", "revise", "review", "revise", "review", "print")
}

func TestEveryOutcomeNamesTheOneWithNoRoute(t *testing.T) {
	// The loop is left after no turn, after one and after two.
	assert.Equal(t, 3, goaptest.EveryOutcome(t, manuscript("accept", "revise"), 0).Runs)
	assert.Equal(t, 6, goaptest.EveryOutcome(t, manuscript("accept", "revise"), 5).Runs)

	s := manuscript("accept", "revise", "reject")
	var r recorder
	failure := goaptest.EveryOutcome(&r, s, 0).Failure
	require.NotNil(t, failure)
	assert.Equal(t, `the goal is not reached when review finds verdict = "reject"`, failure.Reason)
	assert.Contains(t, r.String(), `"review": {goaptest.Return(goap.State{"verdict":"reject"})},`)
	assert.Equal(t, failure.Story.String(), goaptest.Run(t, s, failure.Script).Story.String())
}

func TestAnyOutcomeTakesTheValuesThatEvenAFallbackTellsApart(t *testing.T) {
	upTo := func(limit float64) goals.GoalSpec {
		return goals.GoalSpec{Conditions: goap.Conditions{"price": goap.Lte(limit)}}
	}
	s := goaptest.Scenario{
		Goal:    goals.FirstOf(upTo(10), upTo(50)),
		Actions: []goap.ActionSpec{{Name: "quote", Effects: goap.Effects{"price": goap.AnyOutcome()}}},
	}
	found := goaptest.EveryOutcome(&recorder{}, s, 0)
	assert.Equal(t, map[graph.Status]int{graph.GoalAchieved: 2, graph.NoPlan: 1}, found.Statuses)
	assert.Equal(t, "the goal is not reached when quote finds price = 51", found.Failure.Reason)

	s.StandIns = goap.State{"price": goap.Outcomes(5, 20)}
	assert.Equal(t, 2, goaptest.EveryOutcome(t, s, 0).Runs)
}

func TestACostThatIsFoundOutIsNeverBelowZero(t *testing.T) {
	goaptest.EveryOutcome(t, goaptest.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"bought": true}},
		Actions: []goap.ActionSpec{
			{Name: "quote", Effects: goap.Effects{"price": goap.Produced()}},
			{Name: "buy", CostKey: "price", Effects: goap.Effects{"bought": true}},
		},
	}, 0)
}

func TestTheInstancesOfATemplateShareTheBoundOnOutcomes(t *testing.T) {
	each := []goap.Variable{{Name: "disk", List: "disks"}}
	s := goaptest.Scenario{
		State: goap.State{"disks": []int{1, 2, 3, 4}},
		Goal:  goals.GoalSpec{Conditions: goap.Conditions{"disks.*.sound": true}},
		Actions: []goap.ActionSpec{
			{Name: "scan", ForEach: each, Effects: goap.Effects{"disk.sound": goap.Outcomes(true, false)}},
			{Name: "swap", ForEach: each, Preconditions: goap.Conditions{"disk.sound": false}, Effects: goap.Effects{"disk.sound": true}},
		},
	}
	assert.Equal(t, 1+4+6, goaptest.EveryOutcome(t, s, 2).Runs) // none, one or two of four

	s.StandIns = goap.State{"disk.sound": false, "disks.3.sound": true}
	run := goaptest.Run(t, s, goaptest.Script{})
	run.Calls("swap", 3)
	run.Calls("swap/3", 0)
}

func TestAPlanGoesOnFromAnOutcomeThatIsFixed(t *testing.T) {
	s := manuscript("accept", "reject")
	s.Actions = append(s.Actions, goap.ActionSpec{
		Name: "self_publish", Preconditions: goap.Conditions{"verdict": "reject"}, Effects: goap.Effects{"printed": true}, Cost: 5,
	})
	goaptest.Plan(t, s).Equal("review", "print")
	s.StandIns = goap.State{"verdict": "reject"}
	goaptest.Plan(t, s).Equal("review", "self_publish")

	var r recorder
	s.StandIns = goap.State{"verdict": "rejct"}
	goaptest.Plan(&r, s).Equal("review", "self_publish")
	assert.Equal(t, `goaptest: stand-ins: "verdict": "rejct" is not one of {outcomes: ["accept", "reject"]}`, r.String())
}

func TestExploreEndsOnALoopAndKeepsItsTurns(t *testing.T) {
	found := goaptest.Explore(t, manuscript("accept", "revise", "reject"), goaptest.ExploreOptions{Faults: 1})
	assert.Positive(t, found.Statuses[graph.NoPlan])
}

func TestExploreCombinesAFaultWithAnOutcome(t *testing.T) {
	s := manuscript("accept", "reject")
	s.Actions[0].Qos = qos.FireOnce
	s.Actions[0].Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { panic("called") }
	both := goaptest.Invariant{Check: func(story *goaptest.Story) error {
		if story.Result.Attempts[0].Error != "" && story.Result.State["verdict"] == "reject" {
			return assert.AnError
		}
		return nil
	}}
	failure := goaptest.Explore(&recorder{}, s, goaptest.ExploreOptions{Crashes: goaptest.None, Invariants: []goaptest.Invariant{both}}).Failure
	require.NotNil(t, failure)
	assert.Contains(t, failure.Script.String(), `{goaptest.TimeOut().Returning(goap.State{"verdict":"reject"}).Applied()}`)
	assert.Equal(t, failure.Story.String(), goaptest.Run(t, s, failure.Script).Story.String())

	goaptest.Explore(t, s, goaptest.ExploreOptions{Crashes: goaptest.None, Outcomes: goaptest.None, Invariants: []goaptest.Invariant{both}})
}

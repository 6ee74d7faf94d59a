package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

func broken(actions ...string) script {
	s := script{Actions: replies{}}
	for _, action := range actions {
		s.Actions[action] = []goaptest.Reply{goaptest.Fail().Always()}
	}
	return s
}

func TestAGroupIsBlacklistedTogetherButABanStaysWithTheAction(t *testing.T) {
	s := scenario(want("done"), act("eu1: -> done", group("eu")), act("eu2: -> done", group("eu"), cost(2)), act("us: -> done", cost(3)))
	goaptest.Run(t, s, broken("eu1")).Attempts("eu1", "us")

	run := goaptest.Run(t, s, script{Actions: replies{"eu1": {goaptest.FailPermanently()}, "us": {goaptest.Fail()}}})
	run.Attempts("eu1", "us", "eu2")
}

func TestMaxReplansEndsTheRun(t *testing.T) {
	for limit, calls := range map[int]int{goals.NoReplans: 1, 1: 2, 0: 11, 20: 21} {
		goal := want("done")
		goal.MaxReplans = limit
		run := goaptest.Run(t, scenario(goal, act("a: -> done")), broken("a"))
		run.Status(graph.Terminated)
		run.Calls("a", calls)
		assert.Contains(t, run.Story.Result.Reason, "MaxReplans")
	}
}

func TestAnOutputThatSpoilsThePlanCausesAReplan(t *testing.T) {
	s := scenario(want("done"), act("fetch: -> fetched"), act("use: fetched !stale -> done"), act("refresh: stale -> !stale"))
	run := goaptest.Run(t, s, script{Actions: replies{"fetch": {goaptest.Return(goap.State{"stale": true, "payload": []int{1}})}}})
	run.Attempts("fetch", "refresh", "use")
	run.Replans(1)
}

func TestReplanStrategies(t *testing.T) {
	actions := []goap.ActionSpec{act("look: -> seen"), act("walk: seen -> there", cost(5)), act("ride: seen bus -> there")}
	under := func(strategy goals.Strategy) goaptest.Scenario {
		return scenario(goals.GoalSpec{Conditions: facts("there"), Replan: strategy}, actions...)
	}
	bus := script{Actions: replies{"look": {goaptest.Return(facts("bus"))}}}
	goaptest.Run(t, under(goals.OnDeviation), bus).Attempts("look", "walk")

	run := goaptest.Run(t, under(goals.EveryAction), bus)
	run.Attempts("look", "ride")
	run.Replans(0)

	run = goaptest.Run(t, under(goals.Never), broken("walk"))
	run.Status(graph.ActionFailed)
	run.Attempts("look", "walk")
}

func TestAnyOfTurnsToAnotherGoalAndSequenceKeepsItsOrder(t *testing.T) {
	actions := []goap.ActionSpec{act("mail: -> mailed"), act("call: -> called", cost(2)), act("wake: -> awake", cost(9))}
	s := scenario(goals.Sequence(want("awake"), goals.AnyOf(want("called"), want("mailed"))), actions...)
	goaptest.Run(t, s, script{}).Attempts("wake", "mail")
	run := goaptest.Run(t, s, broken("mail"))
	run.Attempts("wake", "mail", "call")
	run.Status(graph.GoalAchieved)
}

func TestASoftGoalIsMetWhereItIsWorthItAndNeverFailsARun(t *testing.T) {
	goal := want("done")
	goal.Soft = []goap.SoftGoal{{Name: "tidy", Conditions: facts("tidy"), Weight: 2}, {Name: "gilt", Conditions: facts("gilt"), Weight: 2}}
	s := scenario(goal, act("do: -> done"), act("tidy: done -> tidy"), act("gild: done -> gilt", cost(3)))
	goaptest.Run(t, s, script{}).Attempts("do", "tidy")
	goaptest.Run(t, s, broken("tidy")).Status(graph.GoalAchieved)
}

func TestSensorsRefreshTheStateBeforeEachPlanAndStep(t *testing.T) {
	s := scenario(want("done"), act("open: -> open"), act("enter: open !jammed -> done"), act("oil: jammed -> !jammed oiled"))
	s.Config.Sensors = []graph.Sensor{func(_ context.Context, state goap.State) (goap.State, error) {
		return goap.State{"jammed": state["open"] == true && state["oiled"] != true}, nil
	}}
	run := goaptest.Run(t, s, script{})
	run.Attempts("open", "oil", "enter")
	run.Replans(1)
}

func TestASensorThatKeepsFailingOrContradictsAnUnsafeStepPausesTheRun(t *testing.T) {
	s := scenario(want("done"), act("pay: -> paid", fireOnce), act("pay_again: -> paid", cost(2)), act("ship: paid -> done"))
	s.Config.Sensors = []graph.Sensor{func(context.Context, goap.State) (goap.State, error) { return nil, errBusy }}
	run := goaptest.Run(t, s, script{})
	run.Status(graph.Paused)
	assert.Len(t, eventsOf[event.Sensed](run), 4)

	s.Config.Sensors = []graph.Sensor{func(context.Context, goap.State) (goap.State, error) { return facts("!paid"), nil }}
	run = goaptest.Run(t, s, script{})
	run.Status(graph.Paused)
	run.Attempts("pay")
}

func TestAGuardVetoesAStep(t *testing.T) {
	s := scenario(want("done"), act("drop: -> done"), act("archive: -> done", cost(2)))
	veto := func(err error, actions string) {
		s.Config.Guards = []graph.Guard{func(_ context.Context, action string, _ goap.State) error {
			if facts(actions)[action] == true {
				return err
			}
			return nil
		}}
	}
	veto(errors.New("not in office hours"), "drop")
	run := goaptest.Run(t, s, script{})
	run.Attempts("archive")
	run.Replans(1)

	veto(qos.Permanent(errBusy), "drop archive")
	goaptest.Run(t, s, script{}).Status(graph.ActionFailed)

	veto(qos.RetryAfter(errBusy, time.Minute), "drop archive")
	run = goaptest.Run(t, s, script{})
	run.Status(graph.Terminated)
	assert.Equal(t, 5*time.Minute, run.Story.Result.Updated.Sub(run.Story.Result.Created))
}

func TestApprovalSuspendsTheRunAndADenialBansTheAction(t *testing.T) {
	s := scenario(want("done"), act("wire: -> done", approved, idempotent(1)), act("cheque: -> done", cost(2)))
	run := goaptest.Run(t, s, script{})
	run.Status(graph.AwaitingApproval)
	run.Attempts()

	goaptest.Run(t, s, script{Deny: []string{"wire"}, Actions: replies{"cheque": {goaptest.Fail()}}}).Attempts("cheque", "cheque")

	run = goaptest.Run(t, s, script{Attended: true, Actions: replies{"wire": {goaptest.Fail()}, "cheque": {goaptest.Fail()}}})
	run.Attempts("wire", "cheque", "wire")
	assert.Len(t, eventsOf[event.Approved](run), 1, "an approval holds until the action succeeds")
}

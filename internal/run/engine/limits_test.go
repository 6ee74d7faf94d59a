package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
)

func TestPoliciesAreAskedBeforeEveryAttempt(t *testing.T) {
	for reason, c := range map[string]struct {
		policy policy.Policy
		calls  int
	}{
		"MaxActions(3)":       {policy.MaxActions(3), 3},
		"MaxCost(5)":          {policy.MaxCost(5), 2},
		"MaxSpend(usd, 0.3)":  {policy.MaxSpend("usd", 0.3), 3},
		"MaxWallClock(1s)":    {policy.MaxWallClock(time.Second), 3}, // at 0, 0.25 and 0.75 s
		"OnStuck(2)":          {policy.OnStuck(2), 8},
		"the policy panicked": {policy.Func(func(policy.Progress) (string, bool) { panic("oops") }), 0},
	} {
		s := scenario(want("done"), act("a: -> done", idempotent(4), cost(2), usd(0.1)))
		s.Config.Policy = c.policy
		run := goaptest.Run(t, s, broken("a"))
		run.Status(graph.Terminated)
		run.Calls("a", c.calls)
		assert.Contains(t, run.Story.Result.Reason, reason)
	}
}

func TestAWaitThatWouldPassTheDeadlineIsNotBegun(t *testing.T) {
	s := scenario(want("done"), act("a: -> done", idempotent(4)))
	s.Config.Policy = policy.MaxWallClock(time.Second)
	goaptest.Run(t, s, broken("a")).Waits(250*time.Millisecond, 500*time.Millisecond)
}

func TestAPolicyNeverInterruptsAnAttempt(t *testing.T) {
	s := scenario(want("done"), act("a: -> done"))
	s.Config.Policy = policy.MaxWallClock(time.Second)
	goaptest.Run(t, s, script{Actions: replies{"a": {goaptest.Succeed().After(time.Hour)}}}).Status(graph.GoalAchieved)
}

func budgeted(usd float64) goals.GoalSpec {
	return goals.GoalSpec{Conditions: facts("done"), Budget: goap.Resources{"usd": usd}}
}

func TestAReplanFitsWhatIsLeftOfTheBudget(t *testing.T) {
	s := scenario(budgeted(1),
		act("large: -> done", usd(0.6), idempotent(3)), act("medium: -> done", usd(0.5), cost(2)), act("small: -> done", usd(0.4), cost(3)))
	run := goaptest.Run(t, s, broken("large"))
	run.Attempts("large", "small")
	assert.Equal(t, goap.Resources{"usd": 1}, run.Story.Result.Spend)

	run = goaptest.Run(t, s, broken("large", "small"))
	run.Status(graph.Terminated)
	assert.Contains(t, run.Story.Result.Reason, "Budget")
}

func TestTheRunsBudgetHoldsAcrossASequence(t *testing.T) {
	s := scenario(goals.Sequence(want("draft"), budgeted(1)),
		act("draft: -> draft", usd(0.75)), act("large: -> done", usd(0.75)), act("small: -> done", usd(0.25), cost(2)))
	goaptest.Run(t, s, script{}).Attempts("draft", "large")
	s.Config.Planning.Budget = goap.Resources{"usd": 1}
	goaptest.Run(t, s, script{}).Attempts("draft", "small")
}

func TestOnlySpendingMoreThanWasDeclaredOvershootsAndItIsReported(t *testing.T) {
	s := scenario(budgeted(1), act("draft: -> draft", usd(0.5)), act("polish: draft -> done", usd(0.5)), act("send: draft -> done", cost(2)))
	run := goaptest.Run(t, s, script{Actions: replies{"draft": {goaptest.Succeed().Spending("usd", 1.25)}}})
	run.Attempts("draft", "send")
	assert.Equal(t, goap.Resources{"usd": 1.25}, run.Story.Result.Spend)
	assert.Equal(t, goap.Resources{"usd": 0.75}, run.Story.Result.Overspend)
}

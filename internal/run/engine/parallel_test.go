package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
)

func fanIn(width int) goaptest.Scenario {
	s := scenario(want("done"),
		act("a: -> a"), act("b: -> b"), act("c: -> c"), act("spare: -> a", cost(2)), act("join: a b c -> done"))
	s.Config.Parallel = width
	return s
}

func after(d time.Duration) []goaptest.Reply { return []goaptest.Reply{goaptest.Succeed().After(d)} }

func TestIndependentStepsRunAtOnceUpToTheLimit(t *testing.T) {
	slow := script{Actions: replies{"a": after(time.Minute), "b": after(time.Minute), "c": after(time.Minute), "join": after(time.Second)}}
	for width, took := range map[int]time.Duration{1: 3 * time.Minute, 2: 2 * time.Minute, 3: time.Minute, 8: time.Minute} {
		result := goaptest.Run(t, fanIn(width), slow).Story.Result
		assert.Equal(t, took+time.Second, result.Updated.Sub(result.Created))
	}
}

func TestAFailureLetsTheStepsInFlightFinishBeforeTheReplan(t *testing.T) {
	run := goaptest.Run(t, fanIn(3), script{Actions: replies{"a": {goaptest.Fail()}, "b": after(time.Minute)}})
	assert.Equal(t, []event.PlanStep{{Action: "spare", Cost: 2}, {Action: "join", Cost: 1, After: []int{0}}}, eventsOf[event.Planned](run)[1].Steps)
	assert.Equal(t, time.Minute, run.Story.Result.Attempts[3].Started.Sub(run.Story.Result.Created))
}

func TestStepsThatChangeOneKeyDifferentlyAreAnError(t *testing.T) {
	returning := func(a, b string) script {
		return script{Actions: replies{"a": {goaptest.Return(goap.State{"owner": a})}, "b": {goaptest.Return(goap.State{"owner": b})}}}
	}
	goaptest.Run(t, fanIn(3), returning("x", "x")).Status(graph.GoalAchieved)
	goaptest.Run(t, fanIn(1), returning("x", "y")).Status(graph.GoalAchieved)
	run := goaptest.Run(t, fanIn(3), returning("x", "y"))
	run.Status(graph.ActionFailed)
	assert.Contains(t, run.Story.Result.Reason, `ran at once, and changed "owner" differently`)
}

func TestAPolicyHoldsAcrossParallelSteps(t *testing.T) {
	s := fanIn(3)
	s.Config.Policy = policy.MaxActions(2)
	run := goaptest.Run(t, s, script{})
	run.Status(graph.Terminated)
	assert.Len(t, run.Story.Result.Attempts, 2)
}

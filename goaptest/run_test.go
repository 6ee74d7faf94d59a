package goaptest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestHoursOfBackoffPassOnTheSimulatedClock(t *testing.T) {
	s := order()
	s.Qos = map[string]qos.ActionQos{"reserve": {MaxAttempts: 4, Idempotent: true, BackoffInitial: time.Hour, BackoffMax: 3 * time.Hour}}
	run := goaptest.Run(t, s, goaptest.Script{Actions: goaptest.Replies{"reserve": {goaptest.Fail().After(time.Minute).Times(3)}}})
	run.Waits(time.Hour, 2*time.Hour, 3*time.Hour)
	assert.Equal(t, 6*time.Hour+3*time.Minute, run.Story.Result.Updated.Sub(run.Story.Result.Created))
}

func TestAReplyThatComesAfterTheTimeoutIsAnUnknownOutcome(t *testing.T) {
	s := order()
	s.Qos = map[string]qos.ActionQos{"charge_card": {MaxAttempts: 1, Timeout: time.Second}}
	run := goaptest.Run(t, s, goaptest.Script{Actions: goaptest.Replies{"charge_card": {goaptest.Succeed().After(time.Minute)}}})
	run.Status(graph.InDoubt)
	assert.Equal(t, time.Second, run.Story.Result.Attempts[1].Took)
	assert.Equal(t, []string{"reserve", "charge_card"}, run.Story.Standing)
	assert.Equal(t, goap.State{"reserved": true, "paid": true}, run.Story.World)
	assert.Equal(t, goap.State{"reserved": true}, run.Story.Result.State)
}

func TestRepliesReturnStateAndReportSpending(t *testing.T) {
	s := order()
	s.Actions[0].Effects["hold"], s.Actions[3].Effects["parcel"] = goap.Produced(), goap.Produced()
	run := goaptest.Run(t, s, goaptest.Script{Actions: goaptest.Replies{
		"reserve": {goaptest.Fail().Times(0), goaptest.Return(goap.State{"hold": 7}).Spending("usd", 0.25)},
	}})
	run.Calls("reserve", 1)
	run.State(goap.Conditions{"hold": 7, "parcel": "<parcel>"})
	assert.Equal(t, goap.Resources{"usd": 0.25}, run.Story.Result.Spend)
}

func TestALongStoryKeepsItsStartAndItsEnd(t *testing.T) {
	story := goaptest.Run(t, order(), goaptest.Script{Actions: goaptest.Replies{"reserve": {goaptest.Fail().Always()}}}).Story.String()
	assert.Regexp(t, `^▸ plan(.*\n){15}… \d+ more lines(\n.*){14}\n■ terminated.*$`, story)
}

func TestAFailedRunAssertionShowsTheStory(t *testing.T) {
	var r recorder
	run := goaptest.Run(&r, order(), goaptest.Script{Actions: goaptest.Replies{"ship": {goaptest.Fail()}}})
	for _, held := range []bool{
		run.Status(graph.GoalAchieved), run.Calls("ship", 2), run.Attempts("reserve"), run.Replans(1),
		run.Waits(time.Second), run.Compensated(), run.State(goap.Conditions{"shipped": true}),
	} {
		assert.False(t, held)
	}
	require.Len(t, r.failures, 7)
	assert.Equal(t, `the run's status is action_failed, not goal_achieved

▸ plan: reserve → charge_card → ship (cost 3)
✓ reserve
✓ charge_card
✗ ship: attempt 1 failed: scripted failure
! ship: given up for the rest of the run
↶ charge_card: undone
↶ reserve: undone
■ action_failed: ship failed: scripted failure; no other route is left`, r.failures[0])
}

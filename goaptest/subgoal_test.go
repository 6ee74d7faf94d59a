package goaptest_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func neverSensed(context.Context, goap.State) (goap.State, error) {
	panic("a child's sensor was called")
}

// payment charges, and waits for the bank to settle.
func payment() graph.Subgoal {
	return graph.Subgoal{
		Goal:   goals.GoalSpec{Conditions: goap.Conditions{"settled": true}},
		Config: graph.Config{Sensors: []graph.Sensor{neverSensed}},
		State: func(_ context.Context, parent goap.State) (goap.State, error) {
			return goap.State{"cents": parent["total"]}, nil
		},
		Actions: []goap.ActionSpec{
			{Name: "charge", Preconditions: goap.Conditions{"cents": 500}, Effects: goap.Effects{"receipt": goap.Produced()},
				Qos: qos.FireOnce, Compensate: neverCalled, Uses: goap.Resources{"usd": 2}},
			{Name: "settle", Preconditions: goap.Conditions{"receipt": goap.Present()}, Effects: goap.Effects{"settled": true},
				Await: goap.Await{Event: "settled", Timeout: time.Hour}},
		},
	}
}

func checkout() goaptest.Scenario {
	return goaptest.Scenario{
		Goal:  goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}},
		State: goap.State{"total": 500},
		Actions: []goap.ActionSpec{
			graph.WithSubgoal(goap.ActionSpec{Name: "pay", Effects: goap.Effects{"paid": true, "receipt": goap.Produced()}}, payment()),
			{Name: "ship", Preconditions: goap.Conditions{"paid": true}, Effects: goap.Effects{"shipped": true}, Qos: qos.FireOnce},
		},
	}
}

func TestAChildRunsOnItsParentsClockAndIsListedWhereItIsNamed(t *testing.T) {
	s := checkout()
	s.StandIns = goap.State{"pay/receipt": "R1"}
	run := goaptest.Run(t, s, goaptest.Script{Events: []goaptest.Event{{Name: "settled", At: time.Minute}}})
	run.Attempts("pay", "ship")
	run.Attempts("pay", "pay/charge", "pay/settle", "ship")
	run.State(goap.Conditions{"receipt": "R1"})
	run.Took(time.Minute)
	assert.Equal(t, goap.Resources{"usd": 2}, run.Story.Result.Spend)
	assert.Equal(t, []string{"pay", "ship", "pay/charge", "pay/settle"}, run.Story.Standing)
	assert.Contains(t, run.Story.String(), "\n  pay/ ✓ charge\n")
}

func TestAKeyThatTheChildLacksHasTheStepRejected(t *testing.T) {
	s := checkout()
	s.Actions[0].Effects["invoice"] = goap.Produced()
	goaptest.Run(t, s, goaptest.Script{}).Compensated("pay/charge", "pay")
	s.StandIns = goap.State{"invoice": 7}
	goaptest.Run(t, s, goaptest.Script{}).State(goap.Conditions{"invoice": 7, "shipped": true})
}

func TestAChildIsRolledBackWhenItFailsOrItsStepIsUndone(t *testing.T) {
	run := goaptest.Run(t, checkout(), replying("pay/settle", goaptest.Never()))
	run.Status(graph.ActionFailed)
	run.Compensated("pay/charge")

	run = goaptest.Run(t, checkout(), replying("ship", goaptest.Fail()))
	run.Compensated("pay/charge", "pay")
	assert.NotContains(t, run.Story.Standing, "pay/charge")

	script := replying("pay/settle", goaptest.Never())
	script.Undos = goaptest.Replies{"pay/charge": {goaptest.FailPermanently()}}
	goaptest.Run(t, checkout(), script).Status(graph.InDoubt)

	goaptest.Run(t, checkout(), replying("pay", goaptest.Fail())).Calls("pay/charge", 0)
}

// batch pays for each of three orders, two at a time.
func batch() goaptest.Scenario {
	pay := goap.ActionSpec{Name: "pay", ForEach: []goap.Variable{{Name: "order", List: "orders"}}, Effects: goap.Effects{"order.paid": true}}
	return goaptest.Scenario{
		Goal:    goals.GoalSpec{Conditions: goap.Conditions{"orders.*.paid": true}},
		State:   goap.State{"total": 500, "orders": []any{"a", "b", "c"}},
		Config:  graph.Config{Parallel: 2},
		Actions: []goap.ActionSpec{graph.WithSubgoal(pay, payment())},
	}
}

func TestChildrenOfATemplateAreScriptedTogetherOrOneByOne(t *testing.T) {
	run := goaptest.Run(t, batch(), goaptest.Script{Actions: goaptest.Replies{
		"pay/charge":   {goaptest.Succeed().After(time.Minute)},
		"pay/c/charge": {goaptest.Succeed().After(time.Second)},
	}})
	run.Calls("pay/charge", 3)
	run.Calls("pay/b/charge", 1)
	run.Took(time.Minute + time.Second)

	r := &recorder{}
	goaptest.Run(r, batch(), replying("pay/d/charge", goaptest.Fail()))
	assert.Contains(t, r.String(), `there is no action "pay/d"`)
}

func TestExploreFailsAndCrashesInsideChildren(t *testing.T) {
	found := goaptest.Explore(t, checkout(), goaptest.ExploreOptions{})
	assert.Positive(t, found.Statuses[graph.ActionFailed])
	assert.Equal(t, "the goal is not reached when pay/charge is broken", goaptest.Survives(&recorder{}, checkout(), 1).Failure.Reason)

	doubtless := goaptest.Invariant{Check: func(s *goaptest.Story) error {
		if strings.Contains(s.String(), "charge: attempt 1 may have happened") {
			return errors.New("it was in doubt")
		}
		return nil
	}}
	opts := goaptest.ExploreOptions{Faults: goaptest.None, Invariants: []goaptest.Invariant{doubtless}}
	failure := goaptest.Explore(&recorder{}, checkout(), opts).Failure
	require.NotNil(t, failure, "only a crash at one of the child's writes leaves its charge in doubt")
	assert.Equal(t, failure.Story.String(), goaptest.Run(t, checkout(), failure.Script).Story.String())
}

func TestExploreSeesWhatChildrenSpendTogether(t *testing.T) {
	for _, parallel := range []int{1, 3} {
		s := batch()
		s.Config.Planning.Budget, s.Config.Parallel = goap.Resources{"usd": 3}, parallel
		goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: goaptest.None})
	}
}

package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// trip books a flight, a seat on it and a hotel, and then confirms them all.
func trip(seat ...option) goaptest.Scenario {
	return scenario(want("confirmed"),
		act("flight: -> flight", undoable), act("seat: flight -> seat", seat...), act("hotel: -> hotel", undoable),
		act("confirm: seat hotel -> confirmed", fireOnce))
}

func TestARunThatFailsUndoesItsStepsDependentsFirst(t *testing.T) {
	s := trip(undoable, gives("miles", goap.Add(-30)))
	s.State = goap.State{"miles": 100, "hotel": "none"}
	run := goaptest.Run(t, s, broken("confirm"))
	run.Status(graph.ActionFailed)
	run.Compensated(reversed(goaptest.Plan(t, s).Names()[:3])...)
	assert.Equal(t, s.State, run.Story.Result.State)
}

func reversed(names []string) (out []string) {
	for i := range names {
		out = append(out, names[len(names)-1-i])
	}
	return out
}

func TestAStepThatStaysKeepsWhatItDependsOn(t *testing.T) {
	run := goaptest.Run(t, trip(fireOnce), broken("confirm"))
	run.Compensated("hotel")
	assert.Equal(t, []string{"seat"}, run.Story.Result.NoUndo)
	assert.Equal(t, []string{"flight"}, run.Story.Result.Kept)

	failing := broken("confirm")
	failing.Undos = replies{"seat": {goaptest.Fail().Always()}}
	run = goaptest.Run(t, trip(undoable), failing)
	run.Compensated("hotel")
	run.Waits(250*time.Millisecond, 500*time.Millisecond, time.Second, 2*time.Second)
	assert.Equal(t, "seat", run.Story.Result.UndoFailed[0].Action)
	assert.Equal(t, []string{"flight"}, run.Story.Result.Kept)

	run = goaptest.Run(t, trip(), broken("confirm"))
	assert.ElementsMatch(t, []string{"flight", "hotel"}, run.Story.Result.Compensated, "a safe step with no undo holds nothing")
}

func TestARejectedAttemptWhoseUndoFailsKeepsWhatItDependsOn(t *testing.T) {
	run := goaptest.Run(t, trip(undoable, validated), script{
		Actions: replies{"seat": {goaptest.Reject(), goaptest.FailPermanently()}},
		Undos:   replies{"seat": {goaptest.FailPermanently()}},
	})
	run.Status(graph.ActionFailed)
	assert.Equal(t, []string{"flight"}, run.Story.Result.Kept)
}

func TestNoPolicyStopsAnUndo(t *testing.T) {
	s := trip(undoable)
	s.Config.Policy = policy.MaxActions(3)
	run := goaptest.Run(t, s, script{Undos: replies{"flight": {goaptest.Fail().Times(2)}}})
	run.Status(graph.Terminated)
	assert.Len(t, run.Story.Result.Compensated, 3)
}

func TestARunThatReachesItsGoalUndoesOnlyWhatItAbandoned(t *testing.T) {
	s := scenario(want("there"), act("pack: -> packed", undoable),
		act("ticket: packed -> ticket", undoable), act("fly: ticket -> there", fireOnce),
		act("rent: packed -> car", undoable, cost(5)), act("drive: car -> there", undoable))
	run := goaptest.Run(t, s, broken("fly"))
	run.Status(graph.GoalAchieved)
	run.Compensated("ticket")
	run.State(facts("packed car there !ticket"))
}

func TestAnUndoLeavesAKeyThatWasOverwrittenSince(t *testing.T) {
	s := scenario(want("there"),
		act("ticket: -> ticket", undoable, gives("mode", "air")), act("fly: ticket -> there", fireOnce),
		act("drive: -> there", cost(5), gives("mode", "road")))
	run := goaptest.Run(t, s, broken("fly"))
	run.Compensated("ticket")
	run.State(goap.Conditions{"mode": "road"})
}

// exclusive has two routes, of which the second is open only while the first's booking is not in place.
func exclusive() goaptest.Scenario {
	return scenario(want("there"), act("pack: -> packed", undoable),
		act("ticket: packed !booked -> ticket booked", undoable, fireOnce), act("fly: ticket -> there"),
		act("rent: packed !booked -> car booked", undoable, cost(5)), act("drive: car -> there"))
}

func TestARouteThatExistsOnlyAfterUndoingIsTakenButNotForOneBlip(t *testing.T) {
	run := goaptest.Run(t, exclusive(), script{Actions: replies{"fly": {goaptest.Fail()}}})
	run.Attempts("pack", "ticket", "fly", "fly")
	run.Compensated()

	run = goaptest.Run(t, exclusive(), broken("fly"))
	run.Attempts("pack", "ticket", "fly", "fly", "rent", "drive")
	run.Compensated("ticket")

	run = goaptest.Run(t, exclusive(), script{Actions: replies{"fly": {goaptest.FailPermanently()}}})
	run.Attempts("pack", "ticket", "fly", "rent", "drive")
	run.Status(graph.GoalAchieved)
}

func TestManualRollbackLeavesTheStepsInPlace(t *testing.T) {
	s := exclusive()
	s.Config.ManualRollback = true
	run := goaptest.Run(t, s, script{Actions: replies{"fly": {goaptest.FailPermanently()}}})
	run.Status(graph.ActionFailed)
	run.Compensated()
	assert.Equal(t, []string{"ticket", "pack"}, run.Story.Result.Kept)
}

func TestAnUndoThatACrashCutOffIsRepeatedUnderItsKey(t *testing.T) {
	failing := broken("confirm")
	failing.Crashes = []goaptest.Crash{{Write: 8}}
	undos := eventsOf[event.UndoStarted](goaptest.Run(t, trip(undoable), failing))
	assert.Len(t, undos, 4)
	assert.Equal(t, undos[0].IdempotencyKey, undos[1].IdempotencyKey)
	assert.NotEqual(t, undos[1].IdempotencyKey, undos[2].IdempotencyKey)
}

func TestAnUndoHasItsActionsBackoffUnlessItHasAnyOfItsOwn(t *testing.T) {
	action := engine.Action{Instance: &goap.Instance{ActionSpec: act("pay: -> paid", under(qos.ActionQos{
		Strict: true, Backoff: qos.Linear, BackoffInitial: time.Second, BackoffMultiplier: 3, BackoffMax: time.Hour, Jitter: 0.5,
	}))}}
	inherited := action.Qos
	inherited.MaxAttempts, inherited.Idempotent = 5, true
	assert.Equal(t, inherited, action.UndoQos())

	action.Qos.Strict = false
	for _, own := range []qos.ActionQos{
		{Backoff: qos.Fixed}, {BackoffInitial: time.Minute}, {BackoffMultiplier: 5}, {BackoffMax: time.Minute}, {Jitter: 1, Strict: true},
	} {
		action.CompensateQos = own
		own.MaxAttempts, own.Idempotent = 5, true
		assert.Equal(t, own, action.UndoQos())
	}
}

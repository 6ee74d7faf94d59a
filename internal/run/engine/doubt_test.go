package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
)

func checkout(charge ...option) goaptest.Scenario {
	return scenario(want("paid"),
		act("reserve: -> reserved", undoable), act("charge: reserved -> paid", charge...), act("invoice: reserved -> paid", cost(5)))
}

func TestReconcileSettlesAnUnknownOutcome(t *testing.T) {
	s := checkout(fireOnce, reconcilable, gives("receipt", goap.Produced()))
	run := goaptest.Run(t, s, script{Actions: replies{"charge": {goaptest.TimeOut().Applied()}}})
	run.Attempts("reserve", "charge")
	run.State(goap.Conditions{"paid": true, "receipt": goap.Present()})

	run = goaptest.Run(t, s, script{Actions: replies{"charge": {goaptest.TimeOut()}}})
	run.Attempts("reserve", "charge", "invoice")

	run = goaptest.Run(t, checkout(unsafe(2), reconcilable), script{Actions: replies{"charge": {goaptest.TimeOut()}}})
	run.Attempts("reserve", "charge", "charge")
}

func TestWithoutAnAnswerNothingIsRetriedReroutedOrUndone(t *testing.T) {
	s := checkout(unsafe(3), reconcilable)
	s.Config.Policy = policy.MaxActions(2)
	run := goaptest.Run(t, s, script{Actions: replies{"charge": {goaptest.TimeOut()}}, Reconciles: replies{"charge": {goaptest.Fail()}}})
	run.Status(graph.InDoubt)
	run.Attempts("reserve", "charge")
	run.Compensated()
	assert.Equal(t, "charge", run.Story.Result.Action)
}

func TestASafeActionThatIsGivenUpWithAnUnknownOutcomeIsSettledFirst(t *testing.T) {
	// The second failure says nothing about the first attempt.
	lost := script{Actions: replies{"charge": {goaptest.TimeOut().Applied(), goaptest.Fail()}}}
	goaptest.Run(t, checkout(idempotent(2), reconcilable), lost).Attempts("reserve", "charge", "charge")
	goaptest.Run(t, checkout(idempotent(2), undoable), lost).Status(graph.InDoubt)
	goaptest.Run(t, checkout(idempotent(2)), lost).Attempts("reserve", "charge", "charge", "invoice")
}

func TestARejectedAttemptDidHappen(t *testing.T) {
	rejected := script{Actions: replies{"charge": {goaptest.Reject()}}}

	run := goaptest.Run(t, checkout(idempotent(2), validated, undoable), rejected)
	run.Attempts("reserve", "charge", "charge")
	run.Compensated("charge")

	run = goaptest.Run(t, checkout(fireOnce, validated, undoable), rejected)
	run.Attempts("reserve", "charge", "invoice")
	run.Compensated("charge")

	run = goaptest.Run(t, checkout(fireOnce, validated), rejected)
	run.Status(graph.InDoubt)
	run.State(goap.Conditions{"paid": false})

	rejected.Undos = replies{"charge": {goaptest.FailPermanently()}}
	goaptest.Run(t, checkout(fireOnce, validated, undoable), rejected).Status(graph.InDoubt)
}

func TestACrashDuringAnUnsafeAttemptIsADoubt(t *testing.T) {
	for _, crash := range []goaptest.Crash{{Write: 3, Stored: true}, {Write: 4}} {
		run := goaptest.Run(t, checkout(fireOnce), script{Crashes: []goaptest.Crash{crash}})
		run.Status(graph.InDoubt)
		run.Calls("charge", 1)
	}
}

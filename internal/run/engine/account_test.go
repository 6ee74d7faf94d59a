package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

func cleansUp(a *goap.ActionSpec) { a.CompensateFailed = true }

func undoOnce(a *goap.ActionSpec) {
	undoable(a)
	a.CompensateQos.MaxAttempts = 1
}

func TestTheTurnsOfALoopStayWithWhatTheyDependOn(t *testing.T) {
	s := scenario(want("done"), act("fetch: -> page", undoable), act("store: page -> done", undoable))
	s.State = goap.State{"source": "feed"}
	more := goaptest.Return(goap.State{"done": false, "page": false})
	run := goaptest.Run(t, s, script{Actions: replies{"store": {more.Times(2)}}})
	run.Attempts("fetch", "store", "fetch", "store", "fetch", "store")
	run.Compensated()

	run = goaptest.Run(t, s, script{Actions: replies{"store": {more, goaptest.FailPermanently()}}})
	run.Status(graph.ActionFailed)
	run.Compensated("fetch", "store", "fetch")
}

func TestALoopThatLeadsNowhereIsAbandoned(t *testing.T) {
	s := scenario(want("done"), act("try: -> done", undoable), act("other: -> done", cost(2)))
	notYet := goaptest.Return(goap.State{"done": false})
	goaptest.Run(t, s, script{Actions: replies{"try": {notYet.Times(2), goaptest.FailPermanently()}}}).Compensated("try", "try")
}

func TestNothingIsUndoneWhileAPlanExistsAsThingsStand(t *testing.T) {
	s := scenario(want("shipped"), act("charge: -> paid", fireOnce, undoable), act("air: paid -> shipped"), act("road: paid -> shipped", cost(2)))
	run := goaptest.Run(t, s, script{Actions: replies{"air": {goaptest.Fail(), goaptest.FailPermanently()}, "road": {goaptest.Fail()}}})
	run.Attempts("charge", "air", "road", "air", "road")
	run.Compensated()
}

func TestNothingRestsOnAStepWhoseUndoMayHaveHappened(t *testing.T) {
	charge, cash := act("charge: !paid -> paid", fireOnce, undoOnce), act("cash: !paid -> paid shipped", cost(9))
	twice := replies{"air": {goaptest.Fail().Times(2)}}
	for name, c := range map[string]struct {
		air    string
		undos  []goaptest.Reply
		status graph.Status
	}{
		"a step would":      {"air: paid -> shipped", []goaptest.Reply{goaptest.TimeOut()}, graph.InDoubt},
		"it plainly failed": {"air: paid -> shipped", []goaptest.Reply{goaptest.Fail()}, graph.GoalAchieved},
		"its text says so":  {"air: paid -> shipped", []goaptest.Reply{goaptest.Error(errors.New("connection reset by peer"))}, graph.InDoubt},
	} {
		run := goaptest.Run(t, scenario(want("paid shipped"), charge, act(c.air), cash), script{Actions: twice, Undos: replies{"charge": c.undos}})
		result := run.Story.Result
		assert.Equal(t, c.status, result.Status, name)
		assert.Equal(t, c.status == graph.InDoubt, result.UndoInDoubt, name)
		assert.Equal(t, c.status == graph.InDoubt, result.UndoFailed[0].Unknown, name)
	}
}

func TestAnUndoStaysOpenThoughALaterTryIsRefused(t *testing.T) {
	s := scenario(want("shipped"), act("charge: -> paid", fireOnce, undoable), act("air: paid -> shipped", fireOnce))
	lost := replies{"air": {goaptest.Fail()}}
	run := goaptest.Run(t, s, script{Actions: lost, Undos: replies{"charge": {goaptest.TimeOut(), goaptest.FailPermanently()}}})
	run.Status(graph.ActionFailed)
	assert.True(t, run.Story.Result.UndoFailed[0].Unknown)

	// The sixth write follows the first call of the undo.
	run = goaptest.Run(t, s, script{Actions: lost, Undos: replies{"charge": {goaptest.FailPermanently().Always()}}, Crashes: []goaptest.Crash{{Write: 6}}})
	assert.Len(t, eventsOf[event.UndoStarted](run), 2)
	assert.True(t, run.Story.Result.UndoFailed[0].Unknown)
}

func TestAGoalIsNotClaimedOnAStepWhoseUndoMayHaveHappened(t *testing.T) {
	s := scenario(want("paid shipped"), act("charge: !paid -> paid", fireOnce, undoOnce), act("road: paid -> shipped"),
		act("air: -> flown", cost(2)), act("land: flown -> paid shipped", cost(2)), act("cash: !paid -> paid shipped", cost(9)))
	// Air and land would do without the charge. But air delivers by itself, and the goal then holds by the charge alone.
	early := goaptest.Return(goap.State{"shipped": true})
	faults := script{
		Actions: replies{"road": {goaptest.FailPermanently()}, "air": {goaptest.Fail().Times(2), early}},
		Undos:   replies{"charge": {goaptest.TimeOut().Applied()}},
	}
	run := goaptest.Run(t, s, faults)
	run.Attempts("charge", "road", "air", "air", "air")
	assert.Equal(t, "the undo of charge may have happened, and if it did, the plan no longer gives {paid: true}", run.Story.Result.Reason)
	assert.Equal(t, "charge stays in place, and the run goes on from it", run.Story.Result.IfNotApplied)

	faults.Attended = true
	run = goaptest.Run(t, s, faults)
	run.Attempts("charge", "road", "air", "air", "air", "land")
	run.Compensated("charge")
	assert.False(t, run.Story.Result.NeedsAttention)
}

func TestAFailedAttemptIsUndoneOnceItsOutcomeIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		options     []option
		script      script
		status      graph.Status
		compensated []string
	}{
		"it did nothing":                   {[]option{idempotent(2)}, script{Actions: replies{"a": {goaptest.Refuse()}}}, graph.GoalAchieved, nil},
		"each time":                        {[]option{idempotent(3)}, script{Actions: replies{"a": {goaptest.Fail().Times(2)}}}, graph.GoalAchieved, []string{"a", "a"}},
		"a retry under its key settles it": {[]option{idempotent(2)}, script{Actions: replies{"a": {goaptest.TimeOut()}}}, graph.GoalAchieved, nil},
		"nobody knows":                     {[]option{fireOnce}, script{Actions: replies{"a": {goaptest.TimeOut()}}}, graph.InDoubt, nil},
		"reconcile says no":                {[]option{fireOnce, reconcilable}, script{Actions: replies{"a": {goaptest.TimeOut()}}}, graph.ActionFailed, []string{"a"}},
		"reconcile says yes":               {[]option{fireOnce, reconcilable}, script{Actions: replies{"a": {goaptest.Fail().Applied()}}}, graph.GoalAchieved, nil},
		"its undo fails, so it is banned": {[]option{idempotent(3)},
			script{Actions: replies{"a": {goaptest.Fail()}}, Undos: replies{"a": {goaptest.FailPermanently()}}}, graph.ActionFailed, nil},
	} {
		t.Run(name, func(t *testing.T) {
			run := goaptest.Run(t, scenario(want("done"), act("a: -> done", append(c.options, undoable, cleansUp)...)), c.script)
			run.Status(c.status)
			run.Compensated(c.compensated...)
		})
	}
}

func TestAttemptsThatEndInABanCountAcrossReplans(t *testing.T) {
	later := goaptest.Error(qos.RetryAfter(errors.New("busy"), time.Hour))
	run := goaptest.Run(t, scenario(want("paid"), act("pay: -> paid", under(qos.AtMostOnce))), script{Actions: replies{"pay": {later.Always()}}})
	run.Status(graph.ActionFailed)
	run.Calls("pay", 3)
	run.Waits(time.Hour, time.Hour)
}

func TestAStrictActionWaitsOutALongDelayWithItsOutcomeOpen(t *testing.T) {
	pay := act("pay: -> paid", under(qos.ActionQos{MaxAttempts: 3, Idempotent: true, Strict: true}))
	later := goaptest.Error(qos.RetryAfter(errors.New("busy"), time.Hour))
	run := goaptest.Run(t, scenario(want("paid"), pay, act("other: -> paid", cost(2))), script{Actions: replies{"pay": {goaptest.TimeOut(), later}}})
	run.Attempts("pay", "pay", "pay")
	run.Status(graph.GoalAchieved)
}

func TestAnAbortStandsThoughTheAttemptHappened(t *testing.T) {
	s := scenario(want("done"), act("pay: -> paid", fireOnce, reconcilable, undoable), act("ship: paid -> done"))
	run := goaptest.Run(t, s, script{Actions: replies{"pay": {goaptest.Error(qos.Abort(errors.New("fraud"))).Applied()}}})
	run.Status(graph.ActionFailed)
	run.Compensated("pay")
	assert.Equal(t, "pay aborted the run: fraud", run.Story.Result.Reason)
}

func TestAnOpenOutcomeIsListedOnceAndUntilItIsSettled(t *testing.T) {
	lost := goaptest.TimeOut().Times(2)
	for name, c := range map[string]struct {
		action goap.ActionSpec
		script script
		listed []string
	}{
		"given up twice": {act("a: -> done"), script{Actions: replies{"a": {lost}}}, []string{"a"}},
		"reconciled later": {act("a: -> done", reconcilable),
			script{Actions: replies{"a": {lost}}, Reconciles: replies{"a": {goaptest.Fail()}}}, nil},
		"repeated under its key, and rejected": {act("a: -> done", idempotent(1), validated),
			script{Actions: replies{"a": {lost, goaptest.Reject()}}}, nil},
	} {
		assert.Equal(t, c.listed, goaptest.Run(t, scenario(want("done"), c.action), c.script).Story.Result.MaybeApplied, name)
	}
}

func TestARejectedAttemptWithNoUndoIsListedUnlessItIsReadOnly(t *testing.T) {
	a, rejected := act("a: -> done", idempotent(2), validated), script{Actions: replies{"a": {goaptest.Reject()}}}
	assert.Equal(t, []string{"a"}, goaptest.Run(t, scenario(want("done"), a), rejected).Story.Result.NoUndo)
	a.ReadOnly = true
	assert.Empty(t, goaptest.Run(t, scenario(want("done"), a), rejected).Story.Result.NoUndo)
}

// pessimist is a recoverer to which every error is permanent.
type pessimist struct{}

func (pessimist) Advise(context.Context, string, error) (string, bool) { return "give up", true }
func (pessimist) Learn(string, bool)                                   {}

func TestASimulatedRunHeedsItsRecoverer(t *testing.T) {
	s := scenario(want("done"), act("a: -> done", idempotent(3)))
	s.Config.Recoverer = pessimist{}
	run := goaptest.Run(t, s, script{Actions: replies{"a": {goaptest.Fail()}}})
	run.Status(graph.ActionFailed)
	assert.Equal(t, "give up", run.Story.Result.Attempts[0].Advice)

	s.Actions = []goap.ActionSpec{act("a: -> done", fireOnce, reconcilable)}
	goaptest.Run(t, s, script{Actions: replies{"a": {goaptest.Fail().Applied()}}}).Status(graph.GoalAchieved)
}

package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

var errBusy = errors.New("busy")

func TestEachRowOfTheQosTable(t *testing.T) {
	none, onlyRefusals := under(qos.ActionQos{}), func(err error) bool { return qos.Classify(err).NotApplied }
	for name, c := range map[string]struct {
		qos            option
		reply          goaptest.Reply
		status         graph.Status
		calls, replans int
	}{
		"none: an error is run again by a replan":      {none, goaptest.Fail(), graph.GoalAchieved, 2, 1},
		"none: an unknown outcome is a failure":        {none, goaptest.TimeOut(), graph.GoalAchieved, 2, 1},
		"none: a permanent error bans":                 {none, goaptest.FailPermanently(), graph.ActionFailed, 1, 0},
		"idempotent: an error is retried":              {idempotent(2), goaptest.Fail(), graph.GoalAchieved, 2, 0},
		"idempotent: an unknown outcome is retried":    {idempotent(2), goaptest.TimeOut(), graph.GoalAchieved, 2, 0},
		"idempotent: a replan runs it again":           {idempotent(2), goaptest.Fail().Times(2), graph.GoalAchieved, 3, 1},
		"idempotent: a permanent error is not retried": {idempotent(2), goaptest.FailPermanently(), graph.ActionFailed, 1, 0},
		"unsafe: a refusal is retried":                 {unsafe(2), goaptest.Refuse(), graph.GoalAchieved, 2, 0},
		"unsafe: refusals allow a replan":              {unsafe(2), goaptest.Refuse().Times(2), graph.GoalAchieved, 3, 1},
		"unsafe: a plain error bans":                   {unsafe(2), goaptest.Fail(), graph.ActionFailed, 1, 0},
		"unsafe: an unknown outcome is in doubt":       {unsafe(2), goaptest.TimeOut(), graph.InDoubt, 1, 0},
		"FireOnce: even a refusal bans":                {fireOnce, goaptest.Refuse(), graph.ActionFailed, 1, 0},
		"FireOnce: an unknown outcome is in doubt":     {fireOnce, goaptest.TimeOut(), graph.InDoubt, 1, 0},
		"may have happened outranks permanent": {
			unsafe(2), goaptest.Error(qos.Permanent(qos.Unknown(errBusy))), graph.InDoubt, 1, 0},
		"RetryIf retries a plain error of an unsafe action": {
			under(qos.ActionQos{MaxAttempts: 2, RetryIf: func(error) bool { return true }}), goaptest.Fail(), graph.GoalAchieved, 2, 0},
		"RetryIf never overrides a doubt": {
			under(qos.ActionQos{MaxAttempts: 2, RetryIf: func(error) bool { return true }}), goaptest.TimeOut(), graph.InDoubt, 1, 0},
		"RetryIf stops the retries of an idempotent action": {
			under(qos.ActionQos{MaxAttempts: 5, Idempotent: true, RetryIf: onlyRefusals}), goaptest.Fail(), graph.GoalAchieved, 2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			run := goaptest.Run(t, scenario(want("done"), act("a: -> done", c.qos)), script{Actions: replies{"a": {c.reply}}})
			run.Status(c.status)
			run.Calls("a", c.calls)
			run.Replans(c.replans)
		})
	}
}

func TestAbortEndsTheRunWithoutTryingAnotherRoute(t *testing.T) {
	s := scenario(want("done"), act("a: -> done", idempotent(3)), act("b: -> done", cost(2)))
	run := goaptest.Run(t, s, script{Actions: replies{"a": {goaptest.Error(qos.Abort(errBusy))}}})
	run.Status(graph.ActionFailed)
	run.Attempts("a")
}

func TestRetryAfterIsWaitedOutUnlessItIsLongerThanTheCap(t *testing.T) {
	s := scenario(want("done"), act("a: -> done", idempotent(3)), act("b: -> done", cost(2)))
	busyFor := func(d time.Duration) goaptest.Reply { return goaptest.Error(qos.RetryAfter(errBusy, d)) }

	run := goaptest.Run(t, s, script{Actions: replies{"a": {busyFor(20 * time.Second)}}})
	run.Attempts("a", "a")
	run.Waits(20 * time.Second)

	run = goaptest.Run(t, s, script{Actions: replies{"a": {busyFor(time.Hour)}}})
	run.Attempts("a", "b")
	run.Waits()

	run = goaptest.Run(t, s, script{Actions: replies{"a": {busyFor(time.Hour)}, "b": {goaptest.Fail().After(time.Minute)}}})
	run.Attempts("a", "b", "a")
	run.Waits(59 * time.Minute)
}

func TestAClearedActionKeepsTheWaitOfItsQos(t *testing.T) {
	failing := script{Actions: replies{"a": {goaptest.Fail().Times(2)}}}
	goaptest.Run(t, scenario(want("done"), act("a: -> done", idempotent(2))), failing).Waits(250*time.Millisecond, 500*time.Millisecond)
	goaptest.Run(t, scenario(want("done"), act("a: -> done")), failing).Waits()
}

func TestJitterComesFromTheSeed(t *testing.T) {
	waits := func(seed uint64) []event.Waiting {
		s := scenario(want("done"), act("a: -> done", under(qos.Retry)))
		return eventsOf[event.Waiting](goaptest.Run(t, s, script{Actions: replies{"a": {goaptest.Fail().Times(3)}}, Seed: seed}))
	}
	assert.Len(t, waits(1), 3)
	first := waits(1)
	assert.Equal(t, first, waits(1))
	assert.NotEqual(t, waits(1), waits(2))
}

func TestTheIdempotencyKeyChangesOnlyAfterASuccessARejectionOrAnUndo(t *testing.T) {
	s := scenario(want("done"), act("a: -> token", idempotent(2), validated), act("b: token -> !token half"), act("c: token half -> done"))
	run := goaptest.Run(t, s, script{
		Actions: replies{"a": {goaptest.TimeOut(), goaptest.Fail(), goaptest.Succeed(), goaptest.Reject()}},
		Crashes: []goaptest.Crash{{Write: 3, Stored: true}},
	})
	run.Attempts("a", "a", "a", "b", "a", "a", "c")
	var keys []string
	for _, e := range eventsOf[event.AttemptStarted](run) {
		keys = append(keys, e.IdempotencyKey)
	}
	assert.Equal(t, []string{keys[0], keys[0]}, keys[1:3], "through a retry, a resume and a replan")
	assert.NotEqual(t, keys[2], keys[4], "after a success")
	assert.NotEqual(t, keys[4], keys[5], "after a rejection")
}

func TestAnUnsafeActionIsNotPlannedAgainUnlessItIsRepeatable(t *testing.T) {
	burn, finish := act("burn: token -> !token half"), act("finish: token half -> done")
	goaptest.Run(t, scenario(want("done"), act("buy: -> token", fireOnce), burn, finish), script{}).Status(graph.NoPlan)
	goaptest.Run(t, scenario(want("done"), act("buy: -> token", fireOnce, repeatable), burn, finish), script{}).Calls("buy", 2)

	s := scenario(want("done"), act("buy: -> token", fireOnce), act("use: token -> done"), act("peek: token -> seen"))
	s.Actions[1].Preconditions["seen"] = true
	run := goaptest.Run(t, s, script{Actions: replies{"peek": {goaptest.Return(facts("!token"))}}})
	run.Status(graph.NoPlan)
	run.Calls("buy", 1)
}

package domain

import (
	"cmp"
	"errors"
	"time"

	"github.com/goapher/goapher/domain/internal/filetest"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/document"
)

func runTest() shape[filetest.RunTest] {
	type r = filetest.RunTest
	type replies = map[string][]filetest.Reply
	script := defined("replies", byAction(oneOrMore(reply())))
	return newTable(
		field("actions", "The replies to each action's attempts, in order. Later ones succeed.", script, func(r *r, s replies) { r.Actions = s }),
		field("undos", "The replies to each action's compensate.", script, func(r *r, s replies) { r.Undos = s }),
		field("reconciles", "The replies to each action's reconcile.", script, func(r *r, s replies) { r.Reconciles = s }),
		field("approvals", "The answers to each action's requests for approval: succeed approves, refuse denies, and never does not answer.",
			script, func(r *r, s replies) { r.Approvals = s }),
		field("events", "Events that are sent at set times.", oneOrMore(sentEvent()), func(r *r, e []goaptest.Event) { r.Events = e }),
		field("open_breakers", "Groups whose breakers open as the run begins, each for its cooldown.",
			oneOrMore(text()), func(r *r, names []string) { r.OpenBreakers = names }),
		field("crash_before", "Writes to the journal, from 1, just before which the process dies.",
			oneOrMore(count(1)), func(r *r, writes []int) { r.CrashBefore = writes }),
		field("crash_after", "Writes to the journal, from 1, just after which the process dies.",
			oneOrMore(count(1)), func(r *r, writes []int) { r.CrashAfter = writes }),
		field("attended", "A person approves each step, and resolves each doubt truthfully.", boolean(), func(r *r, b bool) { r.Attended = b }),
		field("deny", "Actions that the person does not approve.", actionNames(), func(r *r, names []string) { r.Deny = names }),
		field("expect", "What must be true of the run.", expectation(), func(r *r, e filetest.Expectation) { r.Expect = e }),
	).shape()
}

func sentEvent() shape[goaptest.Event] {
	type e = goaptest.Event
	return newTable(
		required(field("event", "Its name.", text(), func(e *e, name string) { e.Name = name })),
		field("at", "When it is sent, from the start of the run. Default: 0s.", duration(), func(e *e, d time.Duration) { e.At = d }),
		field("values", "What the action that awaits it returns.", mapOf(data()), func(e *e, s map[string]any) { e.Values = s }),
		field("id", "A run ignores an event whose id it has had.", text(), func(e *e, id string) { e.ID = id }),
	).shape()
}

func expectation() shape[filetest.Expectation] {
	type r = filetest.Expectation
	statuses := map[string]graph.Status{}
	for _, status := range event.Statuses() {
		if status.Final() || status.Suspended() {
			statuses[string(status)] = status
		}
	}
	return newTable(
		field("status", "How it ends. Default: goal_achieved.", choice(statuses), func(r *r, s graph.Status) { r.Status = s }),
		field("reached", "The name of the goal that is reached in each stage.", oneOrMore(text()), func(r *r, names []string) { r.Reached = names }),
		field("calls", "How many attempts each of these actions has.", byAction(count(0)), func(r *r, n map[string]int) { r.Calls = n }),
		field("attempts", "The action of every attempt, in order.", actionNames(), func(r *r, names []string) { r.Attempts = names }),
		field("replans", "How many plans are made after a failure.", count(0), func(r *r, n int) { r.Replans = &n }),
		field("waits", "The length of every wait, in order.", oneOrMore(duration()), func(r *r, d []time.Duration) { r.Waits = d }),
		field("took", "The simulated time that the run takes.", duration(), func(r *r, d time.Duration) { r.Took = &d }),
		field("compensated", "The steps that are undone, in order.", actionNames(), func(r *r, names []string) { r.Compensated = names }),
		field("state", "Conditions on the final state.", conditions(), func(r *r, c goap.Conditions) { r.State = c }),
	).shape()
}

func reply() shape[filetest.Reply] {
	type r = filetest.Reply
	words := map[string]string{}
	for _, word := range []string{"succeed", "fail", "fail_permanently", "refuse", "time_out", "reject", "never"} {
		words[word] = word
	}
	word := choice(words)
	settings := newTable(
		field("reply", "How the call goes. Default: succeed.", word, func(r *r, s string) { r.Reply = s }),
		field("times", "How many calls in a row go so. Default: 1.", count(1), func(r *r, n int) { r.Times = n }),
		field("always", "Every call from then on goes so.", boolean(), func(r *r, b bool) { r.Always = b }),
		field("applied", "It took effect although it failed.", boolean(), func(r *r, b bool) { r.Applied = b }),
		field("after", "How long the call takes, or the event or the answer takes to come.", duration(), func(r *r, d time.Duration) { r.After = d }),
		field("retry_after", "The wait that a refusal asks for.", duration(), func(r *r, d time.Duration) { r.RetryAfter = d }),
		field("returns", "The state that a call returns which took effect, such as an outcome or a list.", mapOf(data()), func(r *r, s map[string]any) { r.Returns = s }),
		field("spends", "What the call reports that it used.", mapOf(amount()), func(r *r, s map[string]float64) { r.Spends = s }),
	).either("times", "always")

	short := convert(word, func(s string) (r, error) { return r{Reply: s}, nil })
	return convert(forked(document.String, short, settings.shape()), func(r r) (r, error) {
		r.Reply, r.Times = cmp.Or(r.Reply, "succeed"), max(r.Times, 1)
		switch {
		case r.Returns != nil && r.Reply != "succeed" && r.Reply != "reject" && !r.Applied:
			return r, errors.New(`"returns" needs the reply succeed or reject, or "applied"`)
		case r.RetryAfter != 0 && r.Reply != "refuse":
			return r, errors.New(`"retry_after" needs the reply refuse`)
		}
		return r, nil
	})
}

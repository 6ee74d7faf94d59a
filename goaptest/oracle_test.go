package goaptest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
)

// The step function keeps the built-in invariants, so these tests break them by hand, to show that they can fail.

func bookAndPay() (o *oracle, book, pay *engine.Action) {
	rules := engine.New([]goap.ActionSpec{
		{Name: "book", Effects: goap.Effects{"booked": true}, Compensate: func(context.Context, goap.State) error { return nil }},
		{Name: "pay", Preconditions: goap.Conditions{"booked": true}, Qos: qos.FireOnce},
	}, engine.Config{})
	return new(newOracle(nil, nil, nil, rules)), rules.Action("book"), rules.Action("pay")
}

func TestTheOracleNoticesEachBrokenRule(t *testing.T) {
	o, book, pay := bookAndPay()
	for want, misbehave := range map[string]func(*oracle){
		"the unsafe action pay happened twice": func(l *oracle) { l.apply(pay, engine.Call{Key: "again"}, sim.Reply{}) },
		"book was undone before pay, which depends on it": func(l *oracle) {
			l.undo(book, engine.Call{Key: "u", Undoes: "b"}, true)
		},
		"the undo of book was repeated under another key": func(l *oracle) {
			l.undo(book, engine.Call{Key: "u", Undoes: "b"}, false)
			l.undo(book, engine.Call{Key: "v", Undoes: "b"}, false)
		},
	} {
		l := *o
		l.apply(book, engine.Call{Key: "b"}, sim.Reply{})
		l.apply(pay, engine.Call{Key: "p"}, sim.Reply{})
		assert.Empty(t, l.violation)
		misbehave(&l)
		assert.Equal(t, want, l.violation)
	}
}

func journalOf(events ...event.Event) (journal []event.Entry) {
	for _, e := range events {
		journal = append(journal, event.Entry{Event: e})
	}
	return journal
}

func TestAnAbandonedSideEffectIsNoticed(t *testing.T) {
	o, book, _ := bookAndPay()
	o.apply(book, engine.Call{Key: "b"}, sim.Reply{})
	journal := journalOf(event.Created{}, event.AttemptStarted{ID: 1, IdempotencyKey: "b"}, event.Completed{ID: 1})
	assert.Equal(t, "book was abandoned, and not undone", o.leftBehind(journal, false))
	assert.Equal(t, "book was abandoned, and not undone", o.leftBehind(journal, true))

	journal = append(journal, journalOf(event.UndoPlanned{Kept: []event.Step{{ID: 1}}})...)
	assert.Empty(t, o.leftBehind(journal, false))
}

func TestAnAttemptPastTheBudgetIsNoticed(t *testing.T) {
	attempt := event.AttemptStarted{Action: "ask", Uses: goap.Resources{"usd": 0.6}}
	created := event.Created{Goal: goals.GoalSpec{Budget: goap.Resources{"usd": 1}}.Stages()}
	assert.Empty(t, overBudget(journalOf(created, event.Planned{}, attempt), nil))
	assert.Equal(t, "ask passed the budget of 1 for usd", overBudget(journalOf(created, event.Planned{}, attempt, attempt), nil))
}

func TestAnAttemptThatCouldPassACapacityIsNoticed(t *testing.T) {
	rules := engine.New([]goap.ActionSpec{
		{Name: "take", Effects: goap.Effects{"held": goap.Add(1)}},
		{Name: "give", Effects: goap.Effects{"held": goap.Add(-1)}},
	}, engine.Config{Capacity: goap.Resources{"held": 2}})
	violation := func(action string, journal ...event.Event) string {
		o := oracle{rules: rules}
		o.checkCapacity(journalOf(journal...), rules.Action(action), engine.Call{ID: 2, State: goap.State{"held": 1}})
		return o.violation
	}
	taking, giving := event.AttemptStarted{ID: 1, Action: "take"}, event.AttemptStarted{ID: 1, Action: "give"}
	assert.Empty(t, violation("take", giving))
	assert.Empty(t, violation("take", taking, event.AttemptFinished{ID: 1}))
	assert.Equal(t, "take could take held to 3, but its capacity keeps it from 0 to 2", violation("take", taking))
	assert.Equal(t, "give could take held to -1, but its capacity keeps it from 0 to 2", violation("give", giving))
}

package engine_test

import (
	"context"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

type (
	replies = goaptest.Replies
	script  = goaptest.Script
	// An option changes an action.
	option = func(*goap.ActionSpec)
)

// act declares an action in short: "book: searched !booked -> booked" needs searched and not booked, and gives booked.
// It costs 1.
func act(text string, options ...option) goap.ActionSpec {
	name, rest, _ := strings.Cut(text, ":")
	needs, gives, _ := strings.Cut(rest, "->")
	action := goap.ActionSpec{Name: name, Preconditions: facts(needs), Effects: facts(gives), Cost: 1}
	for _, apply := range options {
		apply(&action)
	}
	return action
}

// facts reads conditions, effects or values: "paid !sent seat=12A n=3 n>=3 n<=3 n+=1 id=? id=* gone=nil",
// with the outcomes "team=?a;b price=?*", the lists "hosts=[a;b:kg=2]" and the references "n>=@price n-=@price".
func facts(text string) map[string]any {
	all := map[string]any{}
	for _, word := range strings.Fields(text) {
		key, value, hasValue := strings.Cut(word, "=")
		n, err := strconv.ParseFloat(value, 64)
		source, refers := strings.CutPrefix(value, "@")
		switch last := len(key) - 1; {
		case !hasValue:
			all[strings.TrimPrefix(word, "!")] = word[0] != '!'
		case refers && key[last] == '>':
			all[key[:last]] = goap.GteKey(source)
		case refers && key[last] == '-':
			all[key[:last]] = goap.SubtractKey(source)
		case key[last] == '>':
			all[key[:last]] = goap.Gte(n)
		case key[last] == '<':
			all[key[:last]] = goap.Lte(n)
		case key[last] == '+':
			all[key[:last]] = goap.Add(n)
		case value == "?":
			all[key] = goap.Produced()
		case value == "?*":
			all[key] = goap.AnyOutcome()
		case strings.HasPrefix(value, "?"):
			all[key] = goap.Outcomes(strings.Split(value[1:], ";")...)
		case strings.HasPrefix(value, "["):
			all[key] = list(strings.Trim(value, "[]"))
		case value == "*":
			all[key] = goap.Present()
		case value == "nil":
			all[key] = nil
		case err == nil:
			all[key] = n
		default:
			all[key] = value
		}
	}
	return all
}

// list reads "a;b:kg=2" as the item a, and the item b with a field.
func list(text string) []any {
	items := []any{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		if strings.Contains(item, ":") {
			items = append(items, facts("id="+strings.ReplaceAll(item, ":", " ")))
		} else {
			items = append(items, item)
		}
	}
	return items
}

func want(text string) goals.GoalSpec { return goals.GoalSpec{Conditions: facts(text)} }

func scenario(goal goals.Goal, actions ...goap.ActionSpec) goaptest.Scenario {
	return goaptest.Scenario{Goal: goal, Actions: actions}
}

func cost(n float64) option        { return func(a *goap.ActionSpec) { a.Cost = n } }
func under(q qos.ActionQos) option { return func(a *goap.ActionSpec) { a.Qos = q } }
func group(name string) option     { return func(a *goap.ActionSpec) { a.Group = name } }
func usd(n float64) option         { return func(a *goap.ActionSpec) { a.Uses = goap.Resources{"usd": n} } }
func idempotent(n int) option      { return under(qos.ActionQos{MaxAttempts: n, Idempotent: true}) }
func unsafe(n int) option          { return under(qos.ActionQos{MaxAttempts: n}) }

func gives(key string, effect any) option {
	return func(a *goap.ActionSpec) { a.Effects[key] = effect }
}
func needs(key string, test any) option {
	return func(a *goap.ActionSpec) { a.Preconditions[key] = test }
}

func fireOnce(a *goap.ActionSpec)   { a.Qos = qos.FireOnce }
func repeatable(a *goap.ActionSpec) { a.Repeatable = true }
func approved(a *goap.ActionSpec)   { a.RequireApproval = true }

// The simulator only needs to see that these functions are there.

func undoable(a *goap.ActionSpec) {
	a.Compensate = func(context.Context, goap.State) error { return nil }
}

func validated(a *goap.ActionSpec) {
	a.EffectValidator = func(context.Context, goap.State, goap.State) error { return nil }
}

func reconcilable(a *goap.ActionSpec) {
	a.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { return nil, false, nil }
}

// eventsOf returns a run's events of one type.
func eventsOf[E event.Event](run *goaptest.RunAssertions) (events []E) {
	for _, entry := range run.Story.Journal {
		if e, ok := entry.Event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

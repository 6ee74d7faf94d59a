package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// The time that trim takes over a very long plan is bounded, and more tightly
// once the meter has halted.
const (
	trimWork       = 1 << 30
	haltedTrimWork = 1 << 23
)

// longPlan is the length from which it pays to rule steps out in linear time,
// before trying the plan without each.
const longPlan = 16

// trim removes from r's plan the steps that it can do without, at no more cost.
// A cheapest plan can only have such steps among its free ones, unless other
// closing actions can make up for them.
func (s *solver) trim(t *task.Task, r *Result) {
	if !r.Found() {
		r.Plan = nil
		return
	}
	var closing []int32
	for i := range t.Actions {
		if a := &t.Actions[i]; a.Closing && a.Cost < task.Infinite {
			closing = append(closing, a.ID)
		}
	}
	steps := slices.DeleteFunc(r.Plan, func(a int32) bool { return t.Actions[a].Closing })
	before, state := slices.Clone(t.Start), slices.Clone(t.Start)
	r.Plan = runnable(t, closing, state, runnable(t, steps, state, nil))
	r.Cost = costOf(t, r.Plan)

	onlyFree, began := r.Proven() && len(closing) == 0, s.meter.Spent
	inTime := func() bool { return s.meter.Spent < began+haltedTrimWork || s.meter.Before(began+trimWork) }
	var rest []int32
	suspect := func(a int32) bool { return !onlyFree || t.Actions[a].Cost == 0 }
	var needed []bool
	if (len(steps) > longPlan || s.tuning.Eager) && slices.ContainsFunc(steps, suspect) {
		needed = indispensable(t, r.Plan, closing)
	}
	for again := true; again; {
		again = false
		copy(before, t.Start)
		for i := 0; i < len(steps) && inTime(); {
			a := &t.Actions[steps[i]]
			if suspect(steps[i]) && (needed == nil || !needed[steps[i]]) {
				copy(state, before)
				rest = runnable(t, steps[i+1:], state, rest[:0])
				kept := len(rest)
				rest = runnable(t, closing, state, rest)
				s.meter.Spend(len(state) + 10*(len(r.Plan)-i))
				if t.Holds(t.Goal, state) && costOf(t, rest) <= costOf(t, r.Plan[i:]) {
					r.Plan, steps, again = append(r.Plan[:i], rest...), append(steps[:i], rest[:kept]...), true
					continue
				}
			}
			a.Apply(before)
			i++
		}
	}
	r.Cost = costOf(t, r.Plan)
	r.Bound = min(r.Bound, r.Cost)
}

// indispensable marks the actions that no part of the plan can do without: each
// is alone in giving something that the goal or another of them needs. A closing
// action that costs more than the whole plan cannot stand in for any.
func indispensable(t *task.Task, plan, closing []int32) []bool {
	const none, several = 0, -1
	giver := make([]int32, len(t.Tests)) // one more than the action
	cost := costOf(t, plan)
	for _, a := range slices.Concat(plan, closing) {
		if t.Actions[a].Cost > cost {
			continue
		}
		for _, test := range t.Actions[a].Gives {
			if giver[test] == none || giver[test] == a+1 && t.Actions[a].Closing {
				giver[test] = a + 1
			} else {
				giver[test] = several
			}
		}
	}
	needed := make([]bool, len(t.Actions))
	need := func(tests []int32) {
		for _, test := range tests {
			if giver[test] > 0 && !t.Initially(test) {
				needed[giver[test]-1] = true
			}
		}
	}
	need(t.Goal)
	for _, a := range slices.Backward(plan) {
		if needed[a] {
			need(t.Actions[a].Needs)
		}
	}
	return needed
}

// runnable applies to state those of the steps that can run, but for closing ones
// that have nothing left to give, and appends them to out.
func runnable(t *task.Task, steps, state, out []int32) []int32 {
	for _, i := range steps {
		if a := &t.Actions[i]; t.Holds(a.Needs, state) && (!a.Closing || !t.Holds(a.Gives, state)) {
			a.Apply(state)
			out = append(out, i)
		}
	}
	return out
}

func costOf(t *task.Task, steps []int32) (cost int64) {
	for _, a := range steps {
		cost += t.Actions[a].Cost
	}
	return cost
}

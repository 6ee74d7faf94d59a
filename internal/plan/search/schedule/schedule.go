// Package schedule interleaves the plans of the factors of a task into one plan, by
// list scheduling: it always takes the most urgent step that can run.
package schedule

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Interleave looks for an order of all the steps that is a plan for t. Each of the
// plans must belong to one factor, and hold as far as that factor's variables go.
// Prerequisites come first. Where nothing else decides, one plan is finished
// before the next begins.
//
// If it fails because steps need something of another factor which that never
// gives, it returns such tests as missing, at most one for each step.
func Interleave(t *task.Task, f *task.Factoring, plans [][]int32, meter *work.Meter) (plan, missing []int32, ok bool) {
	g := &graph{task: t, factoring: f, steps: slices.Concat(plans...), testsByVar: t.TestsByVar()}
	g.orderWithinFactors()
	if missing = g.orderAcrossFactors(); len(missing) > 0 {
		return nil, missing, false
	}
	g.index()
	plan, ok = g.run(g.byUrgency(), meter)
	return plan, nil, ok
}

// run takes, again and again, the first step in the list that can run.
func (g *graph) run(list []int32, meter *work.Meter) (plan []int32, ok bool) {
	t := g.task
	place, waitsFor := make([]int, len(list)), make([]int32, len(list)) // by step
	for _, e := range g.edges {
		waitsFor[e.to]++
	}
	ready := make([]bool, len(list)) // by place; none before next is
	for i, step := range list {
		place[step], ready[i] = i, waitsFor[step] == 0
	}
	next := 0
	wake := func(step int32) { ready[place[step]], next = true, min(next, place[step]) }

	state, blocked := slices.Clone(t.Start), make([][]int32, len(t.Tests))
	fails := func(test int32) bool { return !t.Tests[test].Passes(state[t.Tests[test].Var]) }
	plan = make([]int32, 0, len(list))
	for next < len(list) {
		meter.Spend(1)
		if !ready[next] {
			next++
			continue
		}
		meter.Spend(20)
		step := list[next]
		ready[next] = false
		a := &t.Actions[g.steps[step]]
		if i := slices.IndexFunc(a.Needs, fails); i >= 0 {
			blocked[a.Needs[i]] = append(blocked[a.Needs[i]], step)
			continue
		}
		a.Apply(state)
		plan = append(plan, g.steps[step])
		for _, e := range a.Effects {
			for _, test := range g.testsByVar.At(e.Var) {
				if len(blocked[test]) > 0 && !fails(test) {
					for _, waiting := range blocked[test] {
						wake(waiting)
					}
					blocked[test] = blocked[test][:0]
				}
			}
		}
		for _, i := range g.outgoing.At(step) {
			to := g.edges[i].to
			waitsFor[to]--
			if waitsFor[to] == 0 {
				wake(to)
			}
		}
	}
	return plan, len(plan) == len(list) && t.Holds(t.Goal, state)
}

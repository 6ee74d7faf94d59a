package agenda

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// A walk is a plan in the making, with the state that it has led to. Its steps can be taken back.
type walk struct {
	*graph
	state []int32
	left  []int64 // of the budget
	cost  int64
	steps []step
	trail []change
}

type step struct {
	action int32
	trail  int32 // where its changes begin
}

type change struct{ variable, was int32 }

func newWalk(g *graph) walk {
	return walk{graph: g, state: slices.Clone(g.task.Start), left: slices.Clone(g.task.Budget)}
}

func (w *walk) take(i int32) {
	a := &w.task.Actions[i]
	w.steps = append(w.steps, step{i, int32(len(w.trail))})
	for _, e := range a.Effects {
		if was := w.state[e.Var]; e.After(was) != was {
			w.trail, w.state[e.Var] = append(w.trail, change{e.Var, was}), e.After(was)
		}
	}
	for r := range w.left {
		w.left[r] -= a.Uses[r]
	}
	w.cost += a.Cost
	w.meter.Spend(8 + 3*len(a.Effects))
}

// back leaves only the first n steps.
func (w *walk) back(n int) {
	if n == len(w.steps) {
		return
	}
	from := w.steps[n].trail
	for _, c := range slices.Backward(w.trail[from:]) {
		w.state[c.variable] = c.was
	}
	for _, s := range w.steps[n:] {
		a := &w.task.Actions[s.action]
		w.cost -= a.Cost
		for r := range w.left {
			w.left[r] += a.Uses[r]
		}
	}
	w.steps, w.trail = w.steps[:n], w.trail[:from]
}

// changes returns those of a step.
func (w *walk) changes(i int) []change {
	if i+1 == len(w.steps) {
		return w.trail[w.steps[i].trail:]
	}
	return w.trail[w.steps[i].trail:w.steps[i+1].trail]
}

func (w *walk) plan(out []int32) []int32 {
	for _, s := range w.steps {
		out = append(out, s.action)
	}
	return out
}

func (w *walk) meets(n need) bool {
	if n.value != none {
		return w.state[n.variable] == n.value
	}
	return w.passes(n.test)
}

func (w *walk) passes(id int32) bool {
	test := &w.task.Tests[id]
	return test.Passes(w.state[test.Var])
}

func (w *walk) affords(a *task.Action) bool {
	for r, left := range w.left {
		if a.Uses[r] > left {
			return false
		}
	}
	return true
}

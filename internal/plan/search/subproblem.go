package search

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// subproblem is an item: a factor that has something to do in some branch.
type subproblem struct {
	factor  int32
	actions []int32 // those that are not banned
	visit   []int32 // the prerequisites that it must give
}

// items returns the factors that have a goal or a prerequisite to give.
func (f *factored) items(b branch) []subproblem {
	landmarks := f.task.Landmarks(b.required, f.achievers, b.banned)
	byFactor := f.byFactor(landmarks)
	items := make([]subproblem, 0, f.Count)
	for factor := range f.Count {
		it, goal := subproblem{factor: factor, actions: f.Actions(factor)}, f.goals.At(factor)
		for _, test := range byFactor.At(factor) {
			if f.prerequisite[test] && !f.task.Initially(test) && !slices.Contains(goal, test) {
				it.visit = append(it.visit, test)
			}
		}
		if len(it.visit) == 0 && f.task.Holds(goal, f.task.Start) {
			continue
		}
		if banned := func(a int32) bool { return b.banned[a] }; slices.ContainsFunc(it.actions, banned) {
			it.actions = slices.DeleteFunc(slices.Clone(it.actions), banned)
		}
		items = append(items, it)
	}
	f.meter.Spend(10 * f.task.Size())

	// Variables are numbered in the order of the actions that first mention them.
	// Unlike those actions, the one nearest to the goal is kept however far the item has got.
	place := func(it subproblem) int32 { return f.task.Tests[byFactor.At(it.factor)[0]].Var }
	slices.SortFunc(items, func(a, b subproblem) int { return cmp.Compare(place(a), place(b)) })
	return items
}

// solveItems returns a relaxed plan for each item, or nil if it finds none that fit
// the resources together, and a lower bound on the cost of such plans.
func (f *factored) solveItems(items []subproblem) (plans [][]int32, bound int64) {
	plans, bound = f.solveEach(items, func(a int32) int64 { return f.task.Actions[a].Cost })
	if plans == nil || bound >= f.best.Cost || len(f.overdrawn(plans)) == 0 {
		return plans, bound
	}
	plans, priced := f.allocate(items, plans)
	return plans, max(bound, priced)
}

// solveEach returns the lightest plan of each item, or nil unless all have one, and
// a lower bound on their weight.
func (f *factored) solveEach(items []subproblem, weigh func(a int32) int64) (plans [][]int32, bound int64) {
	plans, complete := make([][]int32, len(items)), true
	for i, it := range items {
		share := f.limit
		if f.anytime && i < len(items)-1 {
			share -= (f.limit - f.meter.Spent) / 2
		}
		r := f.solveAlone(it, weigh, share)
		if r.Bound >= task.Infinite {
			return nil, task.Infinite
		}
		plans[i], bound, complete = realSteps(r.Plan, it.actions), bound+r.Bound, complete && r.Found()
	}
	if !complete {
		return nil, bound
	}
	return plans, bound
}

// solveAlone solves an item on its own variables only.
func (f *factored) solveAlone(it subproblem, weigh func(a int32) int64, limit int64) Result {
	t := f.projector.Project(task.Subtask{
		Actions: it.actions, Start: f.task.Start, Goal: f.goals.At(it.factor), Visit: it.visit,
		Keeps: func(v int32) bool { return f.Owner[v] == it.factor },
	})
	f.meter.Spend(30 * t.Size())
	for i, a := range it.actions {
		t.Actions[i].Cost = weigh(a)
	}
	// That one task is too hard for a tiny search says nothing of another.
	defer func(failed bool) { f.tinyFailed = failed }(f.tinyFailed)
	f.tinyFailed = false
	if r := f.tiny(t); r.Proven() {
		return r
	}
	t.Link()
	return f.cheapest(t, limit)
}

// realSteps turns the plan of a projection, in place, into the actions that it stands for.
func realSteps(plan, actions []int32) []int32 {
	steps := plan[:0]
	for _, a := range plan {
		if int(a) < len(actions) {
			steps = append(steps, actions[a])
		}
	}
	return steps
}

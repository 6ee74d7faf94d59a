package search

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/schedule"
	"github.com/goapher/goapher/internal/plan/search/task"
)

const (
	minFactors   = 8 // with fewer, the other searches do as well
	minDegree    = 4 // the steps of one item share variables with so many others
	maxNesting   = 3 // factors within factors: hosts within racks within regions
	maxBranching = 4 // the most prerequisites that are decided one by one
)

// factored searches a task of many loosely tied items (factored planning). It
// relaxes the task by dropping the ties, solves each factor alone, and interleaves
// their plans under the real conditions. The relaxed costs add up to a lower
// bound, so plans that can be interleaved are a cheapest plan.
//
// What one factor needs of another is a prerequisite. One that every plan needs
// is a goal of the factor that gives it. On any other that a relaxed plan has
// taken for granted, the search branches: either it is given, or nothing uses it.
type factored struct {
	*solver
	*task.Factoring
	task  *task.Task
	best  *Result
	limit int64

	projector            *task.Projector
	achievers, consumers task.Index
	goals                task.Index // by factor
	prerequisite         []bool     // by test
	resources            []resource
}

// branch is what has been decided about the prerequisites.
type branch struct {
	required []int32 // tests that pass at some time
	banned   []bool  // by action
	depth    int
}

// subproblem is an item: a factor that has something to do, as a task of its own.
type subproblem struct {
	factor  int32
	actions []int32    // the index in the whole task of each of its real actions
	visit   []int32    // the prerequisites that it must give
	relaxed *task.Task // linked only when a search needs that
}

func (s *solver) mayFactor(t *task.Task) bool {
	return s.tuning.Uses(Factoring) && s.nesting < maxNesting && (s.tuning.Eager || len(t.Actions) > TinyActions)
}

// factor improves best if the reduced task t falls into factors. It reports
// whether that settles it, so that no other search is worth starting.
func (s *solver) factor(t *task.Task, best *Result, limit int64) (settled bool) {
	if !s.mayFactor(t) {
		return false
	}
	least, degree := int32(minFactors), minDegree
	if s.tuning.Eager {
		least, degree = 2, 1
	}
	s.meter.Spend(10 * t.Size())
	factoring := t.Factor(least, degree)
	if factoring == nil {
		return false
	}
	f := newFactored(s, t, factoring, best)
	exact := f.Exact && len(t.Budget) == 0
	f.limit = limit
	if !exact {
		f.limit = s.auxiliaryLimit(t, limit, 2)
	}

	s.nesting++
	root := branch{required: t.Goal, banned: make([]bool, len(t.Actions))}
	best.Bound = max(best.Bound, f.explore(root))
	if !exact && !best.Found() && !best.Proven() && s.anytime {
		f.serialize(f.items(root))
	}
	s.nesting--
	best.Bound = min(best.Bound, best.Cost)
	if best.Proven() {
		s.tuning.Note(Factoring)
	}
	// To follow even one plan, a search estimates a step of each factor after each step.
	descent := float64(len(best.Plan)) * float64(f.Count) * float64(t.Size())
	return exact || best.Proven() || s.anytime && best.Found() && descent > float64(limit-s.meter.Spent)
}

func newFactored(s *solver, t *task.Task, factoring *task.Factoring, best *Result) *factored {
	f := &factored{
		solver: s, Factoring: factoring, task: t, best: best,
		projector: task.NewProjector(t), achievers: t.Achievers(), consumers: t.Consumers(),
		prerequisite: make([]bool, len(t.Tests)),
	}
	f.goals, f.resources = f.byFactor(t.Goal), f.findResources()
	for test := range int32(len(t.Tests)) {
		owner := f.ownerOf(test)
		f.prerequisite[test] = owner != task.Shared &&
			slices.ContainsFunc(f.consumers.At(test), func(a int32) bool { return f.Home[a] != owner })
	}
	s.meter.Spend(20 * t.Size())
	return f
}

func (f *factored) ownerOf(test int32) int32 { return f.Owner[f.task.Tests[test].Var] }

func (f *factored) byFactor(tests []int32) task.Index {
	return task.NewIndex(int(f.Count), func(add func(key, item int32)) {
		for _, test := range tests {
			if owner := f.ownerOf(test); owner != task.Shared {
				add(owner, test)
			}
		}
	})
}

// explore offers the plans that it finds in a branch, and returns a cost that no
// plan of the branch is below.
func (f *factored) explore(b branch) (bound int64) {
	plans, bound := f.solveItems(f.items(b))
	if plans == nil || bound >= f.best.Cost {
		return bound
	}
	f.meter.Spend(30 * f.task.Size())
	plan, missing, ok := schedule.Interleave(f.task, f.Factoring, plans, f.meter)
	if ok {
		f.best.offer(f.task, plan)
	}
	if len(missing) == 0 || !f.meter.Before(f.limit) {
		return bound
	}

	with := branch{required: slices.Clip(b.required), banned: b.banned, depth: b.depth + 1}
	if b.depth+len(missing) > maxBranching {
		// To require them all leaves plans out, so it proves nothing.
		if f.anytime && !f.best.Found() && b.depth < 2*maxBranching {
			with.required = append(with.required, missing...)
			f.explore(with)
		}
		return bound
	}
	users := f.consumers.At(missing[0])
	with.required = append(with.required, f.task.CommonNeeds(users, b.banned, nil)...)
	without := branch{required: b.required, banned: slices.Clone(b.banned), depth: b.depth + 1}
	for _, a := range users {
		without.banned[a] = true
	}
	return max(bound, min(f.explore(with), f.explore(without)))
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
		it.relaxed = f.projector.Project(task.Subtask{
			Actions: it.actions, Start: f.task.Start, Goal: goal, Visit: it.visit,
			Keeps: func(v int32) bool { return f.Owner[v] == factor },
		})
		items = append(items, it)
	}
	f.meter.Spend(40 * f.task.Size())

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
	defer func(failed bool) { f.tinyFailed = failed }(f.tinyFailed)
	plans, complete := make([][]int32, len(items)), true
	for i, it := range items {
		for j, a := range it.actions {
			it.relaxed.Actions[j].Cost = weigh(a)
		}
		share := f.limit
		if f.anytime && i < len(items)-1 {
			share -= (f.limit - f.meter.Spent) / 2
		}
		f.tinyFailed = false
		r := f.tiny(it.relaxed)
		if !r.Proven() {
			it.relaxed.Link()
			r = f.cheapest(it.relaxed, share)
		}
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

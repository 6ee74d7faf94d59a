package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/agenda"
	"github.com/goapher/goapher/internal/plan/search/schedule"
	"github.com/goapher/goapher/internal/plan/search/task"
)

const (
	minFactors   = 8   // with fewer, the other searches do as well
	minDegree    = 4   // the steps of one item share variables with so many others
	largeItem    = 100 // the size from which items may take long to solve
	maxNesting   = 3   // factors within factors: hosts within racks within regions
	maxBranching = 4   // the most prerequisites that are decided one by one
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

func (s *solver) mayFactor(t *task.Task) bool {
	return s.tuning.Uses(Factoring) && s.nesting < maxNesting && !t.Wide() && (s.tuning.Eager || len(t.Actions) > TinyActions)
}

// verdict is what has come of factoring.
type verdict int

const (
	exhausted verdict = iota // it has no more to give
	cutShort                 // it may give more for more effort
	settled                  // no other search is worth starting
)

// factor improves best if the reduced task t falls into factors. Where those are tied, it spends only effort.
func (s *solver) factor(t *task.Task, best *Result, limit, effort int64) verdict {
	if !s.mayFactor(t) {
		return exhausted
	}
	least, degree := int32(minFactors), minDegree
	if s.tuning.Eager {
		least, degree = 2, 1
	}
	s.meter.Spend(10 * t.Size())
	factoring := t.Factor(least, degree)
	if factoring == nil {
		return exhausted
	}
	f := newFactored(s, t, factoring, best)
	exact := f.Exact && len(t.Budget) == 0
	f.limit = limit
	if !exact {
		if s.anytime && !best.Found() && t.Size() > largeItem*int(f.Count) {
			s.improvise(t, best)
		}
		f.limit = min(s.auxiliaryLimit(t, limit, 2), s.meter.Spent+effort)
	}

	began, known := s.meter.Spent, best.Cost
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
	switch {
	case exact, best.Proven(), s.anytime && best.Cost < known && descent > float64(limit-s.meter.Spent):
		return settled
	case s.meter.Spent-began > effort/2:
		return cutShort
	}
	return exhausted
}

// improvise makes one quick try at a plan, for a caller who may have no time for more.
func (s *solver) improvise(t *task.Task, best *Result) {
	held := s.meter.Bytes
	if plan := agenda.New(t, s.meter).Build(best.Cost, nil); plan != nil && s.tuning.Uses(Greedy) {
		best.offer(t, plan)
	}
	s.meter.Bytes = held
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

	if b.depth+len(missing) > maxBranching {
		// To require them all leaves plans out, so it proves nothing.
		if f.anytime && !f.best.Found() && b.depth < 2*maxBranching {
			f.explore(f.using(b, missing))
		}
		return bound
	}
	return max(bound, min(f.explore(f.using(b, missing[:1])), f.explore(f.avoiding(b, missing[0]))))
}

// using narrows b to the plans in which, for each of the tests, some step needs it.
func (f *factored) using(b branch, tests []int32) branch {
	required := slices.Clip(b.required)
	for _, test := range tests {
		required = append(required, f.task.CommonNeeds(f.consumers.At(test), b.banned, nil)...)
	}
	return branch{required, b.banned, b.depth + 1}
}

// avoiding narrows b to the plans in which no step needs the test.
func (f *factored) avoiding(b branch, test int32) branch {
	banned := slices.Clone(b.banned)
	for _, a := range f.consumers.At(test) {
		banned[a] = true
	}
	return branch{b.required, banned, b.depth + 1}
}

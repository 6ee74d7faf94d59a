package search

import (
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// tiny solves t as a [TinyTask], if it is one. The result is proven or says nothing.
func (s *solver) tiny(t *task.Task) Result {
	if s.tinyFailed || !s.tuning.Uses(Tiny) || len(t.Actions) > TinyActions || len(t.Tests) > TinyTests || t.Counted() || t.Wide() {
		return Result{Cost: task.Infinite}
	}
	if s.small == nil {
		s.small = new(TinyTask)
	}
	s.small.load(t)
	r := s.small.Solve()
	s.meter.Spend(10*t.Size() + (20+len(t.Actions))*r.Expanded)
	s.expanded += r.Expanded
	s.tinyFailed = !r.Proven() && len(t.Budget) == 0
	r.Plan = slices.Clone(r.Plan)
	if r.Proven() && slices.ContainsFunc(t.Actions, func(a task.Action) bool { return a.Closing }) {
		s.trim(t, &r)
	}
	return r
}

// load sets t up for a task that fits it, and has no counters.
func (t *TinyTask) load(from *task.Task) {
	mask := func(tests []int32) (set uint64) {
		for _, i := range tests {
			set |= 1 << i
		}
		return set
	}
	t.Start, t.Goal, t.budget = 0, mask(from.Goal), from.Budget
	t.testsOn = append(t.testsOn[:0], make([]uint64, len(from.Vars))...)
	for i, test := range from.Tests {
		t.testsOn[test.Var] |= 1 << i
		if test.Passes(from.Start[test.Var]) {
			t.Start |= 1 << i
		}
	}
	t.Actions, t.uses = slices.Grow(t.Actions[:0], len(from.Actions)), slices.Grow(t.uses[:0], len(from.Actions))
	for i := range from.Actions {
		a := &from.Actions[i]
		small := TinyAction{Needs: mask(a.Needs), Cost: a.Cost}
		for _, e := range a.Effects {
			small.Clears |= t.testsOn[e.Var]
			for rest := t.testsOn[e.Var]; rest != 0; rest &= rest - 1 {
				if test := bits.TrailingZeros64(rest); from.Tests[test].Passes(e.Val) {
					small.Sets |= 1 << test
				}
			}
		}
		t.Actions, t.uses = append(t.Actions, small), append(t.uses, a.Uses)
	}
}

package search

import (
	"cmp"
	"slices"
)

// Any choice of tests to seek makes a sound stubborn set, but a poor one can
// cost a hundred times the search. The choices below follow from the shape of
// the task, and not from what its keys happen to be called.

// rankNeeds favours the variables on which most actions depend, whose achievers are
// likely to join the set anyway, and after that the tests with few achievers.
func (s *stubborn) rankNeeds() {
	t := s.task
	demand := make([]int64, len(t.Vars))
	for i, test := range t.Tests {
		demand[test.Var] += int64(len(s.consumers.At(int32(i))))
	}
	s.urgency = make([]int64, len(t.Tests))
	for i, test := range t.Tests {
		s.urgency[i] = demand[test.Var]<<32 - int64(len(s.achievers.At(int32(i))))
	}
}

// rankGoals puts first the goals whose sets are smallest at the start, so that
// one corner of the task is finished before the next is begun. It takes linear
// time: goals that it does not get to come last.
func (s *stubborn) rankGoals() {
	t := s.task
	size := slices.Repeat([]int{len(t.Actions)}, len(t.Tests))
	limit := s.meter.Spent + rankEffort*int64(t.Size())
	for _, test := range t.Goal {
		if s.meter.Spent < limit {
			s.collect(test, t.Start, len(t.Actions))
			size[test] = len(s.members)
		}
	}
	s.goal = slices.Clone(t.Goal)
	slices.SortStableFunc(s.goal, func(a, b int32) int { return cmp.Compare(size[a], size[b]) })
}

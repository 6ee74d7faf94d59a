// Package landmark finds the tests that pass at some time in every plan, and counts those that a path has yet to pass
// (Zhu and Givan, 2003; Richter and Westphal, 2010). The count is no lower bound, but it sees progress where relaxed
// plans do not.
package landmark

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// maxWords bounds the table of labels, which is quadratic in the tests. Past it, only the nearest landmarks are found.
const maxWords = 1 << 19

// Set is the landmarks of a task. A path's progress is a row of [Set.Words] words, with a bit for each that it has passed.
type Set struct {
	task      *task.Task
	meter     *work.Meter
	landmarks []landmark
	index     []int32 // by test: its landmark, or -1
}

type landmark struct {
	test task.Test
	goal bool
	// before lists the landmarks that can only be reached while this one passes.
	before []int32
}

// Find returns the landmarks of a linked task.
func Find(t *task.Task, meter *work.Meter) *Set {
	achievers := t.Achievers()
	s := &Set{task: t, meter: meter, index: slices.Repeat([]int32{-1}, len(t.Tests))}
	add := func(test int32) *landmark {
		if s.index[test] < 0 {
			s.index[test], s.landmarks = int32(len(s.landmarks)), append(s.landmarks, landmark{test: t.Tests[test]})
		}
		return &s.landmarks[s.index[test]]
	}
	labels := propagate(t, meter)
	tests := slices.Clone(t.Goal)
	for _, goal := range t.Goal {
		add(goal).goal = true
	}
	var common []int32
	for i := 0; i < len(tests); i++ { // the list grows
		test := tests[i]
		if t.Initially(test) {
			continue
		}
		first := slices.DeleteFunc(slices.Clone(achievers.At(test)), func(a int32) bool { return labels.needs(t.Actions[a].Needs, test) })
		common = t.CommonNeeds(first, nil, common)
		for _, earlier := range append(labels.of(test), common...) {
			if s.index[earlier] < 0 {
				tests = append(tests, earlier)
			}
			if l := add(earlier); slices.Contains(common, earlier) && !slices.Contains(l.before, int32(i)) {
				l.before = append(l.before, int32(i))
			}
		}
		meter.Spend(100 + 10*len(achievers.At(test)))
	}
	return s
}

// Words returns the length of a row of progress.
func (s *Set) Words() int { return (len(s.landmarks) + 63) / 64 }

// Start marks in progress the landmarks that pass at the start.
func (s *Set) Start(progress []uint64) {
	for i, l := range s.landmarks {
		if l.test.Passes(s.task.Start[l.test.Var]) {
			progress[i>>6] |= 1 << (i & 63)
		}
	}
}

// Step marks in progress the landmarks that an action has made pass, given the state after it.
func (s *Set) Step(progress []uint64, a *task.Action, state []int32) {
	for _, test := range a.Gives {
		if i := s.index[test]; i >= 0 && s.task.Tests[test].Passes(state[s.task.Tests[test].Var]) {
			progress[i>>6] |= 1 << (i & 63)
		}
	}
}

// Left counts the landmarks that a path has not passed, or must pass again.
func (s *Set) Left(progress []uint64, state []int32) (left int) {
	open := func(i int32) bool { return progress[i>>6]>>(i&63)&1 == 0 }
	for i := range int32(len(s.landmarks)) {
		l := &s.landmarks[i]
		if open(i) || !l.test.Passes(state[l.test.Var]) && (l.goal || slices.ContainsFunc(l.before, open)) {
			left++
		}
	}
	s.meter.Spend(3 * len(s.landmarks))
	return left
}

package search

import (
	"slices"

	"github.com/goapher/goapher/internal/search/task"
	"github.com/goapher/goapher/internal/search/work"
)

// stubborn keeps independent steps from being tried in every order.
//
// It collects a set of actions that holds the givers of an unmet goal test; for
// each member that cannot run, the givers of a need that it lacks; and for each
// that can, the actions that it might disable or overwrite. Any plan can be
// reordered to start with a member, so only members need to be tried.
type stubborn struct {
	task  *task.Task
	meter *work.Meter

	givers, needers  task.Index // by test
	tests, writers   task.Index // by variable
	members          []int32
	isMember         []bool
	sought           []bool  // by test: its givers are members
	spared           []int32 // by variable: see disturb
	offered, allowed int     // successors before and after pruning
}

const (
	undisturbed = -1
	spareNone   = -2
)

func newStubborn(t *task.Task, meter *work.Meter) *stubborn {
	meter.Spend(20 * t.Size())
	return &stubborn{
		task: t, meter: meter,
		givers: t.Givers(), needers: t.Needers(), tests: t.TestsByVar(), writers: t.Writers(),
		isMember: make([]bool, len(t.Actions)), sought: make([]bool, len(t.Tests)), spared: make([]int32, len(t.Vars)),
	}
}

// pays reports whether pruning has so far been worth its time.
func (s *stubborn) pays() bool { return s.offered < 200 || 5*s.allowed < 4*s.offered }

// prune filters, in place, the actions that can run in a state that is no goal.
func (s *stubborn) prune(state, applicable []int32) []int32 {
	if len(applicable) < 2 {
		return applicable
	}
	clear(s.isMember)
	clear(s.sought)
	for v := range s.spared {
		s.spared[v] = undisturbed
	}
	s.members = s.members[:0]
	s.offered += len(applicable)

	s.seekOneOf(s.task.Goal, state)
	runnable := 0
	for i := 0; i < len(s.members) && runnable < len(applicable); i++ {
		a := &s.task.Actions[s.members[i]]
		if s.seekOneOf(a.Needs, state) {
			continue
		}
		runnable++
		for _, e := range a.Effects {
			s.disturb(e)
		}
	}
	s.meter.Spend(len(s.spared) + len(s.task.Goal) + 25*len(s.members))
	applicable = slices.DeleteFunc(applicable, func(a int32) bool { return !s.isMember[a] })
	s.allowed += len(applicable)
	return applicable
}

// seekOneOf adds the givers of one of the tests that fail, if any does.
func (s *stubborn) seekOneOf(tests, state []int32) (failed bool) {
	chosen := int32(-1)
	for _, i := range tests {
		if test := s.task.Tests[i]; test.Passes(state[test.Var]) {
			continue
		}
		if s.sought[i] {
			return true
		}
		if chosen < 0 {
			chosen = i
		}
	}
	if chosen >= 0 {
		s.sought[chosen] = true
		s.add(s.givers.At(chosen))
	}
	return chosen >= 0
}

// disturb adds the actions that e might disable, or that write something else
// to its variable. After one literal, spared holds it: only the actions that
// agree with it are still outside the set.
func (s *stubborn) disturb(e task.Effect) {
	spare := e.Val
	switch was := s.spared[e.Var]; {
	case was == spareNone || was == e.Val && e.Map == nil:
		return
	case was != undisturbed || e.Map != nil:
		spare = spareNone
	}
	s.spared[e.Var] = spare
	for _, test := range s.tests.At(e.Var) {
		if spare == spareNone || !s.task.Tests[test].Passes(spare) {
			s.add(s.needers.At(test))
		}
	}
	writers := s.writers.At(e.Var)
	for i, a := range writers {
		if !s.isMember[a] && (spare == spareNone || !slices.Contains(s.task.Actions[a].Effects, e)) {
			s.add(writers[i : i+1])
		}
	}
	s.meter.Spend(3 * len(writers))
}

func (s *stubborn) add(actions []int32) {
	for _, a := range actions {
		if !s.isMember[a] {
			s.isMember[a] = true
			s.members = append(s.members, a)
		}
	}
}

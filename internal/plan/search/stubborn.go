package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// stubborn keeps independent steps from being tried in every order.
//
// It collects a set of actions that holds the achievers of an unmet goal test; for
// each member that cannot run, the achievers of a need that it lacks; and for each
// that can, the actions that it might disable or overwrite. Any plan can be
// reordered to start with a member, so only members need to be tried.
type stubborn struct {
	task  *task.Task
	meter *work.Meter

	achievers, consumers task.Index // by test
	tests, writers       task.Index // by variable
	goal                 []int32    // in the order in which to seek them
	urgency              []int64    // by test: of the needs that an action lacks, the most urgent is sought
	members              []int32
	isMember             []bool
	enabled              []bool     // by test: its achievers are members
	spared               []int32    // by variable: see addInterfering
	stocks               []stockUse // by variable

	offered, pruned, spent int64 // of late: successors, those cut off, and work
	stocked                bool  // a stock has been met
	skipped                int   // states for which pruning did not seem to pay
}

const (
	undisturbed = -1
	spareNone   = -2
)

func newStubborn(t *task.Task, meter *work.Meter) *stubborn {
	meter.Spend(20 * t.Size())
	s := &stubborn{
		task: t, meter: meter,
		achievers: t.Achievers(), consumers: t.Consumers(), tests: t.TestsByVar(), writers: t.Writers(),
		isMember: make([]bool, len(t.Actions)), enabled: make([]bool, len(t.Tests)), spared: make([]int32, len(t.Vars)),
		stocks: make([]stockUse, len(t.Vars)),
	}
	s.rankNeeds()
	s.rankGoals()
	return s
}

// pays reports whether pruning has lately cut off a good part of the successors,
// or a few for little work. If not, it is still tried now and then, since the
// states further on may differ.
func (s *stubborn) pays() bool {
	const fairTrial, memory, retryEvery = 200, 4000, 64
	const worth = 1500 // the work that a successor, with all that follows from it, would take
	if s.offered > memory {
		s.offered, s.pruned, s.spent = s.offered/2, s.pruned/2, s.spent/2
	}
	if s.offered < fairTrial || 5*s.pruned > s.offered || worth*s.pruned > s.spent {
		return true
	}
	s.skipped++
	return s.skipped%retryEvery == 0
}

// prune filters, in place, the actions that can run in a state that is no goal.
func (s *stubborn) prune(state, applicable []int32) []int32 {
	if len(applicable) < 2 {
		return applicable
	}
	unmet := slices.IndexFunc(s.goal, func(test int32) bool { return s.fails(test, state) })
	began, offered := s.meter.Spent, len(applicable)
	s.meter.Spend(unmet)
	s.collect(s.goal[unmet], state, offered)
	applicable = slices.DeleteFunc(applicable, func(a int32) bool { return !s.isMember[a] })
	s.offered += int64(offered)
	s.pruned += int64(offered - len(applicable))
	s.spent += s.meter.Spent - began
	return applicable
}

// collect builds the set for one goal test, but stops once enough members can run.
func (s *stubborn) collect(goal int32, state []int32, enough int) {
	clear(s.isMember)
	clear(s.enabled)
	clear(s.stocks)
	for v := range s.spared {
		s.spared[v] = undisturbed
	}
	s.members = s.members[:0]

	s.addAchievers(goal)
	for i := 0; i < len(s.members) && enough > 0; i++ {
		a := &s.task.Actions[s.members[i]]
		if s.addEnablingSet(a.Needs, state) {
			continue
		}
		enough--
		for _, e := range a.Effects {
			if !s.addInterferingOnStock(e, state[e.Var]) {
				s.addInterfering(e)
			}
		}
	}
	s.meter.Spend(len(s.spared) + 25*len(s.members))
}

func (s *stubborn) fails(test int32, state []int32) bool {
	t := &s.task.Tests[test]
	return !t.Passes(state[t.Var])
}

// addEnablingSet adds the achievers of one of the tests that fail, if any does.
func (s *stubborn) addEnablingSet(tests, state []int32) (failed bool) {
	chosen := int32(-1)
	for _, i := range tests {
		if !s.fails(i, state) {
			continue
		}
		if s.enabled[i] {
			return true
		}
		if chosen < 0 || s.urgency[i] > s.urgency[chosen] {
			chosen = i
		}
	}
	if chosen >= 0 {
		s.addAchievers(chosen)
	}
	return chosen >= 0
}

func (s *stubborn) addAchievers(test int32) {
	s.enabled[test] = true
	if s.add(s.achievers.At(test)); s.task.Assumed(test) {
		s.add(s.writers.At(s.task.Tests[test].Var))
	}
}

// addInterfering adds the actions that e might disable, or that write something else
// to its variable. After one literal, spared holds it: only the actions that
// agree with it are still outside the set.
func (s *stubborn) addInterfering(e task.Effect) {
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
			s.add(s.consumers.At(test))
		}
	}
	s.addWriters(e.Var, func(other task.Effect) bool { return spare == spareNone || other != e })
}

// addWriters adds the actions whose effect on v clashes.
func (s *stubborn) addWriters(v int32, clashes func(task.Effect) bool) {
	writers := s.writers.At(v)
	for i, a := range writers {
		if !s.isMember[a] && slices.ContainsFunc(s.task.Actions[a].Effects, func(e task.Effect) bool { return e.Var == v && clashes(e) }) {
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

package goap

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// blameConflict finds a smallest set of conditions that cannot hold together:
// in the goal, or failing that in the needs of an action that the goal rests on.
func (q *inquiry) blameConflict(p *problem) *NoPlanError {
	impossible := func(tests []int32) bool {
		t := *p.task
		t.Goal = tests
		return q.meter.Before(q.limit) && q.try(&t).Bound >= task.Infinite
	}
	e := &NoPlanError{Cause: CauseConflict}
	givers := p.task.Givers()
	who, tests := int32(theGoal), p.task.Goal
	for visited := map[int32]bool{}; ; {
		tests = slices.DeleteFunc(slices.Clone(tests), func(test int32) bool { return int(test) >= len(p.tests) })
		for i := len(tests) - 1; i >= 0 && len(tests) > 1; i-- {
			if rest := slices.Delete(slices.Clone(tests), i, i+1); impossible(rest) {
				tests = rest
			}
		}
		e.Chain = append(e.Chain, p.needs(who, tests...))
		if len(tests) != 1 {
			e.Chain = append(append(e.Chain, p.undoings(tests)...), "no order of the actions makes them hold together")
			return e
		}
		candidates := givers.At(tests[0])
		i := slices.IndexFunc(candidates, func(a int32) bool { return !visited[a] && impossible(q.actions[a].needs) })
		if i < 0 {
			e.Chain = append(e.Chain, "no order of the actions gets there")
			return e
		}
		e.Chain = append(e.Chain, p.givenBy(candidates))
		who = candidates[i]
		tests, visited[who] = q.actions[who].needs, true
	}
}

// undoings names, for a few of the tests, an action that makes it fail: if there
// is one, an action that gives another of them.
func (p *problem) undoings(tests []int32) []string {
	const most = 4
	var clauses []string
	writers := p.task.Writers()
	for _, id := range tests[:min(len(tests), most)] {
		test, clause := p.task.Tests[id], ""
		undoes := func(e task.Effect) bool { return e.Var == test.Var && e.Map == nil && !test.Passes(e.Val) }
		for _, a := range writers.At(test.Var) {
			action := &p.task.Actions[a]
			if action.Cost >= task.Infinite || !slices.ContainsFunc(action.Effects, undoes) {
				continue
			}
			if i := slices.IndexFunc(tests, func(other int32) bool { return slices.Contains(action.Gives, other) }); i >= 0 {
				clause = fmt.Sprintf("%s gives %s but undoes %s", p.actions[a].name, p.describe(tests[i]), p.describe(id))
				break
			}
			if clause == "" {
				clause = fmt.Sprintf("%s undoes %s", p.actions[a].name, p.describe(id))
			}
		}
		if clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

package diagnose

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// explainConflict finds a smallest set of conditions that cannot hold together:
// in the goal, or failing that in the needs of an action that the goal rests on.
func (d *diagnoser) explainConflict(p problem) *Diagnosis {
	impossible := func(tests []int32) bool {
		t := *p.Task
		t.Goal = tests
		return d.Meter.Before(d.limit) && d.try(&t).Bound >= task.Infinite
	}
	e := &Diagnosis{Cause: causeConflict}
	achievers := p.Task.Achievers()
	who, tests := int32(theGoal), p.Task.Goal
	for visited := map[int32]bool{}; ; {
		tests = slices.DeleteFunc(slices.Clone(tests), func(test int32) bool { return int(test) >= len(p.Tests) })
		for i := len(tests) - 1; i >= 0 && len(tests) > 1; i-- {
			if rest := slices.Delete(slices.Clone(tests), i, i+1); impossible(rest) {
				tests = rest
			}
		}
		e.Chain = append(e.Chain, p.needs(who, tests...))
		if len(tests) != 1 {
			e.Chain = append(append(e.Chain, p.threats(tests)...), "no order of the actions makes them hold together")
			return e
		}
		candidates := achievers.At(tests[0])
		i := slices.IndexFunc(candidates, func(a int32) bool { return !visited[a] && impossible(d.Actions[a].Needs) })
		if i < 0 {
			e.Chain = append(e.Chain, "no order of the actions gets there")
			return e
		}
		e.Chain = append(e.Chain, p.achievedBy(candidates))
		who = candidates[i]
		tests, visited[who] = d.Actions[who].Needs, true
	}
}

// threats names, for a few of the tests, an action that makes it fail: if there
// is one, an action that gives another of them.
func (p problem) threats(tests []int32) []string {
	const most = 4
	var clauses []string
	writers := p.Task.Writers()
	for _, id := range tests[:min(len(tests), most)] {
		test, clause := p.Task.Tests[id], ""
		undoes := func(e task.Effect) bool { return e.Var == test.Var && e.Map == nil && !test.Passes(e.Val) }
		for _, a := range writers.At(test.Var) {
			action := &p.Task.Actions[a]
			if action.Cost >= task.Infinite || !slices.ContainsFunc(action.Effects, undoes) {
				continue
			}
			if i := slices.IndexFunc(tests, func(other int32) bool { return slices.Contains(action.Gives, other) }); i >= 0 {
				clause = fmt.Sprintf("%s gives %s but undoes %s", p.Actions[a].Name, p.describe(tests[i]), p.describe(id))
				break
			}
			if clause == "" {
				clause = fmt.Sprintf("%s undoes %s", p.Actions[a].Name, p.describe(id))
			}
		}
		if clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

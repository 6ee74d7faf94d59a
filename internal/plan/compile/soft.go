package compile

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

// addSoftGoals turns each soft goal into a hard one, that it be settled. Two new
// actions settle it: a free one where it holds, and one that pays its weight.
// after that, no action may run that could make it false.
func (p *Problem) addSoftGoals(goals [][]int32) {
	if len(goals) == 0 {
		return
	}
	t := p.Task
	writers := t.Writers()
	for i, tests := range goals {
		weight := p.Weights.Units[len(p.Actions)+i]
		if weight == 0 {
			continue
		}
		unsettled := p.addFlag()
		for _, id := range tests {
			test := t.Tests[id]
			undoes := func(e task.Effect) bool { return e.Var == test.Var && (e.Map != nil || !test.Passes(e.Val)) }
			for _, writer := range writers.At(test.Var) {
				if a := &t.Actions[writer]; slices.ContainsFunc(a.Effects, undoes) && !slices.Contains(a.Needs, unsettled) {
					a.Needs = append(a.Needs, unsettled)
				}
			}
		}
		settle := []task.Effect{{Var: t.Tests[unsettled].Var, Val: 1}}
		id := int32(len(t.Actions))
		t.Actions = append(t.Actions,
			task.Action{ID: id, Needs: tests, Effects: settle, Closing: true},
			task.Action{ID: id + 1, Cost: weight, Effects: settle, Closing: true})
		t.Goal = append(t.Goal, unsettled+1)
	}
}

// SoftGoalsMet reports, for each soft goal, whether it holds after the steps.
func (r *Request) SoftGoalsMet(steps []int32) []bool {
	end := map[string]value.Value{}
	for _, goal := range r.Soft {
		for _, g := range goal.Subgoals {
			end[g.Key] = r.State.Value(g.Key)
		}
	}
	for _, a := range steps {
		for _, e := range r.Actions[a].Effects {
			key := &r.Keys[e.Key]
			if old, tested := end[key.Name]; tested {
				end[key.Name] = key.after(e, old)
			}
		}
	}
	met := make([]bool, len(r.Soft))
	for i, goal := range r.Soft {
		met[i] = !slices.ContainsFunc(goal.Subgoals, func(g Subgoal) bool { return !g.Holds(end[g.Key]) })
	}
	return met
}

package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// addSoftGoals turns each soft goal into a hard one, that it be settled. Two new
// actions settle it: a free one where it holds, and one that pays its weight.
// After that, no action may run that could make it false.
func (p *problem) addSoftGoals(goals [][]int32) {
	if len(goals) == 0 {
		return
	}
	t := p.task
	writers := t.Writers()
	for i, tests := range goals {
		weight := p.weights.units[len(p.actions)+i]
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

// judgeSoftGoals notes in plan which soft goals hold after the steps, and
// charges it for the others.
func (r *request) judgeSoftGoals(plan *Plan, steps []int32) {
	end := map[string]value{}
	for _, wishes := range r.soft {
		for _, w := range wishes {
			end[w.name] = valueOf(r.state[w.name])
		}
	}
	for _, a := range steps {
		for _, e := range r.actions[a].effects {
			key := &r.keys[e.key]
			if old, wished := end[key.name]; wished {
				end[key.name] = key.after(e, old)
			}
		}
	}
	for i, soft := range r.opts.Soft {
		if slices.ContainsFunc(r.soft[i], func(w wish) bool { return !w.holds(end[w.name]) }) {
			plan.SoftUnmet = append(plan.SoftUnmet, soft.Name)
			plan.unmet = append(plan.unmet, int32(len(r.actions)+i))
			plan.Objective = decimalSum(plan.Objective, soft.Weight)
		} else {
			plan.SoftMet = append(plan.SoftMet, soft.Name)
			plan.aims = append(plan.aims, aim{soft.Name, r.soft[i]})
		}
	}
}

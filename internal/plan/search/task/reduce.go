package task

import "slices"

// Reduce returns a task with the same optimal cost and only the actions, tests,
// variables and values that can matter, or nil if it is evident that there is no
// plan. The plans of the new task are plans of t.
func (t *Task) Reduce() *Task {
	for round := 0; ; round++ {
		reached, usable := t.Reach()
		if slices.ContainsFunc(t.Goal, func(test int32) bool { return !reached[test] }) {
			return nil
		}
		t.dropDominated(usable)
		tests, actions := t.Relevant(usable)
		if round > 0 && !slices.Contains(actions, false) && !slices.Contains(tests, false) {
			return t
		}
		smaller := t.keep(tests, actions)
		// Dropping actions can make more of them idle, but with quickly
		// falling returns.
		if round == 2 || len(smaller.Actions) == len(t.Actions) {
			return smaller
		}
		t = smaller
	}
}

// keep returns the task that has only the marked tests and actions.
func (t *Task) keep(tests, actions []bool) *Task {
	r := newRenaming(t, tests, actions)
	out := &Task{Vars: r.vars, Tests: r.tests, Start: r.start, Budget: t.Budget}
	out.Goal = r.appendTests(make([]int32, 0, len(t.Goal)), t.Goal)

	var nActions, nNeeds, nEffects int
	for a := range t.Actions {
		if actions[a] {
			nActions++
			nNeeds += len(t.Actions[a].Needs)
			nEffects += len(t.Actions[a].Effects)
		}
	}
	out.Actions = make([]Action, 0, nActions)
	needs, effects := make([]int32, 0, nNeeds), make([]Effect, 0, nEffects)
	for i := range t.Actions {
		if !actions[i] {
			continue
		}
		a := t.Actions[i]
		needs = r.appendTests(needs[len(needs):], a.Needs)
		a.Needs = slices.Clip(needs)
		effects = effects[len(effects):]
		for _, old := range a.Effects {
			if e, ok := r.effect(old); ok && (e.Map != nil || !out.needsValue(&a, e.Var, e.Val)) {
				effects = append(effects, e)
			}
		}
		a.Effects = slices.Clip(effects)
		if len(effects) > 0 {
			out.Actions = append(out.Actions, a)
		}
	}
	out.Link()
	return out
}

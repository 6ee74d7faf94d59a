package task

import "slices"

// Split divides a reduced task without a budget into parts that share no
// variable. Their plans, one after the other, are a plan for t, and the
// cheapest ones make the cheapest. The smaller parts come first.
func (t *Task) Split() []*Task {
	part, n := t.components()
	if n <= 1 {
		return []*Task{t}
	}
	parts := t.emptyParts(part, n)
	newVar, newTest := make([]int32, len(t.Vars)), make([]int32, len(t.Tests))
	for v := range t.Vars {
		p := parts[part[v]]
		newVar[v] = int32(len(p.Vars))
		p.Vars, p.Start = append(p.Vars, t.Vars[v]), append(p.Start, t.Start[v])
	}
	for i, test := range t.Tests {
		p := parts[part[test.Var]]
		newTest[i], test.Var = int32(len(p.Tests)), newVar[test.Var]
		p.Tests = append(p.Tests, test)
	}
	for _, test := range t.Goal {
		p := parts[part[t.Tests[test].Var]]
		p.Goal = append(p.Goal, newTest[test])
	}
	ids, effects := make([]int32, 0, 2*len(t.Actions)), make([]Effect, 0, 2*len(t.Actions))
	for _, a := range t.Actions {
		p := parts[part[a.Effects[0].Var]]
		for _, tests := range []*[]int32{&a.Needs, &a.Gives} {
			from := len(ids)
			for _, test := range *tests {
				ids = append(ids, newTest[test])
			}
			*tests = slices.Clip(ids[from:])
		}
		from := len(effects)
		for _, e := range a.Effects {
			e.Var = newVar[e.Var]
			effects = append(effects, e)
		}
		a.Effects = slices.Clip(effects[from:])
		p.Actions = append(p.Actions, a)
	}
	slices.SortStableFunc(parts, func(a, b *Task) int { return len(a.Actions) - len(b.Actions) })
	return parts
}

// emptyParts returns n tasks with room for the variables, tests and actions that
// part assigns to them.
func (t *Task) emptyParts(part []int32, n int32) []*Task {
	sizes := make([]struct{ vars, tests, actions int }, n)
	for _, p := range part {
		sizes[p].vars++
	}
	for _, test := range t.Tests {
		sizes[part[test.Var]].tests++
	}
	for i := range t.Actions {
		sizes[part[t.Actions[i].Effects[0].Var]].actions++
	}
	parts := make([]*Task, n)
	for i, size := range sizes {
		parts[i] = &Task{
			Vars: make([]Var, 0, size.vars), Start: make([]int32, 0, size.vars),
			Tests: make([]Test, 0, size.tests), Actions: make([]Action, 0, size.actions),
		}
	}
	return parts
}

// components numbers the groups of variables that actions tie together.
func (t *Task) components() (part []int32, n int32) {
	sets := NewUnionFind(len(t.Vars))
	for i := range t.Actions {
		a := &t.Actions[i]
		for _, e := range a.Effects[1:] {
			sets.Join(a.Effects[0].Var, e.Var)
		}
		for _, test := range a.Needs {
			sets.Join(a.Effects[0].Var, t.Tests[test].Var)
		}
	}
	return sets.number(func(int32) bool { return false })
}

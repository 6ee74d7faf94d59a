package task

import "slices"

// Subtask picks a piece of a task.
type Subtask struct {
	Actions []int32
	Start   []int32 // a value for each variable of the whole task
	Goal    []int32
	// Visit lists tests that must each pass at some time, if not at the end.
	Visit []int32
	// Keeps chooses the variables. Tests and effects on the others are dropped.
	Keeps func(v int32) bool
}

// Projector makes tasks of pieces of one, each in a time that depends only on the piece.
type Projector struct {
	from            *Task
	newVar, newTest []int32 // -1 unless in the present projection
	vars, tests     []int32 // those that are
}

// NewProjector returns a projector for t.
func NewProjector(t *Task) *Projector {
	return &Projector{from: t, newVar: filled(len(t.Vars), -1), newTest: filled(len(t.Tests), -1)}
}

// Project returns the piece as a task without a budget, which is not yet linked and
// whose IDs are its indexes. It has the actions of the piece, and then a free one
// for each test to visit, which records that the test has passed.
func (p *Projector) Project(sub Subtask) *Task {
	nTests, nEffects := len(sub.Goal)+2*len(sub.Visit), len(sub.Visit)
	for _, a := range sub.Actions {
		nTests += len(p.from.Actions[a].Needs)
		nEffects += len(p.from.Actions[a].Effects)
	}
	tests, effects := make([]int32, 0, nTests), make([]Effect, 0, nEffects)
	out := &Task{Actions: make([]Action, 0, len(sub.Actions)+len(sub.Visit))}
	add := func(cost int64) {
		out.Actions = append(out.Actions, Action{
			Needs: slices.Clip(tests), Effects: slices.Clip(effects), Cost: cost, ID: int32(len(out.Actions)),
		})
		tests, effects = tests[len(tests):], effects[len(effects):]
	}
	for _, i := range sub.Actions {
		a := &p.from.Actions[i]
		tests = p.appendTests(tests, a.Needs, sub.Keeps)
		for _, e := range a.Effects {
			if sub.Keeps(e.Var) {
				e.Var = renumber(e.Var, p.newVar, &p.vars)
				effects = append(effects, e)
			}
		}
		add(a.Cost)
	}
	for i := range sub.Visit {
		tests, effects = p.appendTests(tests, sub.Visit[i:i+1], sub.Keeps), append(effects, Effect{Val: 1})
		add(0)
	}
	out.Goal = p.appendTests(tests, sub.Goal, sub.Keeps)
	p.flush(out, sub)

	for _, a := range out.Actions[len(sub.Actions):] {
		flag := int32(len(out.Vars))
		a.Effects[0].Var, out.Goal = flag, append(out.Goal, int32(len(out.Tests)))
		out.Vars, out.Start = append(out.Vars, Var{Size: 2}), append(out.Start, 0)
		out.Tests = append(out.Tests, Test{Var: flag, Val: 1})
	}
	return out
}

func (p *Projector) appendTests(to, tests []int32, keeps func(v int32) bool) []int32 {
	for _, test := range tests {
		if v := p.from.Tests[test].Var; keeps(v) {
			renumber(v, p.newVar, &p.vars)
			to = append(to, renumber(test, p.newTest, &p.tests))
		}
	}
	return to
}

// renumber returns the place of old in list, to which it adds it if need be.
func renumber(old int32, places []int32, list *[]int32) int32 {
	if places[old] < 0 {
		places[old], *list = int32(len(*list)), append(*list, old)
	}
	return places[old]
}

// flush gives out the variables and tests that have been numbered, and forgets them.
func (p *Projector) flush(out *Task, sub Subtask) {
	out.Tests = make([]Test, len(p.tests), len(p.tests)+len(sub.Visit))
	for i, old := range p.tests {
		test := p.from.Tests[old]
		test.Var = p.newVar[test.Var]
		out.Tests[i], p.newTest[old] = test, -1
	}
	n := len(p.vars)
	out.Vars, out.Start = make([]Var, n, n+len(sub.Visit)), make([]int32, n, n+len(sub.Visit))
	for i, old := range p.vars {
		out.Vars[i], out.Start[i], p.newVar[old] = p.from.Vars[old], sub.Start[old], -1
	}
	p.vars, p.tests = p.vars[:0], p.tests[:0]
}

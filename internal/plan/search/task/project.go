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

// Projector makes tasks of pieces of one, each in a time that depends only on the
// piece, and all in the same memory.
type Projector struct {
	from            *Task
	sub             Subtask
	out             Task
	newVar, newTest []int32 // -1 unless in out
	vars, tests     []int32 // those that are
	needs           []int32 // of all the actions of out
	effects         []Effect
}

// NewProjector returns a projector for t.
func NewProjector(t *Task) *Projector {
	return &Projector{from: t, newVar: filled(len(t.Vars), -1), newTest: filled(len(t.Tests), -1)}
}

// Project returns the piece as a task without a budget, which is valid until the
// next call. It is not linked, and its IDs are its indexes. It has the actions of
// the piece, and then a free one for each test to visit, which records that the
// test has passed.
func (p *Projector) Project(sub Subtask) *Task {
	p.reset(sub)
	out := &p.out
	for _, i := range sub.Actions {
		a, from := &p.from.Actions[i], len(p.effects)
		for _, e := range a.Effects {
			if sub.Keeps(e.Var) {
				e.Var = p.variable(e.Var)
				p.effects = append(p.effects, e)
			}
		}
		p.addAction(a.Needs, p.effects[from:], a.Cost)
	}
	out.Goal = p.appendTests(out.Goal, sub.Goal)
	for i := range sub.Visit {
		flag := int32(len(out.Vars))
		out.Vars, out.Start = append(out.Vars, Var{Size: 2}), append(out.Start, 0)
		out.Goal, out.Tests = append(out.Goal, int32(len(out.Tests))), append(out.Tests, Test{Var: flag, Val: 1})
		p.effects = append(p.effects, Effect{Var: flag, Val: 1})
		p.addAction(sub.Visit[i:i+1], p.effects[len(p.effects)-1:], 0)
	}
	return out
}

func (p *Projector) reset(sub Subtask) {
	for _, v := range p.vars {
		p.newVar[v] = -1
	}
	for _, test := range p.tests {
		p.newTest[test] = -1
	}
	p.sub, p.vars, p.tests, p.needs, p.effects = sub, p.vars[:0], p.tests[:0], p.needs[:0], p.effects[:0]
	old := &p.out
	p.out = Task{Vars: old.Vars[:0], Tests: old.Tests[:0], Actions: old.Actions[:0], Start: old.Start[:0], Goal: old.Goal[:0]}
}

func (p *Projector) addAction(needs []int32, effects []Effect, cost int64) {
	from := len(p.needs)
	p.needs = p.appendTests(p.needs, needs)
	p.out.Actions = append(p.out.Actions, Action{
		Needs: slices.Clip(p.needs[from:]), Effects: slices.Clip(effects), Cost: cost, ID: int32(len(p.out.Actions)),
	})
}

// appendTests appends the new numbers of those tests that are kept.
func (p *Projector) appendTests(to, tests []int32) []int32 {
	for _, i := range tests {
		test := p.from.Tests[i]
		if !p.sub.Keeps(test.Var) {
			continue
		}
		if p.newTest[i] < 0 {
			test.Var = p.variable(test.Var)
			p.newTest[i], p.tests, p.out.Tests = int32(len(p.out.Tests)), append(p.tests, i), append(p.out.Tests, test)
		}
		to = append(to, p.newTest[i])
	}
	return to
}

// variable returns the new number of v.
func (p *Projector) variable(v int32) int32 {
	if p.newVar[v] < 0 {
		p.newVar[v], p.vars = int32(len(p.out.Vars)), append(p.vars, v)
		p.out.Vars, p.out.Start = append(p.out.Vars, p.from.Vars[v]), append(p.out.Start, p.sub.Start[v])
	}
	return p.newVar[v]
}

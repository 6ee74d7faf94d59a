package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// problem is a request as a [task.Task], without its budget. The task's first
// variables, tests and actions are the planner's keys, tests and actions.
type problem struct {
	*request
	task *task.Task

	names    []string // of the keys, with those that only a goal mentions
	start    []value  // of the tested keys
	tests    []test   // the planner's, and then those of the goals
	tested   []bool   // by key
	counters map[int32]*counter
}

// newProblem builds the task. Of the actions that a plan may hold only once, it
// enforces that for those in single, which must be sorted.
func (r *request) newProblem(single []int32, soft [][]wish) *problem {
	p := &problem{request: r, task: &task.Task{}, tests: slices.Clip(r.tests), names: make([]string, len(r.keys))}
	for k := range r.keys {
		p.names[k] = r.keys[k].name
	}
	strangers := map[string]int32{}
	p.task.Goal = p.addWishes(r.goal, strangers)
	softTests := make([][]int32, len(soft))
	for i, wishes := range soft {
		softTests[i] = p.addWishes(wishes, strangers)
	}
	p.addVars()
	p.task.Tests = make([]task.Test, len(p.tests))
	for i := range p.tests {
		p.task.Tests[i] = p.resolve(&p.tests[i])
	}
	p.addActions()
	for _, a := range single {
		unused := p.addFlag()
		action := &p.task.Actions[a]
		action.Needs = append(action.Needs, unused)
		action.Effects = append(action.Effects, task.Effect{Var: p.task.Tests[unused].Var, Val: 1})
	}
	p.addSoftGoals(softTests)
	p.task.Link()
	return p
}

// addWishes adds a test for each wish, and a key for each stranger.
func (p *problem) addWishes(wishes []wish, strangers map[string]int32) []int32 {
	ids := make([]int32, len(wishes))
	p.tests = slices.Grow(p.tests, len(wishes))
	for i, w := range wishes {
		t := test{condition: w.condition, index: -1}
		var known bool
		if t.key, known = p.keyIndex[w.name]; known {
			t.index = p.keys[t.key].find(w.literal)
		} else if t.key, known = strangers[w.name]; !known {
			t.key = int32(len(p.names))
			strangers[w.name], p.names = t.key, append(p.names, w.name)
		}
		ids[i], p.tests = int32(len(p.tests)), append(p.tests, t)
	}
	return ids
}

// key returns what the actions say about key k.
func (p *problem) key(k int32) *key {
	if int(k) < len(p.keys) {
		return &p.keys[k]
	}
	return &key{name: p.names[k]}
}

// addVars gives each tested key its literals as values, and then its value at the
// start if that is none of them.
func (p *problem) addVars() {
	n := len(p.names)
	p.tested, p.start = make([]bool, n), make([]value, n)
	p.task.Vars, p.task.Start = make([]task.Var, n), make([]int32, n)
	for i := range p.tests {
		p.tested[p.tests[i].key] = true
	}
	for k := range int32(n) {
		v, key := &p.task.Vars[k], p.key(k)
		if v.Size = 1; !p.tested[k] {
			continue
		}
		p.start[k] = valueOf(p.state[key.name])
		if len(key.adds) > 0 {
			if p.counters == nil {
				p.counters = map[int32]*counter{}
			}
			p.counters[k] = p.newCounter(k)
			*v = p.counters[k].variable()
			continue
		}
		v.Size = int32(len(key.values))
		if p.task.Start[k] = key.find(p.start[k]); p.task.Start[k] < 0 {
			p.task.Start[k] = v.Size
			v.Size++
		}
	}
}

// resolve finds the values that pass a test.
func (p *problem) resolve(t *test) task.Test {
	v := p.task.Vars[t.key]
	if v.Counter != nil {
		return task.Test{Var: t.key, Set: p.counters[t.key].set(&t.condition)}
	}
	key := p.key(t.key)
	if t.predicate == nil && t.index >= 0 &&
		(!t.literal.zero() || p.start[t.key].kind != kindAbsent && key.find(value{}) < 0) {
		return task.Test{Var: t.key, Val: t.index}
	}
	has := make([]bool, v.Size)
	for i := range key.values {
		has[i] = t.holds(key.values[i].value)
	}
	has[p.task.Start[t.key]] = t.holds(p.start[t.key])
	return task.Test{Var: t.key, Set: &task.Set{Has: has}}
}

func (p *problem) addActions() {
	n := 0
	for i := range p.actions {
		n += len(p.actions[i].effects)
	}
	effects := make([]task.Effect, 0, n)
	p.task.Actions = make([]task.Action, len(p.actions))
	for i := range p.actions {
		effects = effects[len(effects):]
		for _, e := range p.actions[i].effects {
			if p.task.Vars[e.key].Counter != nil {
				effects = append(effects, p.counters[e.key].effect(e))
			} else if p.tested[e.key] {
				effects = append(effects, task.Effect{Var: e.key, Val: e.index})
			}
		}
		p.task.Actions[i] = task.Action{
			ID: int32(i), Needs: p.actions[i].needs, Effects: slices.Clip(effects), Cost: p.weights.units[i],
		}
	}
	for _, i := range p.excluded {
		p.task.Actions[i].Cost = task.Infinite
	}
}

// addFlag adds a variable that is 0 at the start and may become 1. It returns
// the test for 0; the test for 1 is the next.
func (p *problem) addFlag() (lowered int32) {
	t := p.task
	v := int32(len(t.Vars))
	t.Vars, t.Start = append(t.Vars, task.Var{Size: 2}), append(t.Start, 0)
	t.Tests = append(t.Tests, task.Test{Var: v}, task.Test{Var: v, Val: 1})
	return int32(len(t.Tests) - 2)
}

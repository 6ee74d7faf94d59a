package compile

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

// maxPairs bounds the predicates on a key times what actions do to it. Past that, its variable is wide.
const maxPairs = 1 << 18

// Problem is a request as a [task.Task], without its budget. The task's first
// variables, tests and actions are the domain's keys, tests and actions.
type Problem struct {
	*Request
	Task *task.Task

	Names    []string      // of the keys, with those that only a goal mentions
	Start    []value.Value // of the tested keys
	Tests    []Test        // the domain's, and then those of the goals
	tested   []bool        // by key
	Counters map[int32]*Counter
}

// NewProblem builds the task. Of the actions that a plan may hold only once, it
// enforces that for those in singleUse, which must be sorted.
func (r *Request) NewProblem(singleUse []int32, soft []SoftGoal) *Problem {
	p := &Problem{Request: r, Task: &task.Task{}, Tests: slices.Clip(r.Tests), Names: make([]string, len(r.Keys))}
	for k := range r.Keys {
		p.Names[k] = r.Keys[k].Name
	}
	goalOnlyKeys := map[string]int32{}
	p.Task.Goal = p.addSubgoals(r.Goal, goalOnlyKeys)
	softTests := make([][]int32, len(soft))
	for i, goal := range soft {
		softTests[i] = p.addSubgoals(goal.Subgoals, goalOnlyKeys)
	}
	p.addVars()
	p.Task.Tests = make([]task.Test, len(p.Tests))
	for i := range p.Tests {
		p.Task.Tests[i] = p.resolve(&p.Tests[i])
	}
	p.addActions()
	for _, a := range singleUse {
		unused := p.addFlag()
		for variant := range r.Variants(r.Actions[a].Name) {
			action := &p.Task.Actions[variant]
			action.Needs = append(action.Needs, unused)
			action.Effects = append(action.Effects, task.Effect{Var: p.Task.Tests[unused].Var, Val: 1})
		}
	}
	p.addSoftGoals(softTests)
	p.Task.Link()
	return p
}

// addSubgoals registers the goal's conditions, with keys that no action mentions.
func (p *Problem) addSubgoals(subgoals []Subgoal, goalOnlyKeys map[string]int32) []int32 {
	ids := make([]int32, len(subgoals))
	p.Tests = slices.Grow(p.Tests, len(subgoals))
	for i, g := range subgoals {
		t := Test{Condition: g.Condition, index: -1}
		if k, ok := p.keyIndex[g.Key]; ok {
			t.Key, t.index = k, p.Keys[k].find(g.Literal)
		} else if k, ok := goalOnlyKeys[g.Key]; ok {
			t.Key = k
		} else {
			t.Key = int32(len(p.Names))
			goalOnlyKeys[g.Key], p.Names = t.Key, append(p.Names, g.Key)
		}
		ids[i], p.Tests = int32(len(p.Tests)), append(p.Tests, t)
	}
	return ids
}

// Key returns what the actions say about key k.
func (p *Problem) Key(k int32) *Key {
	if int(k) < len(p.Keys) {
		return &p.Keys[k]
	}
	return &Key{Name: p.Names[k]}
}

// addVars gives each tested key its literals as values, and then its value at the
// start if that is none of them.
func (p *Problem) addVars() {
	n := len(p.Names)
	p.tested, p.Start = make([]bool, n), make([]value.Value, n)
	p.Task.Vars, p.Task.Start = make([]task.Var, n), make([]int32, n)
	for i := range p.Tests {
		p.tested[p.Tests[i].Key] = true
	}
	for k := range int32(n) {
		v, key := &p.Task.Vars[k], p.Key(k)
		if !p.tested[k] {
			v.Size = 1
			continue
		}
		p.Start[k] = p.State.Value(key.Name)
		wide := key.predicates*(len(key.Values)+len(key.Adds)) > cmp.Or(p.MaxPairs, maxPairs)
		if len(key.Adds) > 0 {
			if p.Counters == nil {
				p.Counters = map[int32]*Counter{}
			}
			p.Counters[k] = p.newCounter(k, wide)
			*v = p.Counters[k].variable()
			continue
		}
		v.Size, v.Wide = int32(len(key.Values)), wide
		p.Task.Start[k] = key.find(p.Start[k])
		if p.Task.Start[k] < 0 {
			p.Task.Start[k] = v.Size
			v.Size++
		}
	}
}

// resolve finds the values that pass a test.
func (p *Problem) resolve(t *Test) task.Test {
	v := p.Task.Vars[t.Key]
	if v.Counter != nil {
		return task.Test{Var: t.Key, Set: p.Counters[t.Key].set(&t.Condition)}
	}
	key := p.Key(t.Key)
	if t.Predicate == nil && t.index >= 0 &&
		(!t.Literal.Zero() || p.Start[t.Key].Kind != value.KindAbsent && key.find(value.Value{}) < 0) {
		return task.Test{Var: t.Key, Val: t.index}
	}
	if v.Wide {
		return task.Test{Var: t.Key, Set: &task.Set{Beyond: func(i int32) bool {
			if int(i) < len(key.Values) {
				return t.Holds(key.Values[i].Value)
			}
			return t.Holds(p.Start[t.Key])
		}}}
	}
	has := make([]bool, v.Size)
	for i := range key.Values {
		has[i] = t.Holds(key.Values[i].Value)
	}
	has[p.Task.Start[t.Key]] = t.Holds(p.Start[t.Key])
	return task.Test{Var: t.Key, Set: &task.Set{Has: has}}
}

func (p *Problem) addActions() {
	n := 0
	for i := range p.Actions {
		n += len(p.Actions[i].Effects)
	}
	effects := make([]task.Effect, 0, n)
	p.Task.Actions = make([]task.Action, len(p.Actions))
	for i := range p.Actions {
		effects = effects[len(effects):]
		for _, e := range p.Actions[i].Effects {
			if p.Task.Vars[e.Key].Counter != nil {
				effects = append(effects, p.Counters[e.Key].effect(e))
			} else if p.tested[e.Key] {
				effects = append(effects, task.Effect{Var: e.Key, Val: e.Index})
			}
		}
		p.Task.Actions[i] = task.Action{
			ID: int32(i), Needs: p.Actions[i].Needs, Effects: slices.Clip(effects), Cost: p.Weights.Units[i],
		}
	}
	for _, i := range p.Excluded {
		p.Task.Actions[i].Cost = task.Infinite
	}
}

// addFlag adds a variable that is 0 at the start and may become 1. It returns
// the test for 0; the test for 1 is the next.
func (p *Problem) addFlag() (unset int32) {
	t := p.Task
	v := int32(len(t.Vars))
	t.Vars, t.Start = append(t.Vars, task.Var{Size: 2}), append(t.Start, 0)
	t.Tests = append(t.Tests, task.Test{Var: v}, task.Test{Var: v, Val: 1})
	return int32(len(t.Tests) - 2)
}

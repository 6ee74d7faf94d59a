package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/search"
	"github.com/goapher/goapher/internal/search/task"
)

// tinyTests is the number of conditions that fit in a word, one bit for each.
const tinyTests = 64

// tinyForm is a small set of actions compiled for [search.TinyTask].
type tinyForm struct{ actions []search.TinyAction }

// newTinyForm returns nil unless the actions are few and test no sums.
func newTinyForm(p *Planner) *tinyForm {
	if len(p.actions) > search.TinyActions || len(p.tests) > tinyTests {
		return nil
	}
	f := &tinyForm{make([]search.TinyAction, len(p.actions))}
	for i, a := range p.actions {
		for _, t := range a.needs {
			f.actions[i].Needs |= 1 << t
		}
	}
	for i := range p.tests {
		if !p.wire(f.actions, &p.tests[i].condition, p.tests[i].key, 1<<i) {
			return nil
		}
	}
	return f
}

// wire makes the actions keep a bit up to date with a condition on key k. It
// reports false if effects alone do not say whether the condition holds.
func (p *Planner) wire(actions []search.TinyAction, c *condition, k int32, bit uint64) bool {
	key := &p.keys[k]
	if len(key.adds) > 0 {
		return false
	}
	for i := range actions {
		for _, e := range p.actions[i].effects {
			if e.key != k {
				continue
			}
			if actions[i].Clears |= bit; c.holds(key.values[e.index].value) {
				actions[i].Sets |= bit
			}
		}
	}
	return true
}

// planTiny is the short way for small tasks. It returns a plan, or says whether
// it has decided that there is none.
func (r *request) planTiny() (plan *Plan, decided bool) {
	if r.tiny == nil || len(r.soft) > 0 || !r.tuning.Uses(search.Tiny) {
		return nil, false
	}
	t, ok := r.searches.Get().(*search.TinyTask)
	if !ok {
		t = new(search.TinyTask)
	}
	defer r.searches.Put(t)
	if !r.loadTiny(t) {
		return nil, false
	}

	// It knows nothing of budgets and single uses, which seldom matter.
	result := t.Solve()
	if !result.Found() || len(r.repeated(result.Plan)) > 0 {
		return nil, !result.Found() && result.Proven()
	}
	plan = r.newPlan(result)
	if !plan.Uses.within(r.opts.Budget) || r.weights.blurred(plan.Objective) {
		return nil, false
	}
	return plan, true
}

func (r *request) loadTiny(t *search.TinyTask) bool {
	t.Actions, t.Start, t.Goal = append(t.Actions[:0], r.tiny.actions...), 0, 0
	for i := range t.Actions {
		t.Actions[i].Cost = r.weights.units[i]
	}
	for _, i := range r.excluded {
		t.Actions[i].Cost = task.Infinite
	}
	for k := range r.keys {
		if key := &r.keys[k]; len(key.tests) > 0 {
			v := valueOf(r.state[key.name])
			for _, i := range key.tests {
				if r.tests[i].holds(v) {
					t.Start |= 1 << i
				}
			}
		}
	}

	free := len(r.tests)
	for i := range r.goal {
		w := &r.goal[i]
		k, known := r.keyIndex[w.name]
		if known {
			tests := r.keys[k].tests
			if j := slices.IndexFunc(tests, func(j int32) bool { return r.tests[j].condition == w.condition }); j >= 0 {
				t.Goal |= 1 << tests[j]
				continue
			}
		}
		if free == tinyTests || known && !r.wire(t.Actions, &w.condition, k, 1<<free) {
			return false
		}
		if t.Goal |= 1 << free; w.holds(valueOf(r.state[w.name])) {
			t.Start |= 1 << free
		}
		free++
	}
	return true
}

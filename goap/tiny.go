package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// tinyForm is a small set of actions compiled for [search.TinyTask].
type tinyForm struct {
	actions []search.TinyAction
	tested  []int32 // the keys that actions test, but none adds to
	// A bit cannot follow a sum, so the search takes these tests to pass, and
	// its plan has to be checked.
	assumed uint64
}

// newTinyForm returns nil unless the actions and their conditions are few.
func newTinyForm(p *Planner) *tinyForm {
	if len(p.actions) > search.TinyActions || len(p.tests) > search.TinyTests {
		return nil
	}
	f := &tinyForm{actions: make([]search.TinyAction, len(p.actions))}
	for i, a := range p.actions {
		for _, t := range a.needs {
			f.actions[i].Needs |= 1 << t
		}
	}
	for i := range p.tests {
		if !p.wire(f.actions, &p.tests[i].condition, p.tests[i].key, 1<<i) {
			f.assumed |= 1 << i
		}
	}
	for k := range p.keys {
		if key := &p.keys[k]; len(key.tests) > 0 && len(key.adds) == 0 {
			f.tested = append(f.tested, int32(k))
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
	sums, ok := r.loadTiny(t)
	if !ok {
		return nil, false
	}

	// It knows nothing of sums, budgets and single uses. They can only rule
	// plans out, so a plan that they allow is still the cheapest.
	result := t.Solve()
	if !result.Proven() {
		r.tuning.Without |= search.Tiny
	}
	if !result.Found() {
		return nil, result.Proven()
	}
	if len(r.repeated(result.Plan)) > 0 || sums && !r.addsUp(result.Plan) {
		return nil, false
	}
	plan = r.newPlan(result)
	if !plan.Uses.within(r.opts.Budget) || r.weights.coarse(plan.Objective) {
		return nil, false
	}
	r.tuning.Note(search.Tiny)
	return plan, true
}

// loadTiny sets up t, and reports whether it leaves out conditions on sums.
func (r *request) loadTiny(t *search.TinyTask) (sums, ok bool) {
	t.Actions, t.Start, t.Goal = append(t.Actions[:0], r.tiny.actions...), r.tiny.assumed, 0
	for i := range t.Actions {
		t.Actions[i].Cost = r.weights.units[i]
	}
	for _, i := range r.excluded {
		t.Actions[i].Cost = task.Infinite
	}
	for _, k := range r.tiny.tested {
		v := valueOf(r.state[r.keys[k].name])
		for _, i := range r.keys[k].tests {
			if r.tests[i].holds(v) {
				t.Start |= 1 << i
			}
		}
	}

	sums, free := r.tiny.assumed != 0, len(r.tests)
	for i := range r.goal {
		w := &r.goal[i]
		k, known := r.keyIndex[w.name]
		if known && len(r.keys[k].adds) > 0 {
			sums = true
			continue
		}
		if known {
			tests := r.keys[k].tests
			if j := slices.IndexFunc(tests, func(j int32) bool { return r.tests[j].condition == w.condition }); j >= 0 {
				t.Goal |= 1 << tests[j]
				continue
			}
		}
		if free == search.TinyTests {
			return sums, false
		}
		if known {
			r.wire(t.Actions, &w.condition, k, 1<<free)
		}
		if t.Goal |= 1 << free; w.holds(valueOf(r.state[w.name])) {
			t.Start |= 1 << free
		}
		free++
	}
	return sums, true
}

// addsUp reports whether the steps and the goal find the sums that they need.
func (r *request) addsUp(steps []int32) bool {
	for k := range int32(len(r.keys)) {
		key := &r.keys[k]
		if len(key.adds) == 0 {
			continue
		}
		v := valueOf(r.state[key.name])
		for _, a := range steps {
			for _, i := range r.actions[a].needs {
				if r.tests[i].key == k && !r.tests[i].holds(v) {
					return false
				}
			}
			for _, e := range r.actions[a].effects {
				if e.key == k {
					v = key.after(e, v)
				}
			}
		}
		if slices.ContainsFunc(r.goal, func(w wish) bool { return w.name == key.name && !w.holds(v) }) {
			return false
		}
	}
	return true
}

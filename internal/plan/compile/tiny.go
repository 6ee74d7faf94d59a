package compile

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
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
func newTinyForm(d *Domain) *tinyForm {
	if len(d.Actions) > search.TinyActions || len(d.Tests) > search.TinyTests {
		return nil
	}
	f := &tinyForm{actions: make([]search.TinyAction, len(d.Actions))}
	for i, a := range d.Actions {
		for _, t := range a.Needs {
			f.actions[i].Needs |= 1 << t
		}
	}
	for i := range d.Tests {
		if !d.trackBit(f.actions, &d.Tests[i].Condition, d.Tests[i].Key, 1<<i) {
			f.assumed |= 1 << i
		}
	}
	for k := range d.Keys {
		if key := &d.Keys[k]; len(key.Tests) > 0 && len(key.Adds) == 0 {
			f.tested = append(f.tested, int32(k))
		}
	}
	return f
}

// trackBit makes the actions keep a bit up to date with a condition on key k. It
// reports false if effects alone do not say whether the condition holds.
func (d *Domain) trackBit(actions []search.TinyAction, c *value.Condition, k int32, bit uint64) bool {
	key := &d.Keys[k]
	if len(key.Adds) > 0 {
		return false
	}
	for i := range actions {
		for _, e := range d.Actions[i].Effects {
			if e.Key != k {
				continue
			}
			actions[i].Clears |= bit
			if c.Holds(key.Values[e.Index].Value) {
				actions[i].Sets |= bit
			}
		}
	}
	return true
}

// FitsTiny reports whether the request may be small enough for [Request.LoadTiny].
func (r *Request) FitsTiny() bool { return r.tiny != nil && len(r.Soft) == 0 }

// LoadTiny sets up t, if the goal fits too. It reports whether it leaves out conditions on sums.
func (r *Request) LoadTiny(t *search.TinyTask) (sums, ok bool) {
	t.Actions, t.Start, t.Goal = append(t.Actions[:0], r.tiny.actions...), r.tiny.assumed, 0
	for i := range t.Actions {
		t.Actions[i].Cost = r.Weights.Units[i]
	}
	for _, i := range r.Excluded {
		t.Actions[i].Cost = task.Infinite
	}
	for _, k := range r.tiny.tested {
		v := r.State.Value(r.Keys[k].Name)
		for _, i := range r.Keys[k].Tests {
			if r.Tests[i].Holds(v) {
				t.Start |= 1 << i
			}
		}
	}

	sums, free := r.tiny.assumed != 0, len(r.Tests)
	for i := range r.Goal {
		g := &r.Goal[i]
		k, known := r.keyIndex[g.Key]
		if known && len(r.Keys[k].Adds) > 0 {
			sums = true
			continue
		}
		if known {
			tests := r.Keys[k].Tests
			if j := slices.IndexFunc(tests, func(j int32) bool { return r.Tests[j].Condition == g.Condition }); j >= 0 {
				t.Goal |= 1 << tests[j]
				continue
			}
		}
		if free == search.TinyTests {
			return sums, false
		}
		if known {
			r.trackBit(t.Actions, &g.Condition, k, 1<<free)
		}
		t.Goal |= 1 << free
		if g.Holds(r.State.Value(g.Key)) {
			t.Start |= 1 << free
		}
		free++
	}
	return sums, true
}

// SumsHold reports whether the steps and the goal find the sums that they need.
func (r *Request) SumsHold(steps []int32) bool {
	for k := range int32(len(r.Keys)) {
		key := &r.Keys[k]
		if len(key.Adds) == 0 {
			continue
		}
		v := r.State.Value(key.Name)
		for _, a := range steps {
			for _, i := range r.Actions[a].Needs {
				if r.Tests[i].Key == k && !r.Tests[i].Holds(v) {
					return false
				}
			}
			for _, e := range r.Actions[a].Effects {
				if e.Key == k {
					v = key.after(e, v)
				}
			}
		}
		if slices.ContainsFunc(r.Goal, func(g Subgoal) bool { return g.Key == key.Name && !g.Holds(v) }) {
			return false
		}
	}
	return true
}

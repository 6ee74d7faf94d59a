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
	tested  []int32 // the keys that actions test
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
		d.trackBit(f.actions, &d.Tests[i].Condition, d.Tests[i].Key, 1<<i)
	}
	for k := range d.Keys {
		if len(d.Keys[k].Tests) > 0 {
			f.tested = append(f.tested, int32(k))
		}
	}
	return f
}

// trackBit makes the actions keep a bit up to date with a condition on key k.
func (d *Domain) trackBit(actions []search.TinyAction, c *value.Condition, k int32, bit uint64) {
	key := &d.Keys[k]
	for i := range actions {
		for _, e := range d.Actions[i].Effects {
			if e.Key != k {
				continue
			}
			actions[i].Clears |= bit
			if len(key.Adds) > 0 {
				actions[i].Sums |= bit
			}
			if len(key.Adds) > 0 || c.Holds(key.Values[e.Index].Value) {
				actions[i].Sets |= bit
			}
		}
	}
}

// Tiny is a request as a [search.TinyTask]. It can be loaded again, and then allocates nothing.
type Tiny struct {
	search.TinyTask
	domain *Domain
	// conditions holds that of each bit, up to free.
	conditions [search.TinyTests]*value.Condition
	free       int
	sums       []sum
}

// FitsTiny reports whether the request may be small enough for [Tiny.Load].
func (r *Request) FitsTiny() bool { return r.tiny != nil }

// Load sets t up for a request, and reports whether its goals and its sums fit too.
func (t *Tiny) Load(r *Request) bool {
	t.Actions, t.Soft, t.Start, t.Adder = append(t.Actions[:0], r.tiny.actions...), t.Soft[:0], 0, nil
	t.domain, t.sums, t.free = r.Domain, t.sums[:0], len(r.Tests)
	for i := range t.Actions {
		t.Actions[i].Cost = r.Weights.Units[i]
	}
	for _, i := range r.Excluded {
		t.Actions[i].Cost = task.Infinite
	}
	for _, k := range r.tiny.tested {
		v := r.State.Value(r.Keys[k].Name)
		for _, i := range r.Keys[k].Tests {
			t.setBit(int(i), &r.Tests[i].Condition, k, v)
		}
	}
	var fits bool
	t.Goal, fits = t.bitsOf(r, r.Goal)
	for i := 0; fits && i < len(r.Soft); i++ {
		soft := search.TinySoftGoal{Weight: r.Weights.Units[len(r.Actions)+i]}
		soft.Tests, fits = t.bitsOf(r, r.Soft[i].Subgoals)
		t.Soft = append(t.Soft, soft)
	}
	return fits && t.startSums()
}

// bitsOf returns the bits of a goal, which it adds where no action has the same condition.
func (t *Tiny) bitsOf(r *Request, goal []Subgoal) (bits uint64, fits bool) {
	for i := range goal {
		g := &goal[i]
		k, known := r.keyIndex[g.Key]
		if known {
			tests := r.Keys[k].Tests
			if j := slices.IndexFunc(tests, func(j int32) bool { return r.Tests[j].Condition == g.Condition }); j >= 0 {
				bits |= 1 << tests[j]
				continue
			}
		}
		if t.free == search.TinyTests {
			return 0, false
		}
		if known {
			r.trackBit(t.Actions, &g.Condition, k, 1<<t.free)
		} else {
			k = -1
		}
		t.setBit(t.free, &g.Condition, k, r.State.Value(g.Key))
		bits |= 1 << t.free
		t.free++
	}
	return bits, true
}

// setBit gives a bit its condition, on a key that has a value at the start. The key is -1 if no action knows it.
func (t *Tiny) setBit(bit int, c *value.Condition, k int32, start value.Value) {
	if c.Holds(start) {
		t.Start |= 1 << bit
	}
	if k >= 0 && len(t.domain.Keys[k].Adds) > 0 {
		t.conditions[bit] = c
		t.sumOf(k, start).tests |= 1 << bit
	}
}

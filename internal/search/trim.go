package search

import (
	"slices"

	"github.com/goapher/goapher/internal/search/task"
)

// The time that trim takes over a very long plan is bounded, and more tightly
// once the meter has halted.
const (
	trimWork       = 1 << 30
	haltedTrimWork = 1 << 23
)

// trim removes from r's plan the steps that it can do without. A cheapest plan
// can only have such steps among its free ones.
func (s *solver) trim(t *task.Task, r *Result) {
	if !r.Found() {
		r.Plan = nil
		return
	}
	// Put off, a closing step cannot make an earlier one look needed.
	closing := func(a int32) bool { return t.Actions[a].Closing }
	if slices.ContainsFunc(r.Plan, closing) {
		last := slices.DeleteFunc(slices.Clone(r.Plan), func(a int32) bool { return !closing(a) })
		r.Plan = append(slices.DeleteFunc(r.Plan, closing), last...)
	}
	proven, began := r.Proven(), s.meter.Spent
	inTime := func() bool { return s.meter.Spent < began+haltedTrimWork || s.meter.Before(began+trimWork) }
	var before, state, rest []int32
	for again := true; again; {
		again = false
		before = append(before[:0], t.Start...)
		for i := 0; i < len(r.Plan) && inTime(); {
			a := &t.Actions[r.Plan[i]]
			if !proven || a.Cost == 0 {
				state = append(state[:0], before...)
				rest = runnable(t, r.Plan[i+1:], state, rest[:0])
				s.meter.Spend(len(state) + 10*(len(r.Plan)-i))
				if t.Holds(t.Goal, state) {
					r.Plan, again = slices.Replace(r.Plan, i, len(r.Plan), rest...), true
					continue
				}
			}
			a.Apply(before)
			i++
		}
	}
	r.Cost = 0
	for _, a := range r.Plan {
		r.Cost += t.Actions[a].Cost
	}
	r.Bound = min(r.Bound, r.Cost)
}

// runnable applies to state those of the steps that can run, and appends them
// to out.
func runnable(t *task.Task, steps, state, out []int32) []int32 {
	for _, i := range steps {
		if a := &t.Actions[i]; t.Holds(a.Needs, state) {
			a.Apply(state)
			out = append(out, i)
		}
	}
	return out
}

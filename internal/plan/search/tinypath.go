package search

import "slices"

// path returns the plan that ends in n, without steps that it can spare at that cost. Those are free, or just pay for
// a soft goal.
func (t *TinyTask) path(n tinyNode, cost int64) []int32 {
	t.plan = t.plan[:0]
	for ; n.parent != 0; n = t.nodes[n.parent] {
		t.plan = append(t.plan, t.ids[n.action])
	}
	slices.Reverse(t.plan)
	for i := 0; i < len(t.plan); i++ {
		if (t.Actions[t.plan[i]].Cost == 0 || len(t.Soft) > 0) && t.skip(i, cost) {
			i = -1
		}
	}
	return t.plan
}

// skip removes a step, and those that then cannot run, if the rest is a plan of no more cost.
func (t *TinyTask) skip(step int, cost int64) bool {
	state := TinyState{Tests: t.Start}
	t.rest = t.rest[:0]
	for i, id := range t.plan {
		a := &t.Actions[id]
		if i == step || a.Needs&^state.Tests != 0 {
			continue
		}
		state.Tests, t.rest, cost = state.Tests&^a.Clears|a.Sets, append(t.rest, id), cost-a.Cost
		if a.Sums != 0 {
			var ok bool
			if state, ok = t.Adder.Add(state, id, t.relevant); !ok {
				return false
			}
		}
	}
	if t.finalCost(state.Tests) > cost {
		return false
	}
	t.plan, t.rest = t.rest, t.plan
	return true
}

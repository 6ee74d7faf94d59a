package search

// Under a budget, a state of a tiny search has a node for each way to it that no
// earlier one beats in cost and in every resource.

// affords reports whether a node can pay for one of the useful actions. If so,
// t.left ends with a row for the child, after those of the nodes so far.
func (t *TinyTask) affords(node uint16, action int) bool {
	width := len(t.budget)
	t.left = t.left[:len(t.nodes)*width]
	for r, amount := range t.uses[t.ids[action]] {
		left := t.left[int(node)*width+r] - amount
		if left < 0 {
			return false
		}
		t.left = append(t.left, left)
	}
	return true
}

// labelSlot returns the slot of a node that is as good as the child which has
// just been afforded, or else an empty one.
func (t *TinyTask) labelSlot(state TinyState, cost int64) *uint16 {
	width := len(t.budget)
	own := t.left[len(t.left)-width:]
	for i := state.hash(); ; i++ {
		slot := &t.slots[i&(len(t.slots)-1)]
		other := &t.nodes[*slot]
		asGood := other.TinyState == state && other.cost <= cost
		for r, left := range own {
			asGood = asGood && t.left[int(*slot)*width+r] >= left
		}
		if *slot == 0 || asGood {
			return slot
		}
	}
}

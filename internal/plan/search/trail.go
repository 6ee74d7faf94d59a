package search

// A trail holds the nodes of a search that proves nothing, with one path to each. A node's extra words begin with what
// that path uses of the budget.
type trail struct {
	*searchContext
	nodes        *store
	packed, next []uint64
	state        []int32
}

// root is the node of the start.
const root = 0

func newTrail(c *searchContext, extra int) trail {
	t := trail{
		searchContext: c, nodes: newStore(c.space.words, len(c.task.Budget)+extra, c.meter),
		packed: make([]uint64, c.space.words), next: make([]uint64, c.space.words), state: make([]int32, len(c.task.Vars)),
	}
	c.space.pack(c.task.Start, t.packed)
	t.nodes.intern(t.packed)
	t.nodes.at(root).setPath(0, noNode, 0)
	return t
}

// load sets packed and state to those of a node.
func (t *trail) load(id int32) {
	copy(t.packed, t.nodes.state(t.nodes.at(id)))
	t.space.unpack(t.packed, t.state)
	t.meter.Spend(2 * len(t.state))
}

// applicable appends to out[:0] the actions that can run in the state that is loaded.
func (t *trail) applicable(out []int32) []int32 {
	out, tried := t.space.applicable(t.packed, t.state, out)
	t.meter.Spend(4 * tried)
	return out
}

// admit returns the node that an action leads to from the one in packed, if that is new, or may be reopened and is now
// reached more cheaply. It inherits its parent's extra words. A plan that it completes is offered, and gets no node.
func (t *trail) admit(parent, a int32, reopens func(id int32) bool) (id int32, ok bool) {
	action, from := &t.task.Actions[a], t.nodes.at(parent)
	t.meter.Spend(50 + 4*len(t.next))
	for r, limit := range t.task.Budget {
		if int64(t.nodes.extra(from)[r])+action.Uses[r] > limit {
			return 0, false
		}
	}
	cost := from.cost() + action.Cost
	if cost >= t.best.Cost {
		return 0, false
	}
	t.space.apply(a, t.packed, t.next)
	if t.space.allows(&t.space.goal, t.next) {
		t.best.offer(t.task, append(t.nodes.path(parent), a))
		return 0, false
	}
	id, added := t.nodes.intern(t.next)
	n := t.nodes.at(id)
	if !added && (cost >= n.cost() || !reopens(id)) {
		return 0, false
	}
	n.setPath(cost, parent, a)
	copy(t.nodes.extra(n), t.nodes.extra(t.nodes.at(parent)))
	for r := range t.task.Budget {
		t.nodes.extra(n)[r] += uint64(action.Uses[r])
	}
	return id, true
}

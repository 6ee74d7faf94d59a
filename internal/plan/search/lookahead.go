package search

// lookAhead takes from a node as many steps of its relaxed plan as really can
// run, and favours the node where that ends (Vidal, 2004). A long plan then needs
// far fewer estimates than it has steps.
func (g *greedy) lookAhead(from int32, h int64) {
	at, left, rest := from, h, g.relaxed
	for before := len(rest) + 1; len(rest) < before; {
		before = len(rest)
		g.meter.Spend(4 * before)
		stuck := rest[:0]
		for _, a := range rest {
			if !g.space.allows(&g.space.rules[a], g.packed) {
				stuck = append(stuck, a)
				continue
			}
			g.meter.Spend(50 + 8*len(g.next))
			cost := g.nodes.at(at).cost() + g.task.Actions[a].Cost
			if child, ok := g.admit(at, a, cost); ok {
				g.all.push(g.rank(cost, h), item{node: child})
				at, left = child, left-g.lengths[a]
				copy(g.packed, g.next)
			}
		}
		rest = stuck
	}
	if at != from {
		g.preferred.push(g.rank(g.nodes.at(at).cost(), left), item{node: at})
		copy(g.packed, g.nodes.state(g.nodes.at(from)))
	}
}

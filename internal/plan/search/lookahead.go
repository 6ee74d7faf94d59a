package search

import "slices"

// lookAhead takes from a node as many steps of its relaxed plan as really can run, and favours the node where that ends
// (Vidal, 2004). A long plan then needs far fewer estimates than it has steps.
func (g *guided) lookAhead(from int32, h int64) {
	at, left, rest := from, h, g.plan
	take := func(a int32) bool {
		if !g.space.allows(&g.space.rules[a], g.packed) {
			return false
		}
		if child, ok := g.step(at, a); ok {
			g.queues[byPlan].push(rank{h, int64(child)}, item{child, itself})
			at, left = child, left-g.lengths[a]
		}
		return true
	}
	for before := len(rest) + 1; len(rest) < before; {
		before = len(rest)
		g.meter.Spend(4 * before)
		rest = slices.DeleteFunc(rest, take)
	}
	if at != from {
		g.queues[byPlanSuggested].push(rank{left, 0}, item{at, itself})
	}
}

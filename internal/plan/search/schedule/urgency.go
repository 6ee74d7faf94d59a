package schedule

import (
	"cmp"
	"math"
	"slices"
)

// byUrgency lists the steps by falling level, so that an item does not begin, and
// hold a slot, only to wait for a prerequisite. An item that has all it needs by
// its most urgent step is done in one piece.
func (g *graph) byUrgency() []int32 {
	levels := g.levels()
	top, supplied := make([]int32, g.factoring.Count), make([]int32, g.factoring.Count)
	for step, level := range levels {
		factor := g.factorOf(int32(step))
		top[factor] = max(top[factor], level)
	}
	fill(supplied, math.MaxInt32) // the level of the last prerequisite
	for _, e := range g.edges {
		if factor := g.factorOf(e.to); e.prerequisite {
			supplied[factor] = min(supplied[factor], levels[e.from])
		}
	}
	list := make([]int32, len(g.steps))
	for step := range int32(len(list)) {
		list[step] = step
		if factor := g.factorOf(step); supplied[factor] > top[factor] {
			levels[step] = top[factor]
		}
	}
	slices.SortStableFunc(list, func(a, b int32) int { return cmp.Compare(levels[b], levels[a]) })
	return list
}

// levels returns for each step the most prerequisite edges on a path from it.
func (g *graph) levels() []int32 {
	levels, seen := make([]int32, len(g.steps)), make([]bool, len(g.steps))
	var visit func(step int32) int32
	visit = func(step int32) int32 {
		if seen[step] {
			return levels[step]
		}
		seen[step] = true
		for _, i := range g.outgoing.At(step) {
			level := visit(g.edges[i].to)
			if g.edges[i].prerequisite {
				level++
			}
			levels[step] = max(levels[step], level)
		}
		return levels[step]
	}
	for step := range int32(len(g.steps)) {
		visit(step)
	}
	return levels
}

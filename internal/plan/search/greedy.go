package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// greedy looks for a good plan by the heuristic of the proof alone, and proves nothing. That takes a few look-ups where a
// relaxed plan takes a pass over the task, so it gets far in puzzles, and it sees how far a counter has to go.
type greedy struct {
	trail
	// weight, in quarters, is that of the estimate against the cost so far. 0 ignores that cost.
	weight   int64
	open     *openList
	visited  []bool
	children []int32
}

// Where a node has many children, the first that is as good as the heuristic allows
// will do. The node then waits, with a note, in case the rest are needed.
const (
	manyChildren = 32
	noteRest     = 1
)

func newGreedy(c *searchContext, weight int64) *greedy {
	g := &greedy{trail: newTrail(c, 0), weight: weight, open: newOpenList(c.meter), visited: []bool{false}}
	g.open.push(rank{}, item{node: root})
	return g
}

func (g *greedy) advance() (more bool) {
	if g.open.empty() {
		return false
	}
	if r, it := g.open.pop(); !g.visited[it.node] || it.note == noteRest {
		g.visited[it.node] = true
		g.expand(r, it)
	}
	return true
}

func (g *greedy) expand(at rank, it item) {
	g.load(it.node)
	h := g.heuristic.estimate(g.state)
	if h >= task.Infinite {
		return
	}
	*g.expanded++
	g.children = g.applicable(g.children)
	for _, a := range slices.Backward(g.children) {
		action := &g.task.Actions[a]
		child, ok := g.admit(it.node, a, func(id int32) bool { return !g.visited[id] })
		if !ok {
			continue
		}
		if int(child) == len(g.visited) {
			g.visited = append(g.visited, false)
		}
		cost, left := g.nodes.at(child).cost(), g.heuristic.estimateAfter(g.state, action)
		if cost+left >= g.best.Cost {
			continue
		}
		g.open.push(weighted(g.weight, cost, left), item{node: child})
		if len(g.children) > manyChildren && it.note != noteRest && left < h && left+action.Cost == h {
			g.open.push(at, item{it.node, noteRest})
			break
		}
	}
}

// weighted ranks a node by its cost and its estimate, which has a weight in quarters. With 0, the cost only breaks ties.
func weighted(weight, cost, left int64) rank {
	if weight == 0 {
		return rank{left, cost}
	}
	return rank{cost + left/4*weight + left%4*weight/4, left}
}

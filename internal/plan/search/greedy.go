package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// greedy looks for a good plan, and proves nothing. It is a best-first search,
// on the heuristic alone or on relaxed plans. Those are slow, so a node gets one only
// when its turn comes, and the nodes that it suggests get a second, preferred queue.
type greedy struct {
	*searchContext
	greedyConfig
	lengths []int64 // costs, raised so that no step looks free

	nodes          *store
	all, preferred *openList
	visited        []bool

	packed, next             []uint64
	state, children, relaxed []int32
	suggested                []bool
}

// Where a node has many children, the first that is as good as the heuristic allows
// will do. The node then waits, with a note, in case the rest are needed.
const (
	manyChildren = 32
	noteRest     = 1
)

// boost is the number of turns that the preferred queue gets upon progress.
const boost = 1000

func (g *greedy) run(limit int64) {
	g.nodes, g.visited = newStore(g.space.words, len(g.task.Budget), g.meter), append(g.visited[:0], false)
	g.all, g.preferred = newOpenList(g.meter), newOpenList(g.meter)
	g.space.pack(g.task.Start, g.packed)
	root, _ := g.nodes.intern(g.packed)
	g.nodes.at(root).setPath(0, noNode, 0)
	g.all.push(rank{}, item{node: root})

	nearest, favour, known := task.Infinite, 0, g.best.Cost
	progressed := g.meter.Spent
	for !g.all.empty() && g.best.Cost == known && g.meter.Before(min(limit, progressed+g.patience)) {
		queue := g.all
		if favour >= 0 && !g.preferred.empty() {
			queue, favour = g.preferred, favour-1
		} else {
			favour = max(favour, 0)
		}
		if r, it := queue.pop(); !g.visited[it.node] || it.note == noteRest {
			g.visited[it.node] = true
			if h := g.expand(r, it); h < nearest {
				nearest, favour, progressed = h, min(favour, boost)+boost, g.meter.Spent
			}
		}
	}
}

// expand opens the children of a node, and returns its estimate.
func (g *greedy) expand(at rank, it item) (h int64) {
	id := it.node
	copy(g.packed, g.nodes.state(g.nodes.at(id)))
	g.space.unpack(g.packed, g.state)
	h = g.estimate()
	if h >= task.Infinite {
		return h
	}

	*g.expanded++
	var tried int
	g.children, tried = g.space.applicable(g.packed, g.state, g.children)
	g.meter.Spend(4*tried + 2*len(g.state))
	if g.lookahead {
		g.lookAhead(id, h)
	}
	for _, a := range slices.Backward(g.children) {
		g.meter.Spend(50 + 4*len(g.next))
		cost := g.nodes.at(id).cost() + g.task.Actions[a].Cost
		child, ok := g.admit(id, a, cost)
		if !ok {
			continue
		}
		left := g.heuristic.estimateAfter(g.state, &g.task.Actions[a])
		if cost+left >= g.best.Cost {
			continue
		}
		if g.graph != nil {
			left = h
		}
		r := g.rank(cost, left)
		g.all.push(r, item{node: child})
		if g.suggested[a] {
			g.preferred.push(r, item{node: child})
		}
		if len(g.children) > manyChildren && it.note != noteRest && left < h && left+g.task.Actions[a].Cost == h {
			g.all.push(at, item{id, noteRest})
			break
		}
	}
	return h
}

func (g *greedy) rank(cost, left int64) rank {
	if g.weight == 0 {
		return rank{left, cost}
	}
	return rank{cost + left/4*g.weight + left%4*g.weight/4, left}
}

// estimate rates g.state, and notes the actions that it suggests.
func (g *greedy) estimate() int64 {
	bound := g.heuristic.estimate(g.state)
	if g.graph == nil || bound >= task.Infinite {
		return bound
	}
	var solvable bool
	g.relaxed, solvable = g.graph.Plan(g.state, g.task.Goal, g.lengths, g.relaxed)
	if !solvable {
		return task.Infinite
	}
	clear(g.suggested)
	var length int64
	for _, a := range g.relaxed {
		length += g.lengths[a]
		g.suggested[a] = true
	}
	return max(bound, length)
}

// admit adds the node that action a leads to, if it is new and worth opening.
func (g *greedy) admit(parent, a int32, cost int64) (id int32, ok bool) {
	uses, used := g.task.Actions[a].Uses, g.nodes.extra(g.nodes.at(parent))
	for r, limit := range g.task.Budget {
		if int64(used[r])+uses[r] > limit {
			return 0, false
		}
	}
	if cost >= g.best.Cost {
		return 0, false
	}
	g.space.apply(a, g.packed, g.next)
	if g.space.allows(&g.space.goal, g.next) {
		g.best.offer(g.task, append(g.nodes.path(parent), a))
		return 0, false
	}
	id, added := g.nodes.intern(g.next)
	if added {
		g.visited = append(g.visited, false)
	} else if g.visited[id] || cost >= g.nodes.at(id).cost() {
		return 0, false
	}
	n := g.nodes.at(id)
	n.setPath(cost, parent, a)
	for r := range used {
		g.nodes.extra(n)[r] = used[r] + uint64(uses[r])
	}
	return id, true
}

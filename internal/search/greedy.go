package search

import (
	"slices"

	"github.com/goapher/goapher/internal/search/relax"
	"github.com/goapher/goapher/internal/search/task"
)

// greedy looks for a good plan, and proves nothing. It is a best-first search on
// relaxed plans. A node is estimated only when its turn comes, and those that
// the relaxed plan of their parent suggests get a second, favoured queue.
type greedy struct {
	*expedition
	graph   *relax.Graph
	lengths []int64 // costs, raised so that no step looks free
	weight  int64   // of the estimate against the cost so far; 0 ignores that cost

	nodes        *store
	all, helpful *openList
	visited      []bool

	packed, next             []uint64
	state, children, relaxed []int32
	suggested                []bool
}

// boost is the number of turns that the favoured queue gets upon progress.
const boost = 1000

// findPlans runs ever less greedy searches, until the meter has spent limit.
func (e *expedition) findPlans(limit int64) {
	g := &greedy{
		expedition: e, graph: relax.New(e.task, e.meter), lengths: e.task.Costs(),
		packed: make([]uint64, e.space.words), next: make([]uint64, e.space.words),
		state: make([]int32, len(e.task.Vars)), suggested: make([]bool, len(e.task.Actions)),
	}
	var sum int64
	for _, cost := range g.lengths {
		sum += cost
	}
	mean := sum / int64(len(g.lengths))
	for _, g.weight = range []int64{0, 3, 2} {
		for a := range g.lengths {
			g.lengths[a] = e.task.Actions[a].Cost + 1
			if g.weight == 0 {
				g.lengths[a] += mean
			}
		}
		held := e.meter.Bytes
		g.run(limit)
		e.meter.Bytes = held
		if g.weight == 0 && e.best.Found() {
			limit = e.meter.Spent + (limit-e.meter.Spent)/3
		}
	}
}

func (g *greedy) run(limit int64) {
	g.nodes, g.visited = newStore(g.space.words, len(g.task.Budget), g.meter), append(g.visited[:0], false)
	g.all, g.helpful = newOpenList(g.meter), newOpenList(g.meter)
	g.space.pack(g.task.Start, g.packed)
	root, _ := g.nodes.intern(g.packed)
	g.nodes.at(root).setPath(0, noNode, 0)
	g.all.push(rank{}, item{node: root})

	nearest, favour, known := task.Infinite, 0, g.best.Cost
	for !g.all.empty() && g.best.Cost == known && g.meter.Before(limit) {
		queue := g.all
		if favour >= 0 && !g.helpful.empty() {
			queue, favour = g.helpful, favour-1
		} else {
			favour = max(favour, 0)
		}
		if _, it := queue.pop(); !g.visited[it.node] {
			g.visited[it.node] = true
			if h := g.expand(it.node); h < nearest {
				nearest, favour = h, min(favour, boost)+boost
			}
		}
	}
}

// expand opens the children of a node, and returns its estimate.
func (g *greedy) expand(id int32) (h int64) {
	copy(g.packed, g.nodes.state(g.nodes.at(id)))
	g.space.unpack(g.packed, g.state)
	var solvable bool
	if g.relaxed, solvable = g.graph.Plan(g.state, g.task.Goal, g.lengths, g.relaxed); !solvable {
		return task.Infinite
	}
	clear(g.suggested)
	for _, a := range g.relaxed {
		h += g.lengths[a]
		g.suggested[a] = true
	}
	if h = max(h, g.guide.estimate(g.state)); h >= task.Infinite {
		return h
	}

	*g.expanded++
	var tried int
	g.children, tried = g.space.applicable(g.packed, g.state, g.children)
	g.meter.Spend(4*tried + 50*len(g.children))
	for _, a := range slices.Backward(g.children) {
		cost := g.nodes.at(id).cost() + g.task.Actions[a].Cost
		child, ok := g.admit(id, a, cost)
		if !ok {
			continue
		}
		r := rank{h, cost}
		if g.weight > 0 {
			r = rank{cost + g.weight*h, h}
		}
		if g.all.push(r, item{node: child}); g.suggested[a] {
			g.helpful.push(r, item{node: child})
		}
	}
	return h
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

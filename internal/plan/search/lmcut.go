package search

import (
	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// memoryWords bounds the landmarks that an lmCut remembers.
const memoryWords = 1 << 21

// lmCut estimates nodes with LM-cut. A node inherits the landmarks of its
// parent that its action is not in, so that few cuts are left to find, and has a
// good bound even before any are.
type lmCut struct {
	task          *task.Task
	meter         *work.Meter
	graph         *relax.Graph
	costs         []int64
	costFunctions []costFunction // for the budget

	// The landmarks of recent nodes are spans of memory.
	memory relax.Landmarks
	spans  map[int32]span

	scratch relax.Landmarks
	total   int64   // of the shares of the recalled node
	shared  []int64 // by action: the shares of that node's landmarks that it is in
}

type span struct{ from, to int32 }

func newLMCut(t *task.Task, prices []price, meter *work.Meter) *lmCut {
	c := &lmCut{
		task: t, meter: meter, graph: relax.New(t, meter), costs: t.Costs(),
		spans: map[int32]span{}, shared: make([]int64, len(t.Actions)),
	}
	for _, p := range prices {
		c.costFunctions = append(c.costFunctions, p.costFunction(t))
	}
	return c
}

// afresh forgets the nodes, for another search. It accepts nil.
func (c *lmCut) afresh() *lmCut {
	if c != nil {
		c.memory = c.memory[:0]
		clear(c.spans)
	}
	return c
}

// estimate returns a lower bound for a node, or task.Infinite if no plan from it
// fits in the given cost and budget.
func (c *lmCut) estimate(id int32, n node, state []int32, room int64, budget []int64) (h int64) {
	for _, g := range c.costFunctions {
		room := g.room(room, budget)
		h, c.scratch = c.graph.Cut(state, c.task.Goal, g.weights, c.scratch[:0], room)
		if h > room {
			return task.Infinite
		}
	}
	c.scratch = c.landmarks(n.parent()).After(n.action(), c.scratch[:0])
	h, c.scratch = c.graph.Cut(state, c.task.Goal, c.costs, c.scratch, room)
	if h <= room {
		c.remember(id, c.scratch)
	}
	return h
}

func (c *lmCut) landmarks(id int32) relax.Landmarks {
	s := c.spans[id]
	return c.memory[s.from:s.to]
}

func (c *lmCut) remember(id int32, landmarks relax.Landmarks) {
	if full := len(c.memory) == cap(c.memory) || len(c.memory)+len(landmarks) > cap(c.memory); full &&
		(len(c.memory) > memoryWords || int64(16*len(c.memory)) > c.meter.Room()) {
		c.memory = c.memory[:0]
		clear(c.spans)
	}
	from, before := len(c.memory), cap(c.memory)
	c.memory = append(c.memory, landmarks...)
	c.spans[id] = span{int32(from), int32(len(c.memory))}
	c.meter.Hold(8 * (cap(c.memory) - before))
	c.meter.Spend(100 + 2*len(landmarks))
}

// recall prepares for calls of after on the children of a node.
func (c *lmCut) recall(id int32) {
	clear(c.shared)
	c.total = 0
	landmarks := c.landmarks(id)
	for share, actions := range landmarks.All() {
		c.total += share
		for _, a := range actions {
			c.shared[a] += share
		}
	}
	c.meter.Spend(len(c.shared)/8 + len(landmarks))
}

// after returns a lower bound for the child that action a leads to.
func (c *lmCut) after(a int32) int64 { return c.total - c.shared[a] }

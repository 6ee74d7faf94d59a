package search

import (
	"github.com/goapher/goapher/internal/plan/search/flow"
	"github.com/goapher/goapher/internal/plan/search/symmetry"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// astar is an A* search that can be paused, and whose estimates may improve
// while it is. They need not be consistent: a node that is reached more cheaply
// is opened again.
type astar struct {
	*searchContext
	nodes *store
	open  *openList
	lmCut *lmCut // nil in the search that does without LM-cut
	likes *likes // nil unless it uses symmetry

	bound      int64 // no plan is cheaper
	nearest    int64 // the least estimate of a node that it has expanded
	spent      int64
	bytes      int64
	milestones []milestone
	recent     sampler
	idleCuts   int // estimates since LM-cut last beat the heuristic

	packed, next    []uint64
	state, children []int32
	left            []int64 // of the budget, at the node being expanded
}

// searchContext is what all the searches of one task share.
type searchContext struct {
	task       *task.Task
	meter      *work.Meter
	space      *space
	best       *Result
	heuristic  heuristic
	stubborn   *stubborn       // nil unless in use
	symmetries *symmetry.Group // likewise
	program    *flow.Program   // likewise
	expanded   *int
}

// milestone is a bound, and the work that a search had done when it got there.
type milestone struct{ bound, spent int64 }

// noteCut is the note on an item that LM-cut has estimated.
const noteCut = 1

func newAstar(c *searchContext, cut *lmCut) *astar {
	a := &astar{
		searchContext: c, lmCut: cut, nearest: task.Infinite, open: newOpenList(c.meter),
		nodes:  newStore(c.space.words, labelWords(c.task), c.meter),
		packed: make([]uint64, c.space.words), next: make([]uint64, c.space.words),
		state: make([]int32, len(c.task.Vars)), left: make([]int64, len(c.task.Budget)),
	}
	if c.symmetries != nil {
		a.likes = newLikes(c)
	}
	c.space.pack(c.task.Start, a.packed)
	a.nodes.intern(a.packed)
	a.nodes.at(root).setPath(0, noNode, 0)
	a.open.push(rank{}, item{root, 0})
	return a
}

// run searches until the meter has spent limit, and raises the best bound.
func (a *astar) run(limit int64) {
	spent, bytes := a.meter.Spent, a.meter.Bytes
	for pops := 0; a.meter.Spent < limit; pops++ {
		if (pops%16 == 0 || a.lmCut != nil) && a.meter.Halted() {
			break
		}
		if a.open.empty() || a.open.least().f >= a.best.Cost {
			a.bound = a.best.Cost
			break
		}
		r, it := a.open.pop()
		a.bound = max(a.bound, r.f)
		a.visit(r, it)
	}
	a.spent, a.bytes = a.spent+a.meter.Spent-spent, a.bytes+a.meter.Bytes-bytes
	a.milestones = append(a.milestones, milestone{a.bound, a.spent})
	a.best.Bound = max(a.best.Bound, a.bound)
}

// workTo returns the work that it took to reach a bound, or all work so far.
func (a *astar) workTo(bound int64) int64 {
	for _, m := range a.milestones {
		if m.bound >= bound {
			return m.spent
		}
	}
	return a.spent
}

// visit expands a node, unless a better estimate sends it back to wait.
func (a *astar) visit(r rank, it item) {
	n, g := a.nodes.at(it.node), r.f-r.h
	a.meter.Spend(40 + 2*len(a.state))
	if n.cost() != g {
		return
	}
	copy(a.packed, a.nodes.state(n))
	a.space.unpack(a.packed, a.state)
	a.readLabel(n)

	estimate := a.heuristic.estimate(a.state)
	h := max(r.h, estimate)
	if h == r.h && a.lmCut != nil && it.note != noteCut {
		cut := a.lmCut.estimate(it.node, n, a.state, a.best.Cost-1-g, a.left)
		h, it.note = max(h, cut), noteCut
		a.idleCuts++
		if cut > estimate {
			a.idleCuts = 0
		}
	}
	switch {
	case h == r.h:
		a.recent.add(a.state)
		a.nearest = min(a.nearest, h)
		a.expand(it.node, r)
	case g+h < a.best.Cost:
		a.open.push(rank{g + h, h}, it)
	}
}

func (a *astar) expand(id int32, r rank) {
	*a.expanded++
	var tried int
	a.children, tried = a.space.applicable(a.packed, a.state, a.children)
	if a.stubborn != nil && a.stubborn.pays() {
		a.children = a.stubborn.prune(a.state, a.children)
	}
	a.meter.Spend(4*tried + (35+4*len(a.next))*len(a.children))
	if a.lmCut != nil {
		a.lmCut.recall(id)
	}

	for _, i := range a.children {
		action := &a.task.Actions[i]
		g, h := r.f-r.h+action.Cost, max(r.h-action.Cost, 0)
		if a.lmCut != nil {
			h = max(h, a.lmCut.after(i))
		}
		if g+h >= a.best.Cost || !a.affords(action) {
			continue
		}
		a.space.apply(i, a.packed, a.next)
		if a.space.allows(&a.space.goal, a.next) {
			a.best.offer(a.task, append(a.nodes.path(id), i))
			continue
		}
		child, ok := a.admit(g, action)
		if !ok {
			continue
		}
		a.nodes.at(child).setPath(g, id, i)
		h = max(h, a.heuristic.estimateAfter(a.state, action))
		if g+h < a.best.Cost {
			a.open.push(rank{g + h, h}, item{node: child})
		} else if h >= task.Infinite && len(a.left) == 0 {
			a.nodes.at(child).setCost(deadEnd)
		}
	}
}

// admit returns the node for the state in a.next, unless that has already been
// reached as cheaply.
func (a *astar) admit(g int64, by *task.Action) (id int32, ok bool) {
	if a.likes != nil {
		return a.admitUnlike(g, by)
	}
	id, added := a.nodes.intern(a.next)
	if len(a.left) > 0 {
		return a.admitLabel(id, added, g, by)
	}
	return id, added || g < a.nodes.at(id).cost()
}

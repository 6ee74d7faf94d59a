package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

const (
	// TinyActions is the most actions that a [TinyTask] can have.
	TinyActions = 64
	// TinyTests is the most tests: one for each bit of a word.
	TinyTests = 64
	// tinyNodes bounds a tiny search to about the time that setting up any
	// other would take.
	tinyNodes = 255
	tinySlots = 512
)

// TinyAction is an action on a state of one word, in which each bit says
// whether some test passes.
type TinyAction struct {
	Needs, Clears, Sets uint64
	Cost                int64 // task.Infinite if it must not be used
}

// TinyTask is a task small enough for A* with the plainest of estimates to be the
// fastest. It holds all the memory of that search, and can be used again.
type TinyTask struct {
	Actions     []TinyAction
	Start, Goal uint64

	budget []int64
	uses   [][]int64 // by action, if there is a budget
	left   []int64   // by node, what it leaves of each resource

	testsOn []uint64 // by variable, while a task is loaded

	useful [TinyActions]TinyAction
	ids    [TinyActions]int32
	nodes  [tinyNodes + 1]tinyNode // the first is unused
	slots  [tinySlots]uint8
	shares [64]int64 // by goal bit: what meeting it costs at least, on top of the others
	heap   []int64   // of (cost+estimate)<<8 | node
	plan   []int32
}

type tinyNode struct {
	state          uint64
	cost           int64
	parent, action uint8
	closed         bool
}

// Solve returns a proven result, or an unproven one without a plan if the task
// is not so small after all. The plan is valid until the next call.
func (t *TinyTask) Solve() Result {
	actions, relevant := t.selectUseful()
	r := Result{Cost: task.Infinite}
	if relevant&t.Goal != t.Goal {
		r.Bound = task.Infinite
		return r
	}
	if t.Start&t.Goal == t.Goal {
		return Result{}
	}
	cheapest := t.shareCosts(actions)

	clear(t.slots[:])
	start := t.Start & relevant
	t.nodes[1], *t.slot(start) = tinyNode{state: start}, 1
	t.heap, t.left = append(t.heap[:0], 1), append(append(t.left[:0], t.budget...), t.budget...)
	count, last := uint8(1), tinyNode{}
	for len(t.heap) > 0 && t.heap[0]>>8 < r.Cost {
		id := uint8(t.pop())
		n := t.nodes[id]
		if n.closed {
			continue
		}
		t.nodes[id].closed = true
		r.Expanded++
		for i := range actions {
			a := &actions[i]
			next, cost := n.state&^a.Clears|a.Sets, n.cost+a.Cost
			// A step that makes no further test pass cannot help.
			if a.Needs&^n.state != 0 || next&^n.state == 0 || cost >= r.Cost || len(t.budget) > 0 && !t.affords(id, i, count) {
				continue
			}
			child := tinyNode{state: next, cost: cost, parent: id, action: uint8(i)}
			if next&t.Goal == t.Goal {
				r.Cost, last = cost, child
				continue
			}
			slot := t.slot(next)
			if len(t.budget) > 0 {
				slot = t.labelSlot(child)
			}
			switch {
			case *slot != 0 && t.nodes[*slot].cost <= cost:
				continue
			case *slot == 0 && count == tinyNodes:
				return Result{Cost: task.Infinite, Expanded: r.Expanded}
			case *slot == 0:
				count++
				*slot = count
			}
			t.nodes[*slot] = child
			t.push((cost+max(t.estimate(next), cheapest))<<8 | int64(*slot))
		}
	}
	r.Bound = r.Cost
	if r.Found() {
		r.Plan = t.path(last)
	}
	return r
}

func tinyHash(state uint64) uint64 { return state * 0x9e3779b97f4a7c15 >> 55 }

// slot returns the place in the hash table for a state's node.
func (t *TinyTask) slot(state uint64) *uint8 {
	for i := tinyHash(state); ; i++ {
		if slot := &t.slots[i%tinySlots]; *slot == 0 || t.nodes[*slot].state == state {
			return slot
		}
	}
}

func (t *TinyTask) push(key int64) {
	heap := append(t.heap, key) //nolint:gocritic // It is stored back below.
	i := len(heap) - 1
	for ; i > 0 && key < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], t.heap = key, heap
}

func (t *TinyTask) pop() int64 {
	heap, n := t.heap, len(t.heap)-1
	least, key, i := heap[0], heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if heap[child+1] < heap[child] {
			child++
		}
		if heap[child] >= key {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], t.heap = key, heap[:n]
	return least
}

// path returns the plan that ends in n, without free steps that it can spare.
func (t *TinyTask) path(n tinyNode) []int32 {
	t.plan = t.plan[:0]
	for ; n.parent != 0; n = t.nodes[n.parent] {
		t.plan = append(t.plan, t.ids[n.action])
	}
	slices.Reverse(t.plan)
	for i := 0; i < len(t.plan); i++ {
		if t.Actions[t.plan[i]].Cost == 0 && t.skip(i) {
			i = -1
		}
	}
	return t.plan
}

// skip removes a step, and those that then cannot run, if the goal is still met.
func (t *TinyTask) skip(step int) bool {
	var buf [tinyNodes + 1]int32
	state, rest := t.Start, buf[:0]
	for i, id := range t.plan {
		if a := &t.Actions[id]; i != step && a.Needs&^state == 0 {
			state, rest = state&^a.Clears|a.Sets, append(rest, id)
		}
	}
	if state&t.Goal != t.Goal {
		return false
	}
	t.plan = append(t.plan[:0], rest...)
	return true
}

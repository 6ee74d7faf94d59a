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
	// TinySums is the most sums: one for each byte of a word.
	TinySums = 8
	// tinyNodes bounds a tiny search to about the time that setting up any other would take. That is longer for a task
	// with sums or soft goals, which may have richNodes. Each is one less than a power of two.
	tinyNodes = 1<<8 - 1
	richNodes = 1<<nodeBits - 1
	nodeBits  = 11
)

// TinyAction is an action on a state of one word, in which each bit says
// whether some test passes.
type TinyAction struct {
	Needs, Clears, Sets uint64
	// Sums has the tests on the sums that it changes. They are among those that it Clears and Sets, as it may do either.
	Sums uint64
	Cost int64 // task.Infinite if it must not be used
}

// TinySoftGoal is tests that cost Weight unless all pass at the end.
type TinySoftGoal struct {
	Tests  uint64
	Weight int64
}

// TinyState says which tests pass, and has a byte for the value of each sum. Those are 0 at the start.
type TinyState struct{ Tests, Sums uint64 }

// An Adder works out the sums of a [TinyTask].
type Adder interface {
	// Add puts right, in the state after an action, the sums that have any of some tests. It reports false if one has
	// too many values.
	Add(s TinyState, action int32, tests uint64) (_ TinyState, ok bool)
}

// TinyTask is a task small enough for A* with the plainest of estimates to be the
// fastest. It holds all the memory of that search, and can be used again.
type TinyTask struct {
	Actions     []TinyAction
	Start, Goal uint64
	Soft        []TinySoftGoal
	Adder       Adder // nil unless an action has Sums

	budget []int64
	uses   [][]int64 // by action, if there is a budget
	left   []int64   // by node, what it leaves of each resource

	testsOn []uint64 // by variable, while a task is loaded

	relevant uint64 // the tests that can pass and can matter
	useful   [TinyActions]TinyAction
	ids      [TinyActions]int32
	nodes    []tinyNode // the first is unused
	slots    []uint16
	shares   [64]int64 // by goal bit: what meeting it costs at least, on top of the others
	heap     []int64   // of (cost+estimate)<<nodeBits | node
	cheapest int64     // of the useful actions
	last     tinyNode  // of the best plan
	plan     []int32
	rest     []int32
}

type tinyNode struct {
	TinyState
	cost   int64
	parent uint16
	action uint8
	closed bool
}

// Solve returns a proven result, or an unproven one without a plan if the task
// is not so small after all. The plan is valid until the next call.
func (t *TinyTask) Solve() Result {
	actions := t.selectUseful()
	r, start := Result{Cost: task.Infinite}, tinyNode{TinyState: TinyState{Tests: t.Start & t.relevant}}
	if t.relevant&t.Goal != t.Goal {
		r.Bound = task.Infinite
		return r
	}
	if r.Cost = t.finalCost(start.Tests); r.Cost == 0 {
		return r
	}
	t.cheapest, t.last = t.shareCosts(actions), start
	for t.begin(start); len(t.heap) > 0 && t.heap[0]>>nodeBits < r.Cost; {
		id := uint16(t.pop() & richNodes)
		if t.nodes[id].closed {
			continue
		}
		t.nodes[id].closed = true
		r.Expanded++
		if !t.expand(id, actions, &r.Cost) {
			return Result{Cost: task.Infinite, Expanded: r.Expanded}
		}
	}
	r.Bound = r.Cost
	if r.Found() {
		r.Plan = t.path(t.last, r.Cost)
	}
	return r
}

// expand opens the children of a node, and lowers the best cost. It reports false if there is no room.
func (t *TinyTask) expand(id uint16, actions []TinyAction, best *int64) bool {
	from, spent := t.nodes[id].TinyState, t.nodes[id].cost
	for i := range actions {
		a := &actions[i]
		next, cost := TinyState{from.Tests&^a.Clears | a.Sets, from.Sums}, spent+a.Cost
		// A step that makes no further test pass cannot help.
		if a.Needs&^from.Tests != 0 || next.Tests&^from.Tests|a.Sums == 0 || cost >= *best || len(t.budget) > 0 && !t.affords(id, i) {
			continue
		}
		if a.Sums != 0 {
			var ok bool
			if next, ok = t.Adder.Add(next, t.ids[i], t.relevant); !ok {
				return false
			}
		}
		if next.Tests&t.Goal == t.Goal && cost+t.finalCost(next.Tests) < *best {
			if *best, t.last = cost+t.finalCost(next.Tests), (tinyNode{next, cost, id, uint8(i), false}); *best == cost {
				continue
			}
		}
		slot := t.slot(next)
		if len(t.budget) > 0 {
			slot = t.labelSlot(next, cost)
		}
		switch {
		case *slot != 0 && t.nodes[*slot].cost <= cost:
			continue
		case *slot == 0 && 2*len(t.nodes) == len(t.slots):
			return false
		case *slot == 0:
			*slot, t.nodes = uint16(len(t.nodes)), t.nodes[:len(t.nodes)+1]
		}
		n := &t.nodes[*slot]
		n.TinyState, n.cost, n.parent, n.action, n.closed = next, cost, id, uint8(i), false
		t.push((cost+max(t.estimate(next.Tests), t.cheapest))<<nodeBits | int64(*slot))
	}
	return true
}

// begin empties the search but for its first node. It has room for half as many as it has slots.
func (t *TinyTask) begin(start tinyNode) {
	most := tinyNodes
	if t.Adder != nil || len(t.Soft) > 0 {
		most = richNodes
	}
	t.nodes = append(slices.Grow(t.nodes[:0], most+1), tinyNode{}, start)
	t.slots = slices.Grow(t.slots[:0], 2*(most+1))[:2*(most+1)]
	clear(t.slots)
	*t.slot(start.TinyState) = 1
	t.heap, t.left = append(t.heap[:0], 1), append(append(t.left[:0], t.budget...), t.budget...)
}

// finalCost returns what it costs to end where some tests pass, which is Infinite short of the goal.
func (t *TinyTask) finalCost(tests uint64) (cost int64) {
	if tests&t.Goal != t.Goal {
		return task.Infinite
	}
	for _, soft := range t.Soft {
		if tests&soft.Tests != soft.Tests {
			cost += soft.Weight
		}
	}
	return cost
}

func (s TinyState) hash() int {
	return int((s.Tests + s.Sums*0xd6e8feb86659fd93) * 0x9e3779b97f4a7c15 >> 48)
}

// slot returns the place in the hash table for a state's node.
func (t *TinyTask) slot(state TinyState) *uint16 {
	for i := state.hash(); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; *slot == 0 || t.nodes[*slot].TinyState == state {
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

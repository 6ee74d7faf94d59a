package relax

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// Quick finds relaxed plans for a greedy search, which asks for thousands. It explores only until the goal is reached, and
// keeps no more for an action than a count. It is not safe for concurrent use.
type Quick struct {
	*Graph
	missing, needed  []int32 // by action: the needs not yet reached, and all
	isGoal           []bool
	queue, completed []int32
}

// NewQuick returns a finder of relaxed plans that shares the working memory of a graph.
func NewQuick(g *Graph) *Quick {
	t := g.task
	q := &Quick{
		Graph: g, missing: make([]int32, len(t.Actions)), needed: make([]int32, len(t.Actions)), isGoal: make([]bool, len(t.Tests)),
		completed: make([]int32, len(t.Actions)),
	}
	for a := range t.Actions {
		q.needed[a] = int32(len(t.Actions[a].Needs))
	}
	for _, test := range t.Goal {
		q.isGoal[test] = true
	}
	return q
}

// Plan is [Graph.Plan] for the task's goal. No cost may be 0 or Infinite. If rough, it takes the tests in the order in
// which they are reached, and not by price. That is quicker, and about as good where costs are alike.
func (q *Quick) Plan(state []int32, costs []int64, rough bool, plan []int32) ([]int32, bool) {
	copy(q.missing, q.needed)
	q.heap.Reset()
	q.unmark()
	q.queue = q.queue[:0]
	for i := range q.task.Tests {
		q.price[i] = task.Infinite
		if test := &q.task.Tests[i]; q.assumed[i] || test.Passes(state[test.Var]) {
			q.price[i], q.via[i], q.queue = 0, none, append(q.queue, int32(i))
		}
	}
	work, open := 2*len(q.task.Tests), len(q.task.Goal)
	work += q.fire(q.ready, 0, costs, rough)
	for next := 0; open > 0; {
		var test int32
		if next < len(q.queue) {
			test, next = q.queue[next], next+1
		} else if q.heap.Empty() {
			break
		} else if _, test = q.heap.Pop(); q.testMark[test] == q.stamp {
			continue
		}
		if q.testMark[test] = q.stamp; q.isGoal[test] {
			open--
		}
		consumers := q.consumers.At(test)
		work += 4 + len(consumers)
		work += q.fire(q.complete(consumers), q.price[test], costs, rough)
	}
	q.meter.Spend(work)
	if slices.ContainsFunc(q.task.Goal, func(test int32) bool { return q.price[test] >= task.Infinite }) {
		return plan[:0], false
	}
	return q.trace(q.task.Goal, plan[:0]), true
}

// complete counts a need of each action as reached, and returns those that lack no more. Which do cannot be foreseen, so
// the loop has no branch on it.
func (q *Quick) complete(actions []int32) []int32 {
	missing, completed, n := q.missing, q.completed[:len(actions)], 0
	for _, a := range actions {
		left := missing[a] - 1
		missing[a], completed[n] = left, a
		n += int(uint32(left-1) >> 31)
	}
	return completed[:n]
}

// fire offers what actions give, whose needs cost no less than floor. It returns the work that that took.
func (q *Quick) fire(actions []int32, floor int64, costs []int64, rough bool) (work int) {
	prices := q.price
	for _, a := range actions {
		gives, least := q.gives.At(a), floor+costs[a]
		work += 2 + len(gives)
		for _, test := range gives {
			if least < prices[test] {
				work += q.offerAll(a, costs[a], rough)
				break
			}
		}
	}
	return work
}

func (q *Quick) offerAll(a int32, price int64, rough bool) (work int) {
	needs, gives := q.needs.At(a), q.gives.At(a)
	for _, test := range needs {
		price = min(price+q.price[test], task.Infinite/2) // sums can grow exponentially
	}
	for _, test := range gives {
		if price >= q.price[test] || q.testMark[test] == q.stamp {
			continue
		}
		if !rough {
			q.heap.Push(price, test)
			work += 12
		} else if q.price[test] == task.Infinite {
			q.queue = append(q.queue, test)
		}
		q.price[test], q.via[test] = price, a
	}
	return work + 6 + 2*(len(needs)+len(gives))
}

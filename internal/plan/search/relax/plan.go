package relax

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// Plan appends to plan[:0] a good relaxed plan from state to goal, in an order
// in which it can run, and reports whether there is one. It takes for each test
// the action that is cheapest when the prices of needs are added up.
func (g *Graph) Plan(state, goal []int32, costs []int64, plan []int32) ([]int32, bool) {
	g.reset(costs)
	g.start(state)
	for !g.heap.Empty() {
		price, test := g.heap.Pop()
		if price > g.price[test] {
			continue
		}
		for _, i := range g.consumers.At(test) {
			a := &g.actions[i]
			// Sums can grow exponentially, and must stay finite.
			a.price = max(price, min(a.price+price, task.Infinite/2))
			a.missing--
			if a.missing == 0 && a.cost < task.Infinite {
				g.offer(i, min(a.price+a.cost, task.Infinite-1))
			}
		}
	}
	g.meter.Spend(6 * g.size)
	if _, price := g.supporter(goal); price >= task.Infinite {
		return plan[:0], false
	}
	g.unmark()
	return g.trace(goal, plan[:0]), true
}

// Price returns what the last Plan found that a test costs to pass: no less than
// the cheapest relaxed plan for it does.
func (g *Graph) Price(test int32) int64 { return g.price[test] }

// trace appends the actions through which the tests were reached, needs first.
func (g *Graph) trace(tests, plan []int32) []int32 {
	for _, test := range tests {
		if a := g.via[test]; a != none && g.actionMark[a] != g.stamp {
			g.actionMark[a] = g.stamp
			plan = append(g.trace(g.needs.At(a), plan), a)
		}
	}
	return plan
}

// Thin removes from a relaxed plan, in place, each action without which every
// test that the rest depends on is still given in time.
func (g *Graph) Thin(state, goal, plan []int32) []int32 {
	// Going backwards, via counts the achievers so far, and a test is marked
	// while it waits for one of them.
	for _, a := range plan {
		for _, test := range g.gives.At(a) {
			g.via[test] = 0
		}
	}
	for _, a := range plan {
		for _, test := range g.gives.At(a) {
			g.via[test]++
		}
	}
	g.unmark()
	await := func(tests []int32) {
		for _, i := range tests {
			if test := g.task.Tests[i]; !test.Passes(state[test.Var]) {
				g.testMark[i] = g.stamp
			}
		}
	}
	await(goal)
	kept := len(plan)
	for _, a := range slices.Backward(plan) {
		needed := false
		for _, test := range g.gives.At(a) {
			g.via[test]--
			needed = needed || g.via[test] == 0 && g.testMark[test] == g.stamp
		}
		if needed {
			for _, test := range g.gives.At(a) {
				g.testMark[test] = 0
			}
			await(g.needs.At(a))
			kept--
			plan[kept] = a
		}
	}
	return plan[kept:]
}

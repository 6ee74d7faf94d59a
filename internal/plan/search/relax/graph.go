// Package relax estimates costs in the delete relaxation of a task, where a
// test that has passed once passes for ever: LM-cut for lower bounds, and
// relaxed plans for greedy guidance.
package relax

import (
	"github.com/goapher/goapher/internal/plan/search/radix"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// none stands for no action, or for no test.
const none = -1

// Graph links the tests and actions of one task. It holds the working memory of
// the estimates, so it is not safe for concurrent use.
type Graph struct {
	task  *task.Task
	meter *work.Meter
	size  int

	needs, gives         task.Index // by action
	consumers, achievers task.Index // by test
	ready                []int32    // the actions that need nothing
	assumed              []bool     // by test

	actions []action
	blank   []action // actions, before any exploration
	price   []int64  // of reaching each test; the last stands for "nothing"
	via     []int32  // the action that reaches each test at its price
	heap    radix.Heap

	// A test or action is marked if its entry equals stamp.
	testMark, actionMark []uint32
	stamp                uint32
	stack, entries       []int32
}

type action struct {
	cost      int64 // what is left of it
	price     int64 // of reaching its needs
	missing   int32 // needs not yet reached
	supporter int32 // the need with the highest price, or none while unreached
}

// New returns the graph of a linked task.
func New(t *task.Task, meter *work.Meter) *Graph {
	g := &Graph{
		task: t, meter: meter, size: t.Size(),
		consumers: t.Consumers(), achievers: t.Achievers(),
		actions: make([]action, len(t.Actions)), blank: make([]action, len(t.Actions)),
		price: make([]int64, len(t.Tests)+1), via: make([]int32, len(t.Tests)),
		testMark: make([]uint32, len(t.Tests)+1), actionMark: make([]uint32, len(t.Actions)),
	}
	byAction := func(tests func(*task.Action) []int32) task.Index {
		return task.NewIndex(len(t.Actions), func(add func(key, item int32)) {
			for a := range t.Actions {
				for _, test := range tests(&t.Actions[a]) {
					add(int32(a), test)
				}
			}
		})
	}
	g.needs = byAction(func(a *task.Action) []int32 { return a.Needs })
	g.gives = byAction(func(a *task.Action) []int32 { return a.Gives })
	for a := range t.Actions {
		g.blank[a] = action{missing: int32(len(t.Actions[a].Needs)), supporter: none}
		if len(t.Actions[a].Needs) == 0 {
			g.ready = append(g.ready, int32(a))
		}
	}
	g.assumed = make([]bool, len(t.Tests))
	for test := range g.assumed {
		g.assumed[test] = t.Assumed(int32(test))
	}
	meter.Spend(30 * g.size)
	return g
}

// Achievers returns the actions that can make a test pass.
func (g *Graph) Achievers(test int32) []int32 { return g.achievers.At(test) }

// reset gives the actions their costs. One of Infinite cost is never reached.
func (g *Graph) reset(costs []int64) {
	copy(g.actions, g.blank)
	for a, cost := range costs {
		g.actions[a].cost = cost
	}
}

// start prices the tests that pass in state at zero, and applies the actions
// that need nothing.
func (g *Graph) start(state []int32) {
	g.heap.Reset()
	for i, test := range g.task.Tests {
		g.price[i] = task.Infinite
		if g.assumed[i] || test.Passes(state[test.Var]) {
			g.price[i], g.via[i] = 0, none
			g.heap.Push(0, int32(i))
		}
	}
	for _, a := range g.ready {
		g.actions[a].supporter = int32(len(g.task.Tests))
		g.offer(a, g.actions[a].cost)
	}
}

// offer lowers to price what action a gives.
func (g *Graph) offer(a int32, price int64) {
	for _, test := range g.gives.At(a) {
		if price < g.price[test] {
			g.price[test], g.via[test] = price, a
			g.heap.Push(price, test)
		}
	}
}

// unmark clears all marks.
func (g *Graph) unmark() {
	g.stamp++
	if g.stamp == 0 {
		clear(g.testMark)
		clear(g.actionMark)
		g.stamp = 1
	}
}

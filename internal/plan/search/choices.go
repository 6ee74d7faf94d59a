package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// choice is what a covering search has decided about an action.
type choice uint8

const (
	undecided choice = iota
	taken
	banned
)

// checkpoint is a point to which a covering search can go back.
type checkpoint struct{ trail, goal int }

func newCovering(s *solver, t *task.Task, best *Result, prices []price, limit int64) *covering {
	c := &covering{
		solver: s, task: t, best: best, limit: limit, graph: relax.New(t, s.meter),
		choices: make([]choice, len(t.Actions)), inGoal: make([]bool, len(t.Tests)), budget: slices.Clone(t.Budget),
	}
	for _, p := range append([]price{{perCost: 1}}, prices...) {
		g := p.costFunction(t)
		c.costFunctions, c.full = append(c.costFunctions, g), append(c.full, slices.Clone(g.weights))
	}
	c.require(t.Goal)
	return c
}

func (c *covering) require(tests []int32) {
	for _, i := range tests {
		if test := c.task.Tests[i]; !c.inGoal[i] && !test.Passes(c.task.Start[test.Var]) {
			c.inGoal[i] = true
			c.goal = append(c.goal, i)
		}
	}
}

// take puts a in the plan, and reports whether the budget allows it.
func (c *covering) take(a int32) bool {
	c.decide(a, taken, 0)
	c.cost += c.task.Actions[a].Cost
	c.require(c.task.Actions[a].Needs)
	fits := true
	for r, amount := range c.task.Actions[a].Uses {
		c.budget[r] -= amount
		fits = fits && c.budget[r] >= 0
	}
	return fits
}

func (c *covering) ban(a int32) { c.decide(a, banned, task.Infinite) }

func (c *covering) decide(a int32, choice choice, weight int64) {
	c.choices[a], c.trail = choice, append(c.trail, a)
	for _, g := range c.costFunctions {
		g.weights[a] = weight
	}
}

// takeNeeded takes each action that is the only one left for some goal. It
// reports whether a plan is still possible.
func (c *covering) takeNeeded() bool {
	for i := 0; i < len(c.goal); i++ { //nolint:intrange // take appends to the goal.
		left, last := 0, int32(0)
		for _, a := range c.graph.Achievers(c.goal[i]) {
			if c.choices[a] != banned {
				left, last = left+1, a
			}
		}
		if left == 0 || left == 1 && c.choices[last] == undecided && !c.take(last) {
			return false
		}
	}
	c.meter.Spend(10 * len(c.goal))
	return true
}

func (c *covering) mark() checkpoint { return checkpoint{len(c.trail), len(c.goal)} }

func (c *covering) undo(to checkpoint) {
	for _, a := range c.trail[to.trail:] {
		if c.choices[a] == taken {
			c.cost -= c.task.Actions[a].Cost
			for r, amount := range c.task.Actions[a].Uses {
				c.budget[r] += amount
			}
		}
		c.choices[a] = undecided
		for i, g := range c.costFunctions {
			g.weights[a] = c.full[i][a]
		}
	}
	for _, test := range c.goal[to.goal:] {
		c.inGoal[test] = false
	}
	c.trail, c.goal = c.trail[:to.trail], c.goal[:to.goal]
}

// weighed returns weights that follow the choices, and weigh for the undecided
// actions. They are valid until the next call.
func (c *covering) weighed(weigh func(a int32) int64) []int64 {
	c.scratch = append(c.scratch[:0], c.costFunctions[0].weights...)
	for a, choice := range c.choices {
		if choice == undecided {
			c.scratch[a] = weigh(int32(a))
		}
	}
	return c.scratch
}

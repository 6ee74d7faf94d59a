package search

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// covering searches a monotone task, where a plan is a set of actions and their
// order takes care of itself. It is a depth-first branch and bound: LM-cut gives
// a bound and a landmark, and each branch takes one action of the landmark and
// bans those of the branches before it.
type covering struct {
	*solver
	task          *task.Task
	best          *Result
	limit         int64
	graph         *relax.Graph
	costFunctions []costFunction // in each, an action weighs 0 once taken and Infinite once banned

	full [][]int64 // the weights of each cost function before any choice

	choices []choice // by action
	trail   []int32  // the actions decided so far, in order
	goal    []int32  // the task's, and what the taken actions need
	inGoal  []bool
	cost    int64   // of the taken actions
	budget  []int64 // what they leave

	landmarks relax.Landmarks
	plan      []int32
	scratch   []int64
	stopped   bool
	credit    int // decompose is tried while this is not negative
}

func (s *solver) cover(t *task.Task, best *Result, prices []price, limit int64) {
	c := newCovering(s, t, best, prices, limit)
	if !c.takeNeeded() {
		best.Bound = task.Infinite
		return
	}
	// Where the dearest goal alone accounts for a plan's cost, as in any chain,
	// that plan is proven in linear time.
	c.propose(c.costFunctions[0])
	best.Bound = max(best.Bound, c.cost+c.graph.Max(t.Start, c.goal, c.costFunctions[0].weights))
	if !best.Proven() {
		c.explore(0)
		if !c.stopped && !s.meter.Halted() {
			best.Bound = best.Cost
		}
	}
}

// explore searches the plans that agree with the choices made so far.
func (c *covering) explore(depth int) {
	c.stopped = c.stopped || !c.meter.Before(c.limit)
	if c.stopped {
		return
	}
	c.expanded++
	defer c.undo(c.mark())
	branches := c.branches(depth)
	if len(branches) > 0 && c.decompose(depth) {
		return
	}
	for _, a := range branches {
		if c.choices[a] == banned {
			continue
		}
		before := c.mark()
		if c.take(a) && c.takeNeeded() {
			c.explore(depth + 1)
		}
		c.undo(before)
		c.ban(a)
	}
}

// branches returns actions of which any better plan needs one, best first. It
// bans the actions that no better plan has.
func (c *covering) branches(depth int) []int32 {
	var branches []int32
	for i, g := range c.costFunctions {
		room := g.room(c.best.Cost-1-c.cost, c.budget)
		if room < 0 {
			return nil
		}
		var bound int64
		bound, c.landmarks = c.graph.Cut(c.task.Start, c.goal, g.weights, c.landmarks[:0], room)
		if depth == 0 && i == 0 {
			c.best.Bound = max(c.best.Bound, min(c.cost+bound, c.best.Cost))
		}
		if bound > room {
			return nil
		}
		for a, choice := range c.choices {
			if choice == undecided && c.graph.Spare(int32(a)) > room-bound {
				c.ban(int32(a))
			}
		}
		c.meter.Spend(2 * len(c.choices))
		// The last prices are the best informed.
		if len(c.landmarks) > 0 && (branches == nil || g.perCost > 0) {
			branches = c.tightestLandmark()
		}
		if g.perCost > 0 {
			c.proposeSaturated()
		}
	}
	if branches == nil {
		return c.anyLandmark()
	}
	return slices.DeleteFunc(branches, func(a int32) bool { return c.choices[a] == banned })
}

// tightestLandmark returns the landmark with the fewest actions left for its
// share, with those first that LM-cut has used up most.
func (c *covering) tightestLandmark() []int32 {
	var chosen []int64
	var chosenShare, chosenLeft int64
	for share, actions := range c.landmarks.All() {
		var left int64
		for _, a := range actions {
			if c.choices[a] != banned {
				left++
			}
		}
		if chosen == nil || left < chosenLeft || left == chosenLeft && share > chosenShare {
			chosen, chosenShare, chosenLeft = actions, share, left
		}
	}
	branches := make([]int32, len(chosen))
	for i, a := range chosen {
		branches[i] = int32(a)
	}
	slices.SortStableFunc(branches, func(a, b int32) int { return cmp.Compare(c.graph.Spare(a), c.graph.Spare(b)) })
	return branches
}

// anyLandmark is for when every cost function finds the rest of the way free, but no
// one way is free on all: it counts the undecided actions instead.
func (c *covering) anyLandmark() []int32 {
	if c.best.Cost <= c.cost {
		return nil
	}
	counted := c.weighed(func(int32) int64 { return 1 })
	_, c.landmarks = c.graph.Cut(c.task.Start, c.goal, counted, c.landmarks[:0], task.Infinite)
	if len(c.landmarks) == 0 {
		c.propose(costFunction{weights: counted})
		return nil
	}
	return c.tightestLandmark()
}

// proposeSaturated offers a plan of the actions that LM-cut has used up.
func (c *covering) proposeSaturated() {
	c.propose(costFunction{weights: c.weighed(func(a int32) int64 {
		if c.graph.Spare(a) > 0 {
			return task.Infinite
		}
		return c.task.Actions[a].Cost
	})})
}

// propose offers a plan that is cheap under the cost function.
func (c *covering) propose(g costFunction) {
	var found bool
	c.plan, found = c.graph.Plan(c.task.Start, c.task.Goal, g.weights, c.plan)
	if found {
		c.best.offer(c.task, c.graph.Thin(c.task.Start, c.task.Goal, c.plan))
	}
}

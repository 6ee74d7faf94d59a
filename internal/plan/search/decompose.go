package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// decompose finishes a node of a covering search by solving what is left as a task
// of its own, if the choices so far have made that fall apart or much smaller.
// Otherwise it reports false. Independent choices then add up, where branching
// on them would multiply.
func (c *covering) decompose(depth int) bool {
	if len(c.task.Budget) > 0 || !c.tuning.Uses(Splitting) || c.credit < 0 {
		c.credit++
		return false
	}
	c.credit -= 4
	c.banOverpriced()
	rest, plan := c.remainder()
	rest = c.reduce(rest)
	if rest == nil {
		return true
	}
	parts := rest.Split()
	if len(parts) == 1 && 4*len(rest.Actions) >= 3*len(c.task.Actions) {
		return false
	}
	c.credit += 8
	c.tuning.Note(Dividing)

	cost, bound := c.cost, c.cost
	for _, part := range parts {
		room := c.best.Cost - cost
		if room <= 0 {
			return true
		}
		r := Result{Cost: room} // no dearer plan is of use
		c.part(part, &r, nil, c.limit, exhausted)
		c.stopped = c.stopped || !r.Proven()
		bound += r.Bound
		if depth == 0 {
			c.best.Bound = max(c.best.Bound, min(bound, c.best.Cost))
		}
		if r.Cost == room {
			return true
		}
		cost, plan = cost+r.Cost, append(plan, r.Plan...)
	}
	c.best.offer(c.task, c.graph.Thin(c.task.Start, c.task.Goal, plan))
	return true
}

// banOverpriced bans the actions that cost more than all they give does by other
// means.
func (c *covering) banOverpriced() {
	c.propose(c.costFunctions[0])
	for a, choice := range c.choices {
		var worth int64
		for _, test := range c.task.Actions[a].Gives {
			worth = min(worth+c.graph.Price(test), task.Infinite)
		}
		if choice == undecided && c.task.Actions[a].Cost > worth {
			c.ban(int32(a))
		}
	}
}

// remainder returns the task that the choices leave, whose IDs are indexes into
// the actions of c, and the free actions that it has already run.
func (c *covering) remainder() (_ *task.Task, run []int32) {
	t := *c.task
	t.Actions, t.Start, t.Goal = slices.Clone(t.Actions), slices.Clone(t.Start), c.goal
	for i := range t.Actions {
		a := &t.Actions[i]
		a.ID, a.Cost = int32(i), c.costFunctions[0].weights[i]
		if a.Cost == 0 && t.Holds(a.Needs, t.Start) {
			a.Apply(t.Start)
			run = append(run, a.ID)
		}
	}
	return &t, run
}

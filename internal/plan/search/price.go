package search

import "github.com/goapher/goapher/internal/plan/search/task"

// price weighs an action by its cost and its use of one resource. A plan that
// is within a cost and a budget is also within their weighted sum, so a lower
// bound on its weight can rule it out where neither alone would.
type price struct {
	perCost, perUse float64
	resource        int
}

// costFunction is a price, applied to the actions of a task.
type costFunction struct {
	price
	weights []int64
}

func (p price) costFunction(t *task.Task) costFunction {
	g := costFunction{p, t.Costs()}
	if p.perUse == 0 {
		return g
	}
	for i := range t.Actions {
		if a := &t.Actions[i]; a.Cost < task.Infinite {
			g.weights[i] = int64(p.weigh(a.Cost, a.Uses[p.resource]))
		}
	}
	return g
}

func (p price) weigh(cost, use int64) float64 {
	// The conversions forbid a fused multiply-add, which only some machines have.
	return float64(p.perCost*float64(cost)) + float64(p.perUse*float64(use))
}

// room returns the most that steps can weigh which fit in the given cost and
// the given remainder of the budget.
func (p price) room(cost int64, budget []int64) int64 {
	if p.perUse == 0 {
		return cost
	}
	const roundingMargin = 1 + 1e-14
	return int64(min(p.weigh(cost, budget[p.resource])*roundingMargin, float64(task.Infinite/2)))
}

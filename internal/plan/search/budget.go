package search

import "github.com/goapher/goapher/internal/plan/search/task"

// withinBudget solves t. Most budgets do not bind, so it first tries without.
// Otherwise it puts a price on each resource, which yields plans that fit and
// bounds for the exact search that follows.
func (s *solver) withinBudget(t *task.Task, limit int64) Result {
	if len(t.Budget) == 0 {
		return s.cheapest(t, limit)
	}
	if r := s.tiny(t); r.Proven() {
		s.tuning.Note(TinyBudget)
		return r
	}
	free := s.cheapest(t, s.auxiliaryLimit(t, limit, 2))
	if free.Bound >= task.Infinite || free.Found() && free.Proven() && overrun(t, free.Plan) < 0 {
		return free
	}

	best := Result{Cost: task.Infinite, Bound: free.Bound}
	if free.Found() {
		best.offer(t, free.Plan)
	}
	reduced := s.reduce(t)
	if reduced == nil {
		return Result{Cost: task.Infinite, Bound: task.Infinite}
	}
	factoring := s.factorFirst(reduced, &best, limit)
	if factoring == settled {
		s.trim(t, &best)
		return best
	}
	var prices []price
	for resource := range t.Budget {
		prices = append(prices, price{perUse: 1, resource: resource})
		if s.tuning.Uses(Pricing) && free.Found() && !best.Proven() {
			prices = append(prices, s.findMultiplier(t, resource, free.Plan, &best, limit)...)
		}
	}
	if !best.Proven() {
		s.part(reduced, &best, prices, limit, factoring)
	}
	s.trim(t, &best)
	return best
}

// auxiliaryLimit returns the limit for a search whose answer is only a help: a part of
// what is left. It is finite, since without its budget a task may be endless.
func (s *solver) auxiliaryLimit(t *task.Task, limit, part int64) int64 {
	const patience = 1 << 30
	if !s.anytime && !t.Endless() {
		return limit
	}
	return s.meter.Spent + min((limit-s.meter.Spent)/part, patience)
}

// findMultiplier looks for the price of a resource at which the lightest plan is on
// the edge of the budget (Lagrangian relaxation, by the method of Handler and
// Zang). It offers best every plan that it meets.
func (s *solver) findMultiplier(t *task.Task, resource int, cheapest []int32, best *Result, limit int64) []price {
	type point struct{ cost, use int64 }
	measure := func(plan []int32) (p point) {
		for _, a := range plan {
			p.cost, p.use = p.cost+t.Actions[a].Cost, p.use+t.Actions[a].Uses[resource]
		}
		return p
	}
	lightest := func(p price) Result {
		r := s.cheapest(t.Priced(p.costFunction(t).weights), s.auxiliaryLimit(t, limit, 8))
		if r.Found() {
			best.offer(t, r.Plan)
		}
		return r
	}

	over := measure(cheapest)
	if over.use <= t.Budget[resource] {
		return nil
	}
	r := lightest(price{perUse: 1, resource: resource})
	if r.Bound > t.Budget[resource] {
		best.Bound = task.Infinite
	}
	under := measure(r.Plan)
	if r.Cost > t.Budget[resource] {
		return nil
	}

	var found []price
	for round := 0; round < 12 && under.cost > over.cost && r.Proven(); round++ {
		p := price{float64(over.use - under.use), float64(under.cost - over.cost), resource}.scaled(t)
		found = append(found[:0], p)
		s.tuning.Note(Pricing)
		r = lightest(p)
		if floor := (float64(r.Bound) - p.weigh(0, t.Budget[resource])) / p.perCost; floor > 0 {
			best.Bound = max(best.Bound, int64(min(floor*(1-1e-9), float64(best.Cost), float64(task.Infinite/2))))
		}
		next := measure(r.Plan)
		if !r.Found() || p.weigh(next.cost, next.use) >= p.weigh(under.cost, under.use)*(1-1e-9) {
			break
		}
		if next.use > t.Budget[resource] {
			over = next
		} else {
			under = next
		}
	}
	return found
}

// scaled returns p in a unit that is fine enough for weights to be rounded.
func (p price) scaled(t *task.Task) price {
	var heaviest float64
	for i := range t.Actions {
		if a := &t.Actions[i]; a.Cost < task.Infinite {
			heaviest = max(heaviest, p.weigh(a.Cost, a.Uses[p.resource]))
		}
	}
	factor := (1 << 36) / heaviest
	return price{p.perCost * factor, p.perUse * factor, p.resource}
}

// overrun returns a resource of which the plan uses too much, or -1.
func overrun(t *task.Task, plan []int32) int {
	for resource, left := range t.Budget {
		for _, a := range plan {
			left -= t.Actions[a].Uses[resource]
			if left < 0 {
				return resource
			}
		}
	}
	return -1
}

package search

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/knapsack"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// maxPricingRounds bounds the times that every item is solved for new prices.
const maxPricingRounds = 8

// allocation shares resources among items by column generation: prices on the
// resources draw new plans from the items, and the plans so far set the prices.
type allocation struct {
	*factored
	items   []subproblem
	choices knapsack.Problem
	plans   [][][]int32 // by item, one for each of its choices
	bound   int64
}

// allocate is solveItems for items whose cheapest plans overdraw a resource.
func (f *factored) allocate(items []subproblem, cheapest [][]int32) (plans [][]int32, bound int64) {
	a := &allocation{factored: f, items: items, plans: make([][][]int32, len(items))}
	a.choices.Groups = make([][]knapsack.Option, len(items))
	for _, r := range f.resources {
		a.choices.Limits = append(a.choices.Limits, r.limit)
	}
	a.add(cheapest)

	// First find ways round whatever runs short, so that some choice fits.
	ceilings, prices := a.prohibitivePrices(), make([]float64, len(f.resources))
	for plans = cheapest; plans != nil && f.meter.Before(f.limit); {
		short := slices.DeleteFunc(f.overdrawn(plans), func(r int) bool { return prices[r] > 0 })
		if len(short) == 0 {
			break
		}
		for _, r := range short {
			prices[r] = ceilings[r]
		}
		plans = a.solveAt(prices)
		a.add(plans)
	}
	for range maxPricingRounds {
		prices = a.choices.Prices(ceilings, f.meter, f.limit)
		if !f.meter.Before(f.limit) || !a.add(a.solveAt(prices)) {
			break
		}
	}

	chosen := a.choices.Choose(prices, f.meter)
	if chosen == nil {
		if a.exceedsSupply(prices) || a.exceedsSupply(slices.Repeat([]float64{1}, len(prices))) {
			return nil, task.Infinite
		}
		return nil, a.bound
	}
	plans = make([][]int32, len(items))
	for i, option := range chosen {
		plans[i] = a.plans[i][option]
	}
	return plans, a.bound
}

// add makes each plan a choice of its item, and reports whether any is new.
func (a *allocation) add(plans [][]int32) (added bool) {
	for i, plan := range plans {
		option := knapsack.Option{Cost: float64(costOf(a.task, plan)), Uses: make([]float64, len(a.resources))}
		for r := range a.resources {
			option.Uses[r] = a.resources[r].usedBy(plan)
		}
		if a.choices.Add(i, option) {
			a.plans[i], added = append(a.plans[i], plan), true
		}
	}
	return added
}

// prohibitivePrices returns for each resource a price at which its least use
// outweighs all the actions of an item.
func (a *allocation) prohibitivePrices() []float64 {
	dearest := int64(1)
	for _, it := range a.items {
		dearest = max(dearest, costOf(a.task, it.actions))
	}
	prices := make([]float64, len(a.resources))
	for i, r := range a.resources {
		for _, use := range r.uses {
			if use > 0 {
				prices[i] = max(prices[i], 2*float64(dearest)/use)
			}
		}
	}
	return prices
}

// solveAt returns the lightest plans when resources have these prices, and raises the bound.
func (a *allocation) solveAt(prices []float64) [][]int32 {
	plans, floor := a.lagrangian(1, prices)
	if floor > 0 {
		unit := costUnit(a.task)
		a.bound = max(a.bound, unit*int64(math.Ceil(min(floor, float64(task.Infinite/4))/float64(unit))))
	}
	return plans
}

// exceedsSupply reports whether even the most sparing plans use more, at these
// prices, than there is. If so, no plans fit.
func (a *allocation) exceedsSupply(prices []float64) bool {
	_, excess := a.lagrangian(0, prices)
	return excess > 0
}

// lagrangian returns the lightest plans when costs and resources have these prices,
// and their weight less the price of all that there is. For plans that fit, the
// price of their cost is no less than that.
func (a *allocation) lagrangian(perCost float64, prices []float64) (_ [][]int32, floor float64) {
	weights, worth := make([]float64, len(a.task.Actions)), 0.0
	for i := range weights {
		weights[i] = perCost * float64(a.task.Actions[i].Cost)
	}
	for r, price := range prices {
		worth += float64(price * a.resources[r].limit) // not fused, which only some machines would
		for i, use := range a.resources[r].uses {
			weights[i] += float64(price * use)
		}
	}
	a.meter.Spend(len(weights) * len(prices))
	scale := (1 << 36) / max(slices.Max(weights), 1)
	plans, weight := a.solveEach(a.items, func(i int32) int64 { return int64(weights[i] * scale) })
	const roundingMargin = 1 - 1e-10
	return plans, float64(float64(weight)/scale*roundingMargin) - worth
}

// costUnit returns the greatest number that divides the cost of every plan.
func costUnit(t *task.Task) int64 {
	var unit int64
	for i := range t.Actions {
		for rest := t.Actions[i].Cost; rest != 0; {
			unit, rest = rest, unit%rest
		}
	}
	return max(unit, 1)
}

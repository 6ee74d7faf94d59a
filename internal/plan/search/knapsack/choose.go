package knapsack

import (
	"cmp"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// Choose returns an option of each group, such that they fit, or nil if it finds
// none. It is greedy, and guided by the prices. It tries two orders of the groups:
// first those that lose most without their best option, which is good for the
// cost, and first the largest, which is good for a tight fit.
func (p *Problem) Choose(prices []float64, meter *work.Meter) (best []int) {
	regrets, sizes := make([]float64, len(p.Groups)), make([]float64, len(p.Groups))
	for g, group := range p.Groups {
		first, second := math.Inf(1), math.Inf(1)
		for _, o := range group {
			weight := o.weight(prices)
			first, second = min(first, weight), min(second, max(first, weight))
			sizes[g] = max(sizes[g], slices.Max(o.Uses))
		}
		regrets[g] = second - first
		meter.Spend(200 + 20*len(group)*len(prices))
	}
	least := math.Inf(1)
	for _, urgency := range [][]float64{regrets, sizes} {
		order := indexes(len(p.Groups))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(urgency[b], urgency[a]) })
		if chosen, cost := p.fill(order, prices); cost < least {
			best, least = chosen, cost
		}
	}
	return best
}

// fill gives each group in turn its lightest option that fits, and then spends
// what is left on cheaper ones. The cost is infinite if a group is left out.
func (p *Problem) fill(order []int, prices []float64) (chosen []int, cost float64) {
	// What a group uses whichever option it takes is set aside for it.
	room, reserved := slices.Clone(p.Limits), make([][]float64, len(p.Groups))
	for g, group := range p.Groups {
		reserved[g] = slices.Clone(group[0].Uses)
		for _, o := range group[1:] {
			for r, use := range o.Uses {
				reserved[g][r] = min(reserved[g][r], use)
			}
		}
		addTo(room, -1, reserved[g])
	}
	chosen = make([]int, len(p.Groups))
	take := func(g int, prices []float64) bool {
		addTo(room, 1, reserved[g])
		least := math.Inf(1)
		for i, o := range p.Groups[g] {
			if weight := o.weight(prices); weight < least && fits(o.Uses, room) {
				chosen[g], least = i, weight
			}
		}
		reserved[g] = p.Groups[g][chosen[g]].Uses
		addTo(room, -1, reserved[g])
		return !math.IsInf(least, 1)
	}
	for _, g := range order {
		if !take(g, prices) {
			return nil, math.Inf(1)
		}
	}
	free := make([]float64, len(prices))
	for _, g := range slices.Backward(order) {
		take(g, free)
		cost += p.Groups[g][chosen[g]].Cost
	}
	return chosen, cost
}

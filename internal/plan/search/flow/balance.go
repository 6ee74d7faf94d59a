// Package flow bounds the cost to the goal by what must be made and used up.
//
// A plan has to raise each counter by what the goal and its own steps take from
// it, and to meet each goal. If every unit of those is given a price, such that
// no action yields more than it costs, then the price of all that is lacking is
// a lower bound. The best prices for a state solve a small linear program, the
// dual of the state equation (van den Briel and others, 2007).
package flow

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

const (
	maxCells   = 1 << 15 // of the linear program
	maxTariffs = 6
)

// Balance estimates a state by the best of a few sets of prices.
type Balance struct {
	meter      *work.Meter
	demands    []demand
	costs      []float64
	potentials [][]float64 // each has a price for every demand
	lacking    []float64   // by demand
}

// New returns a balance with the best prices for the start of t, or nil if t has
// no counters, is too large, or gains nothing by them.
func New(t *task.Task, meter *work.Meter) *Balance {
	if !fits(t) {
		return nil
	}
	b := &Balance{meter: meter, demands: demands(t), costs: make([]float64, len(t.Actions))}
	meter.Spend(10 * (1 + len(b.demands)) * t.Size())
	for a := range b.costs {
		b.costs[a] = float64(t.Actions[a].Cost)
	}
	for i := range b.demands {
		d := &b.demands[i]
		d.listed = make([]float64, t.Vars[d.variable].Size)
		for val := range d.listed {
			d.listed[val] = d.lack(int32(val))
		}
	}
	b.lacking = make([]float64, len(b.demands))
	if !b.Learn(t.Start) {
		return nil
	}
	return b
}

// fits reports whether t has a counter, and is small enough for a linear program.
func fits(t *task.Task) bool {
	counters := 0
	for _, v := range t.Vars {
		if v.Counter != nil && v.Counter.Level != nil {
			counters++
		}
	}
	return counters > 0 && !t.Wide() && (2*counters+len(t.Goal))*len(t.Actions) <= maxCells
}

// Learn finds the best prices for a state, and reports whether they raise its
// estimate. If so it keeps them, in place of old ones if there are many.
func (b *Balance) Learn(state []int32) bool {
	before := b.Estimate(state, nil)
	yields := make([][]float64, len(b.demands))
	for i, d := range b.demands {
		yields[i] = d.yields
	}
	prices, _ := maximise(b.lacking, yields, b.costs, b.meter)
	if priceOf(b.lacking, prices) <= before || !admissible(prices, yields, b.costs) {
		return false
	}
	if len(b.potentials) == maxTariffs {
		b.potentials = slices.Delete(b.potentials, 1, 2) // the first are those for the start
	}
	b.potentials = append(b.potentials, prices)
	return true
}

// admissible checks, in case rounding has led the solver astray, that no action yields
// more than it costs.
func admissible(prices []float64, yields [][]float64, costs []float64) bool {
	for a, cost := range costs {
		var sum, scale float64
		for i, price := range prices {
			worth := float64(price * yields[i][a])
			sum, scale = sum+worth, scale+math.Abs(worth)
		}
		if !(sum-cost <= scale*1e-13) {
			return false
		}
	}
	return true
}

// Estimate returns a lower bound on the cost to the goal from the state that the
// effects make of the given one.
func (b *Balance) Estimate(state []int32, effects []task.Effect) (h int64) {
	for i := range b.demands {
		d := &b.demands[i]
		val := state[d.variable]
		for _, e := range effects {
			if e.Var == d.variable {
				val = e.After(val)
			}
		}
		if int(val) < len(d.listed) {
			b.lacking[i] = d.listed[val]
		} else {
			b.lacking[i] = d.lack(val)
		}
	}
	for _, prices := range b.potentials {
		h = max(h, priceOf(b.lacking, prices))
	}
	b.meter.Spend(len(b.demands) * (4 + len(b.potentials)))
	return h
}

// priceOf returns that of what is lacking, as a cost.
func priceOf(lacking, prices []float64) int64 {
	var sum float64
	for i, price := range prices {
		sum += float64(price * lacking[i]) // not fused, which only some machines would
	}
	if sum > 0 {
		return int64(math.Ceil(min(sum, float64(task.Infinite/4))))
	}
	return 0
}

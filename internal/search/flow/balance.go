// Package flow bounds the cost to the goal by what must be made and used up.
//
// A plan has to raise each counter by what the goal and its own steps take from
// it, and to meet each goal. If every unit of those is given a price, such that
// no action yields more than it costs, then the price of all that is lacking is
// a lower bound. The best prices solve a small linear program, the dual of the
// state equation (van den Briel and others, 2007).
package flow

import (
	"math"

	"github.com/goapher/goapher/internal/search/task"
	"github.com/goapher/goapher/internal/search/work"
)

// maxCells bounds the linear program.
const maxCells = 1 << 15

// Balance is a set of prices for a task.
type Balance struct {
	meter   *work.Meter
	demands []demand
	prices  []float64
	terms   [][]float64 // by demand: its term for each listed value
}

// New returns the prices that give the best bound for the start of t, or nil if
// it has no counters, is too large, or gains nothing by them.
func New(t *task.Task, meter *work.Meter) *Balance {
	counters := 0
	for _, v := range t.Vars {
		if v.Counter != nil && v.Counter.Level != nil {
			counters++
		}
	}
	if counters == 0 || (2*counters+len(t.Goal))*len(t.Actions) > maxCells {
		return nil
	}
	b := &Balance{meter: meter, demands: demands(t)}
	meter.Spend(20 * (1 + len(b.demands)) * t.Size())
	lacking, yields := make([]float64, len(b.demands)), make([][]float64, len(b.demands))
	for i, d := range b.demands {
		lacking[i], yields[i] = d.target-d.amount(t.Start[d.variable]), d.yields
	}
	costs := make([]float64, len(t.Actions))
	for a := range costs {
		costs[a] = float64(t.Actions[a].Cost)
	}
	prices := maximise(lacking, yields, costs, meter)
	priced := b.demands[:0]
	for i, price := range prices {
		if price > 0 {
			priced, b.prices = append(priced, b.demands[i]), append(b.prices, price)
		}
	}
	if b.demands = priced; len(priced) == 0 || !b.fair(costs) {
		return nil
	}
	b.terms = make([][]float64, len(priced))
	for i, d := range priced {
		b.terms[i] = make([]float64, t.Vars[d.variable].Size)
		for val := range b.terms[i] {
			b.terms[i][val] = b.term(i, int32(val))
		}
	}
	return b
}

// fair checks, in case rounding has led the solver astray, that no action yields
// more than it costs.
func (b *Balance) fair(costs []float64) bool {
	for a, cost := range costs {
		var sum, scale float64
		for i, d := range b.demands {
			worth := float64(b.prices[i] * d.yields[a])
			sum, scale = sum+worth, scale+math.Abs(worth)
		}
		if !(sum-cost <= scale*1e-13) {
			return false
		}
	}
	return true
}

// term returns the price of what demand i lacks at a value, less a margin for
// rounding. The conversions forbid a fused multiply-add, which only some
// machines have.
func (b *Balance) term(i int, val int32) float64 {
	d := &b.demands[i]
	amount := d.amount(val)
	margin := float64(1e-9 * (math.Abs(d.target) + math.Abs(amount)))
	return float64(b.prices[i] * (d.target - amount - margin))
}

// Estimate returns a lower bound on the cost to the goal from the state that the
// effects make of the given one.
func (b *Balance) Estimate(state []int32, effects []task.Effect) int64 {
	var sum float64
	for i, terms := range b.terms {
		v := b.demands[i].variable
		val := state[v]
		for _, e := range effects {
			if e.Var == v {
				val = e.After(val)
			}
		}
		if int(val) < len(terms) {
			sum += terms[val]
		} else {
			sum += b.term(i, val)
		}
	}
	b.meter.Spend(6 * len(b.terms))
	if sum > 0 {
		return int64(math.Ceil(min(sum, float64(task.Infinite/4))))
	}
	return 0
}

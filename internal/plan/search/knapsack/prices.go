package knapsack

import (
	"cmp"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

const (
	maxSweeps  = 12
	bisections = 48
)

// Prices returns a price for each resource, up to its ceiling, at which the lightest
// options just about fit. It climbs the Lagrangian dual along one price at a time,
// and along the highest few together: where two resources stand in for each other,
// neither price can rise alone. It stops early once the meter has spent limit.
func (p *Problem) Prices(ceilings []float64, meter *work.Meter, limit int64) []float64 {
	n := len(p.Limits)
	d := dual{Problem: p, ceilings: ceilings, meter: meter, prices: make([]float64, n)}
	direction, order := make([]float64, n), indexes(n)
	for range maxSweeps {
		before := slices.Clone(d.prices)
		for r := 0; r < n && meter.Before(limit); r++ {
			clear(direction)
			direction[r] = 1
			d.climb(direction)
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.prices[b], d.prices[a]) })
		clear(direction)
		for i, r := range order {
			direction[r] = 1
			if i > 0 && meter.Before(limit) {
				d.climb(direction)
			}
		}
		if n == 1 || slices.EqualFunc(before, d.prices, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*b }) {
			break
		}
	}
	return d.prices
}

// dual is the weight of the lightest options, less the price of the limits, as a
// function of the prices. It is concave.
type dual struct {
	*Problem
	ceilings, prices []float64
	meter            *work.Meter
	lines            []line // by option, in the order of the groups
}

// line is the weight of an option, as the prices move in some direction.
type line struct{ weight, slope float64 }

// climb moves the prices, forwards or back, to the top of the dual along a
// direction of zeros and ones.
func (d *dual) climb(direction []float64) {
	lo, hi := math.Inf(-1), math.Inf(1)
	for r, moves := range direction {
		if moves > 0 {
			lo, hi = max(lo, -d.prices[r]), min(hi, d.ceilings[r]-d.prices[r])
		}
	}
	d.lines = d.lines[:0]
	for _, group := range d.Groups {
		for _, o := range group {
			d.lines = append(d.lines, line{o.weight(d.prices), dot(o.Uses, direction)})
		}
	}
	d.meter.Spend(2 * len(d.lines) * len(direction))

	supply := dot(d.Limits, direction)
	if d.demand(lo) <= supply {
		hi = lo
	}
	for i := 0; i < bisections && lo < hi; i++ {
		if mid := (lo + hi) / 2; d.demand(mid) > supply {
			lo = mid
		} else {
			hi = mid
		}
	}
	addTo(d.prices, hi, direction)
}

// demand returns what the lightest options use after a step along the lines.
func (d *dual) demand(step float64) (sum float64) {
	d.meter.Spend(2 * len(d.lines))
	lines := d.lines
	for _, group := range d.Groups {
		least, use := math.Inf(1), 0.0
		for _, l := range lines[:len(group)] {
			if weight := l.weight + float64(step*l.slope); weight < least {
				least, use = weight, l.slope
			}
		}
		sum, lines = sum+use, lines[len(group):]
	}
	return sum
}

package compile

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// Weights are what a search minimises: one for each action, and after those one
// for each soft goal.
type Weights struct {
	Costs    []float64 // declared, for each action
	Expected []float64
	Scaled
}

// leastRate stands in for a success rate of zero: an action that has always
// failed is still better than no plan.
const leastRate = 1e-6

// Weigh divides each cost by its success rate and by the chance of what it assumes, and scales the results with the weights of the soft goals.
func (d *Domain) Weigh(costs []float64, rates map[string]float64, soft []SoftGoal) Weights {
	w := Weights{Costs: costs, Expected: append(make([]float64, 0, len(costs)+len(soft)), costs...)}
	if !slices.ContainsFunc(costs, func(cost float64) bool { return cost > 0 }) {
		for i := range w.Expected {
			w.Expected[i] = 1
		}
	}
	discount := func(i int32, rate float64) { w.Expected[i] = min(w.Expected[i]/max(rate, leastRate), math.MaxFloat64) }
	for i := range d.Actions {
		discount(int32(i), d.Actions[i].Chance)
	}
	for name, rate := range rates {
		for i := range d.Variants(name) {
			discount(i, rate)
		}
	}
	for _, goal := range soft {
		w.Expected = append(w.Expected, goal.Weight)
	}
	w.Scaled = Scale(w.Expected, math.Inf(1))
	return w
}

// Certain returns the weight of an action as it would be if its outcomes were sure.
func (r *Request) Certain(action int) float64 {
	return r.Weights.Expected[action] * max(r.Actions[action].Chance, leastRate)
}

// Scaled is a list of amounts in whole units. Integers add up alike in any
// order, so that equally cheap plans tie exactly.
type Scaled struct {
	Units   []int64
	PerOne  float64 // units in an amount of 1
	Rounded bool
	// The rest is set only where it is rounded.
	decimal   bool    // the amounts are short decimals, but too far apart to be counted exactly
	smallest  float64 // the least positive amount, in units, before it was rounded
	inflation float64 // no amount was rounded up by a greater factor
}

// maxUnits leaves room to add up two million of the largest amount.
const maxUnits = 1 << 40

// Scale turns amounts into units: exactly if they are short decimals, and
// otherwise to one part in 10¹² of the largest. Amounts above ceiling become
// task.Infinite, and no amount but zero becomes zero.
func Scale(amounts []float64, ceiling float64) Scaled {
	s := Scaled{Units: make([]int64, len(amounts)), PerOne: 1}
	var largest float64
	for _, x := range amounts {
		if x > ceiling {
			continue
		}
		largest = max(largest, x)
		for !s.Rounded && math.Round(x*s.PerOne)/s.PerOne != x {
			s.PerOne *= 10
			s.Rounded = s.PerOne > 1e15
		}
	}
	s.Rounded = s.Rounded || largest*s.PerOne > maxUnits
	if s.Rounded {
		s.decimal, s.smallest, s.inflation = s.PerOne <= 1e6, math.Inf(1), 1
		_, exponent := math.Frexp(largest)
		s.PerOne = math.Ldexp(maxUnits, min(-exponent, 900))
	}
	for i, x := range amounts {
		if x > ceiling {
			s.Units[i] = task.Infinite
		} else if x > 0 {
			units := x * s.PerOne
			s.Units[i] = max(int64(math.Round(units)), 1)
			if s.Rounded {
				s.smallest, s.inflation = min(s.smallest, units), max(s.inflation, float64(s.Units[i])/units)
			}
		}
	}
	return s
}

// LowerBound returns an amount that no sum is below which has at least the
// given number of units.
func (s *Scaled) LowerBound(units int64) float64 {
	if !s.Rounded {
		return float64(units) / s.PerOne
	}
	const floatError = 1e-14
	return float64(units) / s.inflation / s.PerOne * (1 - floatError)
}

// Blurred reports whether rounding has lost so much of the objective, or of the
// smallest weight, that a plan which is the cheapest in units proves nothing.
func (s *Scaled) Blurred(objective float64) bool {
	return s.Rounded && objective > 0 && (objective*s.PerOne < maxUnits>>8 || s.smallest < 1<<8)
}

// Coarse reports whether the weights are so far apart that a finer scale is
// worth looking for.
func (s *Scaled) Coarse(objective float64) bool {
	return s.Blurred(objective) || s.Rounded && objective > 0 && (s.decimal || s.smallest < 1<<20)
}

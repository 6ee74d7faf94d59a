package goap

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// weights are what a search minimises: one for each action, and after those one
// for each soft goal.
type weights struct {
	costs    []float64 // declared, for each action
	expected []float64
	scaled
}

// leastRate stands in for a success rate of zero: an action that has always
// failed is still better than no plan.
const leastRate = 1e-6

func (p *Planner) weigh(costs []float64, rates map[string]float64, soft []SoftGoal) weights {
	w := weights{costs: costs, expected: slices.Clone(costs)}
	if !slices.ContainsFunc(costs, func(cost float64) bool { return cost > 0 }) {
		for i := range w.expected {
			w.expected[i] = 1
		}
	}
	for name, rate := range rates {
		if i, ok := p.find(name); ok {
			w.expected[i] = min(w.expected[i]/max(rate, leastRate), math.MaxFloat64)
		}
	}
	for _, goal := range soft {
		w.expected = append(w.expected, goal.Weight)
	}
	w.scaled = scale(w.expected, math.Inf(1))
	return w
}

// scaled is a list of amounts in whole units. Integers add up alike in any
// order, so that equally cheap plans tie exactly.
type scaled struct {
	units   []int64
	perOne  float64 // units in an amount of 1
	rounded bool
	// The rest is set only where it is rounded.
	decimal   bool    // the amounts are short decimals, but too far apart to be counted exactly
	smallest  float64 // the least positive amount, in units, before it was rounded
	inflation float64 // no amount was rounded up by a greater factor
}

// maxUnits leaves room to add up two million of the largest amount.
const maxUnits = 1 << 40

// scale turns amounts into units: exactly if they are short decimals, and
// otherwise to one part in 10¹² of the largest. Amounts above ceiling become
// task.Infinite, and no amount but zero becomes zero.
func scale(amounts []float64, ceiling float64) scaled {
	s := scaled{units: make([]int64, len(amounts)), perOne: 1}
	var largest float64
	for _, x := range amounts {
		if x > ceiling {
			continue
		}
		largest = max(largest, x)
		for !s.rounded && math.Round(x*s.perOne)/s.perOne != x {
			s.perOne *= 10
			s.rounded = s.perOne > 1e15
		}
	}
	if s.rounded = s.rounded || largest*s.perOne > maxUnits; s.rounded {
		s.decimal, s.smallest, s.inflation = s.perOne <= 1e6, math.Inf(1), 1
		_, exponent := math.Frexp(largest)
		s.perOne = math.Ldexp(maxUnits, min(-exponent, 900))
	}
	for i, x := range amounts {
		if x > ceiling {
			s.units[i] = task.Infinite
		} else if x > 0 {
			units := x * s.perOne
			s.units[i] = max(int64(math.Round(units)), 1)
			if s.rounded {
				s.smallest, s.inflation = min(s.smallest, units), max(s.inflation, float64(s.units[i])/units)
			}
		}
	}
	return s
}

// lowerBound returns an amount that no sum is below which has at least the
// given number of units.
func (s *scaled) lowerBound(units int64) float64 {
	if !s.rounded {
		return float64(units) / s.perOne
	}
	const floatError = 1e-14
	return float64(units) / s.inflation / s.perOne * (1 - floatError)
}

// blurred reports whether rounding has lost so much of the objective, or of the
// smallest weight, that a plan which is the cheapest in units proves nothing.
func (s *scaled) blurred(objective float64) bool {
	return s.rounded && objective > 0 && (objective*s.perOne < maxUnits>>8 || s.smallest < 1<<8)
}

// coarse reports whether the weights are so far apart that a finer scale is
// worth looking for.
func (s *scaled) coarse(objective float64) bool {
	return s.blurred(objective) || s.rounded && objective > 0 && (s.decimal || s.smallest < 1<<20)
}

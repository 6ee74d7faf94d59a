package goap

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/goapher/goapher/internal/plan/search"
)

// refine takes over from a search whose weights were so far apart that the
// small ones were lost in rounding, as 1 and 1,000 are beside 1e18. It searches
// again on ever finer scales, which it gets in two ways: it drops the weights
// that are dearer than the best plan, and it shrinks those that dwarf the rest.
//
// It reports whether the last search came to its end.
func (q *inquiry) refine(result search.Result) (best *Plan, finished bool) {
	weights := slices.Clone(q.weights.expected)
	var charged []int32 // the weights that best pays
	var bound float64
	for extended := false; ; {
		if result.Found() {
			plan := q.newPlan(result)
			pays := slices.Concat(result.Plan, plan.unmet)
			if best == nil || exactSum(q.weights.expected, pays).Cmp(exactSum(q.weights.expected, charged)) <= 0 {
				best, charged = plan, pays
			}
		}
		// No weight has grown, so a bound on these weights is one on the real ones.
		total, _ := exactSum(weights, charged).Float64()
		bound = max(bound, min(total, q.weights.lowerBound(result.Bound)))
		finished = result.Found() && result.Proven()
		if !q.weights.coarse(total) || !finished && extended || q.meter.Halted() {
			return q.conclude(best, bound, finished && !q.weights.blurred(total)), finished
		}

		finer := scale(weights, total)
		if finer.rounded && finer.perOne <= q.weights.perOne {
			if !finished || !shrinkTopTier(weights, charged, total, q.weights.perOne) {
				return q.conclude(best, bound, finished && !q.weights.blurred(total)), finished
			}
			total, _ = exactSum(weights, charged).Float64()
			finer = scale(weights, total)
		}
		if !finished { // the effort has gone into a search that could not tell the costs apart
			q.limit, extended = max(q.limit, q.meter.Spent+q.limit/2), true
		}
		q.weights.scaled = finer
		result, _ = q.solve()
	}
}

func (q *inquiry) conclude(best *Plan, bound float64, optimal bool) *Plan {
	best.Optimal, best.LowerBound, best.Expanded = optimal, best.Objective, q.expanded
	if !optimal {
		best.LowerBound = min(bound, best.Objective)
	}
	return best
}

// shrinkTopTier looks for a tier of large weights that are all multiples of one
// quantum, which is far above all else that the best plan pays. The search on
// the scale perOne has found the least number of quanta that a plan can pay, so
// any quantum that is still above that rest ranks the plans alike. It puts a
// small one in its place, and reports whether there was such a tier.
func shrinkTopTier(weights []float64, charged []int32, ceiling, perOne float64) bool {
	const resolved = 1 << 16 // units in a quantum that rounding cannot have hidden
	levels := slices.DeleteFunc(slices.Clone(weights), func(w float64) bool { return w == 0 || w > ceiling })
	slices.Sort(levels)
	paid := map[float64]int64{}
	for _, i := range charged {
		paid[weights[i]]++
	}

	var floor float64   // the least weight of the tier
	var factor *big.Rat // by which the tier shrinks
	quantum, rest := new(big.Rat), exactSum(weights, charged)
	levels = slices.Compact(levels)
	for _, level := range slices.Backward(levels) {
		quantum = commonDivisor(quantum, exact(level))
		rest.Sub(rest, new(big.Rat).Mul(exact(level), big.NewRat(paid[level], 1)))
		size, _ := quantum.Float64()
		if size*perOne < resolved {
			break
		}
		below, _ := rest.Float64()
		if small := powerOfTenAbove(max(below, levels[0])); small <= size/10 {
			floor, factor = level, new(big.Rat).Quo(exact(small), quantum)
		}
	}
	if factor == nil {
		return false
	}
	for i, w := range weights {
		if w >= floor && w <= ceiling {
			weights[i], _ = new(big.Rat).Mul(exact(w), factor).Float64()
		}
	}
	return true
}

// powerOfTenAbove returns one that is at least twice x.
func powerOfTenAbove(x float64) float64 { return math.Pow10(int(math.Ceil(math.Log10(x) + 0.5))) }

// exact returns the decimal that a finite x is written as.
func exact(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r
}

func exactSum(weights []float64, indexes []int32) *big.Rat {
	sum := new(big.Rat)
	for _, i := range indexes {
		sum.Add(sum, exact(weights[i]))
	}
	return sum
}

// commonDivisor returns the greatest number of which a and b are both multiples.
func commonDivisor(a, b *big.Rat) *big.Rat {
	x, y := new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom())
	return new(big.Rat).SetFrac(new(big.Int).GCD(nil, nil, x, y), new(big.Int).Mul(a.Denom(), b.Denom()))
}

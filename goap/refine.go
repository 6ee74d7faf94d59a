package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/search"
)

// refine takes over from a search whose weights were so far apart that the
// small ones were lost in rounding, as 1 and 1,000 are beside 1e18. It searches
// again on ever finer scales, which it gets in two ways: it drops the weights
// that are dearer than the best plan, and it shrinks those that dwarf the rest.
//
// It reports whether the last search came to its end.
func (s *solver) refine(result search.Result) (best *Plan, finished bool) {
	weights := slices.Clone(s.Weights.Expected)
	var charged []int32 // the weights that best pays
	var bound float64
	for extended := false; ; {
		if result.Found() {
			plan := s.newPlan(result)
			pays := slices.Concat(result.Plan, plan.unmet)
			if best == nil || compile.ExactSum(s.Weights.Expected, pays).Cmp(compile.ExactSum(s.Weights.Expected, charged)) <= 0 {
				best, charged = plan, pays
			}
		}
		// No weight has grown, so a bound on these weights is one on the real ones.
		total, _ := compile.ExactSum(weights, charged).Float64()
		bound = max(bound, min(total, s.Weights.LowerBound(result.Bound)))
		finished = result.Found() && result.Proven()
		if !s.Weights.Coarse(total) || !finished && extended || s.Meter.Halted() {
			return s.conclude(best, bound, finished && !s.Weights.Blurred(total)), finished
		}

		finer := compile.Scale(weights, total)
		if finer.Rounded && finer.PerOne <= s.Weights.PerOne {
			if !finished || !compile.ShrinkTopTier(weights, charged, total, s.Weights.PerOne) {
				return s.conclude(best, bound, finished && !s.Weights.Blurred(total)), finished
			}
			total, _ = compile.ExactSum(weights, charged).Float64()
			finer = compile.Scale(weights, total)
		}
		if !finished { // the effort has gone into a search that could not tell the costs apart
			s.limit, extended = max(s.limit, s.Meter.Spent+s.limit/2), true
		}
		s.Weights.Scaled = finer
		result, _ = s.solve()
	}
}

func (s *solver) conclude(best *Plan, bound float64, optimal bool) *Plan {
	best.Optimal, best.LowerBound, best.Expanded = optimal, best.Objective, s.expanded
	if !optimal {
		best.LowerBound = min(bound, best.Objective)
	}
	return best
}

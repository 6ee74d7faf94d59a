package goap

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
)

// maxAvoided is how many of a plan's gambles are tried without, where plans are sampled.
const maxAvoided = 3

// planBySampling begins with the plan that is best if all comes as assumed. It then tries without that plan's likeliest
// sources of surprise, one after another, and keeps what samples better.
func (r *request) planBySampling(ctx context.Context, g *search.Gambling, effort int64) (*Plan, error) {
	r.opts.Optimal = false
	best, err := r.planPossible(ctx)
	if err != nil {
		return nil, err
	}
	sampler, tried := r.newSampler(g, best), map[string]bool{}
	rehearsals := r.sample(best, sampler, effort)
	r.opts.Effort = max(int(r.effort()/8), 1)
	for len(tried) < maxAvoided && ctx.Err() == nil {
		name := best.likeliestSurprise(tried)
		if name == "" {
			break
		}
		tried[name] = true
		other := *r
		other.Excluded = slices.Clip(other.Excluded)
		for i, v := range r.planner.variants {
			if v.declared() == name {
				other.Excluded = append(other.Excluded, int32(i))
			}
		}
		if plan, err := other.planQuietly(ctx); err == nil {
			if r.sample(plan, sampler, effort); plan.samplesBetter(best, rehearsals, r.opts.onlyCost()) {
				best, r.Excluded = plan, other.Excluded
			}
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return r.newSolver(ctx).interrupted(ctx, nil)
	}
	return best, nil
}

// planPossible is planAssuming, but assumes an outcome that has no chance only where no plan can do without.
func (r *request) planPossible(ctx context.Context) (*Plan, error) {
	possible := *r
	possible.Excluded = slices.Clip(r.Excluded)
	for i, v := range r.planner.variants {
		if v.chance == 0 {
			possible.Excluded = append(possible.Excluded, int32(i))
		}
	}
	if len(possible.Excluded) > len(r.Excluded) {
		if plan, err := possible.planQuietly(ctx); !errors.As(err, new(*NoPlanError)) {
			r.Excluded = possible.Excluded
			return plan, err
		}
	}
	return r.planAssuming(ctx)
}

// newSampler returns one whose rehearsals run out of time as runs of the plan would.
func (r *request) newSampler(g *search.Gambling, plan *Plan) *search.Sampler {
	if r.hasDeadline() {
		g = g.Within(r.workInTime(plan.actions(), int64(plan.Makespan)), r.duration)
	}
	return g.Sampler()
}

// planQuietly is planAssuming, but spares itself an explanation where it is evident that there is no plan.
func (r *request) planQuietly(ctx context.Context) (*Plan, error) {
	t := r.NewProblem(nil, nil).Task
	if reached, _ := t.Reach(); slices.ContainsFunc(t.Goal, func(test int32) bool { return !reached[test] }) {
		return nil, &NoPlanError{}
	}
	return r.planAssuming(ctx)
}

// sample arranges a plan and forecasts it, and returns from how many rehearsals.
func (r *request) sample(plan *Plan, sampler *search.Sampler, effort int64) int {
	if plan.Schedule == nil {
		plan.takeItemByItem(r.State)
		plan.findOutFirst()
	}
	plan.arranged, plan.Optimal, plan.LowerBound = true, false, 0
	if plan.Sampled = plan.likeliestSurprise(nil) != ""; !plan.Sampled {
		plan.SuccessChance, plan.ExpectedCost = 1, plan.Cost
		return math.MaxInt
	}
	forecast, rehearsals := sampler.Forecast(plan.actions(), effort)
	plan.forecast(forecast)
	return rehearsals
}

// likeliestSurprise names the declared action whose steps are expected to come out otherwise most often, or is empty.
func (p *Plan) likeliestSurprise(except map[string]bool) (name string) {
	surprises := map[string]float64{}
	for _, v := range p.variants {
		if v.chance < 1 && !except[v.declared()] {
			surprises[v.declared()] += 1 - v.chance
		}
	}
	for _, other := range slices.Sorted(maps.Keys(surprises)) {
		if surprises[other] > surprises[name] {
			name = other
		}
	}
	return name
}

// samplesBetter compares chances that differ by more than their error, and otherwise the objectives, if those are costs.
func (p *Plan) samplesBetter(rival *Plan, rehearsals int, byCost bool) bool {
	failure := 1 - (p.SuccessChance+rival.SuccessChance)/2
	if gain := p.SuccessChance - rival.SuccessChance; gain*gain > 2*failure*(1-failure)/float64(rehearsals) || !p.Sampled && gain > 0 {
		return gain > 0
	}
	return byCost && (rival.Sampled || p.SuccessChance == 1) && p.Objective < rival.Objective
}

package goap

import (
	"context"
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
)

// byFirstObjective returns the task with that for its weights. Time is taken for the sum of the durations.
func (r *request) byFirstObjective(g *search.Gambling) *search.Gambling {
	if len(r.opts.Minimize) == 0 || r.opts.Minimize[0] == ObjectiveCost {
		return g
	}
	out, amounts := *g, r.Amounts(r.opts.Minimize[0])
	out.Odds, out.Penalties = slices.Clone(g.Odds), make([]float64, len(g.Penalties))
	for a := range out.Odds {
		out.Odds[a].Weight = amounts[a]
		if r.opts.Minimize[0] == ObjectiveTime && r.planner.timings != nil {
			out.Odds[a].Weight = r.planner.timings[a].duration.Seconds()
		}
	}
	return &out
}

// firstIsSum reports whether the first objective is the sum of what byFirstObjective gives the steps.
func (r *request) firstIsSum() bool {
	switch {
	case len(r.opts.Minimize) == 0 || r.opts.Minimize[0] == ObjectiveCost:
		return len(r.opts.SoftBudget) == 0
	case r.opts.Minimize[0] == ObjectiveTime:
		return r.oneAtATime()
	}
	return true
}

// planSafely returns the best plan by the objectives if the policy knows of no better choice, and else the policy's own.
// That is nil if it takes too long. A run of such plans has the policy's chance, whichever of the two each is.
func (s *solver) planSafely(ctx context.Context, g *search.Gambling, policy *timelyPolicy, effort int64) (*Plan, error) {
	r := s.request
	r.opts.Optimal = false
	plan, err := r.planPossible(ctx)
	if err != nil {
		return nil, err
	}
	r.sample(plan, r.newSampler(g, plan), effort)
	good := policy.Safe
	if r.firstIsSum() {
		good = policy.Best
	}
	if (plan.Sampled || r.firstIsSum()) && (!good(plan.actions()) || !s.safeInAnyOrder(plan, policy)) {
		return s.follow(policy), nil
	}
	if plan.Sampled {
		plan.forecast(search.Forecast{Success: policy.Success, Weight: plan.Objective, Cost: plan.ExpectedCost})
	}
	return plan, nil
}

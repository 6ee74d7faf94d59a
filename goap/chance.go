package goap

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/search"
)

// The work for listing the states, and for sampling one plan: so much for each unit of a task's size, and at least leastListing.
const (
	listingEffort = 200
	leastListing  = 1 << 23
)

// planByChance makes the goal as likely as it can, and then the expected cost as low. It is exact if it can list the
// states. Otherwise it samples a few plans.
func (r *request) planByChance(ctx context.Context) (*Plan, error) {
	s := r.newSolver(ctx)
	g := s.newGambling()
	if !g.Risks() {
		plan, err := r.planAssuming(ctx)
		if err == nil {
			plan.SuccessChance, plan.ExpectedCost = 1, plan.Cost
		}
		return plan, err
	}
	effort := min(max(listingEffort*int64(g.Task.Size()), leastListing), r.effort()/8)
	switch policy := s.findPolicy(s.byFirstObjective(g), effort); {
	case policy == nil && r.opts.Optimal && s.Meter.Halted():
		return s.interrupted(ctx, nil)
	case policy == nil || policy.Success == 0:
	case !r.opts.onlyCost():
		if plan, err := s.planSafely(ctx, g, policy, effort); plan != nil || err != nil {
			return plan, err
		}
	default:
		if plan := s.follow(policy); plan != nil {
			return plan, nil
		}
	}
	return r.planBySampling(ctx, g, effort)
}

// newGambling returns the request as a task in which no unsafe action can be tried twice.
func (s *solver) newGambling() *search.Gambling {
	type choice struct {
		of     *Instance
		number int
	}
	g := &search.Gambling{Odds: make([]search.Odds, len(s.Actions)), Meter: s.Meter}
	for _, goal := range s.Soft {
		if goal.Weight > 0 {
			g.Penalties = append(g.Penalties, goal.Weight)
		}
	}
	gambles, kinds := map[choice]int32{}, map[string]int32{}
	var once []int32
	for i, v := range s.planner.variants {
		c, a := choice{v.Instance, v.choice}, &s.Actions[i]
		if _, known := gambles[c]; !known {
			gambles[c] = int32(len(gambles))
		}
		if _, known := kinds[v.declared()]; !known {
			kinds[v.declared()] = int32(len(kinds))
		}
		g.Odds[i] = search.Odds{Gamble: gambles[c], Kind: kinds[v.declared()], Chance: a.Chance, Weight: s.Certain(i), Cost: s.Weights.Costs[i]}
		if a.Once && int(a.First) == i {
			once = append(once, int32(i))
		}
	}
	g.Task = s.Limited(s.NewProblem(once, s.Soft).Task, s.opts.Budget)
	return g
}

// follow returns the plan of a policy, or nil if that takes too long.
func (s *solver) follow(policy *timelyPolicy) *Plan {
	plan := s.newPlan(search.Result{Plan: policy.Plan})
	plan.takeItemByItem(s.State)
	if plan.findOutFirst(); !policy.Best(plan.actions()) {
		plan = s.newPlan(search.Result{Plan: policy.Plan})
	}
	sequential := !s.safeInAnyOrder(plan, policy)
	if timing := s.newTiming(); timing != nil {
		found, ok := timing.Schedule(plan.actions(), s.Meter, s.Meter.Spent+s.effort()/optimize.Polishing)
		if sequential || ok && s.oneAtATime() && !policy.Best(found.Steps) {
			found = s.backToBack(plan.actions())
		}
		if !ok || found.Makespan > s.deadline() {
			return nil
		}
		plan = s.newScheduledPlan(found)
	}
	plan.arranged, plan.sequential, plan.Expanded = true, sequential, policy.States
	plan.Optimal, plan.LowerBound, plan.Sampled = false, 0, true
	if !s.opts.onlyCost() {
		s.rate(plan)
		plan.forecast(policy.Forecast)
		return plan
	}
	plan.forecast(policy.Forecast)
	if len(s.opts.Minimize) > 0 {
		plan.Objectives = []float64{plan.Objective}
	}
	if !policy.estimated {
		plan.Optimal, plan.LowerBound, plan.Sampled = true, plan.Objective, false
	}
	return plan
}

// safeInAnyOrder reports whether the steps lose no chance of the goal if each is taken as early as its dependencies
// allow. One that is only a precaution, such as a backup, has none that would keep it before the gamble.
func (s *solver) safeInAnyOrder(plan *Plan, policy *timelyPolicy) bool {
	steps, after, effort := plan.actions(), plan.Dependencies(), s.effort()/8
	if policy.untimed != nil && policy.untimed.Safe(steps) {
		return policy.untimed.SafeAtOnce(steps, after, effort)
	}
	return policy.SafeAtOnce(steps, after, effort)
}

func (r *request) backToBack(steps []int32) optimize.Plan {
	plan := optimize.Plan{Steps: steps}
	for _, a := range steps {
		plan.Starts, plan.Makespan = append(plan.Starts, plan.Makespan), plan.Makespan+int64(r.planner.timings[a].duration)
	}
	return plan
}

// forecast sets what is expected of a plan, to the digits that an iteration gets right.
func (p *Plan) forecast(f search.Forecast) {
	round := func(x float64) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 8, 64), 64)
		return min(x, math.MaxFloat64)
	}
	p.SuccessChance, p.ExpectedCost = round(f.Success), round(f.Cost)
	if p.SuccessChance == 1 { // which is said only of what is sure
		p.SuccessChance = f.Success
	}
	if len(p.Objectives) == 0 {
		p.Objective = round(f.Weight)
	}
}

// declared returns the name of the action, or of its template.
func (v *variant) declared() string { return cmp.Or(v.Template, v.Name) }

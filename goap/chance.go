package goap

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/search"
)

// The work for listing the states, and for sampling one plan: so much for each unit of a task's size, and at least leastListing.
const (
	listingEffort = 200
	leastListing  = 1 << 23
)

// maxAvoided is how many of a plan's gambles are tried without, where plans are sampled.
const maxAvoided = 3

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
	if r.opts.onlyCost() {
		listing, solving := effort, r.effort()/2
		if r.opts.Optimal {
			listing, solving = search.Unlimited, search.Unlimited
		}
		switch policy := g.Policy(listing, solving); {
		case policy == nil && r.opts.Optimal && s.Meter.Halted():
			return s.interrupted(ctx, nil)
		case policy != nil && policy.Success > 0:
			if plan := s.follow(policy); plan != nil {
				return plan, nil
			}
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
	g, gambles := &search.Gambling{Odds: make([]search.Odds, len(s.Actions)), PerOne: s.Weights.PerOne, Meter: s.Meter}, map[choice]int32{}
	var once []int32
	for i, v := range s.planner.variants {
		c, a := choice{v.Instance, v.choice}, &s.Actions[i]
		if _, known := gambles[c]; !known {
			gambles[c] = int32(len(gambles))
		}
		g.Odds[i] = search.Odds{Gamble: gambles[c], Chance: a.Chance, Weight: s.Certain(i), Cost: s.Weights.Costs[i]}
		if a.Once && int(a.First) == i {
			once = append(once, int32(i))
		}
	}
	g.Task = s.Limited(s.NewProblem(once, s.Soft).Task, s.opts.Budget)
	return g
}

// follow returns the plan of a policy, or nil if that takes too long.
func (s *solver) follow(policy *search.Policy) *Plan {
	plan := s.newPlan(search.Result{Plan: policy.Plan})
	plan.takeItemByItem(s.State)
	if plan.findOutFirst(); !policy.Best(plan.actions()) {
		plan = s.newPlan(search.Result{Plan: policy.Plan})
	}
	sequential := !plan.safeInAnyOrder(policy)
	if timing := s.newTiming(); timing != nil {
		found, ok := timing.Schedule(plan.actions(), s.Meter, s.Meter.Spent+s.effort()/optimize.Polishing)
		if sequential {
			found = s.backToBack(plan.actions())
		}
		if !ok || found.Makespan > s.deadline() {
			return nil
		}
		plan = s.newScheduledPlan(found)
	}
	plan.arranged, plan.sequential, plan.Optimal, plan.Expanded = true, sequential, true, policy.States
	plan.forecast(policy.Forecast)
	if plan.LowerBound = plan.Objective; len(s.opts.Minimize) > 0 {
		plan.Objectives = []float64{plan.Objective}
	}
	return plan
}

// safeInAnyOrder reports whether each step loses no chance of the goal if it is taken as early as its dependencies allow.
// One that is only a precaution, such as a backup, has none that would keep it before the gamble.
func (p *Plan) safeInAnyOrder(policy *search.Policy) bool {
	after, actions := p.Dependencies(), p.actions()
	for last := range actions {
		var steps []int32
		needed := map[int]bool{last: true}
		for i := last; i >= 0; i-- {
			if needed[i] {
				steps = append(steps, actions[i])
				for _, earlier := range after[i] {
					needed[earlier] = true
				}
			}
		}
		if slices.Reverse(steps); !policy.Safe(steps) {
			return false
		}
	}
	return true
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
		return x
	}
	p.SuccessChance, p.ExpectedCost = round(f.Success), round(f.Cost)
	if len(p.Objectives) == 0 {
		p.Objective = round(f.Weight)
	}
}

// planBySampling begins with the plan that is best if all comes as assumed. It then tries without that plan's likeliest
// sources of surprise, one after another, and keeps what samples better.
func (r *request) planBySampling(ctx context.Context, g *search.Gambling, effort int64) (*Plan, error) {
	r.opts.Optimal = false
	best, err := r.planAssuming(ctx)
	if err != nil {
		return nil, err
	}
	sampler, tried := g.Sampler(), map[string]bool{}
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

// declared returns the name of the action, or of its template.
func (v *variant) declared() string { return cmp.Or(v.Template, v.Name) }

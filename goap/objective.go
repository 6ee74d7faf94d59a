package goap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/suggest"
)

// The objectives of [PlanOptions.Minimize] that are not resources.
const (
	// ObjectiveCost is what is minimised by default; see [Plan.Objective].
	ObjectiveCost = "cost"
	// ObjectiveTime is the makespan.
	ObjectiveTime = "time"
)

// hasObjectives reports whether the options ask for more than the cheapest plan.
func (o *PlanOptions) hasObjectives() bool { return len(o.Minimize)+len(o.SoftBudget) > 0 }

// onlyCost reports whether they ask for the cheapest plan, if only in so many words.
func (o *PlanOptions) onlyCost() bool {
	return len(o.SoftBudget) == 0 && !slices.ContainsFunc(o.Minimize, func(name string) bool { return name != ObjectiveCost })
}

func (o *PlanOptions) validateObjectives() error {
	if o.MaxMakespan < 0 || o.Parallel < 0 {
		return fmt.Errorf("MaxMakespan and Parallel must not be negative, but are %v and %d", o.MaxMakespan, o.Parallel)
	}
	for group, limit := range o.Concurrency {
		if limit < 0 {
			return fmt.Errorf("the concurrency of %q must not be negative, but is %d", group, limit)
		}
	}
	for i, name := range o.Minimize {
		if strings.TrimSpace(name) == "" {
			return errors.New("an objective to minimize has no name")
		}
		if slices.Contains(o.Minimize[:i], name) {
			return fmt.Errorf("the objective %q is listed twice", name)
		}
	}
	for resource, limit := range o.SoftBudget {
		if err := validateAmount(limit.Max); err != nil {
			return fmt.Errorf("the soft budget for %q: its maximum %w", resource, err)
		}
		if err := validateAmount(limit.Weight); err != nil {
			return fmt.Errorf("the soft budget for %q: its weight %w", resource, err)
		}
	}
	return nil
}

// checkObjectives refuses a resource that no action uses. Among instances, that may only be for want of items.
func (r *request) checkObjectives() error {
	for _, name := range r.opts.Minimize {
		if name == ObjectiveCost || name == ObjectiveTime || r.planner.variants != nil {
			continue
		}
		if resources := r.Resources(); !slices.Contains(resources, name) {
			return fmt.Errorf("minimize: %w", suggest.Unknown("objective", name, append(resources, ObjectiveCost, ObjectiveTime)))
		}
	}
	return nil
}

// planWithObjectives begins with the cheapest plan, which also shows whether there is any. It goes on from there unless
// that is what is wanted, and has a schedule in time.
func (r *request) planWithObjectives(ctx context.Context) (*Plan, error) {
	if err := r.checkObjectives(); err != nil {
		return nil, err
	}
	onlyCost := r.opts.onlyCost()
	first := *r
	first.opts.Optimal = r.opts.Optimal && onlyCost
	cheapest, err := first.planCheapest(ctx)
	if errors.Is(err, ErrSearchLimit) && r.opts.Optimal && !onlyCost {
		cheapest, err = r.planCheapest(ctx)
	}
	if err != nil {
		return nil, err
	}

	s, timing := r.newSolver(ctx), r.newTiming()
	found := optimize.Plan{Steps: cheapest.actions()}
	if timing != nil {
		var effort int64
		if onlyCost {
			effort = r.effort() / optimize.Polishing
		}
		var ok bool
		if found, ok = timing.Schedule(found.Steps, s.Meter, effort); !ok {
			return nil, errTooLong
		}
	}
	if !onlyCost || found.Makespan > r.deadline() {
		return s.optimize(ctx, timing, cheapest)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return s.interrupted(ctx, nil)
	}
	plan := r.newScheduledPlan(found)
	r.rate(plan)
	plan.Optimal, plan.LowerBound, plan.Expanded = cheapest.Optimal, cheapest.LowerBound, cheapest.Expanded
	return plan, nil
}

func (r *request) effort() int64 {
	return min(int64(cmp.Or(r.opts.Effort, DefaultEffort)), search.Unlimited/2)
}

// optimize searches for the best plan by the objectives, among those that are in time.
func (s *solver) optimize(ctx context.Context, timing *optimize.Timing, cheapest *Plan) (*Plan, error) {
	ranked := s.opts.Minimize
	if len(ranked) == 0 {
		ranked = []string{ObjectiveCost}
	}
	var result optimize.Result
	var scales []compile.Scaled
	for {
		var p *optimize.Problem
		p, scales = s.newObjectives(ranked, timing)
		result = optimize.Solve(p, cheapest.actions(), optimize.Effort{Meter: s.Meter, Units: s.effort(), Prove: s.opts.Optimal}, s.planner.without)
		s.expanded += result.Expanded
		repeats := s.Repeated(result.Steps)
		if len(repeats) == 0 {
			break
		}
		s.singleUse = slices.Sorted(slices.Values(append(s.singleUse, repeats...)))
	}

	plan := s.newScheduledPlan(result.Plan)
	switch {
	case result.Late && result.Proven:
		return nil, s.lateError(plan, time.Duration(result.Bound))
	case result.Late && !s.Meter.Halted():
		return nil, fmt.Errorf("%w: no plan found that fits in %s, and none ruled out; the fastest that was found takes %s",
			ErrSearchLimit, s.timeLimit(), phrase.Span(plan.Makespan))
	case result.Late:
		s.limit = search.Unlimited
		return s.interrupted(ctx, nil)
	}
	values := s.rate(plan)
	plan.Optimal, plan.Expanded = result.Proven, cheapest.Expanded+s.expanded
	for i, scale := range scales[:len(ranked)] {
		plan.Optimal = plan.Optimal && !scale.Blurred(values[i])
	}
	plan.LowerBound = plan.Objective
	if !plan.Optimal {
		plan.LowerBound = min(plan.Objective, s.lowerBound(ranked[0], &scales[0], result.Bound, cheapest))
	}
	if !result.Proven && s.Meter.Halted() {
		return s.interrupted(ctx, plan)
	}
	return plan, nil
}

// lowerBound turns a bound in units into one on the objective.
func (r *request) lowerBound(objective string, scale *compile.Scaled, units int64, cheapest *Plan) float64 {
	if objective != ObjectiveCost {
		return scale.LowerBound(units)
	}
	if scale.Rounded && len(r.opts.SoftBudget) > 0 { // what is free was rounded too
		return cheapest.LowerBound
	}
	return max(scale.LowerBound(units), cheapest.LowerBound)
}

// newObjectives returns the problem, with the scale of each objective. Cost breaks the ties that the ranked ones leave.
func (s *solver) newObjectives(ranked []string, timing *optimize.Timing) (*optimize.Problem, []compile.Scaled) {
	names, actions := slices.Clip(ranked), len(s.Actions)
	if !slices.Contains(names, ObjectiveCost) {
		names = append(names, ObjectiveCost)
	}
	// Costs and charges are added up, so they share a scale: each resource has its actions' charges, and then what is free.
	amounts, charged := slices.Clone(s.Weights.Expected), slices.Sorted(maps.Keys(s.opts.SoftBudget))
	for _, resource := range charged {
		limit := s.opts.SoftBudget[resource]
		for _, amount := range append(s.Amounts(resource), limit.Max) {
			amounts = append(amounts, decimalProduct(amount, limit.Weight))
		}
	}
	s.Weights.Scaled = compile.Scale(amounts, math.Inf(1))
	free := s.NewProblem(s.singleUse, s.Soft).Task
	p := &optimize.Problem{
		Task: s.Limited(free, s.opts.Budget), Timing: timing, Counted: make([]bool, len(s.Keys)),
		Ranked: len(ranked), Deadline: s.deadline(), Tuning: s.tuning,
	}
	for k := range s.Keys {
		_, p.Counted[k] = s.opts.Capacity[s.Keys[k].Name]
	}
	padded := func(units []int64) []int64 {
		return slices.Concat(units[:actions], make([]int64, len(free.Actions)-actions))
	}

	scales := make([]compile.Scaled, len(names))
	for i, name := range names {
		var o optimize.Objective
		switch name {
		case ObjectiveTime:
			o.Time, scales[i] = true, compile.Scaled{PerOne: float64(time.Second)}
		case ObjectiveCost:
			o.Weights, scales[i] = append(slices.Clone(s.Weights.Units[:actions]), free.Costs()[actions:]...), s.Weights.Scaled
			for units := range slices.Chunk(s.Weights.Units[len(s.Weights.Expected):], actions+1) {
				o.Charges = append(o.Charges, optimize.Charge{Weights: padded(units), Free: units[actions]})
			}
		default:
			scales[i] = compile.Scale(s.Amounts(name), math.Inf(1))
			o.Weights = padded(scales[i].Units)
		}
		p.Objectives = append(p.Objectives, o)
	}
	return p, scales
}

// rate sets a plan's objectives, given that its Objective is its cost without charges. It returns the value of each.
func (r *request) rate(plan *Plan) []float64 {
	for _, resource := range slices.Sorted(maps.Keys(r.opts.SoftBudget)) {
		limit := r.opts.SoftBudget[resource]
		if over := value.DecimalSum(plan.Uses[resource], -limit.Max); over > 0 {
			plan.SoftCharge = value.DecimalSum(plan.SoftCharge, decimalProduct(over, limit.Weight))
		}
	}
	plan.Objective = value.DecimalSum(plan.Objective, plan.SoftCharge)
	if len(r.opts.Minimize) == 0 {
		return []float64{plan.Objective}
	}
	for _, name := range r.opts.Minimize {
		amount := plan.Uses[name]
		switch name {
		case ObjectiveCost:
			amount = plan.Objective
		case ObjectiveTime:
			amount = float64(plan.Makespan) / float64(time.Second)
		}
		plan.Objectives = append(plan.Objectives, amount)
	}
	plan.Objective = plan.Objectives[0]
	return plan.Objectives
}

// decimalProduct multiplies short decimals as decimals, so that 3 times 0.1 is 0.3.
func decimalProduct(a, b float64) float64 {
	product, _ := strconv.ParseFloat(strconv.FormatFloat(a*b, 'g', 15, 64), 64) // beyond the range, it is infinite
	return min(product, math.MaxFloat64)
}

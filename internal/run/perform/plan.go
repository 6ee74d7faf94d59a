package perform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/run/engine"
)

// Planner answers [engine.FindPlan].
type Planner struct {
	Planner *goap.Planner
	// Options gives the effort, the memory limit and the success rates. Its Exclude adds to the run's own.
	Options goap.PlanOptions
}

// FindPlan plans for each of the goals and answers with the plan of the greatest value less cost, which it also returns
// in full. That there is none is proven only where it is proven for every goal.
func (p Planner) FindPlan(ctx context.Context, c engine.FindPlan) (engine.PlanAnswer, *goap.Plan) {
	began := time.Now()
	opts := p.Options
	opts.Exclude = append(c.Exclude[:len(c.Exclude):len(c.Exclude)], opts.Exclude...)
	opts.SoftBudget = c.SoftBudget
	if c.Within > 0 {
		opts.MaxMakespan = min(c.Within, cmp.Or(opts.MaxMakespan, c.Within))
	}

	var best *goap.Plan
	var answer engine.PlanAnswer
	var failure error
	proven := true
	for choice, goal := range c.Goals {
		opts.Budget, opts.Soft = goal.Budget, goal.Soft
		plan, err := p.Planner.Plan(ctx, c.State, goal.Conditions, opts)
		if err == nil {
			if best == nil || p.better(plan, best, goal.Value, c.Goals[answer.Plan.Choice].Value) {
				best, answer.Plan.Choice = plan, choice
			}
			continue
		}
		if none, ok := errors.AsType[*goap.NoPlanError](err); !ok {
			proven = false
		} else if answer.Proven != goap.CauseBudget && answer.Proven != goap.CauseDeadline {
			answer.Proven = none.Cause
		}
		if len(c.Goals) > 1 {
			err = fmt.Errorf("%v: %w", goal, err)
		}
		if failure == nil {
			failure = err
		} else {
			failure = fmt.Errorf("%w; %w", failure, err)
		}
	}

	if best == nil {
		answer.Fault = &engine.Fault{Message: failure.Error(), Err: failure}
		if !proven {
			answer.Proven = ""
		}
		return answer, nil
	}
	planned := event.Planned{
		Choice: answer.Plan.Choice, Steps: planSteps(best, c.Ordered), Cost: best.Cost, Optimal: best.Optimal && proven,
		Ordered: c.Ordered, Makespan: best.Makespan, SuccessChance: best.SuccessChance, ExpectedCost: best.ExpectedCost,
		Minimize: slices.Clone(opts.Minimize), Took: time.Since(began),
	}
	return engine.PlanAnswer{Plan: planned}, best
}

// better compares the plans for two goals, of the given values. On a tie, a plan wins only by being free and shorter.
// Values are set against cost alone, so the other objectives decide only between goals that this leaves equal, or of one value.
func (p Planner) better(plan, rival *goap.Plan, worth, rivalWorth float64) bool {
	if plan.SuccessChance != rival.SuccessChance && worth == rivalWorth {
		return plan.SuccessChance > rival.SuccessChance
	}
	if plan.SuccessChance+rival.SuccessChance > 0 { // a goal's value counts as far as it is likely
		worth, rivalWorth = worth*plan.SuccessChance, rivalWorth*rival.SuccessChance
	}
	order := slices.Compare(plan.Objectives, rival.Objectives)
	if order == 0 || worth != rivalWorth {
		// Each side bears the other's value, which keeps the sums of short decimals exact.
		own, other := value.DecimalSum(p.cost(plan), rivalWorth), value.DecimalSum(p.cost(rival), worth)
		order = cmp.Or(cmp.Compare(own, other), order)
	}
	return order < 0 || order == 0 && plan.Objective == 0 && len(plan.Steps) < len(rival.Steps)
}

// cost returns a plan's objective of that name or, where that is not one of those to minimize, its declared cost.
func (p Planner) cost(plan *goap.Plan) float64 {
	if len(plan.Objectives) == 0 {
		return plan.Objective
	}
	if i := slices.Index(p.Options.Minimize, goap.ObjectiveCost); i >= 0 {
		return plan.Objectives[i]
	}
	return plan.Cost
}

func planSteps(plan *goap.Plan, ordered bool) []event.PlanStep {
	steps := make([]event.PlanStep, len(plan.Steps))
	for i, step := range plan.Steps {
		steps[i] = event.PlanStep{Action: step.Action, Cost: step.Cost, Template: step.Template}
	}
	for i, slot := range plan.Schedule {
		steps[i].Start, steps[i].End = slot.Start, slot.End
	}
	for _, b := range plan.Branches {
		steps[b.Step].Assumes = steps[b.Step].Assumes.Clone()
		steps[b.Step].Assumes[b.Key] = b.Assumed
	}
	if ordered {
		for i, after := range plan.Dependencies() {
			steps[i].After = after
		}
	}
	return steps
}

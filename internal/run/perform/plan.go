package perform

import (
	"context"
	"errors"
	"fmt"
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

	var best *goap.Plan
	var answer engine.PlanAnswer
	var failure error
	proven := true
	for choice, goal := range c.Goals {
		opts.Budget, opts.Soft = goal.Budget, goal.Soft
		plan, err := p.Planner.Plan(ctx, c.State, goal.Conditions, opts)
		if err == nil {
			if best == nil || better(plan, best, goal.Value, c.Goals[answer.Plan.Choice].Value) {
				best, answer.Plan.Choice = plan, choice
			}
			continue
		}
		if none, ok := errors.AsType[*goap.NoPlanError](err); !ok {
			proven = false
		} else if answer.Proven != goap.CauseBudget {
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
		Ordered: c.Ordered, Took: time.Since(began),
	}
	return engine.PlanAnswer{Plan: planned}, best
}

// better compares the plans for two goals, of the given values. On a tie, a plan wins only by being free and shorter.
func better(plan, rival *goap.Plan, worth, rivalWorth float64) bool {
	// Each side bears the other's value, which keeps the sums of short decimals exact.
	own, other := value.DecimalSum(plan.Objective, rivalWorth), value.DecimalSum(rival.Objective, worth)
	return own < other || own == other && plan.Objective == 0 && len(plan.Steps) < len(rival.Steps)
}

func planSteps(plan *goap.Plan, ordered bool) []event.PlanStep {
	steps := make([]event.PlanStep, len(plan.Steps))
	for i, step := range plan.Steps {
		steps[i] = event.PlanStep{Action: step.Action, Cost: step.Cost, Template: step.Template}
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

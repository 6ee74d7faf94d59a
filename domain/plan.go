package domain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/engine"
)

// A Leg is the plan for one stage of a goal. Only a sequence has more than one.
type Leg struct {
	// Goal is the one that was chosen, where the stage has alternatives.
	Goal goals.GoalSpec
	Plan *goap.Plan
}

// Plan returns the plans that a run would follow if nothing failed. The planner must be made from dom.Actions.
// The budget and the soft goals are the domain's, whatever opts says of them; so are the success rates, unless opts has some.
//
// Where a stage has no plan, the error wraps a [*goap.NoPlanError] for each of its alternatives.
func (dom *Domain) Plan(ctx context.Context, planner *goap.Planner, opts goap.PlanOptions) ([]Leg, error) {
	if opts.SuccessRates == nil {
		opts.SuccessRates = dom.Config.Planning.SuccessRates
	}
	stages := dom.Goal.Stages()
	legs, state, left := make([]Leg, 0, len(stages)), dom.State, dom.Config.Planning.Budget
	for i, choices := range stages {
		leg, err := cheapest(ctx, planner, state, choices, left, opts)
		if err != nil && len(stages) > 1 {
			return nil, fmt.Errorf("goal %d of %d: %w", i+1, len(stages), err)
		}
		if err != nil {
			return nil, err
		}
		if legs = append(legs, leg); len(legs) < len(stages) {
			state, opts.Exclude = dom.after(leg.Plan, state, opts.Exclude)
			left = engine.Less(left, leg.Plan.Uses)
		}
	}
	return legs, nil
}

func cheapest(ctx context.Context, planner *goap.Planner, state goap.State, choices []goals.GoalSpec,
	left goap.Resources, opts goap.PlanOptions,
) (best Leg, _ error) {
	var unreachable, unfinished []error
	for _, goal := range choices {
		opts.Budget, opts.Soft = engine.Tighter(goal.Budget, left), goal.Soft
		plan, err := planner.Plan(ctx, state, goal.Conditions, opts)
		if err == nil {
			if best.Plan == nil || plan.Objective < best.Plan.Objective {
				best = Leg{Goal: goal, Plan: plan}
			}
			continue
		}
		if len(choices) == 1 {
			return Leg{}, err
		}
		err = fmt.Errorf("%v: %w", goal, err)
		if _, proven := errors.AsType[*goap.NoPlanError](err); proven {
			unreachable = append(unreachable, err)
		} else {
			unfinished = append(unfinished, err)
		}
	}
	switch {
	case best.Plan != nil && len(unfinished) > 0:
		best.Plan.Optimal, best.Plan.LowerBound = false, 0 // another goal may be cheaper
	case len(unfinished) > 0:
		return Leg{}, errors.Join(unfinished...)
	case best.Plan == nil:
		return Leg{}, errors.Join(unreachable...)
	}
	return best, nil
}

// after returns the state that a plan leaves, and adds the actions that cannot be planned again to those excluded.
func (dom *Domain) after(plan *goap.Plan, state goap.State, excluded []string) (goap.State, []string) {
	state, excluded = state.Clone(), slices.Clone(excluded)
	indexes := dom.indexes()
	for _, step := range plan.Steps {
		action := dom.Actions[indexes[step.Action]]
		action.Effects.Predict(state)
		if action.Qos.Unsafe() && !action.Repeatable {
			excluded = append(excluded, action.Name)
		}
	}
	return state, excluded
}

func (dom *Domain) indexes() map[string]int {
	indexes := make(map[string]int, len(dom.Actions))
	for i, a := range dom.Actions {
		indexes[a.Name] = i
	}
	return indexes
}

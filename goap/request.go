package goap

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// request is one call of Plan, with its arguments checked and compiled.
type request struct {
	*Planner
	state  State
	opts   PlanOptions
	tuning search.Tuning // the planner's, less what has been tried in vain

	goal     []wish
	soft     [][]wish
	weights  weights
	excluded []int32
	meter    *work.Meter // nil until there is a full search
}

func (r *request) prepare(goal Conditions) (err error) {
	if r.goal, err = wishes(goal); err != nil {
		return fmt.Errorf("goal: %w", err)
	}
	for _, soft := range r.opts.Soft {
		conditions, err := wishes(soft.Conditions)
		if err != nil {
			return fmt.Errorf("soft goal %q: %w", soft.Name, err)
		}
		if err := validateAmount(soft.Weight); err != nil {
			return fmt.Errorf("soft goal %q: the weight %w", soft.Name, err)
		}
		r.soft = append(r.soft, conditions)
	}
	if err := r.opts.validate(); err != nil {
		return err
	}
	for _, name := range r.opts.Exclude {
		if i, ok := r.find(name); ok {
			r.excluded = append(r.excluded, int32(i))
		}
	}

	r.weights = r.Planner.weights
	if r.dynamic || len(r.opts.SuccessRates) > 0 || len(r.soft) > 0 {
		costs, err := r.costsIn(r.state)
		if err != nil {
			return err
		}
		r.weights = r.weigh(costs, r.opts.SuccessRates, r.opts.Soft)
	}
	return nil
}

// wishes compiles conditions, in the order of their keys.
func wishes(c Conditions) ([]wish, error) {
	list := make([]wish, 0, len(c))
	for name, want := range c {
		if validateCondition(want) != nil {
			return nil, c.Validate()
		}
		list = append(list, wish{newCondition(want), name})
	}
	slices.SortFunc(list, func(a, b wish) int { return strings.Compare(a.name, b.name) })
	return list, nil
}

func (o *PlanOptions) validate() error {
	if o.Effort < 0 || o.MaxMemory < 0 {
		return fmt.Errorf("effort and memory limit must not be negative, but are %d and %d", o.Effort, o.MaxMemory)
	}
	for resource, limit := range o.Budget {
		if math.IsNaN(limit) {
			return fmt.Errorf("the budget for %q is NaN", resource)
		}
	}
	for name, rate := range o.SuccessRates {
		if math.IsNaN(rate) || rate < 0 || rate > 1 {
			return fmt.Errorf("the success rate of %q must be between 0 and 1, not %v", name, rate)
		}
	}
	return nil
}

// costsIn returns the cost of each action when planning starts in state.
func (p *Planner) costsIn(state State) ([]float64, error) {
	costs := make([]float64, len(p.actions))
	for i := range p.actions {
		var err error
		if costs[i], err = p.actions[i].costIn(state); err != nil {
			return nil, fmt.Errorf("action %q: %w", p.actions[i].name, err)
		}
	}
	return costs, nil
}

func (a *action) costIn(state State) (cost float64, err error) {
	if a.costFunc == nil {
		return a.cost, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("CostFunc panicked: %v", cause)
		}
	}()
	cost = a.costFunc(state)
	if err := validateAmount(cost); err != nil {
		return 0, fmt.Errorf("the result of CostFunc %w", err)
	}
	return cost, nil
}

// repeated returns the actions that a plan may hold once, and steps holds more
// often.
func (p *Planner) repeated(steps []int32) []int32 {
	var buf [16]int32
	once := buf[:0]
	for _, a := range steps {
		if p.actions[a].once {
			once = append(once, a)
		}
	}
	slices.Sort(once)
	var repeats []int32
	for i := 1; i < len(once); i++ {
		if once[i] == once[i-1] {
			repeats = append(repeats, once[i])
		}
	}
	return slices.Compact(repeats)
}

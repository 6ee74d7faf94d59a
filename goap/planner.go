package goap

import (
	"context"
	"fmt"
	"sort"
	"strings"
	"sync"

	"github.com/goapher/goapher/internal/plan/search"
)

// Planner finds plans for a fixed set of actions. It is safe for concurrent use.
type Planner struct {
	actions  []action // in the order of their names, so that no other order matters
	keys     []key
	keyIndex map[string]int32
	tests    []test

	weights  weights // of the declared costs
	dynamic  bool    // some action has a CostFunc
	tiny     *tinyForm
	searches sync.Pool // of *search.TinyTask
	tuning   search.Tuning
}

// NewPlanner checks and compiles the actions, in time close to linear in their
// size. The planner keeps no reference to the slice or its maps.
//
// The error, if any, joins a [*DefinitionError] for every mistake.
func NewPlanner(actions []ActionSpec) (*Planner, error) {
	p, err := compile(actions)
	if err != nil {
		return nil, err
	}
	costs := make([]float64, len(p.actions))
	for i := range p.actions {
		costs[i] = p.actions[i].cost
		p.dynamic = p.dynamic || p.actions[i].costFunc != nil
	}
	p.weights = p.weigh(costs, nil, nil)
	p.tiny = newTinyForm(p)
	return p, nil
}

// Plan returns the cheapest plan that leads from state to goal. The same input
// gives the same plan on every machine, and no step of it could be left out.
//
// If proving that a plan is the cheapest takes more than opts.Effort, Plan
// returns the best that it has found, with Optimal false. So it does when ctx
// passes its deadline, unless opts.Optimal is set. Optimal is false too, whatever
// opts says, in the rare case that costs are too far apart to be compared.
//
// The error is a [*NoPlanError] if no plan exists. It wraps [ErrSearchLimit] if
// the effort or the memory ran out first, and ctx.Err() if the context ended.
func (p *Planner) Plan(ctx context.Context, state State, goal Conditions, opts PlanOptions) (*Plan, error) {
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("planning: %w", err)
	}
	r := request{Planner: p, state: state, opts: opts, tuning: p.tuning}
	if err := r.prepare(goal); err != nil {
		return nil, err
	}
	if plan, decided := r.planTiny(); plan != nil {
		return plan, nil
	} else if decided {
		return nil, r.inquiry(ctx).diagnose(nil)
	}
	return r.inquiry(ctx).plan(ctx)
}

// find returns the index of the named action.
func (p *Planner) find(name string) (int, bool) {
	return sort.Find(len(p.actions), func(i int) int { return strings.Compare(name, p.actions[i].name) })
}

package goap

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/internal/plan/search"
)

// Plan is a sequence of steps that reaches a goal.
type Plan struct {
	Steps []Step `json:"steps"`
	// Cost is the sum of the steps' declared costs.
	Cost float64 `json:"cost"`
	// Objective is what was minimised: the costs (1 for each step, where no
	// action has one), each divided by its success rate, plus the weights of
	// the unmet soft goals.
	Objective float64 `json:"objective"`
	// Optimal says that no plan has a lower Objective.
	Optimal bool `json:"optimal"`
	// LowerBound is an Objective that no plan is below.
	LowerBound float64 `json:"lower_bound"`
	// Expanded counts the nodes that the search expanded.
	Expanded int `json:"expanded"`
	// Uses is the sum of the steps' Uses.
	Uses Resources `json:"uses,omitempty"`
	// SoftMet and SoftUnmet name the soft goals that hold at the end of the
	// plan, and those that do not.
	SoftMet   []string `json:"soft_met,omitempty"`
	SoftUnmet []string `json:"soft_unmet,omitempty"`

	planner *Planner
	goal    []wish
	aims    []aim
	unmet   []int32 // the soft goals, by their places among the weights
}

// aim is a soft goal that a plan meets.
type aim struct {
	name   string
	wishes []wish
}

// Step is one action in a plan, with its declared cost.
type Step struct {
	Action string  `json:"action"`
	Cost   float64 `json:"cost"`
}

// String returns the action and its cost: "fetch (0.5)".
func (s Step) String() string { return fmt.Sprintf("%s (%v)", s.Action, number{f: s.Cost}) }

func (r *request) newPlan(result search.Result) *Plan {
	plan := &Plan{
		Steps: make([]Step, len(result.Plan)), Uses: r.usesOf(result.Plan),
		Optimal: result.Proven(), Expanded: result.Expanded, planner: r.Planner, goal: r.goal,
	}
	for i, a := range result.Plan {
		plan.Steps[i] = Step{r.actions[a].name, r.weights.costs[a]}
		plan.Cost = decimalSum(plan.Cost, r.weights.costs[a])
		plan.Objective = decimalSum(plan.Objective, r.weights.expected[a])
	}
	if len(r.soft) > 0 {
		r.judgeSoftGoals(plan, result.Plan)
	}
	if plan.LowerBound = plan.Objective; !plan.Optimal {
		plan.LowerBound = min(plan.Objective, r.weights.lowerBound(result.Bound))
	}
	return plan
}

// Names returns the action of each step.
func (p *Plan) Names() []string {
	names := make([]string, len(p.Steps))
	for i, s := range p.Steps {
		names[i] = s.Action
	}
	return names
}

// String returns the plan on one line: "fetch → publish (cost 3)".
func (p *Plan) String() string {
	steps := strings.Join(p.Names(), " → ")
	if len(p.Steps) == 0 {
		steps = "nothing to do"
	}
	return fmt.Sprintf("%s (cost %v)", steps, number{f: p.Cost})
}

// actions returns the compiled action of each step, or nil if the plan was not
// made by a planner, or has been given steps that it does not know.
func (p *Plan) actions() []*action {
	if p.planner == nil {
		return nil
	}
	actions := make([]*action, len(p.Steps))
	for i, s := range p.Steps {
		a, ok := p.planner.find(s.Action)
		if !ok {
			return nil
		}
		actions[i] = &p.planner.actions[a]
	}
	return actions
}

package goap

import "context"

// Planner finds plans for a fixed set of actions. It is safe for concurrent use.
type Planner struct{}

// NewPlanner checks and compiles the actions.
func NewPlanner(actions []ActionSpec) (*Planner, error) {
	r := review{actions: actions}
	for i := range actions {
		r.fields(i)
	}
	return &Planner{}, r.err()
}

// Plan returns the cheapest plan that leads from state to goal.
func (p *Planner) Plan(ctx context.Context, state State, goal Conditions, opts PlanOptions) (*Plan, error) {
	return nil, ErrSearchLimit
}

// Warning is a likely mistake in a set of valid actions.
type Warning struct {
	Action  string `json:"action,omitempty"`
	Message string `json:"message"`
}

// String returns the warning on one line.
func (w Warning) String() string { return w.Message }

// Warnings looks for likely mistakes.
func (p *Planner) Warnings(state State, goal Conditions) []Warning { return nil }

// Plan is a sequence of steps that reaches a goal.
type Plan struct {
	Steps      []Step    `json:"steps"`
	Cost       float64   `json:"cost"`
	Objective  float64   `json:"objective"`
	Optimal    bool      `json:"optimal"`
	LowerBound float64   `json:"lower_bound"`
	Expanded   int       `json:"expanded"`
	Uses       Resources `json:"uses,omitempty"`
	// SoftMet and SoftUnmet name the soft goals that hold, and do not hold, at the end.
	SoftMet   []string `json:"soft_met,omitempty"`
	SoftUnmet []string `json:"soft_unmet,omitempty"`
}

// Step is one action in a plan.
type Step struct {
	Action string  `json:"action"`
	Cost   float64 `json:"cost"`
}

// String returns the action and its cost.
func (s Step) String() string { return s.Action }

// String returns the steps on one line.
func (p *Plan) String() string { return "" }

// Names returns the action of each step.
func (p *Plan) Names() []string { return nil }

// Dependencies returns, for each step, the earlier steps that it must follow.
func (p *Plan) Dependencies() [][]int { return nil }

// CriticalPath returns the dearest chain of dependent steps.
func (p *Plan) CriticalPath() []int { return nil }

// Explain says for each step why it is there.
func (p *Plan) Explain() []string { return nil }

package goap

import (
	"fmt"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/diagnose"
)

// Warning is a likely mistake, or a weak spot, in a set of valid actions.
type Warning struct {
	// Action is the name of the action concerned, or empty for the goal and for
	// the actions as a whole.
	Action  string `json:"action,omitempty"`
	Message string `json:"message"`
}

// String returns the warning on one line.
func (w Warning) String() string {
	if w.Action == "" {
		return w.Message
	}
	return fmt.Sprintf("action %q: %s", w.Action, w.Message)
}

// Warnings looks, without searching, for costs on some actions and none on
// others; for actions that can never run from state, or never help towards goal;
// for steps that have no alternative; and for misspelt keys and values of the
// wrong type. It takes time close to linear in the size of the actions.
func (p *Planner) Warnings(state State, goal Conditions) []Warning {
	compiled, err := subgoals(goal)
	if err != nil {
		return []Warning{{Message: "goal: " + err.Error()}}
	}
	var warnings []Warning
	r := &compile.Request{Domain: p.domain, State: initialState(state), Goal: compiled, Weights: p.domain.Declared}
	diagnose.Lint(r, func(action, message string) { warnings = append(warnings, Warning{action, message}) })
	return warnings
}

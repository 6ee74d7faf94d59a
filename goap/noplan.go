package goap

import (
	"errors"
	"strings"
)

// ErrSearchLimit means that the search ran out of effort or memory before it
// had the answer. A plan may or may not exist.
var ErrSearchLimit = errors.New("search limit reached")

// Cause is the kind of reason for which no plan exists.
type Cause string

// The causes of a [NoPlanError].
const (
	// CauseMissing means that a condition is needed which nothing gives.
	CauseMissing Cause = "missing"
	// CauseExcluded means that the goal needs an excluded action.
	CauseExcluded Cause = "excluded"
	// CauseConflict means that each condition can be met, but not all at once.
	CauseConflict Cause = "conflict"
	// CauseBudget means that no plan fits in the budget.
	CauseBudget Cause = "budget"
	// CauseNumeric means that the numbers cannot work out.
	CauseNumeric Cause = "numeric"
	// CauseDeadline means that no plan has a schedule within [PlanOptions.MaxMakespan].
	CauseDeadline Cause = "deadline"
)

// NoPlanError says that no plan exists, which is proven, and why.
type NoPlanError struct {
	Cause Cause `json:"cause"`
	// Chain leads from the goal to the obstacle, one clause at a time.
	Chain []string `json:"chain"`
	// Hints point out likely mistakes, such as a misspelt key.
	Hints []string `json:"hints,omitempty"`
	// LeastBudget, for [CauseBudget], is a budget that would do: the given
	// one, raised no further than is needed. It is nil if the search for one
	// gave up.
	LeastBudget Resources `json:"least_budget,omitempty"`
}

// Error returns the chain and the hints on one line.
func (e *NoPlanError) Error() string {
	text := "no plan"
	if len(e.Chain) > 0 {
		text += ": " + strings.Join(e.Chain, "; ")
	}
	if len(e.Hints) > 0 {
		text += " (" + strings.Join(e.Hints, "; ") + ")"
	}
	return text
}

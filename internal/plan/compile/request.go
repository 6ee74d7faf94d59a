package compile

import (
	"iter"

	"github.com/goapher/goapher/internal/plan/search/work"
	"github.com/goapher/goapher/internal/plan/value"
)

// Request is what a plan is wanted for.
type Request struct {
	*Domain
	State    State
	Goal     []Subgoal
	Soft     []SoftGoal
	Budget   map[string]float64
	Excluded []int32
	Weights  Weights
	Meter    *work.Meter // nil until there is a full search
	// MaxPairs, if not 0, lets a test make small variables wide.
	MaxPairs int
}

// State is the initial state.
type State interface {
	Value(key string) value.Value
	Keys() iter.Seq[string]
}

// Subgoal is a condition of a goal, whose key the actions need not know.
type Subgoal struct {
	value.Condition
	Key string
}

// SoftGoal is a goal that a plan may leave unmet, at the price of its weight.
type SoftGoal struct {
	Name     string
	Subgoals []Subgoal
	Weight   float64
}

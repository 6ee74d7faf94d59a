package causal

import "github.com/goapher/goapher/internal/plan/compile"

// Plan is what the analyses know of a plan.
type Plan struct {
	Domain  *compile.Domain
	Steps   []Step
	Goal    []compile.Subgoal
	SoftMet []compile.SoftGoal
	// Capacity names the counters that a run keeps within bounds, so that adding to one needs no order.
	Capacity map[string]float64
}

// Step is one step of a plan.
type Step struct {
	*compile.Action
	// Finds lists what the plan assumes of its result.
	Finds []Finding
	// Item numbers what an instance of a template is for, in the order of the lists. It is 0 for a plain action.
	Item int
	// Commits says that it matters if the step is run in vain.
	Commits bool
}

// Finding is a key whose value a step finds out.
type Finding struct {
	Key string
	// List says that the key holds a list, on which even a step depends that only asks that it is there.
	List bool
}

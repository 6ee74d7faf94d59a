package tune

import (
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/tune/fault"
)

// Scenario is what is simulated: the arguments of graph.New and of Invoke, and how the actions go wrong.
//
// A step that needs approval gets it at once. A run that is in doubt stays so, and has not succeeded. Reconcile always
// has the true answer and Compensate always succeeds; each takes the action's median latency.
type Scenario struct {
	// Actions need nothing to execute. Of their functions, only CostFunc and RetryIf are called, from several
	// goroutines at once. Whether they have a Reconcile or a Compensate does matter.
	Actions []goap.ActionSpec
	Goal    goals.Goal
	State   goap.State
	// Config's recoverer reads each simulated error. Its sensors, guards, store, listeners and logger are not used.
	Config graph.Config
	Faults fault.Model
}

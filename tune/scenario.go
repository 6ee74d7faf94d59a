package tune

import (
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/tune/fault"
)

// Scenario is what is simulated: the arguments of graph.New and of Invoke, and how the actions go wrong.
//
// A step that needs approval gets it at once. Its form is filled in from StandIns, or else from its schema.
// A run that is in doubt, or waits without a timeout for an event that never comes, stays so, and has not succeeded.
// Reconcile always has the true answer and Compensate always succeeds; each takes the action's median latency.
//
// Each outcome is drawn by its chances. Where it has none, each value that it lists is as likely as the others. One
// that may be anything is as likely to meet the conditions on its key in one way as in another.
type Scenario struct {
	// Actions need nothing to execute. Of their functions, only PerItem, CostFunc, RetryIf and a sub-goal's State are
	// called, from several goroutines at once. Whether they have a Reconcile or a Compensate does matter.
	Actions []goap.ActionSpec
	Goal    goals.Goal
	State   goap.State
	// Config's recoverer reads each simulated error. Its Groups hold on the simulated clock.
	// Its sensors, guards, stores, listeners and logger are not used.
	Config graph.Config
	Faults fault.Model
	// StandIns holds, by key, what actions produce or find out: the list that a step discovers, which otherwise has one
	// item. A key may be an instance's, or as its template writes it. A value fixes an outcome, and a goap.Outcome
	// replaces its values and their chances. A child's keys follow the name of its step: pay/receipt.
	StandIns goap.State
	// ArrivalRate makes the runs a fleet, which shares one clock, its groups, its providers and their outages. They arrive
	// at random, so many in a second on average, or all [AtOnce]. With zero, each run is by itself.
	ArrivalRate float64
}

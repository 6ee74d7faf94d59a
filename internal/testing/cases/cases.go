// Package cases holds the tables of runs on which every driver of the step function must agree. Only tests use it.
package cases

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// Case is one row: a run toward the key "done", unless it has other goals, and what must come of it.
type Case struct {
	Name     string
	Actions  []Action
	Policy   policy.Policy
	Parallel int
	// Goals, if set, replaces the goal. Stuck sets what may help a run that has no plan.
	Goals goals.Goal
	Stuck func(*graph.Config)
	// BrokenSensor adds a sensor whose second reading fails for good.
	BrokenSensor bool
	// Requests are made in turn, each once the run has stopped.
	Requests []Request

	Status  graph.Status
	Replans int
	// Calls lists the calls of the actions' functions: "pay" is an attempt, "?pay" a reconcile and "-pay" an undo.
	// Where steps run in parallel, their order is not checked.
	Calls string
	// These three are lists of actions, as in the result.
	Compensated, MaybeApplied, NoUndo string
	NeedsAttention, Fallback          bool
}

// Action is an action whose functions reply as they are told. The last reply is repeated, and none means success.
type Action struct {
	Name, Needs, Gives string
	Cost               float64
	Qos                qos.ActionQos
	Replies            []error
	// An action with Undos has a Compensate, and one with Findings a Reconcile, for which nil means that it happened.
	Undos, Findings []error
	// With sets the rest of its definition.
	With func(*goap.ActionSpec)
}

// The replies that are no error.
var (
	errDeclined    = errors.New("the attempt succeeds, and returns its effect as false")
	errPause       = errors.New("the attempt asks for the run to be paused, and succeeds")
	errNotHappened = errors.New("reconcile finds that it did not happen")
)

// Request is something that a person does about a run that has stopped with a status.
type Request struct {
	Status graph.Status
	Verb   Verb
}

// Verb is a graph.Decision, or else names a method of a [Driver].
type Verb = graph.Decision

// The verbs that are no decisions.
const (
	Resume   Verb = "resume"
	Help     Verb = "help" // a resume with [Values]
	Cancel   Verb = "cancel"
	Rollback Verb = "rollback"
	Dismiss  Verb = "dismiss"
)

// Driver runs a set of actions, as a *graph.Graph with a store does.
type Driver interface {
	Invoke(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error)
	Answer(ctx context.Context, id string, a graph.Answer) (*graph.Result, error)
	Resume(ctx context.Context, id string) (*graph.Result, error)
	ResumeWith(ctx context.Context, id string, values goap.State) (*graph.Result, error)
	Pause(ctx context.Context, id string) (*graph.Result, error)
	Cancel(ctx context.Context, id string) (*graph.Result, error)
	Rollback(ctx context.Context, id string) (*graph.Result, error)
	Dismiss(ctx context.Context, id string) (*graph.Result, error)
}

// Goal returns the row's goal.
func (c Case) Goal() goals.Goal {
	if c.Goals != nil {
		return c.Goals
	}
	return want("done")
}

// Values returns what a person or a handler gives to a run that is stuck.
func Values() goap.State { return facts("licence") }

// Check has a driver run every row of [Table] and of [Jobs].
func Check(t *testing.T, open func(*testing.T, []goap.ActionSpec, graph.Config) Driver) {
	checkJobs(t, open)
	for _, c := range Table() {
		t.Run(c.Name, func(t *testing.T) {
			var driver atomic.Value
			world := c.NewWorld(func(ctx context.Context) error {
				_, err := driver.Load().(Driver).Pause(ctx, graph.CallFrom(ctx).RunID)
				return err
			})
			d := open(t, world.Actions, world.Config)
			driver.Store(d)

			result, err := d.Invoke(t.Context(), c.Goal(), goap.State{"done": false})
			for _, request := range c.Requests {
				require.NotNil(t, result, err)
				require.Equal(t, request.Status, result.Status, err)
				result, err = request.make(t.Context(), d, result)
			}
			if !errors.As(err, new(*graph.RunError)) {
				require.NoError(t, err)
			}
			world.Check(t, result)
		})
	}
}

func (r Request) make(ctx context.Context, d Driver, run *graph.Result) (*graph.Result, error) {
	switch r.Verb {
	case Resume:
		return d.Resume(ctx, run.ID)
	case Help:
		return d.ResumeWith(ctx, run.ID, Values())
	case Cancel:
		return d.Cancel(ctx, run.ID)
	case Rollback:
		return d.Rollback(ctx, run.ID)
	case Dismiss:
		return d.Dismiss(ctx, run.ID)
	}
	return d.Answer(ctx, run.ID, graph.Answer{Question: run.Question, Decision: r.Verb})
}

// Pauses reports whether an action of the row asks for its run to be paused.
func (c Case) Pauses() bool {
	return slices.ContainsFunc(c.Actions, func(a Action) bool { return slices.Contains(a.Replies, errPause) })
}

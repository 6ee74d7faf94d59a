package perform

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// Performer carries out commands. It is safe for concurrent use.
type Performer struct {
	Planner
	Rules     *engine.Rules
	sensors   []sensorFunc
	guards    []guardFunc
	recoverer Recoverer
	handler   Handler
	grace     time.Duration
	stored    bool
	maxState  int
	groups    groups

	stragglers stragglers
	// children holds the *Child of each *Subgoal that has been needed.
	children sync.Map
}

type (
	sensorFunc = func(context.Context, goap.State) (goap.State, error)
	guardFunc  = func(context.Context, string, goap.State) error
)

// Settings is the part of graph.Config that every driver shares.
type Settings[Sensor ~sensorFunc, Guard ~guardFunc] struct {
	Policy    policy.Policy
	Sensors   []Sensor
	Guards    []Guard
	Recoverer Recoverer
	Planning  goap.PlanOptions
	Parallel  int
	// Groups must have passed [AllGroups]. They are kept in GroupStore, without which they limit nothing.
	Groups     map[string]qos.GroupQos
	GroupStore qos.GroupStore
	// Handler, and then a person if PauseOnNoPlan is set, may help a run that is stuck.
	Handler       Handler
	PauseOnNoPlan bool
	// Grace is how long to wait for a function to return once its context has ended. Zero means [DefaultGrace].
	Grace time.Duration
	// Stored says that the journal is kept, so that whatever enters the state must survive JSON.
	Stored bool
	// MaxState, if positive, is how many bytes of JSON a stored state may take.
	MaxState int
}

// DefaultGrace is the default of [Settings.Grace].
const DefaultGrace = 5 * time.Second

// New returns the performer, with the rules, for actions from which planner was made.
func New[Sensor ~sensorFunc, Guard ~guardFunc](planner *goap.Planner, actions []goap.ActionSpec, s Settings[Sensor, Guard]) *Performer {
	s.Planning = Scheduling(s.Planning, actions, s.Parallel, s.Groups)
	return newPerformer(planner, actions, s.Plain(), newGroups(actions, s.Groups, s.GroupStore))
}

func newPerformer(planner *goap.Planner, actions []goap.ActionSpec, s Settings[sensorFunc, guardFunc], groups groups) *Performer {
	p := &Performer{
		sensors: s.Sensors, guards: s.Guards, groups: groups,
		Planner: Planner{planner, s.Planning}, recoverer: s.Recoverer, handler: s.Handler,
		grace: s.Grace, stored: s.Stored, maxState: s.MaxState,
	}
	p.Rules = engine.New(actions, engine.Config{
		Policy: s.Policy, Budget: s.Planning.Budget, SoftBudget: maps.Clone(s.Planning.SoftBudget), Capacity: maps.Clone(s.Planning.Capacity),
		Sensors: len(s.Sensors) > 0, Guards: len(s.Guards) > 0, Groups: groups.names(), Concurrency: s.Planning.Concurrency,
		Parallel: s.Parallel, BoundChecks: s.MaxState > 0, Resumable: s.Stored, Handler: s.Handler != nil, PauseOnNoPlan: s.PauseOnNoPlan,
	})
	return p
}

// Do carries out one command, other than [engine.Delegate], and returns its answer. The end of ctx cuts short
// all but Reconcile, Compensate, Admit and Leave.
func (p *Performer) Do(ctx context.Context, command engine.Command) engine.Input {
	switch c := command.(type) {
	case engine.FindPlan:
		return p.AvoidingBreakers(ctx, c, func(c engine.FindPlan) engine.PlanAnswer {
			answer, _ := p.FindPlan(ctx, c)
			return answer
		})
	case engine.Admit:
		return p.admit(context.WithoutCancel(ctx), c)
	case engine.Leave:
		return p.leave(context.WithoutCancel(ctx), c)
	case engine.Sense:
		return p.sense(ctx, c)
	case engine.Guard:
		return p.guard(ctx, c)
	case engine.Handle:
		return p.handle(ctx, c)
	case engine.Execute:
		return p.execute(ctx, c.Call)
	}
	answer, _ := p.Settle(context.WithoutCancel(ctx), command)
	return answer
}

// Settle is Do for a Reconcile or a Compensate, which the end of ctx then cuts short. It reports whether that failed.
func (p *Performer) Settle(ctx context.Context, command engine.Command) (_ engine.Input, failed bool) {
	switch c := command.(type) {
	case engine.Reconcile:
		answer := p.reconcile(ctx, c.Call)
		return answer, answer.Fault != nil
	case engine.Compensate:
		answer := p.compensate(ctx, c.Call)
		return answer, answer.Fault != nil
	}
	panic(fmt.Sprintf("perform: unknown command %T", command))
}

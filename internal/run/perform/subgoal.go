package perform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// Subgoal is the one implementation of goap.Subgoal. It does not change once it is made.
type Subgoal struct {
	Name, Source string
	Specs        []goap.ActionSpec
	Goal         [][]goals.GoalSpec
	// State and Save are as in graph.Subgoal.
	State func(context.Context, goap.State) (goap.State, error)
	Save  map[string]string
	// Settings has neither Stored nor MaxState, which are the parent's.
	Settings Settings[sensorFunc, guardFunc]
	// Planner is made from Specs, unless there is an Err. Depth counts the levels of children, its own included.
	Planner *goap.Planner
	Err     error
	Depth   int
}

// Actions returns the child's.
func (s *Subgoal) Actions() []goap.ActionSpec { return s.Specs }

// Validate returns what is wrong with the child, or nil.
func (s *Subgoal) Validate() error { return s.Err }

// Plain returns settings with the function types that a [Subgoal] has.
func (s Settings[Sensor, Guard]) Plain() Settings[sensorFunc, guardFunc] {
	plain := Settings[sensorFunc, guardFunc]{
		Policy: s.Policy, Recoverer: s.Recoverer, Planning: s.Planning, Parallel: s.Parallel, Handler: s.Handler,
		PauseOnNoPlan: s.PauseOnNoPlan, Grace: s.Grace, Stored: s.Stored, MaxState: s.MaxState, Groups: s.Groups,
	}
	for _, sensor := range s.Sensors {
		plain.Sensors = append(plain.Sensors, sensor)
	}
	for _, guard := range s.Guards {
		plain.Guards = append(plain.Guards, guard)
	}
	return plain
}

// A Child is what any driver needs to carry out an [engine.Delegate]: the performer of the child's own commands, and
// what passes between the two runs.
type Child struct {
	*Performer
	subgoal *Subgoal
}

// Child returns that of an action or an instance, or nil if it has no sub-goal.
func (p *Performer) Child(action string) *Child {
	a := p.Rules.Action(action)
	if a == nil {
		return nil
	}
	subgoal, ok := a.Subgoal.(*Subgoal)
	if !ok {
		return nil
	}
	child, known := p.children.Load(subgoal)
	if !known {
		settings := subgoal.Settings
		settings.Stored, settings.MaxState, settings.Recoverer = p.stored, p.maxState, cmp.Or(settings.Recoverer, p.recoverer)
		settings.Planning.Parallel, settings.Planning.Concurrency = settings.Parallel, p.Options.Concurrency
		child, _ = p.children.LoadOrStore(subgoal, &Child{newPerformer(subgoal.Planner, subgoal.Specs, settings, p.groups), subgoal})
	}
	return child.(*Child)
}

// Created returns the child's first event.
func (c *Child) Created(ctx context.Context, d engine.Delegate) (event.Created, error) {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(d.Child)) // a hash takes all
	created := event.Created{Name: c.subgoal.Name, Source: c.subgoal.Source, Goal: c.subgoal.Goal, Seed: seed.Sum64(), Parent: &d.Parent}
	var err error
	if c.subgoal.State != nil {
		created.State, err = protect(NewScope(ctx, d.Call), func(ctx context.Context) (goap.State, error) {
			return c.subgoal.State(ctx, d.State.Clone())
		})
	}
	if created.State = created.State.Clone(); err == nil && c.stored {
		err = c.keepStorable(nil, created.State)
	}
	return created, cmp.Or(err, c.Rules.CheckValues(nil, created.State))
}

// Unmade answers a command whose child could not be made.
func Unmade(d engine.Delegate, err error) engine.Input {
	fault := Fault(qos.ActionQos{}, qos.NotApplied(fmt.Errorf("its sub-goal could not begin: %w", err)))
	fault.Unknown = false
	return engine.DelegateAnswer{Action: d.Action, Fault: fault}
}

// Unreached answers a command whose child could not be read or stored. It may have been driven part of the way.
func Unreached(d engine.Delegate, err error) engine.Input {
	err = fmt.Errorf("its child %s cannot go on: %w", d.Child, err)
	if d.Undo {
		return engine.CompensateAnswer{ID: d.ID, Fault: Fault(qos.ActionQos{}, qos.Unknown(err))}
	}
	paused := event.Suspended{Status: event.Paused, Cause: event.PausedByChild, Reason: err.Error()}
	return engine.DelegateAnswer{Action: d.Action, Child: event.Child{Suspended: paused}}
}

// Answer says how the child stands after a command. Before is what it had spent until then, and refused is the error
// of [engine.Delegate.Input].
func (c *Child) Answer(d engine.Delegate, parent *engine.Rules, run *engine.Run, before goap.Resources, refused error) engine.Input {
	report := run.Report()
	if d.Undo {
		return undone(d, &report, engine.Less(run.Spend, before))
	}
	if refused != nil {
		report.Reason += "; the answer was refused: " + refused.Error()
	}
	if run.Status == event.GoalAchieved {
		report.Values = c.saved(parent.Action(d.Action), run.World.State)
	}
	return engine.DelegateAnswer{Action: d.Action, Child: report, Spent: maps.Clone(run.Spend)}
}

// undone makes a failure permanent, since the child has retried its undos by its own rules.
func undone(d engine.Delegate, report *event.Child, spent goap.Resources) engine.Input {
	answer := engine.CompensateAnswer{ID: d.ID, Spent: maps.Clone(spent)}
	if !report.Status.Final() {
		answer.Fault = Fault(qos.ActionQos{}, qos.Unknown(fmt.Errorf("its child is %s: %s", report.Status, report.Reason)))
	} else if left := engine.Leftovers(report); left != "" {
		answer.Fault = Fault(qos.ActionQos{}, qos.Permanent(errors.New("in its child, "+left)))
	}
	return answer
}

// saved returns what the parent's step takes from the child's state. A key that is missing there is left out, which has
// the result rejected. The keys are as the action declares them.
func (c *Child) saved(action *engine.Action, state goap.State) goap.State {
	paths := map[string]string{}
	for _, key := range action.Produces {
		paths[key] = key
		for _, v := range action.ForEach {
			paths[key] = strings.TrimPrefix(paths[key], v.Name+".")
		}
	}
	maps.Copy(paths, c.subgoal.Save)
	values := goap.State{}
	for key, path := range paths {
		value := state[path]
		if value == nil {
			value = placeholder.At(map[string]any(state), path)
		}
		if value != nil {
			values[key] = value
		}
	}
	return values
}

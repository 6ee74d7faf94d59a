package goaptest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/qos"
)

// T is the part of [testing.T] that assertions use.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// Scenario is what is under test: the arguments of graph.New and of Invoke.
type Scenario struct {
	// Actions need nothing to execute. Of their functions, only CostFunc and RetryIf are called. Whether they have an
	// EffectValidator, a Reconcile or a Compensate does matter.
	Actions []goap.ActionSpec
	Goal    goals.Goal
	State   goap.State
	// Config's sensors, guards, recoverer and OnNoPlan are called, so give ones that need no outside world.
	// Its store, listeners and logger are not used.
	Config graph.Config
	// Qos replaces the QoS of the actions that it names.
	Qos map[string]qos.ActionQos
}

func (s Scenario) simulator() (*sim.Simulator, error) {
	if err := s.knows(slices.Sorted(maps.Keys(s.Qos))...); err != nil {
		return nil, fmt.Errorf("Scenario.Qos: %w", err)
	}
	actions := slices.Clone(s.Actions)
	for i, action := range actions {
		if q, replaced := s.Qos[action.Name]; replaced {
			actions[i].Qos = q
		}
	}
	return sim.New(actions, s.Config, s.Goal, s.State)
}

// knows returns an error for the first name that is no action's, so that a typo cannot make a test pass.
func (s Scenario) knows(names ...string) error {
	for _, name := range names {
		if !slices.ContainsFunc(s.Actions, func(a goap.ActionSpec) bool { return a.Name == name }) {
			return suggest.Unknown("action", name, s.names())
		}
	}
	return nil
}

// knowsKeys returns an error for the first key that neither the state nor any effect has, and that so never changes.
func (s Scenario) knowsKeys(conditions goap.Conditions) error {
	keys := slices.Collect(maps.Keys(s.State))
	for _, action := range s.Actions {
		keys = slices.AppendSeq(keys, maps.Keys(action.Effects))
	}
	for _, key := range slices.Sorted(maps.Keys(conditions)) {
		if !slices.Contains(keys, key) {
			return suggest.Unknown("key", key, keys)
		}
	}
	return nil
}

func (s Scenario) names() []string {
	names := make([]string, len(s.Actions))
	for i, action := range s.Actions {
		names[i] = action.Name
	}
	return names
}

// checker is what all assertions have in common.
type checker struct {
	t        T
	scenario Scenario
	// invalid says that the scenario could not be tried, which has been reported.
	invalid bool
	// context is shown below each failure.
	context func() string
}

func (c *checker) reportInvalid(err error) bool {
	c.t.Helper()
	c.t.Errorf("goaptest: %v", err)
	return false
}

// ready reports whether an assertion about the named actions can be made.
func (c *checker) ready(names ...string) bool {
	c.t.Helper()
	if err := c.scenario.knows(names...); err != nil {
		return c.reportInvalid(err)
	}
	return !c.invalid
}

func (c *checker) check(holds bool, format string, args ...any) bool {
	c.t.Helper()
	if !holds {
		c.t.Errorf("%s\n\n%s", fmt.Sprintf(format, args...), c.context())
	}
	return holds
}

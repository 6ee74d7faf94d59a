package sim

import (
	"context"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/perform"
)

// Simulator simulates runs of one set of actions toward one goal. It is safe for concurrent use.
type Simulator struct {
	Rules     *engine.Rules
	performer *perform.Performer
	created   event.Created
}

// New checks and compiles the actions, which need nothing to execute. The sensors and guards of cfg are called;
// its store, listeners and logger are not used.
func New(actions []goap.ActionSpec, cfg graph.Config, goal goals.Goal, state goap.State) (*Simulator, error) {
	planner, err := goap.NewPlanner(actions)
	if err != nil {
		return nil, err
	}
	s := &Simulator{created: event.Created{State: state.Clone(), ManualRollback: cfg.ManualRollback}}
	if goal != nil {
		s.created.Goal = goal.Stages()
	}
	if err := engine.ValidateGoal(s.created.Goal); err != nil {
		return nil, err
	}
	s.performer = perform.New(planner, actions, perform.Settings[graph.Sensor, graph.Guard]{
		Policy: cfg.Policy, Sensors: cfg.Sensors, Guards: cfg.Guards, Planning: cfg.Planning,
		Parallel: cfg.Parallel,
	})
	s.Rules = s.performer.Rules
	return s, nil
}

// Epoch is when every simulated run begins.
func Epoch() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// perform carries a command out at once, and says how long it takes.
func (s *Simulator) perform(t *Trial, now time.Time, command engine.Command) (engine.Input, time.Duration) {
	switch c := command.(type) {
	case engine.Execute:
		return s.execute(t.World, now, c.Call)
	case engine.Reconcile:
		return s.reconcile(t.World, now, c.Call)
	case engine.Compensate:
		return s.compensate(t.World, now, c.Call)
	case engine.FindPlan:
		answer, plan := s.performer.FindPlan(context.Background(), c)
		if answer.Plan.Took = 0; plan != nil && t.Planned != nil {
			t.Planned(plan)
		}
		return answer, 0
	}
	return s.performer.Do(context.Background(), command), 0
}

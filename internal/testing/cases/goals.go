package cases

import (
	"context"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func want(conditions string) goals.GoalSpec { return goals.GoalSpec{Conditions: facts(conditions)} }

func preferences() []Case {
	second := Action{Name: "second", Gives: "nearly"}
	once, worthy := want("done"), want("done")
	once.MaxReplans, worthy.Value = 1, 5
	return []Case{
		{Name: "a fallback follows a ban", Goals: goals.FirstOf(want("done"), want("nearly")),
			Actions: []Action{charge(nil), ship(qos.FireOnce, errBroken), second},
			Status:  graph.GoalAchieved, Calls: "charge ship second -charge", Replans: 1, Compensated: "charge", Fallback: true},
		{Name: "a fallback follows the last replan", Goals: goals.FirstOf(once, want("nearly")),
			Actions: []Action{first(qos.ActionQos{}, errBroken), second},
			Status:  graph.GoalAchieved, Calls: "first first second", Replans: 2, Fallback: true},
		{Name: "a goal on the way loses to a greater value", Goals: goals.AnyOf(want("paid"), worthy),
			Actions: []Action{charge(nil), ship(qos.FireOnce)},
			Status:  graph.GoalAchieved, Calls: "charge ship"},
	}
}

func impasses() []Case {
	pause := func(cfg *graph.Config) { cfg.PauseOnNoPlan = true }
	handle := func(remedy graph.Remedy) func(*graph.Config) {
		return func(cfg *graph.Config) {
			cfg.OnNoPlan = func(context.Context, graph.Stuck) (graph.Remedy, error) { return remedy, nil }
		}
	}
	licensed := []Action{{Name: "install", Needs: "licence"}, {Name: "try", Gives: "trial"}}
	return []Case{
		{Name: "stuck and given values", Actions: licensed, Stuck: pause, Requests: []Request{{graph.Paused, Help}},
			Status: graph.GoalAchieved, Calls: "install"},
		{Name: "a resume lifts the ban on what did nothing", Actions: []Action{charge(nil), ship(qos.FireOnce, errRefused, nil)},
			Stuck: pause, Requests: []Request{{graph.Paused, Resume}},
			Status: graph.GoalAchieved, Calls: "charge ship ship"},
		{Name: "but not on what may have happened", Actions: []Action{charge(nil), ship(qos.FireOnce, errBroken, nil)},
			Stuck: pause, Requests: []Request{{graph.Paused, Resume}, {graph.Paused, Cancel}},
			Status: graph.Cancelled, Calls: "charge ship -charge", Compensated: "charge"},
		{Name: "a handler changes the state and the goal", Actions: licensed,
			Stuck:  handle(graph.Remedy{Values: facts("known"), Goal: want("trial known")}),
			Status: graph.GoalAchieved, Calls: "try", Fallback: true},
	}
}

package domain

import (
	"maps"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
)

// listReader names the action that stands in for the sensors as the source of the lists that templates need.
const listReader = "(the sensors)"

// trustingSensors returns the domain without its conditions on the keys that only a sensor could give, and its planner.
// A request gives the keys that it saves. What a command gives is not known until it runs, so that may be any.
func (dom *Domain) trustingSensors(planner *goap.Planner) (*Domain, *goap.Planner) {
	if len(dom.sensors) == 0 {
		return dom, planner
	}
	written := map[string]bool{}
	for _, a := range dom.Actions {
		for key := range a.Effects {
			written[key] = true
		}
	}
	sensed := func(key string) bool {
		return !written[key] && slices.ContainsFunc(dom.sensors, func(s sensor) bool { return s.mayGive(key) })
	}
	unsensed := func(conditions goap.Conditions) goap.Conditions {
		conditions = maps.Clone(conditions)
		maps.DeleteFunc(conditions, func(key string, _ any) bool { return sensed(key) })
		return conditions
	}

	trusting := *dom
	trusting.Actions = slices.Clone(dom.Actions)
	lists := goap.ActionSpec{Name: listReader, Effects: goap.Effects{}}
	for i, a := range dom.Actions {
		trusting.Actions[i].Preconditions = unsensed(a.Preconditions)
		lists.Cost = max(lists.Cost, a.Cost) // a free action among dear ones would draw a warning
		if a.CostKey != "" {
			lists.Cost = max(lists.Cost, 1)
		}
		for _, v := range a.ForEach {
			if sensed(v.List) && dom.State[v.List] == nil {
				lists.Effects[v.List] = goap.Produced()
			}
		}
	}
	if len(lists.Effects) > 0 {
		trusting.Actions = append(trusting.Actions, lists)
	}
	trusting.Goal = mapConditions(dom.Goal, unsensed)
	if own, err := goap.NewPlanner(trusting.Actions); err == nil {
		return &trusting, own
	}
	return dom, planner
}

func (s sensor) mayGive(key string) bool {
	r, isRequest := s.run.(*request)
	if !isRequest {
		return true
	}
	_, saved := r.Save[key]
	return saved
}

// mapConditions returns a copy of a goal with each set of conditions replaced.
func mapConditions(goal goals.Goal, replace func(goap.Conditions) goap.Conditions) goals.Goal {
	var stages []goals.Goal
	for _, choices := range goal.Stages() {
		choices = slices.Clone(choices)
		for i := range choices {
			g := &choices[i]
			g.Conditions, g.Soft = replace(g.Conditions), slices.Clone(g.Soft)
			for j := range g.Soft {
				g.Soft[j].Conditions = replace(g.Soft[j].Conditions)
			}
		}
		stages = append(stages, goals.AnyOf(choices...))
	}
	return goals.Sequence(stages...)
}

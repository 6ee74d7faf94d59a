package domain

import (
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
)

// listReader names the action that stands in for the sensors as the source of the lists that templates need.
const listReader = "(the sensors)"

// trustingSensors returns the domain without its conditions on the keys that only a sensor could give, and its planner.
// A request gives the keys that it saves. What a command gives is not known until it runs, so that may be any.
func (dom *Domain) trustingSensors(planner *goap.Planner) (*Domain, *goap.Planner) {
	if len(dom.sensors) == 0 {
		return dom, planner
	}
	var written []string
	for _, a := range dom.Actions {
		for key := range a.Effects {
			written = append(written, forEveryItem(key, a.ForEach))
		}
	}
	sensed := func(key string) bool {
		return !anyOverlaps(written, key) && slices.ContainsFunc(dom.sensors, func(s sensor) bool { return s.mayGive(key) })
	}
	unsensed := func(conditions goap.Conditions, variables []goap.Variable) goap.Conditions {
		conditions = maps.Clone(conditions)
		maps.DeleteFunc(conditions, func(key string, want any) bool {
			p, _ := want.(goap.Predicate)
			return slices.ContainsFunc(append(p.Keys(), key), func(key string) bool { return sensed(forEveryItem(key, variables)) })
		})
		return conditions
	}

	trusting := *dom
	trusting.Actions = slices.Clone(dom.Actions)
	lists := goap.ActionSpec{Name: listReader, Effects: goap.Effects{}}
	for i, a := range dom.Actions {
		trusting.Actions[i].Preconditions = unsensed(a.Preconditions, a.ForEach)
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
	trusting.Goal = mapConditions(dom.Goal, func(c goap.Conditions) goap.Conditions { return unsensed(c, nil) })
	trusting.State = trusting.withNumbers(sensed)
	if own, err := goap.NewPlanner(trusting.Actions); err == nil {
		return &trusting, own
	}
	return dom, planner
}

// withNumbers returns the state with a stand-in for each sensed key that an action takes a cost or an amount from.
// Once the conditions on sensed keys are gone, those and the lists are the only ones that the actions still need.
func (dom *Domain) withNumbers(sensed func(key string) bool) goap.State {
	g, err := goap.Ground(dom.Actions, dom.State)
	if err != nil {
		return dom.State
	}
	state, fields := dom.State.Clone(), g.Fields()
	for _, in := range g.Actions {
		for key := range in.Preconditions {
			if state[key] == nil && fields[key] == nil && !slices.Contains(g.Lists, key) && sensed(key) {
				state[key] = 1
			}
		}
	}
	return state
}

// forEveryItem returns a template's key with wildcards in place of its variables: hosts.*.done for host.done.
func forEveryItem(key string, variables []goap.Variable) string {
	items := goap.Items{}
	for _, v := range variables {
		items[v.Name] = goap.Item{Key: v.List + "." + keypath.Every}
	}
	return items.Key(key)
}

// anyOverlaps reports whether one of the keys may be the given one, a wildcard in either standing for any id.
func anyOverlaps(keys []string, key string) bool {
	return slices.ContainsFunc(keys, func(other string) bool { return covers(other, key) || covers(key, other) })
}

func covers(pattern, key string) bool {
	before, after, found := strings.Cut(pattern, "."+keypath.Every)
	if !found {
		return pattern == key
	}
	rest, begins := strings.CutPrefix(key, before+".")
	for i := 1; begins && i <= len(rest); i++ {
		if covers(after, rest[i:]) {
			return true
		}
	}
	return false
}

func (s sensor) mayGive(key string) bool {
	r, isRequest := s.run.(*request)
	if !isRequest {
		return true
	}
	return anyOverlaps(slices.Collect(maps.Keys(r.Save)), key)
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

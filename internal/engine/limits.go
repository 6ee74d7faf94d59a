package engine

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
)

// policyStops asks the policy about an attempt at a step of the plan that can begin at the given time.
// If the policy says so, it ends the run.
func (s *step) policyStops(index int, at time.Time) bool {
	if s.Policy == nil {
		return false
	}
	next := s.Plan.Steps[index]
	progress := policy.Progress{
		Attempts: s.Attempts, Replans: s.Replans, Cost: s.Cost, Elapsed: s.now.Sub(s.Began) - s.Idle,
		Spend: maps.Clone(s.Spend), Overspend: maps.Clone(s.Overspend),
		Next: policy.Attempt{
			Action: next.Action, Cost: next.Cost, Uses: maps.Clone(s.actions[next.Action].Uses), Wait: max(at.Sub(s.now), 0),
		},
	}
	if len(s.Tasks) == 0 {
		progress.Repeats = s.World.Visits[s.World.Hash]
	}
	reason, stop := check(s.Policy, progress)
	if stop {
		s.end(event.Terminated, reason, nil)
	}
	return stop
}

func check(p policy.Policy, progress policy.Progress) (reason string, stop bool) {
	defer func() {
		if panicked := recover(); panicked != nil {
			reason, stop = fmt.Sprintf("the policy panicked: %v", panicked), true
		}
	}()
	return p.Check(progress)
}

// overBudget names a resource of which too little is left for the rest of the plan, or returns "".
func (s *step) overBudget() string {
	budget := s.goal().Budget
	if len(budget) == 0 {
		return ""
	}
	needs := goap.Resources{}
	for i := s.Plan.First; i < len(s.Plan.Steps); i++ {
		action := s.actions[s.Plan.Steps[i].Action]
		reserved := s.Plan.Progress[i] == InFlight && s.Task(s.Plan.Steps[i].Action).Running
		if action != nil && s.Plan.Progress[i] != Finished && !reserved {
			for resource, n := range action.Uses {
				needs[resource] += n
			}
		}
	}
	for _, resource := range slices.Sorted(maps.Keys(budget)) {
		if need := needs[resource]; need > 0 && s.Stage.Spend[resource]+need > budget[resource]*(1+1e-9) {
			return resource
		}
	}
	return ""
}

// remaining returns the present stage's goals with what is left of their budgets.
func (s *step) remaining() []goals.GoalSpec {
	if len(s.Stage.Spend) == 0 {
		return s.choices()
	}
	choices := slices.Clone(s.choices())
	for i, goal := range choices {
		choices[i].Budget = make(goap.Resources, len(goal.Budget))
		for resource, n := range goal.Budget {
			choices[i].Budget[resource] = max(difference(n, s.Stage.Spend[resource]), 0)
		}
	}
	return choices
}

// outOfReplans ends the run if the plan that it needs would be one too many.
func (s *step) outOfReplans() bool {
	limit := max(s.goal().MaxReplans, 0)
	if s.goal().MaxReplans == 0 {
		limit = goals.DefaultMaxReplans
	}
	if !s.Plan.Stale.IsReplan() || s.Stage.Replans < limit {
		return false
	}
	s.end(event.Terminated, fmt.Sprintf("MaxReplans(%d): no replans are left; %s", limit, s.Plan.Why), nil)
	return true
}

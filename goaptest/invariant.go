package goaptest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// An Invariant is something that must hold in every run that [Explore] tries. Set Never, Check or both.
type Invariant struct {
	// Name says it in words: "never shipped without being paid".
	Name string
	// Never describes a state that the world must not be in after any side effect or undo. It is the true state,
	// which includes what happened although the run was told of a timeout. Each key must be in the scenario's
	// state or in an effect, so that a typo cannot make a test pass.
	Never goap.Conditions
	// Check is given each run once it has ended.
	Check func(*Story) error
}

func (i Invariant) title() string { return cmp.Or(i.Name, "an invariant") }

func (i Invariant) validate() error {
	if len(i.Never) == 0 && i.Check == nil {
		return errors.New("it has neither Never nor Check")
	}
	return i.Never.Validate()
}

// overBudget says which attempt did not fit the run's budget, or that of the goal that it served, or returns "".
func overBudget(journal []event.Entry, whole goap.Resources) string {
	var stages [][]goals.GoalSpec
	var budget, spent goap.Resources
	for _, entry := range journal {
		switch e := entry.Event.(type) {
		case event.Created:
			stages = e.Goal
		case event.GoalReached:
			stages, whole, spent = stages[1:], engine.Less(whole, spent), nil
		case event.Helped:
			if e.Goal != nil {
				stages = e.Goal
			}
		case event.Planned:
			budget = engine.Tighter(stages[0][e.Choice].Budget, whole)
		case event.AttemptStarted:
			for _, resource := range slices.Sorted(maps.Keys(e.Uses)) {
				if spent == nil {
					spent = goap.Resources{}
				}
				spent[resource] += e.Uses[resource]
				if limit, limited := budget[resource]; limited && e.Uses[resource] > 0 && spent[resource] > limit*(1+1e-9) {
					return fmt.Sprintf("%s passed the budget of %v for %s", e.Action, limit, resource)
				}
			}
		}
	}
	return ""
}

// leftBehind names a side effect that should have been undone, or reported as staying, and was neither.
func (h *harness) leftBehind(achieved bool) string {
	standing := h.oracle.standing
	for i, e := range standing {
		if e.action.Compensate == nil {
			continue
		}
		completed, reported := whatIsKnown(h.trial.Journal, e.key)
		if !reported && (!achieved || !completed || !h.mayServe(e, standing[i+1:])) {
			return fmt.Sprintf("%s was abandoned, and not undone", e.action.Name)
		}
	}
	return ""
}

// whatIsKnown says whether the run completed the step with a key, and whether it reported that the step stays.
func whatIsKnown(journal []event.Entry, key string) (completed, reported bool) {
	id, kept := 0, false
	for _, entry := range journal {
		switch e := entry.Event.(type) {
		case event.AttemptStarted:
			if e.IdempotencyKey == key {
				id = e.ID
			}
		case event.Completed:
			completed = completed || e.ID == id
		case event.UndoPlanned:
			kept = slices.ContainsFunc(e.Kept, func(step event.Step) bool { return step.ID == id })
		case event.UndoFinished:
			reported = reported || e.ID == id && e.Error != "" && e.RetryAt.IsZero()
		}
	}
	return completed, reported || kept
}

// mayServe reports whether a goal, or a later step, asks about a key that a side effect wrote.
func (h *harness) mayServe(e effect, later []effect) bool {
	asks := func(conditions goap.Conditions) bool {
		for key := range e.action.Effects {
			if _, asked := conditions[key]; asked {
				return true
			}
		}
		return false
	}
	for _, choices := range allStages(h.trial.Journal) {
		for _, goal := range choices {
			if asks(goal.Conditions) || slices.ContainsFunc(goal.Soft, func(soft goap.SoftGoal) bool { return asks(soft.Conditions) }) {
				return true
			}
		}
	}
	return slices.ContainsFunc(later, func(e effect) bool { return asks(e.action.Preconditions) })
}

// allStages returns the stages that a run began with, and those that its handler gave it.
func allStages(journal []event.Entry) (stages [][]goals.GoalSpec) {
	for _, entry := range journal {
		switch e := entry.Event.(type) {
		case event.Created:
			stages = append(stages, e.Goal...)
		case event.Helped:
			stages = append(stages, e.Goal...)
		}
	}
	return stages
}

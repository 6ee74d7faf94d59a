package goaptest

import (
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// RunAssertions makes assertions about one simulated run. A failure shows the run's story.
type RunAssertions struct {
	checker
	// Story is the run. It is empty where the scenario or the script is invalid.
	Story *Story
}

// Run simulates a run that follows a script.
func Run(t T, s Scenario, script Script) *RunAssertions {
	t.Helper()
	story, err := runScript(s, script)
	if err != nil {
		story = &Story{Result: &graph.Result{}}
	}
	a := &RunAssertions{checker{t: t, scenario: s, invalid: err != nil, context: story.String}, story}
	if err != nil {
		a.reportInvalid(err)
	}
	return a
}

func runScript(s Scenario, script Script) (*Story, error) {
	if err := s.knows(script.named()...); err != nil {
		return nil, err
	}
	for _, action := range s.Actions {
		if len(script.Undos[action.Name]) > 0 && action.Compensate == nil {
			return nil, fmt.Errorf("the script answers the undo of %q, which has none", action.Name)
		}
		if len(script.Reconciles[action.Name]) > 0 && action.Reconcile == nil {
			return nil, fmt.Errorf("the script answers the reconcile of %q, which has none", action.Name)
		}
	}
	h, err := newHarness(s, &scriptInjector{script: &script, calls: map[callee]int{}})
	if err != nil {
		return nil, err
	}
	h.trial.Seed, h.deny = script.Seed, script.Deny
	if script.Attended || len(script.Deny) > 0 {
		h.trial.Attend = h.answer
	}
	if _, err := h.runOnce(); err != nil {
		return nil, err
	}
	return h.story()
}

// Status asserts how the run ended, or why it is suspended.
func (a *RunAssertions) Status(want graph.Status) bool {
	a.t.Helper()
	got := a.Story.Result.Status
	var hint string
	if got == graph.AwaitingApproval || got == graph.InDoubt {
		hint = ": it needs a person, which only an attended run has"
	}
	return a.ready() && a.check(got == want, "the run's status is %s, not %s%s", got, want, hint)
}

// Reached asserts which goal was reached in each stage, by its name or else its conditions as they are printed.
// A fallback has the status of any other goal, so this is what tells them apart.
func (a *RunAssertions) Reached(want ...string) bool {
	a.t.Helper()
	var got []string
	for _, entry := range a.Story.Journal {
		if reached, ok := entry.Event.(event.GoalReached); ok {
			got = append(got, reached.Goal)
		}
	}
	return a.ready() && a.check(slices.Equal(got, want), "the goals reached differ:\n%s", difference(want, got))
}

// Calls asserts how many attempts an action had.
func (a *RunAssertions) Calls(action string, want int) bool {
	a.t.Helper()
	got := 0
	for _, attempt := range a.Story.Result.Attempts {
		if attempt.Action == action {
			got++
		}
	}
	return a.ready(action) && a.check(got == want, "the attempts of %s number %d, not %d", action, got, want)
}

// Attempts asserts the action of every attempt, in order.
func (a *RunAssertions) Attempts(want ...string) bool {
	a.t.Helper()
	var got []string
	for _, attempt := range a.Story.Result.Attempts {
		got = append(got, attempt.Action)
	}
	return a.ready(want...) && a.check(slices.Equal(got, want), "the attempts differ:\n%s", difference(want, got))
}

// Replans asserts how many plans were made after a failure, a deviation or a veto.
func (a *RunAssertions) Replans(want int) bool {
	a.t.Helper()
	got := a.Story.Result.Replans
	return a.ready() && a.check(got == want, "the replans number %d, not %d", got, want)
}

// Waits asserts the length of every wait before an attempt, a reconcile or an undo, in order.
func (a *RunAssertions) Waits(want ...time.Duration) bool {
	a.t.Helper()
	var got []time.Duration
	for _, entry := range a.Story.Journal {
		if wait, ok := entry.Event.(event.Waiting); ok {
			got = append(got, wait.Until.Sub(entry.Time))
		}
	}
	return a.ready() && a.check(slices.Equal(got, want), "the waits are %v, not %v", got, want)
}

// Compensated asserts which steps were undone, in order.
func (a *RunAssertions) Compensated(want ...string) bool {
	a.t.Helper()
	got := a.Story.Result.Compensated
	return a.ready(want...) && a.check(slices.Equal(got, want), "the undone steps differ:\n%s", difference(want, got))
}

// State asserts that conditions hold in the run's final state.
func (a *RunAssertions) State(want goap.Conditions) bool {
	a.t.Helper()
	if err := want.Validate(); err != nil {
		return a.reportInvalid(err)
	}
	got := a.Story.Result.State
	return a.ready() && a.check(want.Holds(got), "the final state is %v, which does not meet %v", map[string]any(got), want)
}

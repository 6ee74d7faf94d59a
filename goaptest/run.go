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

	// ground spells the actions out for the lists in a state.
	ground func(goap.State) *goap.Grounding
}

// Run simulates a run that follows a script.
func Run(t T, s Scenario, script Script) *RunAssertions {
	t.Helper()
	h, err := newHarness(s, &scriptInjector{script: &script, calls: map[callee]int{}})
	a := &RunAssertions{checker: checker{t: t, names: h.names}, ground: h.oracle.ground}
	if err == nil {
		a.Story, err = h.follow(&script)
	}
	if err != nil {
		a.invalid, a.Story = true, &Story{Result: &graph.Result{}}
		a.reportInvalid(err)
	}
	a.context = a.Story.String
	return a
}

// follow makes the run of a script. The names of instances are checked afterwards, since the run may come upon lists.
func (h *harness) follow(script *Script) (*Story, error) {
	for _, name := range script.named() {
		switch action := h.names.Declared(name); {
		case action == nil:
			return nil, h.names.Check(name)
		case len(script.Undos[name]) > 0 && action.Compensate == nil:
			return nil, fmt.Errorf("the script answers the undo of %q, which has none", name)
		case len(script.Reconciles[name]) > 0 && action.Reconcile == nil:
			return nil, fmt.Errorf("the script answers the reconcile of %q, which has none", name)
		}
	}
	h.trial.Seed, h.deny = script.Seed, script.Deny
	if script.Attended || len(script.Deny) > 0 {
		h.trial.Attend = h.answer
	}
	if _, err := h.runOnce(); err != nil {
		return nil, err
	}
	_ = h.names.AddLists(h.oracle.initial, script.outputs()...) // a script may well return a list that is no good
	if err := h.names.Check(script.named()...); err != nil {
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

// Calls asserts how many attempts an action had, or all the instances of a template.
func (a *RunAssertions) Calls(action string, want int) bool {
	a.t.Helper()
	got := 0
	for _, attempt := range a.Story.Result.Attempts {
		if a.names.Covers(action, attempt.Action) {
			got++
		}
	}
	return a.ready(action) && a.check(got == want, "the attempts of %s number %d, not %d", action, got, want)
}

// Attempts asserts the action of every attempt, in order. A template's name stands for any one of its instances.
func (a *RunAssertions) Attempts(want ...string) bool {
	a.t.Helper()
	var got []string
	for _, attempt := range a.Story.Result.Attempts {
		got = append(got, attempt.Action)
	}
	got = a.asNamed(want, got)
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

// Compensated asserts which steps were undone, in order. A template's name stands for any one of its instances.
func (a *RunAssertions) Compensated(want ...string) bool {
	a.t.Helper()
	got := a.asNamed(want, a.Story.Result.Compensated)
	return a.ready(want...) && a.check(slices.Equal(got, want), "the undone steps differ:\n%s", difference(want, got))
}

// State asserts that conditions hold in the run's final state. They may speak of every item: hosts.*.done.
func (a *RunAssertions) State(want goap.Conditions) bool {
	a.t.Helper()
	if err := want.Validate(); err != nil {
		return a.reportInvalid(err)
	}
	got := a.Story.Result.State
	return a.ready() && a.check(a.ground(got).Conditions(want).Holds(got), "the final state is %v, which does not meet %v", map[string]any(got), want)
}

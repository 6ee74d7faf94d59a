package goaptest

import (
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/sim"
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
	h, err := newHarness(s, newScriptInjector(&script))
	a := &RunAssertions{checker: checker{t: t, names: h.names}}
	if err == nil {
		a.ground = h.Rules.Ground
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
		action := h.names.Declared(name)
		if action == nil {
			return nil, h.names.Check(name)
		}
		if err := script.check(name, action); err != nil {
			return nil, err
		}
	}
	arrivals, err := script.arrivals(h.Rules)
	if err != nil {
		return nil, err
	}
	h.trial.Seed, h.trial.Arrivals, h.trial.OpenBreakers = script.Seed, arrivals, script.OpenBreakers
	if script.Attended || len(script.Deny)+len(script.Approvals) > 0 {
		h.attend()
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

// Calls asserts how many attempts an action had, or all the instances of a template. All the polls of a wait are one.
func (a *RunAssertions) Calls(action string, want int) bool {
	a.t.Helper()
	got := 0
	for _, name := range a.Story.actions(attempted, a.among(action)) {
		if a.names.Covers(action, name) {
			got++
		}
	}
	return a.ready(action) && a.check(got == want, "the attempts of %s number %d, not %d", action, got, want)
}

// Attempts asserts the action of every attempt, in order. A template's name stands for any one of its instances.
// A sub-goal's attempts are listed if want names any of its actions.
func (a *RunAssertions) Attempts(want ...string) bool {
	a.t.Helper()
	got := a.asNamed(want, a.Story.actions(attempted, a.among(want...)))
	return a.ready(want...) && a.check(slices.Equal(got, want), "the attempts differ:\n%s", difference(want, got))
}

// among returns a test for the children that have one of the named actions.
func (a *RunAssertions) among(names ...string) func(*sim.Member) bool {
	return func(m *sim.Member) bool {
		return slices.ContainsFunc(names, func(name string) bool { return a.names.Owner(name) == m.General("") })
	}
}

// Took asserts the simulated time from the start of the run to its last entry.
func (a *RunAssertions) Took(want time.Duration) bool {
	a.t.Helper()
	if !a.ready() {
		return false
	}
	got := a.Story.Journal[len(a.Story.Journal)-1].Time.Sub(sim.Epoch())
	return a.check(got == want, "the run took %v, not %v", got, want)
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
// A sub-goal's steps are listed, before the step itself, if want names any of its actions.
func (a *RunAssertions) Compensated(want ...string) bool {
	a.t.Helper()
	got := a.asNamed(want, a.Story.actions(undone, a.among(want...)))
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

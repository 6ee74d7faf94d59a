package goaptest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/printable"
)

// PlanAssertions makes assertions about a plan. A failure shows the plan found, and why each step is in it.
type PlanAssertions struct {
	checker
	steps   []goap.Step
	reasons []string
	// none is why there is no plan.
	none error
}

// Plan finds the plan that a run would follow if nothing failed. For a sequence of goals it is their plans, one after
// another. The scenario's policy, sensors and guards play no part.
func Plan(t T, s Scenario) *PlanAssertions {
	t.Helper()
	a := &PlanAssertions{checker: checker{t: t, scenario: s}}
	a.context = a.describe
	if err := a.find(); err != nil {
		a.invalid = true
		a.reportInvalid(err)
	}
	return a
}

func (a *PlanAssertions) find() error {
	s := a.scenario
	s.Config = graph.Config{Planning: s.Config.Planning}
	h, err := newHarness(s, &scriptInjector{script: &Script{}, calls: map[callee]int{}})
	if err != nil {
		return err
	}
	// The run does not follow every plan that is found. One that it does is the last before its entry.
	plans := map[int]*goap.Plan{}
	h.trial.Attend, h.trial.Planned = h.answer, func(plan *goap.Plan) { plans[len(h.trial.Journal)] = plan }
	run, err := h.runOnce()
	if err != nil {
		return err
	}
	if run.Status != graph.GoalAchieved {
		a.none = run.Ending.Err
		if errors.As(a.none, new(*goap.NoPlanError)) {
			return nil
		}
		return errors.New(run.Reason)
	}
	var latest *goap.Plan
	for i, entry := range h.trial.Journal {
		latest = cmp.Or(plans[i], latest)
		if planned, ok := entry.Event.(event.Planned); ok && planned.Cause == event.CauseStart {
			a.steps, a.reasons = append(a.steps, latest.Steps...), append(a.reasons, latest.Explain()...)
		}
	}
	return nil
}

// Names returns the action of each step, for assertions of your own. It is nil where there is no plan.
func (a *PlanAssertions) Names() []string {
	var names []string
	for _, step := range a.steps {
		names = append(names, step.Action)
	}
	return names
}

func (a *PlanAssertions) cost() (sum float64) {
	for _, step := range a.steps {
		sum += step.Cost
	}
	return sum
}

func (a *PlanAssertions) describe() string {
	if a.none != nil {
		return printable.Line(a.none.Error())
	}
	lines := []string{fmt.Sprintf("the plan found, at cost %s:", printable.Amount(a.cost()))}
	for i, step := range a.steps {
		lines = append(lines, printable.Line(fmt.Sprintf("  %d. %v: %s", i+1, step, a.reasons[i])))
	}
	if len(a.steps) == 0 {
		lines = append(lines, "  nothing: the goal holds already")
	}
	return strings.Join(lines, "\n")
}

// found reports whether there is a plan to make an assertion about.
func (a *PlanAssertions) found(names ...string) bool {
	a.t.Helper()
	return a.ready(names...) && a.check(a.none == nil, "a plan was expected")
}

// Equal asserts the plan's exact steps.
func (a *PlanAssertions) Equal(want ...string) bool {
	a.t.Helper()
	got := a.Names()
	return a.found(want...) && a.check(slices.Equal(got, want), "the plan differs:\n%s", difference(want, got))
}

// Contains asserts that each of the actions is in the plan.
func (a *PlanAssertions) Contains(actions ...string) bool {
	a.t.Helper()
	missing := slices.DeleteFunc(slices.Clone(actions), a.has)
	return a.found(actions...) && a.check(len(missing) == 0, "the plan lacks %s", strings.Join(missing, ", "))
}

// Never asserts that there is a plan, and that none of the actions is in it.
func (a *PlanAssertions) Never(actions ...string) bool {
	a.t.Helper()
	present := slices.DeleteFunc(slices.Clone(actions), func(action string) bool { return !a.has(action) })
	return a.found(actions...) && a.check(len(present) == 0, "the plan has %s", strings.Join(present, ", "))
}

func (a *PlanAssertions) has(action string) bool { return slices.Contains(a.Names(), action) }

// Before asserts that both actions are in the plan, and that first is taken before then ever is.
func (a *PlanAssertions) Before(first, then string) bool {
	a.t.Helper()
	names := a.Names()
	return a.Contains(first, then) &&
		a.check(slices.Index(names, first) < slices.Index(names, then), "%s does not come before %s", first, then)
}

// CostAtMost asserts that the sum of the steps' costs is no more than limit.
func (a *PlanAssertions) CostAtMost(limit float64) bool {
	a.t.Helper()
	return a.found() && a.check(a.cost() <= limit*(1+1e-9), "the plan costs more than %v", limit)
}

// None asserts that there is proven to be no plan, and that the explanation contains each of the given texts.
func (a *PlanAssertions) None(because ...string) bool {
	a.t.Helper()
	if !a.ready() || !a.check(a.none != nil, "no plan was expected") {
		return false
	}
	missing := slices.DeleteFunc(slices.Clone(because), func(text string) bool { return strings.Contains(a.none.Error(), text) })
	return a.check(len(missing) == 0, "there is no plan, but the reason does not mention %q", missing)
}

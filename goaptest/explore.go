package goaptest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
)

// ExploreOptions says how far [Explore] goes. The zero value works.
type ExploreOptions struct {
	// Faults is the most faults in one run. Zero means 2; use [None] for none.
	Faults int
	// Crashes is the most crashes in one run, beside its faults. Zero means 1; use [None] for none.
	Crashes int
	// Outcomes is how often in one run each outcome of an action may be other than the plan assumes. A template's
	// instances count together. It bounds loops and lists, and is no fault. Zero means 2; use [None] for never.
	Outcomes int
	// Invariants are checked beside the built-in ones.
	Invariants []Invariant
	// MaxRuns fails the test where there are more runs than this to try. Zero means 5,000,000.
	MaxRuns int
}

// None is the value of [ExploreOptions.Faults], [ExploreOptions.Crashes] and [ExploreOptions.Outcomes] for none at all.
const None = -1

// Exploration is what [Explore], [Survives] or [EveryOutcome] found.
type Exploration struct {
	// Runs counts the runs that were tried, and Statuses how they ended.
	Runs     int
	Statuses map[graph.Status]int
	// Failure is nil where all went well, or where the scenario is invalid.
	Failure *Failure
}

// Failure is a run that went wrong.
type Failure struct {
	Reason string
	Story  *Story
	// Script makes [Run] repeat it.
	Script Script
}

// String returns the reason, the story, and the script as Go code.
func (f *Failure) String() string {
	return fmt.Sprintf("%s\n\n%v\n\nTo repeat it, give goaptest.Run this script:\n\n%s", f.Reason, f.Story, f.Script)
}

// Explore tries every combination of a few faults and crashes with each outcome, and asserts that each run keeps the
// invariants. It reports the failing run with the fewest of those and, among such runs, the shortest.
//
// Any attempt may fail, fail permanently, or time out with or without having happened. It may also be refused, where
// the action is unsafe and may be retried; be rejected, where it has a validator; and fail after it happened, where it
// has CompensateFailed. Any undo may fail, fail permanently, or time out with or without having happened, and any
// Reconcile may have no answer. The process may die just before and just after any write to the journal. A person
// approves each step that asks, and resolves each doubt truthfully. Each instance of a template fails by itself.
//
// Each event comes at once or, as a fault, never. So may a poll never succeed, and an approval with a timeout never be
// answered. The actions of a sub-goal fail like any others, and the process may die at a child's writes too.
//
// An outcome takes each value that it lists. One that may be anything takes a value for each way to meet the
// conditions on its key.
//
// The built-in invariants are these:
//
//   - The run ends, and its children with it, unless it waits for an event that never comes.
//   - No unsafe action happens twice, unless it is Repeatable or was undone.
//   - Budgets hold.
//   - No attempt begins that could take a counter, as the run knows it, beyond its capacity.
//   - Whatever was abandoned and has an undo is undone, or is reported as staying.
//   - Dependents are undone first, and a repeated undo carries the same key.
//
// They hold in each child too, and an unsafe action does not happen again in a later child of the same step.
//
// A run with n calls has about (4n)^k/k! variations with k faults, and each crash multiplies them by about 2n.
func Explore(t T, s Scenario, opts ExploreOptions) Exploration {
	t.Helper()
	e, err := newExplorer(s, opts)
	if err == nil {
		err = e.search(max(cmp.Or(opts.Faults, 2), 0), max(cmp.Or(opts.Crashes, 1), 0))
	}
	return e.found.report(t, err)
}

func (x Exploration) report(t T, err error) Exploration {
	t.Helper()
	if x.Failure != nil {
		t.Errorf("%v", x.Failure)
	} else if err != nil {
		t.Errorf("goaptest: %v", err)
	}
	return x
}

type explorer struct {
	*harness
	scenario   Scenario
	schedule   schedule
	faults     map[callee][]Reply
	invariants []Invariant
	checks     []Invariant
	maxRuns    int
	// repeats is [ExploreOptions.Outcomes], and mustReach says that a run fails unless it reaches its goal.
	repeats   int
	mustReach bool

	found Exploration
	// depth is how many faults, crashes and unplanned outcomes the failure that was found has.
	depth int
}

func newExplorer(s Scenario, opts ExploreOptions) (*explorer, error) {
	e := &explorer{
		scenario: s, faults: map[callee][]Reply{}, invariants: opts.Invariants,
		maxRuns: cmp.Or(opts.MaxRuns, 5_000_000), repeats: cmp.Or(opts.Outcomes, 2),
	}
	e.found.Statuses = map[graph.Status]int{}
	var err error
	if e.harness, err = newHarness(s, &e.schedule); err != nil {
		return e, err
	}
	e.attend()
	e.trial.Attend = e.seeThrough
	for i, invariant := range opts.Invariants {
		if err := invariant.validate(); err != nil {
			return e, fmt.Errorf("invariant %d: %w", i+1, err)
		}
		if len(invariant.Never) > 0 {
			e.oracle.never = append(e.oracle.never, invariant)
		}
		if invariant.Check != nil {
			e.checks = append(e.checks, invariant)
		}
	}
	return e, nil
}

// checkKeys waits for the first run, which may come upon lists.
func (e *explorer) checkKeys() error {
	for i, invariant := range e.invariants {
		if err := invariant.checkKeys(e.scenario, e.names); err != nil {
			return fmt.Errorf("invariant %d: %w", i+1, err)
		}
	}
	return nil
}

// search tries the present schedule, and then each that adds a fault, a crash or an outcome at a later fault point.
func (e *explorer) search(faults, crashes int) error {
	if err := e.try(); err != nil {
		return err
	}
	base, first := e.schedule.faults, 0
	if len(base) > 0 {
		first = base[len(base)-1].at + 1
	}
	if faults+crashes == 0 && !slices.ContainsFunc(e.schedule.points[first:], func(o faultPoint) bool { return o.choice != nil }) {
		return nil
	}
	var err error
	extend := func(f fault, faults, crashes int) {
		if err == nil && (e.found.Failure == nil || e.depth > len(base)) {
			e.schedule.faults = append(base, f) //nolint:gocritic // base is a stack that the recursion shares
			err = e.search(faults, crashes)
		}
	}

	points := slices.Clone(e.schedule.points)
	for at := first; at < len(points); at++ {
		switch o := points[at]; {
		case o.choice != nil:
			for _, v := range e.otherValues(o, points, base) {
				extend(fault{at: at, value: v}, faults, crashes)
			}
		case o.action == "" && crashes > 0:
			extend(fault{at: at, fate: sim.CrashBefore}, faults, crashes-1)
			extend(fault{at: at, fate: sim.CrashAfter}, faults, crashes-1)
		case o.action != "" && faults > 0:
			if e.faults[o.callee] == nil {
				e.faults[o.callee] = faultsOf(o.function, o.definition)
			}
			for i := range e.faults[o.callee] {
				extend(fault{at: at, reply: &e.faults[o.callee][i]}, faults-1, crashes)
			}
		}
	}
	return err
}

// otherValues returns those that an outcome may take besides the usual one, after the given faults.
func (e *explorer) otherValues(o faultPoint, points []faultPoint, earlier []fault) []any {
	left := e.repeats
	for _, f := range earlier {
		if points[f.at].declared == o.declared {
			left--
		}
	}
	if left <= 0 {
		return nil
	}
	return slices.DeleteFunc(o.choice.Outcome.Values(), func(v any) bool { return goap.Equal(v, o.choice.Usual) })
}

package goaptest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
)

// ExploreOptions says how far [Explore] goes. The zero value works.
type ExploreOptions struct {
	// Faults is the most faults in one run. Zero means 2; use [None] for none.
	Faults int
	// Crashes is the most crashes in one run, beside its faults. Zero means 1; use [None] for none.
	Crashes int
	// Invariants are checked beside the built-in ones.
	Invariants []Invariant
	// MaxRuns fails the test where there are more runs than this to try. Zero means 5,000,000.
	MaxRuns int
}

// None is the value of [ExploreOptions.Faults] and [ExploreOptions.Crashes] for none at all.
const None = -1

// Exploration is what [Explore] or [Survives] found.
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

// Explore tries every combination of a few faults and crashes, and asserts that each run keeps the invariants.
// It reports the failing run with the fewest faults and, among those, the shortest.
//
// Any attempt may fail, fail permanently, or time out with or without having happened. It may also be refused, where
// the action is unsafe and may be retried; be rejected, where it has a validator; and fail after it happened, where it
// has CompensateFailed. Any undo may fail, fail permanently, or time out with or without having happened, and any
// Reconcile may have no answer. The process may die just before and just after any write to the journal. A person
// approves each step that asks, and resolves each doubt truthfully.
//
// The built-in invariants are these:
//
//   - The run ends.
//   - No unsafe action happens twice, unless it is Repeatable or was undone.
//   - Budgets hold.
//   - Whatever was abandoned and has an undo is undone, or is reported as staying.
//   - Dependents are undone first, and a repeated undo carries the same key.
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
	schedule schedule
	faults   map[callee][]Reply
	checks   []Invariant
	maxRuns  int

	found Exploration
	// depth is how many faults and crashes the failure that was found has.
	depth int
}

func newExplorer(s Scenario, opts ExploreOptions) (*explorer, error) {
	e := &explorer{faults: map[callee][]Reply{}, maxRuns: cmp.Or(opts.MaxRuns, 5_000_000)}
	e.found.Statuses = map[graph.Status]int{}
	var err error
	if e.harness, err = newHarness(s, &e.schedule); err != nil {
		return e, err
	}
	e.trial.Attend = e.seeThrough
	for i, invariant := range opts.Invariants {
		if err := cmp.Or(invariant.validate(), s.knowsKeys(invariant.Never)); err != nil {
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

// search tries the present schedule, and then each that adds a fault or a crash at a later fault point.
func (e *explorer) search(faults, crashes int) error {
	if err := e.try(); err != nil || faults+crashes == 0 {
		return err
	}
	base, first := e.schedule.faults, 0
	if len(base) > 0 {
		first = base[len(base)-1].at + 1
	}
	extend := func(f fault, faults, crashes int) error {
		if e.found.Failure != nil && e.depth <= len(base) {
			return nil
		}
		e.schedule.faults = append(base, f) //nolint:gocritic // base is a stack that the recursion shares
		return e.search(faults, crashes)
	}

	var err error
	for i, o := range slices.Clone(e.schedule.points[first:]) {
		if o.action == "" && crashes > 0 {
			for _, fate := range [...]sim.Fate{sim.CrashBefore, sim.CrashAfter} {
				if err == nil {
					err = extend(fault{at: first + i, fate: fate}, faults, crashes-1)
				}
			}
		}
		if o.action != "" && faults > 0 {
			if e.faults[o] == nil {
				e.faults[o] = faultsOf(o.function, e.Rules.Action(o.action))
			}
			for j := range e.faults[o] {
				if err == nil {
					err = extend(fault{at: first + i, reply: &e.faults[o][j]}, faults-1, crashes)
				}
			}
		}
	}
	return err
}

package filetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
)

// Check runs a test on a domain's scenario. It reports each failure to t, and returns whether there was none.
func Check(t goaptest.T, base goaptest.Scenario, test Test) bool {
	t.Helper()
	r, s := &reporter{T: t}, scenario(base, test)
	if err := checkNames(s, test); err != nil {
		r.Errorf("goaptest: %v", err)
		return false
	}
	if test.Plan != nil {
		checkPlan(goaptest.Plan(r, s), test.Plan)
	}
	if test.NoPlan != nil {
		goaptest.Plan(r, s).None(test.NoPlan...)
	}
	if test.Run != nil {
		checkRun(goaptest.Run(r, s, script(test.Run)), test.Run.Expect)
	}
	if test.Survives != nil {
		goaptest.Survives(r, s, *test.Survives)
	}
	if test.EveryOutcome != nil {
		goaptest.EveryOutcome(r, s, *test.EveryOutcome)
	}
	if test.Explore != nil {
		goaptest.Explore(r, s, exploreOptions(test.Explore))
	}
	return !r.failed
}

// reporter passes failures on, with the script of a failing run as a file writes it rather than as Go.
type reporter struct {
	goaptest.T
	failed bool
}

func (r *reporter) Errorf(format string, args ...any) {
	r.Helper()
	r.failed = true
	for i, arg := range args {
		if f, ok := arg.(*goaptest.Failure); ok {
			args[i] = describe(f)
		}
	}
	r.T.Errorf(format, args...)
}

func scenario(s goaptest.Scenario, test Test) goaptest.Scenario {
	s.State, s.Qos = s.State.Clone(), test.Qos
	maps.Copy(s.State, test.State)
	s.StandIns = s.StandIns.Clone()
	maps.Copy(s.StandIns, test.StandIns)
	s.Config.Planning.Exclude = slices.Concat(s.Config.Planning.Exclude, test.Without)
	if test.Goal != nil {
		first := s.Goal.Stages()[0][0]
		s.Goal = goals.GoalSpec{Conditions: test.Goal, MaxReplans: first.MaxReplans, Replan: first.Replan}
	}
	return s
}

// checkNames refuses a QoS for one instance, and an instance to do without that no list of the test has.
func checkNames(s goaptest.Scenario, test Test) error {
	names := sim.NewNames(s.Actions)
	for _, name := range slices.Sorted(maps.Keys(test.Qos)) {
		if err := names.CheckQos(name); err != nil {
			return fmt.Errorf("qos: %w", err)
		}
	}
	if i := slices.IndexFunc(test.Without, func(name string) bool { return names.Owner(name) != "" }); i >= 0 {
		return fmt.Errorf("without: %q is an action of a sub-goal, which makes its own plans: have it fail instead", test.Without[i])
	}
	if len(test.Without) == 0 {
		return nil
	}
	lists := []goap.State{s.StandIns}
	if test.Run != nil {
		for _, action := range slices.Sorted(maps.Keys(test.Run.Actions)) {
			for _, r := range test.Run.Actions[action] {
				lists = append(lists, r.Returns)
			}
		}
	}
	_ = names.AddLists(s.State, lists...) // a list that is no good is reported by the run
	if err := names.Check(test.Without...); err != nil {
		return fmt.Errorf("without: %w", err)
	}
	return nil
}

// checkPlan stops at the first failure, since each shows the whole plan.
func checkPlan(plan *goaptest.PlanAssertions, want *PlanTest) {
	holds := plan.Contains(slices.Concat(want.Contains, want.Order)...) && plan.Never(want.Never...) &&
		(want.Steps == nil || plan.Equal(want.Steps...)) &&
		(want.CostAtMost == nil || plan.CostAtMost(*want.CostAtMost))
	for i := 1; holds && i < len(want.Order); i++ {
		holds = plan.Before(want.Order[i-1], want.Order[i])
	}
}

// checkRun stops at the first failure, since each shows the whole story.
func checkRun(run *goaptest.RunAssertions, want Expectation) {
	holds := run.Status(cmp.Or(want.Status, graph.GoalAchieved)) &&
		(want.Reached == nil || run.Reached(want.Reached...)) &&
		(want.Attempts == nil || run.Attempts(want.Attempts...)) &&
		(want.Replans == nil || run.Replans(*want.Replans)) &&
		(want.Waits == nil || run.Waits(want.Waits...)) &&
		(want.Took == nil || run.Took(*want.Took)) &&
		(want.Compensated == nil || run.Compensated(want.Compensated...)) &&
		run.State(want.State)
	for _, action := range slices.Sorted(maps.Keys(want.Calls)) {
		holds = holds && run.Calls(action, want.Calls[action])
	}
}

func exploreOptions(test *ExploreTest) goaptest.ExploreOptions {
	limit := func(n *int) int {
		if n == nil {
			return 0
		}
		return cmp.Or(*n, goaptest.None)
	}
	opts := goaptest.ExploreOptions{Faults: limit(test.Faults), Crashes: limit(test.Crashes), Outcomes: limit(test.Outcomes)}
	for _, never := range test.Never {
		opts.Invariants = append(opts.Invariants, goaptest.Invariant{Name: "a state that must never arise", Never: never})
	}
	return opts
}

package goaptest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
)

// Survives asserts that the goal is reached whichever k actions, or fewer, are broken: each attempt of theirs fails
// with a plain error. It reports a smallest set of broken actions that stops the run. A person approves each step
// that asks. Each instance of a template counts as one action, as does each action of a sub-goal, and outcomes are
// as the plan assumes. The event of a broken wait never comes.
//
// Only actions that a run comes to try are broken, so the work grows with the length of the plans, not with the
// number of actions.
func Survives(t T, s Scenario, k int) Exploration {
	t.Helper()
	found := Exploration{Statuses: map[graph.Status]int{}}
	script := Script{Attended: true}
	injector := newScriptInjector(&script)
	h, err := newHarness(s, injector)
	if err != nil {
		return found.report(t, err)
	}
	h.attend()

	seen := map[string]bool{}
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		broken := queue[0]
		script.Actions = Replies{}
		for _, action := range broken {
			script.Actions[action] = []Reply{Fail().Always()}
		}
		clear(injector.calls)
		run, err := h.runOnce()
		if err != nil && !errors.Is(err, sim.ErrEndless) {
			return found.report(t, err)
		}
		found.Runs++
		found.Statuses[run.Status]++

		if run.Status != graph.GoalAchieved {
			reason := unreached(broken)
			if err != nil {
				reason += ": " + err.Error()
			}
			story, err := h.story()
			if err == nil {
				found.Failure = &Failure{Reason: reason, Story: story, Script: script}
			}
			return found.report(t, err)
		}
		for _, action := range h.breakable(injector.calls) {
			more := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(broken), action))))
			id := fmt.Sprintf("%q", more)
			if len(more) > len(broken) && len(more) <= k && !seen[id] {
				seen[id], queue = true, append(queue, more)
			}
		}
	}
	return found
}

// breakable returns the actions that were called, in order. A sub-goal breaks by its own actions, and a sleep cannot.
func (h *harness) breakable(calls map[callee]int) []string {
	var names []string
	for c := range calls {
		if a := h.names.Declared(c.action); c.function == execute && a.Sleep == 0 && a.Subgoal == nil {
			names = append(names, c.action)
		}
	}
	slices.Sort(names)
	return names
}

func unreached(broken []string) string {
	switch len(broken) {
	case 0:
		return "the goal is not reached, even with nothing broken"
	case 1:
		return fmt.Sprintf("the goal is not reached when %s is broken", broken[0])
	}
	return fmt.Sprintf("the goal is not reached when %s are broken", strings.Join(broken, " and "))
}

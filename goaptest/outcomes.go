package goaptest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/goapher/goapher/internal/plan/value"
)

// EveryOutcome asserts that the goal is reached whichever way each outcome goes, where nothing fails. It reports a run
// with the fewest outcomes that are not as planned. A fallback counts as the goal, and a person approves each step
// that asks.
//
// repeats bounds loops and lists, as [ExploreOptions.Outcomes] does. Zero means 2.
func EveryOutcome(t T, s Scenario, repeats int) Exploration {
	t.Helper()
	e, err := newExplorer(s, ExploreOptions{Outcomes: repeats})
	if err == nil {
		e.mustReach, e.trial.Attend = true, e.resolve
		err = e.search(0, 0)
	}
	return e.found.report(t, err)
}

// unreachedAfter names the outcomes of the latest run that were not as planned.
func (s *schedule) unreachedAfter() string {
	var found []string
	for _, f := range s.faults {
		point := s.points[f.at]
		found = append(found, fmt.Sprintf("%s finds %s = %v", point.action, point.choice.Key, value.Of(f.value)))
	}
	return "the goal is not reached when " + cmp.Or(strings.Join(found, ", and then "), "every outcome is the usual one")
}

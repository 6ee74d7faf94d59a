package goaptest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// try makes the run of the present schedule, and keeps it if it is the shortest so far to break an invariant.
func (e *explorer) try() error {
	if e.found.Runs >= e.maxRuns {
		return fmt.Errorf("there are more than %d runs to try: ask for fewer faults, crashes or outcomes, or raise MaxRuns", e.maxRuns)
	}
	e.schedule.rewind()
	run, err := e.runOnce()
	if err != nil && !errors.Is(err, sim.ErrEndless) {
		return err
	}
	if e.found.Runs == 0 {
		if err := e.checkKeys(); err != nil {
			return err
		}
	}
	e.found.Runs++
	e.found.Statuses[run.Status]++

	reason := e.builtIn(run)
	if reason == "" && len(e.checks) == 0 {
		return nil
	}
	story, err := e.story()
	if err != nil {
		return err
	}
	for _, invariant := range e.checks {
		if reason == "" {
			if err := invariant.Check(story); err != nil {
				reason = fmt.Sprintf("%s: %v", invariant.title(), err)
			}
		}
	}

	depth, best := len(e.schedule.faults), e.found.Failure
	if reason != "" && (best == nil || cmp.Or(depth-e.depth, len(story.Journal)-len(best.Story.Journal)) < 0) {
		e.found.Failure, e.depth = &Failure{Reason: reason, Story: story, Script: e.schedule.script()}, depth
	}
	return nil
}

// builtIn says which of the invariants that need no story is broken, or returns "".
func (e *explorer) builtIn(run *engine.Run) string {
	if e.mustReach && run.Status != graph.GoalAchieved {
		return e.schedule.unreachedAfter()
	}
	if e.oracle.violation != "" {
		return e.oracle.violation
	}
	if !run.Status.Final() && (run.Status != graph.Waiting || e.unsent == 0) {
		return sim.ErrEndless.Error()
	}
	return e.brokenInFamily(run)
}

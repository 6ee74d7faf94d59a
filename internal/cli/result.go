package cli

import (
	"strings"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/printable"
)

// printResult prints how a run stands, and returns the exit status for that.
func (a *app) printResult(r *graph.Result) error {
	err := a.print(r, func(p page) { writeResult(p, r) })
	switch {
	case err != nil, r.Status == graph.GoalAchieved:
		return err
	case r.Status.Final():
		return exitNotReached
	}
	return exitSuspended
}

func writeResult(p page, r *graph.Result) {
	p.linef("%s: %s, %s, cost %s, %v", r.Status,
		printable.Count(len(r.Attempts), "attempt"), printable.Count(r.Replans, "replan"), printable.Amount(r.Cost), printable.Duration(r.Updated.Sub(r.Created)))
	detail := func(label, text string) {
		if text != "" {
			p.linef("  %s: %s", label, printable.Collapse(text))
		}
	}
	detail("reason", r.Reason)
	detail("used", resources(r.Spend))
	detail("used beyond what was declared", resources(r.Overspend))
	detail("undone", strings.Join(r.Compensated, ", "))
	for _, failure := range r.UndoFailed {
		detail("could not undo "+failure.Action, failure.Error)
	}
	detail("left in place, with no undo", strings.Join(r.NoUndo, ", "))
	detail("left in place", strings.Join(r.Kept, ", "))
	if r.Status.Suspended() {
		detail("run", r.ID)
	}
}

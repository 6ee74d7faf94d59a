package cli

import (
	"strings"

	"github.com/goapher/goapher/graph"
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
		counted(len(r.Attempts), "attempt"), counted(r.Replans, "replan"), amount(r.Cost), rounded(r.Updated.Sub(r.Created)))
	detail := func(label, text string) {
		if text != "" {
			p.linef("  %s: %s", label, oneLine(text))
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

// oneLine joins the lines of a message, such as the error output of a command.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " | ")
}

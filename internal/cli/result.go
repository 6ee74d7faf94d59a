package cli

import (
	"cmp"
	"maps"
	"strings"
	"unicode"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/printable"
)

// printResult prints how a run stands, with what to do next if it is stored, and returns exit.
func (a *app) printResult(r *graph.Result, db database, stored bool, exit error) error {
	return cmp.Or(a.print(r, func(p page) {
		if writeResult(p, r); stored {
			writeNextSteps(p, r, db)
		}
	}), exit)
}

// outcome is the exit status of a command that carries a run toward its goal.
func outcome(r *graph.Result) error {
	switch {
	case r.Status == graph.GoalAchieved:
		return nil
	case r.Status.Final():
		return exitNotReached
	}
	return exitSuspended
}

// undoOutcome is the exit status of a command that undoes a run.
func undoOutcome(r *graph.Result) error {
	switch {
	case r.Status.Suspended():
		return exitSuspended
	case len(r.UndoFailed) > 0:
		return exitNotReached
	}
	return nil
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
	beyond := maps.Clone(r.Overspend)
	maps.DeleteFunc(beyond, func(name string, amount float64) bool { return amount == r.Spend[name] }) // none was declared
	detail("used beyond what was declared", resources(beyond))
	detail("undone", strings.Join(r.Compensated, ", "))
	for _, failure := range r.UndoFailed {
		detail("could not undo "+failure.Action, failure.Error)
	}
	detail("left in place, with no undo", strings.Join(r.NoUndo, ", "))
	detail("left in place", strings.Join(r.Kept, ", "))
}

// writeNextSteps prints the commands that carry a run on.
func writeNextSteps(p page, r *graph.Result, db database) {
	suggest := func(when, command, flags string) {
		if db.flag != "" {
			flags += " --db " + shellWord(db.flag)
		}
		p.linef("%s: goapher %s %s%s", when, command, shellWord(r.ID), flags)
	}
	switch {
	case r.Status == graph.InDoubt:
		suggest("if it happened", "resolve", " --applied")
		suggest("if it did not", "resolve", " --not-applied")
	case r.Status == graph.AwaitingApproval:
		suggest("to allow it", "approve", "")
		suggest("to refuse it", "deny", "")
	case r.Status == graph.Running:
		suggest("if its process has died", "resume", "")
	case !r.Status.Final():
		suggest("to carry on", "resume", "")
		suggest("to undo it", "cancel", "")
	case len(r.UndoFailed) > 0, len(r.Kept) > 0 && len(r.NoUndo) == 0:
		suggest("to undo what is left", "rollback", "")
	}
}

// shellWord quotes text where a POSIX shell would read something into it.
func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+", r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

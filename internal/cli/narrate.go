package cli

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/graph/event"
)

// A note is one line of progress.
type note struct {
	tone       tone
	mark, text string
}

func say(t tone, mark, format string, args ...any) []note {
	return []note{{tone: t, mark: mark, text: fmt.Sprintf(format, args...)}}
}

// narrate returns the lines for an entry. A live display leaves out what its status line shows.
func narrate(entry event.Entry, live bool) []note {
	switch e := entry.Event.(type) {
	case event.Planned:
		return narratePlan(e)
	case event.AttemptStarted:
		if !live {
			return say(faint, "·", "%s: attempt %d", e.Action, e.Number)
		}
	case event.Waiting:
		if !live {
			return say(faint, "·", "%s: retry in %v", e.Action, rounded(max(e.Until.Sub(entry.Time), 0)))
		}
	case event.AttemptFinished:
		return narrateAttempt(e)
	case event.Reconciled:
		return narrateReconcile(e)
	case event.Vetoed:
		return say(caution, "!", "%s: vetoed: %s", e.Action, oneLine(e.Reason))
	case event.Deviated:
		return say(caution, "!", "the plan no longer works: %s", oneLine(e.Reason))
	case event.Doubted:
		return say(caution, "?", "%s: in doubt", e.Action)
	case event.GaveUp:
		if e.Banned {
			return say(caution, "!", "%s: given up for the rest of the run", e.Action)
		}
		return say(caution, "!", "%s: set aside", strings.Join(append([]string{e.Action}, e.Group...), ", "))
	case event.BlacklistCleared:
		return say(caution, "!", "no other route: back to %s", strings.Join(e.Actions, ", "))
	case event.Sensed:
		if e.Error != "" {
			return say(bad, "✗", "a sensor failed: %s", oneLine(e.Error))
		}
	case event.UndoFinished:
		if e.Error != "" {
			return withDetail(say(bad, "✗", "%s: undo failed", e.Action), e.Error)
		}
		return say(caution, "↶", "%s: undone (%v)", e.Action, rounded(e.Took))
	}
	return nil
}

func narratePlan(e event.Planned) []note {
	const shown = 12
	if len(e.Steps) == 0 {
		return nil
	}
	var names []string
	for _, step := range e.Steps[:min(len(e.Steps), shown)] {
		names = append(names, step.Action)
	}
	if more := len(e.Steps) - shown; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	word := "plan"
	if e.Cause.IsReplan() {
		word = "replan"
	}
	return say(accent, "▸", "%s: %s (cost %s)", word, strings.Join(names, " → "), amount(e.Cost))
}

func narrateAttempt(e event.AttemptFinished) []note {
	var how string
	switch e.Outcome {
	case event.OutcomeSucceeded:
		return say(good, "✓", "%s (%v)", e.Action, rounded(e.Took))
	case event.OutcomeNotApplied:
		how = "did nothing"
	case event.OutcomeUnknown:
		how = "may have happened"
	case event.OutcomeRejected:
		how = "was rejected"
	case event.OutcomeSkipped:
		how = "was skipped"
	default:
		how = "failed"
	}
	notes := withDetail(say(bad, "✗", "%s: attempt %d %s", e.Action, e.Number, how), e.Error)
	return append(notes, quote(e.Advice)...)
}

func narrateReconcile(e event.Reconciled) []note {
	switch {
	case e.Error != "":
		return withDetail(say(caution, "?", "%s: reconcile could not tell", e.Action), e.Error)
	case e.Happened:
		return say(good, "✓", "%s: reconcile found that it happened", e.Action)
	}
	return say(caution, "!", "%s: reconcile found that it did not happen", e.Action)
}

// withDetail puts the first line of a message on the note, and quotes the others below it.
func withDetail(notes []note, message string) []note {
	first, rest, _ := strings.Cut(message, "\n")
	if first != "" {
		notes[0].text += ": " + strings.TrimSuffix(first, "\r")
	}
	return append(notes, quote(rest)...)
}

func quote(text string) []note {
	var notes []note
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		notes = append(notes, note{tone: faint, mark: "  │", text: line})
	}
	return notes
}

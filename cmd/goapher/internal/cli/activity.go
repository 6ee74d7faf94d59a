package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/narrate"
)

// An activity is an action that is running, being undone, or waiting for either.
type activity struct {
	action string
	verb   string    // of what is under way, or comes after the wait
	since  time.Time // when that began
	until  time.Time // the end of a wait
}

// activities is what a run is waiting for.
type activities []activity

func (busy *activities) track(entry event.Entry) {
	end := func(action string) {
		*busy = slices.DeleteFunc(*busy, func(a activity) bool { return a.action == action })
	}
	begin := func(a activity) {
		end(a.action)
		*busy = append(*busy, a)
	}
	switch e := entry.Event.(type) {
	case event.AttemptStarted:
		begin(activity{action: e.Action, verb: fmt.Sprintf("attempt %d", e.Number), since: entry.Time})
	case event.UndoStarted:
		begin(activity{action: e.Action, verb: "undoing", since: entry.Time})
	case event.Waiting:
		begin(activity{action: e.Action, verb: narrate.WaitsFor(e), until: e.Until})
	case event.AttemptFinished:
		end(e.Action)
	case event.Reconciled:
		end(e.Action)
	case event.UndoFinished:
		end(e.Action)
	case event.Planned, event.Ending:
		*busy = slices.DeleteFunc(*busy, func(a activity) bool { return !a.until.IsZero() })
	case event.Suspended, event.Finished:
		*busy = nil
	}
}

func (busy activities) describe(now time.Time) string {
	parts := make([]string, len(busy))
	for i, a := range busy {
		parts[i] = a.describe(now)
	}
	return strings.Join(parts, " · ")
}

func (a activity) describe(now time.Time) string {
	if a.until.IsZero() {
		return fmt.Sprintf("%s: %s, %s", a.action, a.verb, clock(now.Sub(a.since)))
	}
	return fmt.Sprintf("%s: %s in %s", a.action, a.verb, clock(a.until.Sub(now)))
}

// clock shows a duration that is changing, at a steady width.
func clock(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
}

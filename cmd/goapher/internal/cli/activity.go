package cli

import (
	"fmt"
	"time"

	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/narrate"
)

// activities says what a run is waiting for: each action that is running, being undone, or waiting for either.
func activities(view *journal.View, now time.Time) (all []string) {
	for s := range view.Open() {
		switch s.Kind {
		case journal.Wait:
			all = append(all, fmt.Sprintf("%s: %s in %s", s.Action, narrate.WaitsFor(*s.Waiting), clock(s.Ended.Sub(now))))
		case journal.Undo:
			all = append(all, fmt.Sprintf("%s: undoing, %s", s.Action, clock(now.Sub(s.Started))))
		default:
			all = append(all, fmt.Sprintf("%s: attempt %d, %s", s.Action, s.Number, clock(now.Sub(s.Started))))
		}
	}
	return all
}

// clock shows a duration that is changing, at a steady width.
func clock(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
}

package cli

import (
	"fmt"
	"time"

	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/narrate"
)

// activities says what a run is waiting for: each action that is running, waiting, being undone, or about to be.
func activities(view *journal.View, now time.Time) (all []string) {
	for s := range view.Open() {
		switch w := s.Awaiting; {
		case w != nil && w.Child != nil, w == nil && s.Child != "":
			all = append(all, fmt.Sprintf("%s: its sub-goal, %s", s.Action, clock(now.Sub(s.Started))))
		case w != nil && w.Event != "":
			all = append(all, fmt.Sprintf("%s: the event %q, %s", s.Action, w.Event, clock(now.Sub(s.Started))))
		case w != nil && !w.Next.IsZero():
			all = append(all, fmt.Sprintf("%s: poll in %s", s.Action, clock(w.Next.Sub(now))))
		case w != nil && !w.Until.IsZero():
			all = append(all, fmt.Sprintf("%s: awake in %s", s.Action, clock(w.Until.Sub(now))))
		case s.Group != "":
			all = append(all, fmt.Sprintf("%s: its turn in %s, %s", s.Action, s.Group, clock(now.Sub(s.Started))))
		case s.Kind == journal.Wait:
			all = append(all, fmt.Sprintf("%s: %s in %s", s.Action, narrate.WaitsFor(*s.Waiting), clock(s.Ended.Sub(now))))
		case s.Kind == journal.Undo:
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

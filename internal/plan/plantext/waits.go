package plantext

import (
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/phrase"
)

// Waits returns a few words for each thing that an action waits for: "awaits paid for 48h".
func Waits(a *goap.ActionSpec) (waits []string) {
	if a.NeedsApproval() {
		waits = append(waits, "needs approval"+optional(" within ", a.Approval.Timeout))
	}
	switch {
	case a.Await.Event != "":
		waits = append(waits, "awaits "+a.Await.Event+optional(" for ", a.Await.Timeout))
	case a.Sleep > 0:
		waits = append(waits, "sleeps"+optional(" for ", a.Sleep))
	case a.Until.For > 0:
		waits = append(waits, "polls"+optional(" every ", a.Until.Every)+optional(" for ", a.Until.For))
	case a.Subgoal != nil:
		waits = append(waits, "runs a sub-goal")
	}
	return waits
}

// RunsOut reports whether an action has a time after which it is banned.
func RunsOut(a *goap.ActionSpec) bool { return a.Approval.Timeout+a.Await.Timeout+a.Until.For > 0 }

// optional writes a duration after a word. It writes nothing for 0.
func optional(word string, d time.Duration) string {
	if d == 0 {
		return ""
	}
	return word + phrase.Span(d)
}

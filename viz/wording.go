package viz

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/printable"
)

// verdict says in a few words how a span went.
func (s span) verdict() string {
	outcome := strings.ReplaceAll(string(s.outcome), "_", " ")
	switch {
	case s.kind == planSpan && s.replan:
		return "replan"
	case s.kind == planSpan:
		return "plan"
	case s.kind == waitSpan:
		return "waited"
	case s.kind == undoSpan && s.outcome == event.OutcomeSucceeded:
		return "undone"
	case s.kind == undoSpan:
		outcome = "undo " + outcome
	}
	if s.settled != "" {
		return outcome + ", " + s.settled
	}
	return outcome
}

func (s span) look() look {
	switch {
	case s.kind == planSpan, s.outcome == event.OutcomeRunning:
		return marked()
	case s.kind == waitSpan, s.outcome == event.OutcomeSkipped:
		return neutral()
	case s.outcome == event.OutcomeUnknown:
		return doubtful()
	case s.outcome != event.OutcomeSucceeded:
		return failed()
	case s.kind == undoSpan:
		return undone()
	}
	return succeeded()
}

// headline sums a run up.
func (s story) headline() string {
	attempts, replans := 0, 0
	for _, span := range s.spans {
		if span.kind == attemptSpan {
			attempts++
		}
		if span.replan {
			replans++
		}
	}
	counts := fmt.Sprintf("%s, %s, %s, %v", s.status, printable.Count(attempts, "attempt"), printable.Count(replans, "replan"), printable.Duration(s.length))
	return strings.Join(append([]string{counts}, s.caveats()...), "; ")
}

// ending says what there is to know of a run beside its status.
func (s story) ending() string {
	if s.reason == "" {
		return strings.Join(s.caveats(), "; ")
	}
	return strings.Join(append(s.caveats(), s.reason), "; ")
}

func (s story) caveats() (caveats []string) {
	if s.needsAttention {
		caveats = append(caveats, "needs attention")
	}
	if len(s.maybeApplied) > 0 {
		caveats = append(caveats, "may have happened: "+strings.Join(s.maybeApplied, ", "))
	}
	return caveats
}

func (s story) look() look {
	switch {
	case s.status == event.GoalAchieved && len(s.caveats()) > 0:
		return doubtful()
	case s.status == event.GoalAchieved:
		return succeeded()
	case s.status.Final():
		return failed()
	case s.status.Suspended():
		return doubtful()
	}
	return marked()
}

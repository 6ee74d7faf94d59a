package viz

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/text/printable"
)

// verdict says in a few words how a span went.
func (s span) verdict() string {
	outcome := strings.ReplaceAll(string(s.Outcome), "_", " ")
	switch {
	case s.replan():
		return "replan"
	case s.Kind == journal.Plan:
		return "plan"
	case s.Kind == journal.Wait:
		return "waited"
	case s.Awaiting != nil:
		return "waiting"
	case s.Kind == journal.Undo && s.Outcome == event.OutcomeSucceeded:
		return "undone"
	case s.Kind == journal.Undo:
		outcome = "undo " + outcome
	}
	return outcome + [...]string{journal.Happened: ", it had happened", journal.NotHappened: ", it had not happened"}[s.Settled]
}

func (s span) look() look {
	switch {
	case s.Kind == journal.Plan, s.Outcome == event.OutcomeRunning:
		return marked()
	case s.Kind == journal.Wait, s.Outcome == event.OutcomeSkipped, s.Outcome == event.OutcomeWithdrawn:
		return neutral()
	case s.Outcome == event.OutcomeUnknown:
		return doubtful()
	case s.Outcome != event.OutcomeSucceeded:
		return failed()
	case s.Kind == journal.Undo:
		return undone()
	}
	return succeeded()
}

// finalLook is that of a step's last call.
func (s span) finalLook() look {
	if s.Settled == journal.Happened {
		return succeeded()
	}
	return s.look()
}

// tally counts the calls by how they went: "4 succeeded, 1 failed".
func tally(spans []span) string {
	var verdicts []string
	counts := map[string]int{}
	for _, s := range spans {
		if s.Kind == journal.Wait {
			continue
		}
		if counts[s.verdict()]++; counts[s.verdict()] == 1 {
			verdicts = append(verdicts, s.verdict())
		}
	}
	for i, verdict := range verdicts {
		verdicts[i] = fmt.Sprintf("%d %s", counts[verdict], verdict)
	}
	return strings.Join(verdicts, ", ")
}

// headline sums a run up.
func (s story) headline() string {
	attempts, replans := 0, 0
	for _, span := range s.spans {
		if span.Kind == journal.Attempt {
			attempts++
		}
		if span.replan() {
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
	if len(s.fallbacks) > 0 {
		caveats = append(caveats, "fallback: "+strings.Join(s.fallbacks, ", "))
	}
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

package viz

import (
	"cmp"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/printable"
)

// A story is a journal boiled down to what can be drawn. Times count from its first entry.
type story struct {
	name   string
	status event.Status
	reason string
	// maybeApplied and needsAttention are as in the run's result.
	maybeApplied   []string
	needsAttention bool
	// fallbacks names the goals that were reached in place of better ones.
	fallbacks []string
	length    time.Duration
	spans     []span // in the order in which they began
}

// A span is one of the journal's, placed in a story.
type span struct {
	journal.Span
	start, end time.Duration
	detail     string // the error; for a plan, its size and cost
	// child is the story of an attempt's sub-goal, where the entries have it.
	child *story
}

// tell takes the journal of a run, and after its first entry any of those of its sub-goals.
func tell(entries []event.Entry) story {
	if len(entries) == 0 {
		return story{status: event.Pending}
	}
	first, journals := journal.ByRun(entries)
	origin, length := entries[0].Time, time.Duration(0)
	for _, entry := range entries {
		length = max(length, entry.Time.Sub(origin))
	}
	return tellRun(journals, first, origin, length)
}

func tellRun(journals map[string][]event.Entry, id string, origin time.Time, length time.Duration) story {
	entries := journals[id]
	delete(journals, id) // so that no damaged journal can be its own child
	view := journal.Of(entries)
	s := story{status: cmp.Or(view.Status, event.Pending), reason: view.Reason, length: length}
	created, _ := entries[0].Event.(event.Created)
	s.name = cmp.Or(created.Name, entries[0].Run)
	if result, err := graph.Replay(entries); err == nil {
		s.maybeApplied, s.needsAttention = result.MaybeApplied, result.NeedsAttention
		for _, reached := range result.Reached {
			if reached.Fallback {
				s.fallbacks = append(s.fallbacks, reached.Goal)
			}
		}
	}

	var start time.Duration
	for _, from := range view.Spans {
		start = max(start, from.Started.Sub(origin)) // never backward, even if the clock was set back
		next := span{Span: from, start: start, end: min(max(from.Ended.Sub(origin), start), s.length), detail: from.Message()}
		switch {
		case from.Kind == journal.Plan:
			next.detail = printable.Count(len(from.Planned.Steps), "step") + ", cost " + printable.Amount(from.Planned.Cost)
			if goal := from.Planned.Goal; goal != "" {
				next.detail += ", for " + goal
			}
			if b := from.Planned.Breakers; b != nil && b.Avoided != nil {
				next.detail += ", round " + phrase.List(b.Avoided)
			}
		case from.Group != "":
			next.detail = "for " + from.Group
		case from.Outcome == event.OutcomeRunning:
			next.end = s.length
		case from.Failure != nil && from.Failure.Rejection != "":
			next.Outcome, next.detail = event.OutcomeRejected, from.Failure.Rejection
			if from.Outcome != event.OutcomeRejected {
				next.Settled = journal.Unsettled // that it had happened is old news
			}
		}
		if from.Child != "" && journals[from.Child] != nil {
			next.child = new(tellRun(journals, from.Child, origin, length))
		}
		s.spans = append(s.spans, next)
	}
	return s
}

func (s span) replan() bool { return s.Kind == journal.Plan && s.Planned.Cause.IsReplan() }

// nested returns the spans, each followed by the calls and waits of its child under names such as pay/charge.
func (s story) nested() []span {
	var all []span
	for _, parent := range s.spans {
		if all = append(all, parent); parent.child == nil {
			continue
		}
		for _, inner := range parent.child.nested() {
			if inner.Kind != journal.Plan {
				inner.Action, inner.Template = parent.Action+"/"+inner.Action, parent.Declared()+"/"+inner.Declared()
				all = append(all, inner)
			}
		}
	}
	return all
}

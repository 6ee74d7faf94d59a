package viz

import (
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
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
	length         time.Duration
	spans          []span // in the order in which they began
}

// A span is something that took time, or a plan, which is drawn as a moment.
type span struct {
	kind       spanKind
	action     string
	start, end time.Duration
	outcome    event.Outcome // of an attempt or an undo
	settled    string        // how an unknown outcome was cleared up
	detail     string        // the error; for a plan, its size and cost
	replan     bool
}

type spanKind int

const (
	planSpan spanKind = iota
	attemptSpan
	waitSpan
	undoSpan
)

const (
	happened    = "it had happened"
	notHappened = "it had not happened"
)

// storyteller reads a journal from its start.
type storyteller struct {
	story
	start           time.Time
	attempts, undos map[int]int    // spans, by the attempt's id
	waits           map[string]int // spans that may yet be cut short, by action
}

func tell(journal []event.Entry) story {
	t := storyteller{story: story{status: event.Pending}, attempts: map[int]int{}, undos: map[int]int{}, waits: map[string]int{}}
	for i, entry := range journal {
		if i == 0 {
			t.start, t.name = entry.Time, entry.Run
		}
		t.length = max(t.length, entry.Time.Sub(t.start)) // never backward, even if the clock was set back
		t.read(entry.Event)
	}
	for i, s := range t.spans {
		if s.outcome == event.OutcomeRunning || s.end > t.length {
			t.spans[i].end = t.length
		}
	}
	if result, err := graph.Replay(journal); err == nil {
		t.maybeApplied, t.needsAttention = result.MaybeApplied, result.NeedsAttention
	}
	return t.story
}

func (t *storyteller) read(e event.Event) {
	switch e := e.(type) {
	case event.Created:
		if e.Name != "" {
			t.name = e.Name
		}
	case event.Started:
		t.status, t.reason = event.Running, ""
	case event.Suspended:
		t.status, t.reason = e.Status, e.Reason
	case event.Finished:
		t.status, t.reason = e.Status, e.Reason
	case event.Planned:
		t.endWaits()
		t.begin(span{kind: planSpan, replan: e.Cause.IsReplan(), detail: printable.Count(len(e.Steps), "step") + ", cost " + printable.Amount(e.Cost)})
	case event.Ending:
		t.endWaits()
	case event.Waiting:
		at := t.begin(span{kind: waitSpan, action: e.Action})
		t.spans[at].end, t.waits[e.Action] = max(e.Until.Sub(t.start), t.length), at
	case event.AttemptStarted:
		t.attempts[e.ID] = t.begin(span{kind: attemptSpan, action: e.Action, outcome: event.OutcomeRunning})
	case event.AttemptFinished:
		t.finish(t.attempts, e.ID, e.Outcome, e.Error)
	case event.Reconciled:
		if e.Error == "" {
			t.settle(t.attempts, e.ID, e.Happened)
		}
	case event.Resolved:
		if !e.Undo {
			t.settle(t.attempts, e.ID, e.Applied)
		} else if !e.Applied { // one that was applied ends as any undo does
			t.settle(t.undos, e.ID, false)
		}
	case event.Rejected:
		if at, ok := t.attempts[e.ID]; ok {
			t.spans[at].outcome, t.spans[at].detail, t.spans[at].settled = event.OutcomeRejected, e.Reason, ""
		}
	case event.UndoStarted:
		t.undos[e.ID] = t.begin(span{kind: undoSpan, action: e.Action, outcome: event.OutcomeRunning})
	case event.UndoFinished:
		t.finish(t.undos, e.ID, e.Outcome(), e.Error)
	}
}

func (t *storyteller) begin(s span) int {
	s.start, s.end = t.length, t.length
	t.spans = append(t.spans, s)
	return len(t.spans) - 1
}

func (t *storyteller) finish(spans map[int]int, id int, outcome event.Outcome, detail string) {
	if at, ok := spans[id]; ok {
		t.spans[at].end, t.spans[at].outcome, t.spans[at].detail = t.length, outcome, detail
	}
}

func (t *storyteller) settle(spans map[int]int, id int, applied bool) {
	if at, ok := spans[id]; ok {
		t.spans[at].settled = notHappened
		if applied {
			t.spans[at].settled = happened
		}
	}
}

func (t *storyteller) endWaits() {
	for _, at := range t.waits {
		t.spans[at].end = min(t.spans[at].end, t.length)
	}
	clear(t.waits)
}

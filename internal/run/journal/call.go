package journal

import (
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// addToCall is [View.Add] for the entries that are about an attempt or an undo.
func (v *View) addToCall(entry event.Entry) (span int) {
	switch e := entry.Event.(type) {
	case event.AttemptStarted:
		v.noteTemplate(e.Action, e.Template)
		span = v.beginCall(call{Attempt, e.Action, e.ID, e.Number}, entry.Time)
		v.Spans[span].Key, v.Spans[span].declared, v.Spans[span].Child = e.IdempotencyKey, e.Uses, e.Child
		if v.dequeued.Admitted && v.dequeued.Action == e.Action {
			v.Spans[span].Queued, v.dequeued = v.dequeued.Waited, event.Dequeued{}
		}
		return span
	case event.AttemptFinished:
		span = v.endCall(call{Attempt, e.Action, e.ID, e.Number}, entry.Time, e.Took, e.Outcome, e.Spent)
		v.Spans[span].Log = e.Log
		if e.Error != "" {
			v.Spans[span].Failure = &Failure{Message: e.Error, Advice: e.Advice, Err: engine.Revive(e.Err, e.Error, e.Failure)}
		}
		return span
	case event.Awaiting:
		if span = v.find(Attempt, e.ID); span >= 0 {
			v.Spans[span].Awaiting = &e
		}
		return span
	case event.Woken:
		v.noteTemplate(e.Action, e.Template)
		if span = v.find(Attempt, e.ID); span >= 0 {
			v.Spans[span].Awaiting = nil
		}
		return span
	case event.Rejected:
		span = v.find(Attempt, e.ID)
		if span >= 0 && v.Spans[span].Failure != nil {
			v.Spans[span].Failure.Rejection = e.Reason
		}
		return span
	case event.Reconciled:
		v.endWaits(e.Action, entry.Time)
		span = v.find(Attempt, e.ID)
		if span >= 0 && e.Error == "" {
			v.Spans[span].settle(e.Happened)
		}
		return span
	case event.Resolved:
		return v.resolved(e)
	case event.UndoStarted:
		if e.Number > 1 {
			v.cutOff(v.find(Undo, e.ID))
		}
		span = v.beginCall(call{Undo, e.Action, e.ID, e.Number}, entry.Time)
		v.Spans[span].Key = e.IdempotencyKey
		return span
	case event.UndoFinished:
		return v.undoFinished(e, entry.Time)
	}
	return -1
}

func (v *View) noteTemplate(action, template string) {
	if template == "" {
		return
	}
	if v.templates == nil {
		v.templates = map[string]string{}
	}
	v.templates[action] = template
}

// find returns the index of an attempt, or of the latest call of its undo, or -1.
func (v *View) find(kind Kind, id int) int {
	return v.latest(func(s *Span) bool { return s.Kind == kind && s.ID == id })
}

// call is what each entry about a call says of it.
type call struct {
	kind       Kind
	action     string
	id, number int
}

func (v *View) beginCall(c call, at time.Time) int {
	v.endWaits(c.action, at)
	retry := false
	if c.kind == Attempt && c.number > 1 {
		before := v.latest(func(s *Span) bool { return s.Kind == Plan || s.Kind == Attempt && s.Action == c.action })
		retry = before < 0 || v.Spans[before].Kind != Plan
	}
	i, s := v.begin(c.kind, c.action, at)
	s.ID, s.Number, s.Outcome, s.Retry = c.id, c.number, event.OutcomeRunning, retry
	return i
}

// endCall makes up the start of a call that began before the view did.
func (v *View) endCall(c call, at time.Time, took time.Duration, outcome event.Outcome, used goap.Resources) int {
	i := v.find(c.kind, c.id)
	if i < 0 {
		i = v.beginCall(c, at.Add(-took))
	}
	v.close(i)
	s := &v.Spans[i]
	s.Ended, s.Outcome, s.Took, s.used, s.Failure, s.Awaiting = at, outcome, took, used, nil, nil
	return i
}

// cutOff ends a call that is open though it is being made again, as a crash leaves one. i may be -1.
func (v *View) cutOff(i int) {
	if v.close(i) {
		v.Spans[i].Outcome = event.OutcomeUnknown
	}
}

func (v *View) undoFinished(e event.UndoFinished, at time.Time) int {
	i := v.endCall(call{Undo, e.Action, e.ID, e.Number}, at, e.Took, e.Outcome(), e.Spent)
	v.Spans[i].Log = e.Log
	v.forgetUndoFailure(e.ID)
	if e.Error == "" {
		v.Compensated = append(v.Compensated, e.Action)
		return i
	}
	v.Spans[i].Failure = &Failure{Message: e.Error, Err: engine.Revive(e.Err, e.Error, qos.Failure{Unknown: e.Unknown})}
	if e.RetryAt.IsZero() {
		v.UndoFailed = append(v.UndoFailed, i)
	} else {
		v.Spans[i].Delay = e.RetryAt.Sub(at)
	}
	return i
}

func (v *View) resolved(e event.Resolved) int {
	kind := Undo
	if !e.Undo {
		kind = Attempt
		v.forgetUndoFailure(e.ID) // it was a rejected attempt, which is now a step or never happened
	}
	i := v.find(kind, e.ID)
	if i >= 0 {
		v.Spans[i].settle(e.Applied)
	}
	return i
}

func (v *View) forgetUndoFailure(id int) {
	v.UndoFailed = slices.DeleteFunc(v.UndoFailed, func(i int) bool { return v.Spans[i].ID == id })
}

package journal

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// addToCall is [View.Add] for the entries that are about an attempt or an undo.
func (v *View) addToCall(entry event.Entry) (span int) {
	switch e := entry.Event.(type) {
	case event.AttemptStarted:
		return v.beginCall(Span{Kind: Attempt, Action: e.Action, ID: e.ID, Number: e.Number, Key: e.IdempotencyKey, declared: e.Uses}, entry.Time)
	case event.AttemptFinished:
		span = v.endCall(Span{Kind: Attempt, Action: e.Action, ID: e.ID, Number: e.Number, Outcome: e.Outcome, Took: e.Took, used: e.Spent}, entry.Time)
		if e.Error != "" {
			v.Spans[span].Failure = &Failure{Message: e.Error, Advice: e.Advice, Err: engine.Revive(e.Err, e.Error, e.Failure)}
		}
		return span
	case event.Rejected:
		if span = v.call(Attempt, e.ID); span >= 0 && v.Spans[span].Failure != nil {
			v.Spans[span].Failure.Rejection = e.Reason
		}
		return span
	case event.Reconciled:
		v.endWaits(e.Action, entry.Time)
		if span = v.call(Attempt, e.ID); span >= 0 && e.Error == "" {
			v.Spans[span].settle(e.Happened)
		}
		return span
	case event.Resolved:
		return v.resolved(e)
	case event.UndoStarted:
		if e.Number > 1 {
			v.cutOff(v.call(Undo, e.ID))
		}
		return v.beginCall(Span{Kind: Undo, Action: e.Action, ID: e.ID, Number: e.Number, Key: e.IdempotencyKey}, entry.Time)
	case event.UndoFinished:
		return v.undoFinished(e, entry.Time)
	}
	return -1
}

// call returns the index of an attempt, or of the latest call of its undo, or -1.
func (v *View) call(kind Kind, id int) int {
	return v.latest(func(s *Span) bool { return s.Kind == kind && s.ID == id })
}

func (v *View) beginCall(s Span, at time.Time) int {
	v.endWaits(s.Action, at)
	s.Outcome = event.OutcomeRunning
	if s.Kind == Attempt && s.Number > 1 {
		before := v.latest(func(other *Span) bool { return other.Kind == Plan || other.Kind == Attempt && other.Action == s.Action })
		s.Retry = before < 0 || v.Spans[before].Kind != Plan
	}
	return v.begin(s, at)
}

// endCall gives a call the outcome of ended. One whose start the view has not seen is taken to have begun in time.
func (v *View) endCall(ended Span, at time.Time) int {
	i := v.call(ended.Kind, ended.ID)
	if i < 0 {
		i = v.beginCall(ended, at.Add(-ended.Took))
	}
	v.close(i)
	s := &v.Spans[i]
	s.Ended, s.Outcome, s.Took, s.used, s.Failure = at, ended.Outcome, ended.Took, ended.used, nil
	return i
}

// cutOff ends a call that is open though it is being made again, as a crash leaves one. i may be -1.
func (v *View) cutOff(i int) {
	if v.close(i) {
		v.Spans[i].Outcome = event.OutcomeUnknown
	}
}

func (v *View) undoFinished(e event.UndoFinished, at time.Time) int {
	i := v.endCall(Span{Kind: Undo, Action: e.Action, ID: e.ID, Number: e.Number, Outcome: e.Outcome(), Took: e.Took, used: e.Spent}, at)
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
	i := v.call(kind, e.ID)
	if i >= 0 {
		v.Spans[i].settle(e.Applied)
	}
	return i
}

func (v *View) forgetUndoFailure(id int) {
	v.UndoFailed = slices.DeleteFunc(v.UndoFailed, func(i int) bool { return v.Spans[i].ID == id })
}

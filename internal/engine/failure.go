package engine

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// pursue takes the next decision about a step in flight, and reports whether there was one.
func (s *step) pursue(t *Task) bool {
	if t.Running || t.Doubt != "" || s.live.reconciling[t.Latest.ID] {
		return false
	}
	if t.Rejected != nil {
		switch undo := s.Undos[t.Latest.ID]; {
		case undo != nil && !undo.Undone && !undo.Failed:
			return s.pursueUndo(t.Latest.ID)
		case undo == nil && t.Latest.Unsafe:
			return s.doubt(t, "happened, its result was rejected, and it has no undo: "+t.Rejected.Reason)
		case undo != nil && undo.Failed && t.Latest.Unsafe:
			return s.doubt(t, "happened, its result was rejected, and its undo failed: "+t.Rejected.Reason)
		}
	}
	return s.retryOrGiveUp(t)
}

func (s *step) retryOrGiveUp(t *Task) bool {
	action := s.actions[t.Action]
	q := action.Qos
	if t.Latest.Unsafe && !q.Unsafe() {
		q = qos.FireOnce // the attempt was made under a stricter definition
	}
	verdict, delay := q.Decide(t.Failure, t.Tries, s.random(t.Latest.ID, 0))
	next := t.Ended.Add(delay)

	if verdict == qos.TryAgain && s.Ending == nil && s.overBudget() == "" {
		switch {
		case s.held():
			return false
		case s.policyStops(t.Latest.Step, next):
			return true
		case !s.due(event.Waiting{Action: t.Action, Until: next}):
			return false
		}
		s.begin(t.Latest.Step)
		return true
	}

	// The step is not retried. Before the run turns away from it, an open outcome must be settled.
	if record := s.record(t.Action); record.Unknown {
		switch {
		case action.Reconcile != nil && t.NoAnswer == "" && !t.StillRunning:
			put(&s.live.reconciling, t.Latest.ID, true)
			s.command(Reconcile{s.call(&t.Latest)})
			return true
		case verdict == qos.Doubt, t.Latest.Undoable:
			return s.doubt(t, whyUnknown(t, record))
		}
	}

	e := event.GaveUp{Action: t.Action, Reason: s.lastError(t), Cause: event.CauseFailure, Banned: verdict == qos.Ban}
	if delay > 0 {
		e.NotBefore = next
	}
	e.Group = slices.DeleteFunc(slices.Clone(s.groups[action.Group]), func(name string) bool { return name == t.Action })
	s.giveUp(e, t.Failure.Abort)
	return true
}

func (s *step) giveUp(e event.GaveUp, abort bool) {
	s.emit(e)
	s.stepped()
	if abort {
		s.end(event.ActionFailed, fmt.Sprintf("%s aborted the run: %s", e.Action, e.Reason), nil)
	}
}

func (s *step) lastError(t *Task) string {
	if t.Rejected != nil {
		return t.Rejected.Reason
	}
	return s.record(t.Action).Last.Error
}

func whyUnknown(t *Task, record *Record) string {
	why := "may have happened: " + record.Last.Error
	switch {
	case t.StillRunning:
		why += " (it was still running)"
	case t.NoAnswer != "":
		why += fmt.Sprintf(" (reconcile had no answer: %s)", t.NoAnswer)
	}
	return why
}

func (s *step) doubt(t *Task, why string) bool {
	s.emit(event.Doubted{Action: t.Action, ID: t.Latest.ID, Reason: t.Action + " " + why})
	return true
}

func (in ReconcileAnswer) feed(s *step) {
	s.live.calls--
	t := s.Task(in.Action)
	delete(s.live.reconciling, t.Latest.ID)

	e := event.Reconciled{Action: t.Action, ID: t.Latest.ID, Happened: in.Happened}
	if in.Fault != nil && !in.Happened {
		e.Error = in.Fault.Message
	}
	s.emit(e)
	switch {
	case in.Happened && in.Fault != nil:
		s.reject(t, in.Output, in.Fault)
	case in.Happened:
		s.complete(t, in.Output)
	}
}

package graph

import (
	"errors"
	"slices"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// add takes in the parts of an entry that the run itself has no need to remember.
func (r *Result) add(entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.Created:
		*r = Result{}
	case event.AttemptStarted:
		r.Attempts = append(r.Attempts, Attempt{
			Action: e.Action, ID: e.ID, Number: e.Number, Outcome: event.OutcomeRunning, Started: entry.Time,
		})
	case event.AttemptFinished:
		r.attemptFinished(e)
	case event.Planned:
		r.Attempts, r.cause = slices.Grow(r.Attempts, len(e.Steps)), nil
	case event.Vetoed:
		r.cause = e.Err
	case event.Ending:
		r.addCause(e.Err)
	case event.Suspended:
		r.addCause(e.Err)
	case event.Resolved:
		r.resolved(e)
	case event.UndoPlanned:
		if e.Purpose != event.PurposeReroute {
			r.NoUndo, r.Kept = actionsOf(e.NoUndo), actionsOf(e.Kept)
		}
	case event.UndoFinished:
		r.forgetUndoFailure(e.ID)
		if e.Error == "" {
			r.Compensated = append(r.Compensated, e.Action)
		} else if e.RetryAt.IsZero() {
			r.UndoFailed = append(r.UndoFailed, UndoFailure{
				Action: e.Action, ID: e.ID, Error: e.Error, Unknown: e.Unknown,
				Err: engine.Revive(e.Err, e.Error, qos.Failure{Unknown: e.Unknown}),
			})
		}
	}
}

func (r *Result) attemptFinished(e event.AttemptFinished) {
	for i := len(r.Attempts) - 1; i >= 0; i-- {
		switch attempt := &r.Attempts[i]; {
		case attempt.ID != e.ID:
			continue
		case e.Outcome == event.OutcomeSkipped:
			r.Attempts = slices.Delete(r.Attempts, i, i+1)
		default:
			attempt.Outcome, attempt.Error, attempt.Advice, attempt.Took = e.Outcome, e.Error, e.Advice, e.Took
			attempt.Err = engine.Revive(e.Err, e.Error, e.Failure)
		}
		return
	}
}

func (r *Result) resolved(e event.Resolved) {
	if !e.Undo {
		r.forgetUndoFailure(e.ID)
	}
	for i := range r.UndoFailed {
		if r.UndoFailed[i].ID == e.ID {
			r.UndoFailed[i].Unknown = false
		}
	}
}

func (r *Result) addCause(err error) { r.cause = errors.Join(r.cause, err) }

func (r *Result) forgetUndoFailure(id int) {
	r.UndoFailed = slices.DeleteFunc(r.UndoFailed, func(f UndoFailure) bool { return f.ID == id })
}

func actionsOf(steps []event.Step) []string {
	var names []string
	for _, step := range steps {
		names = append(names, step.Action)
	}
	return names
}

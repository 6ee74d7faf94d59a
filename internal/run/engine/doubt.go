package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

func (s *step) doubtAttempt(t *Task, why string) bool {
	s.emit(event.Doubted{Action: t.Action, ID: t.Latest.ID, Reason: t.Action + " " + why})
	return true
}

// doubtRejectedUndo asks whether a rejected attempt was undone, which comes before the question of whether to keep it.
// It reports false while the run has such a doubt already.
func (s *step) doubtRejectedUndo(t *Task) bool {
	if s.UndoDoubt != nil {
		return false
	}
	reason := fmt.Sprintf("the result of %s was rejected, and its undo may have happened: %s", t.Action, t.Rejected.Reason)
	s.emit(event.Doubted{Action: t.Action, ID: t.Latest.ID, Reason: reason, Undo: true})
	return true
}

func whyUnknown(t *Task, record *Record) string {
	why := "may have happened: " + record.Last.Error
	if !record.Last.Failure.Unknown {
		why = "may have happened in an earlier attempt; the latest failed: " + record.Last.Error
	}
	switch {
	case t.StillRunning:
		why += " (it was still running)"
	case t.Inquiry.Error != "":
		why += fmt.Sprintf(" (reconcile had no answer: %s)", t.Inquiry.Error)
	}
	return why
}

// doubtUndo puts the run in doubt if the steps lead to the goal only as long as an open undo did not happen.
// It reports whether it did.
func (s *step) doubtUndo(steps []event.PlanStep, goal goap.Conditions) bool {
	id, obstacle := s.restsOnOpenUndo(steps, goal)
	if obstacle == "" {
		return false
	}
	action := s.Undos[id].Action
	reason := fmt.Sprintf("the undo of %s may have happened, and if it did, %s", action, obstacle)
	s.emit(event.Doubted{Action: action, ID: id, Reason: reason, Undo: true})
	return true
}

// restsOnOpenUndo returns an attempt whose open undo would keep the steps from the goal, by itself or together with
// those before it, and says how. The text is empty where there is none.
func (s *step) restsOnOpenUndo(steps []event.PlanStep, goal goap.Conditions) (id int, obstacle string) {
	if len(s.OpenUndos) == 0 {
		return 0, ""
	}
	together := s.World.sketch()
	for _, id := range s.OpenUndos {
		if s.done(id).Discarded {
			continue // nothing can rest on it
		}
		for _, world := range []*World{s.World.sketch(), together} {
			world.revert(s.done(id))
			if obstacle := s.obstacle(world.State, steps, goal); obstacle != "" {
				return id, obstacle
			}
		}
	}
	return 0, ""
}

// ifNotApplied says what follows where a doubt is resolved as not having happened.
func (s *step) ifNotApplied(doubt *event.Doubted) string {
	switch {
	case doubt.Undo && s.done(doubt.ID).Discarded:
		return doubt.Action + " stays in place, and the run asks whether to keep its result"
	case doubt.Undo:
		return doubt.Action + " stays in place, and the run goes on from it"
	}
	t := s.Task(doubt.Action)
	if t.Partial && t.Latest.Undoable && s.action(t.Action).CompensateFailed {
		return "the attempt is undone, in case it did part of its work, and " + s.afterRefusal(t)
	}
	return s.afterRefusal(t)
}

// afterRefusal says what would follow had the task's latest attempt done nothing.
func (s *step) afterRefusal(t *Task) string {
	if s.Ending != nil {
		return fmt.Sprintf("the run ends as %s", s.Ending.Status)
	}
	failure := t.Failure
	failure.Unknown, failure.NotApplied = false, true
	switch verdict, _ := s.decide(t, failure); {
	case verdict == qos.AbortRun, failure.Abort:
		return fmt.Sprintf("the run ends as %s", event.ActionFailed)
	case verdict == qos.TryAgain && !t.unwanted():
		return t.Action + " is tried again"
	case verdict == qos.Ban:
		return t.Action + " is not tried again: the run takes another route, or fails if there is none"
	}
	return "the run takes another route, or tries " + t.Action + " again if there is none"
}

// checkApplied returns what is wrong with the values for a doubt that is resolved as having happened, or nil.
func (r *Rules) checkApplied(run *Run, values goap.State) error {
	q := run.Asking()
	if q.Undo && len(values) > 0 {
		return fmt.Errorf("resolve %s: the doubt is about its undo, which returns no values", q.Action)
	}
	if q.Undo {
		return nil
	}
	t := run.Task(q.Action)
	action := r.Instance(t.Action, t.Latest.Items)
	if err := action.CheckProduced(run.World.State, run.resolvedOutput(t, action, values)); err != nil {
		return fmt.Errorf("resolve %s: %w: give the value", q.Action, err)
	}
	return nil
}

func (s *step) resolve(q Question, applied bool, values goap.State) {
	resolved := event.Resolved{Action: q.Action, ID: q.Attempt, Applied: applied, Undo: q.Undo}
	switch {
	case !applied:
		s.emit(resolved)
	case q.Undo:
		s.emit(resolved)
		s.undone(event.UndoFinished{Action: q.Action, ID: q.Attempt, Number: s.Undos[q.Attempt].Number})
	default:
		t := s.Task(q.Action)
		output := s.resolvedOutput(t, s.action(t.Action), values)
		s.emit(resolved)
		s.completeAfterAll(t, output)
	}
}

// resolvedOutput is what an applied attempt is taken to have returned: the person's values, over those of a result
// that had been rejected.
func (r *Run) resolvedOutput(t *Task, action *Action, given goap.State) goap.State {
	output := goap.State{}
	if t.Rejected != nil {
		for key, value := range t.Rejected.Changes {
			if !slices.Contains(action.Adds, key) {
				output[key] = value
			}
		}
	}
	maps.Copy(output, action.OwnKeys(r.World.State, given))
	return output
}

// completeAfterAll completes a step whose attempt failed, but is found to have happened. An abort that it asked for stands.
func (s *step) completeAfterAll(t *Task, output goap.State) {
	action, abort, reason := t.Action, t.Failure.Abort, s.lastError(t)
	s.complete(t, output)
	if abort {
		s.abort(action, reason)
	}
}

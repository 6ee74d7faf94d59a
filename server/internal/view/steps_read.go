package view

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
)

func (s *steps) read(entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.Planned:
		s.planned(e)
	case event.AttemptStarted:
		s.attemptStarted(e, entry.Time)
	case event.AttemptFinished:
		s.attemptFinished(e, entry.Time)
	case event.Waiting:
		s.waiting(e)
	case event.Completed:
		step := s.of(e.ID)
		step.Status, step.Reason, step.completedBy = Completed, "", e.ID
	case event.Doubted:
		step := s.of(e.ID)
		step.Status, step.Reason = InDoubt, e.Reason
	case event.Resolved:
		step := s.of(e.ID)
		step.Status, step.Reason = InProgress, ""
		if e.Undo {
			step.Status = UndoFailed // unless its end follows
		}
	case event.Approved:
		s.next(e.Action).rest()
	case event.GaveUp:
		step := s.next(e.Action)
		step.Status, step.Reason, step.NextRetryAt = Failed, e.Reason, time.Time{}
		s.banned[e.Action] = e.Banned
		for _, action := range append([]string{e.Action}, e.Group...) {
			s.blacklisted[action] = true
		}
	case event.BlacklistCleared:
		clear(s.blacklisted)
	case event.UndoPlanned:
		for _, step := range slices.Concat(e.Steps, e.Kept, e.NoUndo) {
			s.of(step.ID).Abandoned = s.of(step.ID).Abandoned || e.Purpose != event.PurposeRollback
		}
	case event.UndoStarted:
		s.undoStarted(e, entry.Time)
	case event.UndoFinished:
		s.undoFinished(e, entry.Time)
	case event.Suspended:
		s.suspended(e)
	case event.Ending:
		for _, step := range s.plan {
			if step.Status == Pending || step.Status == AwaitingApproval {
				step.drop()
			}
		}
	case event.Finished:
		for _, step := range s.plan {
			if step.open() {
				step.drop()
			}
		}
	}
}

func (s *steps) attemptStarted(e event.AttemptStarted, at time.Time) {
	if e.Step >= len(s.plan) {
		return
	}
	step := s.plan[e.Step]
	if len(step.Attempts) == 0 {
		s.begun = append(s.begun, step)
	}
	step.Attempts = append(step.Attempts, &Attempt{Number: e.Number, Outcome: event.OutcomeRunning, StartedAt: at})
	step.Status, step.NextRetryAt, s.byAttempt[e.ID] = InProgress, time.Time{}, step
}

func (s *steps) attemptFinished(e event.AttemptFinished, at time.Time) {
	step := s.of(e.ID)
	switch attempt := last(step.Attempts); {
	case attempt == nil:
	case e.Outcome == event.OutcomeSkipped:
		step.Attempts = step.Attempts[:len(step.Attempts)-1]
		s.begun = slices.DeleteFunc(s.begun, func(step *Subtask) bool { return len(step.Attempts) == 0 })
		step.rest()
	default:
		attempt.finish(at, e.Took, e.Outcome, e.Error)
		attempt.Advice = e.Advice
	}
}

func (s *steps) waiting(e event.Waiting) {
	if e.Undo {
		return // the undo's own entry has the time
	}
	step := s.next(e.Action)
	step.rest()
	step.NextRetryAt = e.Until.UTC()
	if attempt := last(step.Attempts); attempt != nil && !e.Reconcile {
		attempt.RetryDelay = e.Until.Sub(attempt.ended).Round(time.Millisecond).Seconds()
	}
}

func (s *steps) undoStarted(e event.UndoStarted, at time.Time) {
	step := s.of(e.ID)
	if cut := last(step.Undos); cut != nil && cut.Outcome == event.OutcomeRunning {
		cut.Outcome = event.OutcomeUnknown // by a crash
	}
	step.Undos = append(step.Undos, &Attempt{Number: e.Number, Outcome: event.OutcomeRunning, StartedAt: at})
	if step.NextRetryAt = (time.Time{}); step.completedBy == e.ID {
		step.Status = Undoing
	}
}

func (s *steps) undoFinished(e event.UndoFinished, at time.Time) {
	step := s.of(e.ID)
	status := Undone
	if e.Error != "" {
		status = UndoFailed
	}
	if undo := last(step.Undos); undo != nil {
		if undo.finish(at, e.Took, e.Outcome(), e.Error); !e.RetryAt.IsZero() {
			undo.RetryDelay, step.NextRetryAt, status = e.RetryAt.Sub(at).Round(time.Millisecond).Seconds(), e.RetryAt.UTC(), Undoing
		}
	}
	if step.completedBy == e.ID { // and not an attempt that was rejected
		step.Status, step.Reason = status, e.Error
	}
}

// suspended stops the countdowns. A run that is taken up again announces its waits afresh.
func (s *steps) suspended(e event.Suspended) {
	for _, step := range s.all {
		if step.NextRetryAt = (time.Time{}); step.Status == InProgress {
			step.rest()
		}
	}
	if e.Status == event.AwaitingApproval {
		s.next(e.Action).Status = AwaitingApproval
	}
}

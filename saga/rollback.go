package saga

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/qos"
)

// Report says what a rollback did. Each list is in the order of undoing.
type Report struct {
	Undone []Step `json:"undone"`
	// Failed could not be undone; each one's Error says why.
	Failed []Step `json:"failed,omitempty"`
	// Kept stay because a step that stays depends on them, or because the rollback was aborted.
	Kept []Step `json:"kept,omitempty"`
	// InDoubt may have happened, or are still pending. Settle them, and roll back again.
	InDoubt []Step `json:"in_doubt,omitempty"`
	// NoUndo happened, and have no pair.
	NoUndo []Step `json:"no_undo,omitempty"`
}

// ErrIncomplete means that a rollback left something in place that has an undo, or may have.
var ErrIncomplete = errors.New("the rollback is incomplete")

// Rollback undoes the completed steps, dependents first and otherwise the latest first. Given agents, it undoes only
// theirs. A step that stays keeps the steps that it depends on, and lets the others go on: one whose undo fails, one
// that is irreversible, committed or in doubt, and another agent's.
//
// The end of ctx does not stop a rollback, since that is often the reason for it; bound each call with the Timeout of
// Config.Qos. Rollbacks run one at a time, and a later one tries again what an earlier one left.
//
// The report is never nil. Unless all that has an undo was undone, the error wraps [ErrIncomplete] and the undos' own.
// To qos.Classify that is an unknown outcome: steps are in place, even if an undo's error says that nothing happened.
func (l *Log) Rollback(ctx context.Context, agents ...string) (*Report, error) {
	ctx = context.WithoutCancel(ctx)
	defer l.lockExclusive()()

	report := &Report{Undone: []Step{}}
	order, err := l.beginRollback(agents)
	defer l.endRollback()
	errs := []error{err}
	for _, index := range order {
		step, due, err := l.claim(ctx, index, report)
		if due {
			err = l.recordUndo(ctx, step, l.undo(ctx, step), report)
		}
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil || len(report.Kept)+len(report.InDoubt) > 0 {
		left := fmt.Errorf("%w: %d failed, %d kept, %d in doubt", ErrIncomplete, len(report.Failed), len(report.Kept), len(report.InDoubt))
		return report, qos.Unknown(errors.Join(left, err))
	}
	return report, nil
}

// claim marks a step as being undone, if it is due, and otherwise reports why it is not.
func (l *Log) claim(ctx context.Context, index int, report *Report) (step Step, due bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	step = l.steps[index].clone()
	switch _, paired := l.pairs[step.Action]; {
	case step.Status.open() && l.hasSideEffect(step):
		report.InDoubt = append(report.InDoubt, step)
	case !step.Status.undoable():
		return step, false, nil
	case !paired:
		report.NoUndo = append(report.NoUndo, step)
	case l.held[index]:
		report.Kept = append(report.Kept, step)
	default:
		step.Status = Undoing
		err = l.save(ctx, step)
		if err != nil {
			l.needs.Keep(l.held, index)
			step.Status, step.Error = UndoFailed, err.Error()
			report.Failed = append(report.Failed, step)
		}
		return step, err == nil, err
	}
	return step, false, nil
}

func (l *Log) undo(ctx context.Context, step Step) error {
	pair := l.pairs[step.Action]
	var args map[string]any
	// Do, with no retries, keeps a panic in the user's function from ending the rollback.
	err := qos.Do(ctx, qos.ActionQos{Timeout: l.cfg.Qos.Timeout}, func(ctx context.Context) (err error) {
		args, err = l.arguments(ctx, step, pair)
		return err
	})
	if err != nil {
		return err
	}
	return qos.Do(ctx, l.cfg.Qos, func(ctx context.Context) error {
		return l.cfg.Undo(ctx, Undo{Action: pair.Undo, Args: args, Key: step.Key + "-undo", Step: step})
	})
}

func (l *Log) recordUndo(ctx context.Context, step Step, failure error, report *Report) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	step = l.steps[step.ID-1].clone()
	if failure == nil {
		step.Status, step.Error = Undone, ""
		report.Undone = append(report.Undone, step)
		return l.save(ctx, step)
	}
	l.needs.Keep(l.held, step.ID-1)
	if l.cfg.Qos.OnExhausted == qos.ExhaustedAbort {
		for i := range l.held {
			l.held[i] = true
		}
	}
	step.Status, step.Error = UndoFailed, failure.Error()
	report.Failed = append(report.Failed, step)
	return errors.Join(fmt.Errorf("step %d, %s: %w", step.ID, step.Action, failure), l.save(ctx, step))
}

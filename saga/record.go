package saga

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/internal/action/attempt"
	"github.com/goapher/goapher/qos"
)

// Do records a call, makes it with fn, and completes or fails it. It returns what fn returned, joined with any error
// of the log's. If the call cannot be recorded, fn is not called. A panic in fn leaves the step pending.
//
// The error speaks of this call alone. An action that makes several must roll back before it returns the error of a
// later one, and join the rollback's to it.
func (l *Log) Do(ctx context.Context, call Call, fn func(context.Context, Step) (any, error)) (any, error) {
	step, err := l.Record(ctx, call)
	if err != nil {
		return nil, err
	}
	result, err := attempt.Call(ctx, func(ctx context.Context) (any, error) { return fn(ctx, step) })
	if err == nil {
		// The call has happened, whatever the store's error says of the store.
		return result, qos.Unknown(l.Complete(ctx, step.ID, result))
	}
	if l.mayHaveHappened(step, err) && !qos.Classify(err).Unknown {
		err = qos.Unknown(err)
	}
	if unrecorded := l.Fail(ctx, step.ID, err); unrecorded != nil {
		err = errors.Join(err, unrecorded)
	}
	return result, err
}

// Record adds a call to the log as pending. Make the call only once Record has succeeded.
func (l *Log) Record(ctx context.Context, call Call) (Step, error) {
	if call.Action == "" {
		return Step{}, errors.New("the call has no action")
	}
	params, err := copyViaJSON(call.Params)
	if err != nil {
		return Step{}, fmt.Errorf("the parameters of %s cannot be stored: %w", call.Action, err)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range call.DependsOn {
		if _, err := l.step(id); err != nil {
			return Step{}, fmt.Errorf("%s cannot depend on it: %w", call.Action, err)
		}
	}
	call.Params, call.DependsOn = params, union(call.DependsOn, l.dataflow.sources(params))
	step := Step{ID: len(l.steps) + 1, Call: call, Key: rand.Text(), Status: Pending, Time: time.Now().UTC()}
	if err := l.save(ctx, step); err != nil {
		return Step{}, err
	}
	l.holdFor(step.ID - 1)
	return step.clone(), nil
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Complete says that a step which is pending or in doubt happened, and what it returned. A result that JSON cannot
// hold is an error, but the step is completed all the same, without it.
func (l *Log) Complete(ctx context.Context, id int, result any) error {
	copied, unstorable := copyViaJSON(result)
	if unstorable != nil {
		copied, unstorable = nil, fmt.Errorf("the result of step %d cannot be stored: %w", id, unstorable)
	}
	return errors.Join(unstorable, l.settle(ctx, id, func(step *Step) { step.Status, step.Result, step.Error = Completed, copied, "" }))
}

// Fail says that a step which is pending or in doubt did not happen. But where qos.Classify finds that cause leaves
// the outcome unknown, as a timeout does, the step is in doubt. So is a pending step that has an undo or is
// irreversible, if the text of cause tells of a lost connection.
func (l *Log) Fail(ctx context.Context, id int, cause error) error {
	cause = attempt.Readable(cause)
	return l.settle(ctx, id, func(step *Step) {
		if l.mayHaveHappened(*step, cause) {
			step.Status = InDoubt
		} else {
			step.Status = Failed
		}
		if cause != nil {
			step.Error = cause.Error()
		}
	})
}

// mayHaveHappened reads the text of cause too, if the step is pending and has a side effect.
func (l *Log) mayHaveHappened(step Step, cause error) bool {
	if step.Status == Pending && l.hasSideEffect(step) {
		return qos.FireOnce.Classify(cause).Unknown
	}
	return qos.Classify(cause).Unknown
}

func (l *Log) settle(ctx context.Context, id int, change func(*Step)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	step, err := l.step(id)
	if err != nil {
		return err
	}
	if !step.Status.open() {
		return fmt.Errorf("step %d, %s, is already %s", id, step.Action, step.Status)
	}
	change(&step)
	if err := l.save(ctx, step); err != nil {
		return err
	}
	l.dataflow.add(step)
	return nil
}

// Link declares that one step depends on another, which may have been recorded later. It refuses to close a cycle.
func (l *Log) Link(ctx context.Context, id, dependsOn int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	step, err := l.step(id)
	other, otherErr := l.step(dependsOn)
	if err := errors.Join(err, otherErr); err != nil {
		return err
	}
	reached := make([]bool, len(l.steps))
	l.needs.Keep(reached, dependsOn-1)
	if reached[id-1] {
		return fmt.Errorf("step %d, %s, cannot depend on step %d, %s, which depends on it", id, step.Action, dependsOn, other.Action)
	}
	step.DependsOn = union(step.DependsOn, []int{dependsOn})
	if err := l.save(ctx, step); err != nil {
		return err
	}
	l.holdFor(id - 1)
	return nil
}

// holdFor keeps the rollback in progress, whose order is fixed, from undoing what a step has just come to depend on.
// The caller holds mu.
func (l *Log) holdFor(index int) {
	if l.held == nil {
		return
	}
	l.held = append(l.held, make([]bool, len(l.steps)-len(l.held))...)
	for _, need := range l.needs[index] {
		l.needs.Keep(l.held, need)
	}
}

package temporalrun

import (
	"context"
	"errors"
	"fmt"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

func (w *Worker) registerActivities(r worker.ActivityRegistry) {
	for k, fn := range map[kind]any{
		kindPlan:       activityFor[engine.FindPlan](w),
		kindSense:      activityFor[engine.Sense](w),
		kindGuard:      activityFor[engine.Guard](w),
		kindHandle:     activityFor[engine.Handle](w),
		kindAdmit:      activityFor[engine.Admit](w),
		kindLeave:      activityFor[engine.Leave](w),
		kindExecute:    activityFor[engine.Execute](w),
		kindReconcile:  activityFor[engine.Reconcile](w),
		kindCompensate: activityFor[engine.Compensate](w),
		kindBeget:      w.beget,
	} {
		r.RegisterActivityWithOptions(fn, activity.RegisterOptions{Name: string(k)})
	}
}

func activityFor[C engine.Command](w *Worker) func(context.Context, task[C]) (answer, error) {
	return func(ctx context.Context, t task[C]) (answer, error) {
		return w.perform(withTrace(ctx, t.Trace), t.Path, orderOf(t.Command))
	}
}

// perform carries out an order. What went wrong with it is part of the answer: an error only has Temporal put a
// question to another worker.
func (w *Worker) perform(ctx context.Context, path []string, o order) (answer, error) {
	performer := w.performerAt(path)
	if err := checkDefined(performer, path, o); err != nil {
		if o.Kind.asksOnly() {
			return answer{}, err
		}
		return o.failed(qos.NotApplied(err)), nil
	}
	ctx, lease := newLease(ctx, w.opts.Drain)
	defer lease.release()
	// The task may have been so long on its way that the run has given it up.
	if o.Kind == kindExecute && performer.Rules.Action(o.Action).Qos.Unsafe() && !lease.renew() {
		return o.withdrawn(), nil
	}

	a := answerOf(performer.Do(ctx, o.command))
	if a.Plan != nil {
		a.Plan.Definitions = performer.Rules.Digest()
	}
	switch {
	case ctx.Err() != nil && o.Kind.asksOnly() && !o.Kind.outlastsEnding():
		return answer{}, errInterrupted(ctx)
	case !fitsPayload(a):
		return o.failed(qos.Unknown(errors.New("the answer is too large for a Temporal payload"))), nil
	}
	return a, nil
}

// beget makes the first event of a child. As with [Worker.perform], an error has another worker asked.
func (w *Worker) beget(ctx context.Context, t task[engine.Delegate]) (creation, error) {
	parent, err := w.parentOf(t.Command)
	if err != nil {
		return creation{}, err
	}
	ctx, lease := newLease(withTrace(ctx, t.Trace), w.opts.Drain)
	defer lease.release()
	created, err := parent.Child(t.Command.Action).Created(ctx, t.Command)
	switch {
	case ctx.Err() != nil:
		return creation{}, errInterrupted(ctx)
	case err == nil && !fitsPayload(created):
		err = errTooLarge(t.Command.Child)
	case err == nil:
		return creation{Created: &created}, nil
	}
	return creation{Error: perform.Fault(qos.ActionQos{}, err).Message}, nil
}

// errInterrupted does not wrap its cause, which would end the retries.
func errInterrupted(ctx context.Context) error {
	return fmt.Errorf("interrupted: %s", context.Cause(ctx).Error())
}

// checkDefined refuses an order from a worker with other definitions, as during a deploy.
func checkDefined(performer *perform.Performer, path []string, o order) error {
	if performer == nil {
		return errNoSubgoal(path)
	}
	if o.Action == "" || o.Kind == kindAdmit {
		return nil
	}
	action := performer.Rules.Instance(o.Action, o.items)
	if action == nil || o.Kind == kindReconcile && action.Reconcile == nil || o.Kind == kindCompensate && action.Compensate == nil {
		return fmt.Errorf("the worker has no function for %s of %q", o.Kind, o.Action)
	}
	return nil
}

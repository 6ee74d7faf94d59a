package temporalrun

import (
	"context"
	"errors"
	"fmt"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

func (w *Worker) registerActivities(r worker.ActivityRegistry) {
	for k, fn := range map[kind]any{
		kindPlan:       activityFor[engine.FindPlan](w),
		kindSense:      activityFor[engine.Sense](w),
		kindGuard:      activityFor[engine.Guard](w),
		kindHandle:     activityFor[engine.Handle](w),
		kindExecute:    activityFor[engine.Execute](w),
		kindReconcile:  activityFor[engine.Reconcile](w),
		kindCompensate: activityFor[engine.Compensate](w),
	} {
		r.RegisterActivityWithOptions(fn, activity.RegisterOptions{Name: string(k)})
	}
}

func activityFor[C engine.Command](w *Worker) func(context.Context, task[C]) (answer, error) {
	return func(ctx context.Context, t task[C]) (answer, error) {
		return w.perform(withTrace(ctx, t.Trace), orderOf(t.Command))
	}
}

// perform carries out an order. What went wrong with it is part of the answer: an error only has Temporal put a
// question to another worker.
func (w *Worker) perform(ctx context.Context, o order) (answer, error) {
	if err := w.checkDefined(o); err != nil {
		if o.Kind.asksOnly() {
			return answer{}, err
		}
		return o.failed(qos.NotApplied(err)), nil
	}
	ctx, lease := newLease(ctx, w.opts.Drain)
	defer lease.release()
	// The task may have been so long on its way that the run has given it up.
	if o.Kind == kindExecute && w.performer.Rules.Action(o.Action).Qos.Unsafe() && !lease.renew() {
		return o.withdrawn(), nil
	}

	a := answerOf(w.performer.Do(ctx, o.command))
	if a.Plan != nil {
		a.Plan.Definitions = w.performer.Rules.Digest()
	}
	switch {
	case ctx.Err() != nil && o.Kind.asksOnly() && !o.Kind.outlastsEnding():
		return answer{}, fmt.Errorf("interrupted: %s", context.Cause(ctx).Error()) // unwrapped, it would end the retries
	case !fitsPayload(a):
		return o.failed(qos.Unknown(errors.New("the answer is too large for a Temporal payload"))), nil
	}
	return a, nil
}

// checkDefined refuses an order from a worker with other definitions, as during a deploy.
func (w *Worker) checkDefined(o order) error {
	if o.Action == "" {
		return nil
	}
	action := w.performer.Rules.Instance(o.Action, o.items)
	if action == nil || o.Kind == kindReconcile && action.Reconcile == nil || o.Kind == kindCompensate && action.Compensate == nil {
		return fmt.Errorf("the worker has no function for %s of %q", o.Kind, o.Action)
	}
	return nil
}

package temporalrun

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/qos"
)

// beatsPerTimeout is how many heartbeats fit in [WorkerOptions.LostAfter]. A cancel reaches an attempt at the next.
const beatsPerTimeout = 5

func (w *Worker) registerActivities(r worker.ActivityRegistry) {
	for k, fn := range map[kind]any{
		kindPlan:       activityFor[engine.FindPlan](w),
		kindSense:      activityFor[engine.Sense](w),
		kindGuard:      activityFor[engine.Guard](w),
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
	ctx, stop := w.watch(ctx)
	defer stop()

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
	action := w.performer.Rules.Action(o.Action)
	if action == nil || o.Kind == kindReconcile && action.Reconcile == nil || o.Kind == kindCompensate && action.Compensate == nil {
		return fmt.Errorf("the worker has no function for %s of %q", o.Kind, o.Action)
	}
	return nil
}

// watch sends heartbeats until stop is called. The context ends with the activity's, as when the run is cancelled or
// the server cannot be reached, and once a worker that is stopping has waited long enough.
func (w *Worker) watch(activityCtx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(activityCtx)
	done := make(chan struct{})
	stopping := activity.GetWorkerStopChannel(ctx)
	ticker := time.NewTicker(max(activity.GetInfo(ctx).HeartbeatTimeout, time.Second) / beatsPerTimeout)
	go func() {
		defer ticker.Stop()
		var drained <-chan time.Time
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(context.WithoutCancel(ctx)) // an undo outlasts the context
			case <-stopping:
				stopping, drained = nil, time.After(w.opts.Drain)
			case <-drained:
				cancel(errors.New("the worker is stopping"))
			case <-done:
				return
			}
		}
	}()
	return ctx, func() {
		close(done)
		cancel(nil)
	}
}

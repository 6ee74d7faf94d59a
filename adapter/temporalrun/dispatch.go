package temporalrun

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/internal/run/engine"
)

const (
	// forever stands in for no timeout, which Temporal does not have. The worker bounds each call by the action's own
	// timeout, and its heartbeats show that it is there to do so.
	forever = 10 * 365 * 24 * time.Hour
	// maxAskings is how many workers may be lost over one question. It may be what kills them.
	maxAskings = 10
)

// task is the input of an activity.
type task[C engine.Command] struct {
	Command C `json:"command"`
	// Path leads to the sub-goal, where the run is a child.
	Path []string `json:"path,omitempty"`
	// Trace is the W3C traceparent of the span that the call belongs to.
	Trace string `json:"trace,omitempty"`
}

// A flight is an order whose activity is out, which cancel cuts short, or whose child is at work.
type flight struct {
	order
	future workflow.Future
	cancel workflow.CancelFunc
	child  *childFlight
}

func (f flight) landed() bool { return f.future.IsReady() }

// Dispatch has each command carried out as an activity, or by a child's workflow. Where the state is too large to be sent
// out, it ends the run.
func (d *driver) Dispatch(commands []engine.Command) {
	if d.current.refusal != nil {
		return
	}
	oversize := d.latest.Oversize
	if oversize != "" && d.run.Ending == nil {
		d.enqueue(engine.Terminate{Reason: oversize})
	}
	for i, command := range commands {
		o := orderOf(command)
		switch a, withheld := d.latest.Withheld[i]; {
		case withheld:
			d.answers = append(d.answers, a)
		case o.Kind == kindDelegate:
			d.startChild(o)
		case oversize != "" && !o.Kind.outlastsEnding():
			d.answers = append(d.answers, o.withdrawn())
		default:
			d.startActivity(o)
		}
	}
}

func (d *driver) startActivity(o order) {
	var queue string
	if d.performer != nil {
		if action := d.performer.Rules.Action(o.Action); action != nil {
			queue = action.TaskQueue
		}
	}
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(d.ctx, d.activityOptions(o.Kind, o.Action, queue)))
	future := workflow.ExecuteActivity(ctx, string(o.Kind), task[engine.Command]{o.command, d.path(), d.traceFor(o.Action)})
	o.items, o.command = nil, nil // they were only lent
	d.flights = append(d.flights, flight{order: o, future: future, cancel: cancel})
}

func (d *driver) activityOptions(k kind, action, queue string) workflow.ActivityOptions {
	options := workflow.ActivityOptions{
		TaskQueue:           queueName(workflow.GetInfo(d.ctx).TaskQueueName, queue),
		StartToCloseTimeout: forever,
		HeartbeatTimeout:    d.opts.LostAfter,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 1},
		Summary:             action,
	}
	if k.asksOnly() {
		options.RetryPolicy.MaximumAttempts = maxAskings
	}
	return options
}

func (d *driver) traceFor(action string) string {
	if span, ok := d.spans[action]; ok {
		return traceOf(span)
	}
	return d.trace
}

func (d *driver) collectAnswers() {
	d.flights = slices.DeleteFunc(d.flights, func(f flight) bool {
		if !f.landed() {
			return false
		}
		var a answer
		if f.child != nil {
			a = d.childsAnswer(f)
		} else if err := f.future.Get(d.ctx, &a); err != nil {
			a = f.unanswered(err)
		}
		d.answers = append(d.answers, a)
		return true
	})
}

// cutShort asks for the attempts in flight to stop. Each is still answered.
func (d *driver) cutShort() {
	for _, f := range d.flights {
		if f.child == nil && !f.Kind.outlastsEnding() {
			f.cancel()
		}
	}
	d.tellChildren(cancelSignal)
}

// An alarm is the durable timer of a run that waits. The zero value never fires.
type alarm struct {
	at     time.Time
	timer  workflow.Future
	cancel workflow.CancelFunc
}

func (a alarm) fired() bool { return a.timer != nil && a.timer.IsReady() }

func (d *driver) setAlarm(at time.Time) {
	if at.Equal(d.alarm.at) {
		return
	}
	if d.alarm.timer != nil && !d.alarm.fired() {
		d.alarm.cancel()
	}
	d.alarm = alarm{at: at}
	if !at.IsZero() {
		ctx, cancel := workflow.WithCancel(d.ctx)
		d.alarm.timer, d.alarm.cancel = workflow.NewTimer(ctx, at.Sub(workflow.Now(ctx))), cancel
	}
}

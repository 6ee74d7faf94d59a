package temporalrun

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/relay"
	"github.com/goapher/goapher/internal/spanslot"
)

// driver is the workflow. It feeds inputs to the step function, and has the commands carried out as activities.
type driver struct {
	*Worker
	// root ends when the workflow is cancelled. ctx does not, so that a rollback can follow.
	root, ctx workflow.Context
	cancelled bool
	pauses    workflow.ReceiveChannel

	run     *engine.Run
	journal []event.Entry
	trace   string
	spans   spanslot.Slots
	// listed is the status in the workflow's memo.
	listed graph.Status

	// The inputs that wait: requests go before the answers that they may have caused.
	tickets []*ticket
	answers []answer
	flights []flight
	alarm   alarm

	// stepped says that this workflow has taken a step, and full that the run cannot continue as new.
	stepped, full bool
}

// drive is the workflow function.
func (w *Worker) drive(root workflow.Context, o opening) (graph.RunInfo, error) {
	d := &driver{Worker: w, root: root, run: &engine.Run{}, answers: o.Answers, trace: o.Trace, spans: spanslot.Slots{}}
	d.ctx, _ = workflow.NewDisconnectedContext(root)
	d.pauses = workflow.GetSignalChannel(d.ctx, pauseSignal)

	journal, err := o.journal()
	if err == nil {
		err = d.recall(journal, o.Memo)
	}
	if o.Packed != nil {
		must(err) // a newer worker may have written it, and the run has steps to lose
	}
	if err != nil {
		return graph.RunInfo{}, err
	}
	if d.listed = d.run.Status; o.Request != nil {
		d.listed = graph.Running
		d.enqueue(o.Request.input())
	} else if d.run.Status == graph.Running && len(d.answers) == 0 {
		d.enqueue(engine.Proceed{}) // to set the timer again
	}
	if err := d.listen(); err != nil {
		return graph.RunInfo{}, err
	}
	if err := d.loop(); err != nil {
		return graph.RunInfo{}, err
	}
	return graph.RunInfo(relay.InfoOf(d.run)), d.outcome()
}

// loop returns once the run has ended, or with the error by which it continues as new.
func (d *driver) loop() error {
	for {
		d.collect()
		leaving := d.run.Status.Final() || d.shouldContinueAsNew()
		switch {
		case len(d.tickets) > 0:
			d.serve(shift(&d.tickets))
		case leaving && len(d.flights) == 0 && workflow.AllHandlersFinished(d.ctx):
			if d.run.Status.Final() {
				return nil
			}
			if err := d.continueAsNew(); err != nil {
				return err
			}
		case !leaving && len(d.answers) > 0:
			d.step(shift(&d.answers).input())
		case !leaving && d.alarm.rung():
			d.setAlarm(time.Time{})
			d.step(engine.Proceed{})
		default:
			if err := workflow.Await(d.ctx, func() bool { return d.hasNews(leaving) }); err != nil {
				return err
			}
		}
	}
}

func (d *driver) hasNews(leaving bool) bool {
	return len(d.tickets)+d.pauses.Len() > 0 || d.root.Err() != nil && !d.cancelled ||
		slices.ContainsFunc(d.flights, flight.landed) ||
		leaving && len(d.flights) == 0 && workflow.AllHandlersFinished(d.ctx) ||
		!leaving && d.alarm.rung()
}

// collect queues the inputs that have come.
func (d *driver) collect() {
	if d.root.Err() != nil && !d.cancelled {
		d.cancelled = true
		d.enqueue(engine.Cancel{})
	}
	for d.pauses.ReceiveAsync(nil) {
		d.enqueue(engine.Pause{Reason: "paused on request"})
	}
	if d.full && d.run.Ending == nil && len(d.tickets) == 0 && d.historyIsFull(workflow.GetInfo(d.ctx)) {
		d.step(engine.Terminate{Reason: journalTooLarge})
	}
	d.collectAnswers()
}

func (d *driver) serve(t *ticket) {
	_, pausing := t.input.(engine.Pause)
	if t.refusal = d.refuseLate(t.answers); t.refusal == nil && (!pausing || !d.run.Status.Suspended()) {
		t.refusal = d.step(t.input)
	}
	if _, cancelling := t.input.(engine.Cancel); cancelling {
		d.cutShort()
	}
	t.done, t.seq = true, d.run.Seq
}

// outcome lets Temporal's own tools tell the runs that reached their goal from the others.
func (d *driver) outcome() error {
	switch d.run.Status {
	case graph.GoalAchieved:
		return nil
	case graph.Cancelled:
		return temporal.NewCanceledError()
	}
	// The reason may quote an action's error. It is left out, since a data converter does not encrypt failures.
	return temporal.NewNonRetryableApplicationError("the goal was not reached", string(d.run.Status), nil)
}

func shift[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

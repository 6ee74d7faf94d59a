package temporalrun

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/internal/run/perform"
)

// driver is the workflow, and the host.Driver of its run. The history is its store, and activities carry out its commands.
type driver struct {
	*Worker
	// performer is the run's own. It is nil for a child whose sub-goal this worker lacks.
	performer *perform.Performer
	// root ends when the workflow is cancelled. ctx does not, so that a rollback can follow.
	root, ctx workflow.Context
	cancelled bool
	// looked is when the workflow last found these channels empty.
	pauses, events, cancels workflow.ReceiveChannel
	looked                  time.Time
	batch                   batch

	run      *engine.Run
	journal  []event.Entry
	children family
	trace    string
	spans    actionSpans
	// listed is the status in the workflow's memo.
	listed graph.Status

	// errand and report are set where the run is a child.
	errand *errand
	report report

	// The inputs that wait: requests go before the answers that they may have caused.
	tickets []*ticket
	answers []answer
	flights []flight
	alarm   alarm
	// current is the input that the run is being given. latest is what came of the last one that it took.
	current *ticket
	latest  *decision

	// stepped says that this workflow has taken a step, and full that the run cannot continue as new.
	stepped, full bool
}

func (w *Worker) newDriver(root workflow.Context, o opening) *driver {
	d := &driver{Worker: w, root: root, run: &engine.Run{}, children: family{}, errand: o.Errand, answers: o.Answers, trace: o.Trace, spans: actionSpans{}}
	d.performer = w.performerAt(d.path())
	d.ctx, _ = workflow.NewDisconnectedContext(root)
	d.pauses, d.events = workflow.GetSignalChannel(d.ctx, pauseSignal), workflow.GetSignalChannel(d.ctx, eventMessage)
	if d.errand != nil {
		d.cancels = workflow.GetSignalChannel(d.ctx, cancelSignal)
	}
	return d
}

// drive is the function of the workflow of a run that is no child.
func (w *Worker) drive(root workflow.Context, o opening) (graph.RunInfo, error) {
	o.Errand = nil
	d := w.newDriver(root, o)
	err := d.inherit(o)
	if o.Packed != nil {
		must(err) // a newer worker may have written it, and the run has steps to lose
	}
	if err != nil {
		return graph.RunInfo{}, err
	}
	d.listed = d.run.Status
	if o.Request != nil {
		d.listed = graph.Running
		d.enqueue(o.Request.input())
	} else {
		d.carryOn()
	}
	if err := d.listen(); err != nil {
		return graph.RunInfo{}, err
	}
	if err := d.loop(); err != nil {
		return graph.RunInfo{}, err
	}
	return infoOf(d.run), d.outcome()
}

// inherit takes in what the workflow begins with.
func (d *driver) inherit(o opening) error {
	l, err := o.lineage()
	if err != nil {
		return err
	}
	d.children = l.Children
	return d.recall(l.Journal, o.Memo)
}

func (d *driver) loop() error {
	in, err := d.next()
	if err != nil {
		return err
	}
	var rules *engine.Rules // a replay needs none
	if d.performer != nil {
		rules = d.performer.Rules
	}
	return host.Drive(rules, d.run, d, in)
}

// infoOf sums up a run. It has no Due, since Temporal wakes its runs by itself.
func infoOf(run *engine.Run) graph.RunInfo {
	info := graph.RunInfo(host.InfoOf(run))
	info.Due = time.Time{}
	return info
}

// Await stays with a run that is suspended. It returns nil once the run has ended or, if it is a child, rests; or with
// the error by which the run continues as new.
func (d *driver) Await(wake time.Time) (engine.Input, error) {
	if d.current.refusal == nil && d.latest.Park && len(d.tickets) == 0 {
		d.enqueue(engine.Park{})
	} else if !d.rests() { // a child's parent keeps its timer
		d.setAlarm(wake)
	}
	if d.current.refusal == nil && d.run.Status != d.listed {
		d.listed = d.run.Status
		must(workflow.UpsertMemo(d.ctx, map[string]any{infoMemo: infoOf(d.run)}))
	}
	d.served(d.current)
	return d.next()
}

func (d *driver) next() (engine.Input, error) {
	give := func(t *ticket) (engine.Input, error) {
		d.current = t
		return t.input, nil
	}
	for {
		d.collectRequests()
		if d.full && d.run.Ending == nil && len(d.tickets) == 0 && d.historyIsFull(workflow.GetInfo(d.ctx)) {
			return give(&ticket{input: engine.Terminate{Reason: journalTooLarge}})
		}
		d.collectAnswers()
		d.signalChildren()
		leaving := d.run.Status.Final() || d.rests() || d.shouldContinueAsNew()
		switch {
		case len(d.tickets) > 0:
			if e := d.tickets[0].event; e != nil {
				if waited, err := d.pace(e); err != nil {
					return nil, err
				} else if waited {
					continue
				}
			}
			t := shift(&d.tickets)
			_, pausing := t.input.(engine.Pause)
			t.refusal = d.refuseLate(t.answers)
			if t.refusal == nil && (!pausing || d.run.Pausable()) {
				return give(t)
			}
			d.served(t)
		case leaving && len(d.flights) == 0 && workflow.AllHandlersFinished(d.ctx):
			if d.rests() && !d.handBack() {
				return give(&ticket{input: engine.Terminate{Reason: childTooLarge}})
			}
			if d.run.Status.Final() || d.rests() {
				return nil, nil
			}
			if err := d.continueAsNew(); err != nil {
				return nil, err
			}
		case !leaving && len(d.answers) > 0:
			return give(&ticket{input: shift(&d.answers).input()})
		case !leaving && d.alarm.fired():
			d.setAlarm(time.Time{})
			return give(&ticket{input: engine.Proceed{}})
		default:
			d.looked = workflow.Now(d.ctx)
			if err := workflow.Await(d.ctx, func() bool { return d.hasNews(leaving) }); err != nil {
				return nil, err
			}
		}
	}
}

func (d *driver) hasNews(leaving bool) bool {
	return len(d.tickets)+d.pauses.Len()+d.events.Len() > 0 || d.cancelling() ||
		slices.ContainsFunc(d.flights, func(f flight) bool { return f.landed() || f.child.due() }) ||
		leaving && len(d.flights) == 0 && workflow.AllHandlersFinished(d.ctx) ||
		!leaving && d.alarm.fired()
}

// collectRequests queues the events, the cancel and the pauses that have come.
func (d *driver) collectRequests() {
	d.collectEvents()
	undoing := d.errand != nil && d.errand.Command.Undo // that is carried out in full
	if d.cancelling() {
		d.cancelled = true
		if !undoing {
			d.enqueue(engine.Cancel{})
		}
	}
	for d.pauses.ReceiveAsync(nil) {
		if !undoing {
			d.enqueue(engine.PauseFor(event.PausedByRequest))
		}
	}
}

// cancelling reports whether a cancel has come that has not been queued.
func (d *driver) cancelling() bool {
	return !d.cancelled && (d.root.Err() != nil || d.cancels != nil && d.cancels.Len() > 0)
}

func (d *driver) served(t *ticket) {
	switch t.input.(type) {
	case engine.Cancel:
		d.cutShort()
	case engine.Pause:
		d.tellChildren(pauseSignal)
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

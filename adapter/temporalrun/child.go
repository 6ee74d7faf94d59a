package temporalrun

import (
	"errors"
	"fmt"
	"maps"

	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

const childTooLarge = "its journal is too large to be handed back to its parent: keep large values elsewhere, and their " +
	"addresses in the state"

// driveChild is the function of a child's workflow. It carries out one command of the parent, and ends when the child rests.
func (w *Worker) driveChild(root workflow.Context, o opening) (report, error) {
	if o.Errand == nil || len(o.Errand.Command.Parent.Path) == 0 {
		return report{}, errors.New("only its parent may start the workflow of a child")
	}
	d, c := w.newDriver(root, o), o.Errand.Command
	began := workflow.Now(d.ctx)
	d.report.Child = c.Child
	if o.Errand.Packed != nil || o.Packed != nil {
		must(d.inherit(o))
	} else if err := d.beget(); err != nil {
		d.report.Answer = answerOf(perform.Unmade(c, err))
		return d.report, nil
	}
	must(workflow.UpsertMemo(d.ctx, map[string]any{infoMemo: infoOf(d.run)}))
	d.listed = d.run.Status

	continued := !d.errand.Began.IsZero()
	if !continued {
		d.errand.Began, d.errand.Spent = began, maps.Clone(d.run.Spend)
	}
	d.errand.Packed, d.errand.Command.Call = nil, lean(c.Call)
	d.run.Allow(c.Allowance(d.run))
	if continued {
		d.carryOn()
	} else {
		d.takeCommand()
	}
	must(d.listenForQueries())
	err := d.loop()
	return d.report, err
}

// path leads from the root of the family to this run.
func (d *driver) path() []string {
	if d.errand == nil {
		return nil
	}
	return d.errand.Command.Parent.Path
}

// performerAt returns that of the run to which a path leads, or nil if this worker has no such sub-goal.
func (w *Worker) performerAt(path []string) *perform.Performer {
	p := w.performer
	for _, action := range path {
		child := p.Child(action)
		if child == nil {
			return nil
		}
		p = child.Performer
	}
	return p
}

// parentOf returns the performer of the run that sent a command. It has the command's sub-goal, unless there is an error.
func (w *Worker) parentOf(c engine.Delegate) (*perform.Performer, error) {
	path := c.Parent.Path
	if len(path) == 0 || w.performerAt(path) == nil {
		return nil, errNoSubgoal(path)
	}
	return w.performerAt(path[:len(path)-1]), nil
}

func errNoSubgoal(path []string) error { return fmt.Errorf("the worker has no sub-goal at %q", path) }

// beget gives a new child its first entry. An activity makes that, since the state comes from a function of the user's.
func (d *driver) beget() error {
	c, queue := d.errand.Command, ""
	if parent, err := d.parentOf(c); err == nil {
		queue = parent.Rules.Action(c.Action).TaskQueue
	}
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(d.ctx, d.activityOptions(kindBeget, c.Action, queue)))
	future := workflow.ExecuteActivity(ctx, string(kindBeget), task[engine.Delegate]{Command: c, Trace: d.trace})
	if err := workflow.Await(d.ctx, func() bool { return future.IsReady() || d.cancelling() }); err != nil {
		return err
	}
	if !future.IsReady() {
		cancel()
		return errors.New("the run is ending")
	}
	var made creation
	if err := future.Get(d.ctx, &made); err != nil {
		return err
	}
	if made.Created == nil {
		return errors.New(made.Error)
	}
	return d.recall(d.record(func() decision {
		_, first := engine.NewRun(c.Child, workflow.Now(d.ctx), *made.Created)
		return decision{Entries: []event.Entry{first}}
	}).Entries, nil)
}

// takeCommand queues the input that the parent's command comes to. A replay need only know whether there was one.
func (d *driver) takeCommand() {
	var in engine.Input = engine.Proceed{}
	made := d.record(func() decision {
		var refused error
		in, refused = d.errand.Command.Input(d.rules(), d.run, workflow.Now(d.ctx))
		made := decision{Idle: in == nil, Refusal: refusalOf(refused)}
		if in != nil {
			if r := d.refuse(in); r != nil {
				made = decision{Idle: true, Refusal: r}
			}
		}
		return made
	})
	d.errand.Refusal = made.Refusal
	if !made.Idle {
		d.enqueue(in)
	}
}

// rests reports whether the run is a child that has nothing to do until its parent's next command.
func (d *driver) rests() bool {
	return d.errand != nil && (d.run.Status != graph.Running || !d.run.ParkedUntil.IsZero())
}

// handBack makes the report of a child that rests. It reports false where that has no room for the journal of a child that
// is to go on, which must then be ended. The workflow ends in the same task, so a replay has no use for the report.
func (d *driver) handBack() bool {
	return !d.record(func() decision {
		c := d.errand.Command
		parent, err := d.parentOf(c)
		must(err)
		var refused error
		if d.errand.Refusal != nil {
			refused = refusedError(*d.errand.Refusal)
		}
		d.report.Answer, d.report.Since = answerOf(parent.Child(c.Action).Answer(c, parent.Rules, d.run, d.errand.Spent, refused)), d.errand.Began
		d.report.Packed, err = pack(lineage{d.journal, d.children})
		must(err)
		if d.report.Packed != nil && len(d.report.Packed) <= d.errand.Room && fitsPayload(d.report) {
			return decision{}
		}
		d.report.Packed = nil
		if !d.run.Status.Final() || !fitsPayload(d.report) {
			d.report.Answer = orderOf(c).failed(qos.Unknown(cutOff(c.Child, errors.New(childTooLarge))))
		}
		return decision{Full: d.run.Ending == nil}
	}).Full
}

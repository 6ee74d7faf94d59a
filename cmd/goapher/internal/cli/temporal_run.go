package cli

import (
	"cmp"
	"context"
	"errors"

	"go.temporal.io/api/enums/v1"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/narrate"
)

// runOnTemporal is run, with --temporal.
func (a *app) runOnTemporal(ctx context.Context, c cluster, s session, opts graph.RunOptions, step bool, wait *waitFlag) error {
	queue := cmp.Or(c.queue, s.Name)
	r, err := c.connect(ctx, temporalrun.ClientOptions{
		TaskQueue: queue, ManualRollback: s.Config.ManualRollback, Listeners: []graph.Listener{s.shown.listen},
	})
	if err != nil {
		return err
	}
	defer r.Close()
	if err := a.checkTaken(ctx, r, opts); err != nil {
		return err
	}
	s.shown.announce = true
	r.warnIfUnserved(ctx, queue, s.shown)
	return a.watchOnTemporal(ctx, c, s.shown, outcome, func() (*graph.Result, error) { return s.begin(ctx, r, opts, step, wait) })
}

// controlOnTemporal is a control command, with --temporal. The workers have the actions, so it needs no file.
// Where the run's file can be read here, the request is checked by it.
func (a *app) controlOnTemporal(ctx context.Context, flags drive, id, file string, c control) error {
	shown := flags.progress(a)
	r, err := flags.cluster.connect(ctx, temporalrun.ClientOptions{Listeners: []graph.Listener{shown.listen}})
	if err != nil {
		return err
	}
	defer r.Close()
	run, err := r.Load(ctx, id)
	if err != nil {
		return err
	}
	if c.check != nil {
		if dom, err := a.load(cmp.Or(file, run.Source), source{}); err == nil {
			if err := c.check(dom); err != nil {
				return err
			}
		}
	}
	if described, err := r.conn.DescribeWorkflow(ctx, id, ""); err == nil && !run.Status.Final() {
		r.warnIfUnserved(ctx, described.TaskQueueName, shown)
	}
	if c.signal == graph.SignalPause && (!run.Status.Suspended() || run.Status == graph.Waiting) {
		if run, err = c.request(ctx, r, run); err != nil {
			return err
		}
		return a.print(run, func(p page) { p.linef("run %s: its driver has been told to pause it", id) })
	}
	return a.watchOnTemporal(ctx, flags.cluster, shown, c.exit, func() (*graph.Result, error) { return c.request(ctx, r, run) })
}

// watchOnTemporal shows the progress of a request, and prints its result. An interrupt ends only the watching.
func (a *app) watchOnTemporal(ctx context.Context, c cluster, shown *progress, exit func(*graph.Result) error, request func() (*graph.Result, error)) error {
	stop := shown.start(context.WithoutCancel(ctx))
	result, err := request()
	stop()
	switch {
	case result != nil && ctx.Err() != nil && errors.Is(err, ctx.Err()):
		page{a.stderr}.linef("interrupted: the run stays on Temporal")
		exit = outcome
	case err != nil && !errors.As(err, new(*graph.RunError)):
		return err
	}
	return cmp.Or(a.print(result, func(p page) {
		writeResult(p, result)
		c.writeNextSteps(p, result)
	}), exit(result))
}

// warnIfUnserved says why nothing is about to happen. It is only a hint, so an error is left to the request itself.
func (r remote) warnIfUnserved(ctx context.Context, queue string, shown *progress) {
	if described, err := r.conn.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_ACTIVITY); err == nil && len(described.GetPollers()) == 0 {
		shown.say(narrate.Note{Tone: narrate.Caution, Mark: "!", Text: "no worker serves the queue " + queue + ": waiting for goapher worker"})
	}
}

// writeNextSteps prints the commands that carry on a run of the cluster.
func (c cluster) writeNextSteps(p page, r *graph.Result) {
	if r.Status == graph.Running {
		p.linef("to watch it: goapher resume %s%s", shellWord(r.ID), c.flags())
		p.linef("to undo it: goapher cancel %s%s", shellWord(r.ID), c.flags())
		return
	}
	writeNextSteps(p, r, c.flags())
}

package temporalrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

// Resume carries on a run that is pending or suspended, and returns as [Client.Invoke] does. For one that is running,
// it only waits. For one that has ended, it returns the result.
func (c *Client) Resume(ctx context.Context, id string) (*graph.Result, error) {
	return withOutcome(c.update(ctx, id, request{Verb: verbResume}))
}

// ResumeWith is as graph.Graph.ResumeWith.
func (c *Client) ResumeWith(ctx context.Context, id string, values goap.State) (*graph.Result, error) {
	return withOutcome(c.update(ctx, id, request{Verb: verbResume, Values: values}))
}

// Step is as graph.Graph.Step.
func (c *Client) Step(ctx context.Context, id string) (*graph.Result, error) {
	return c.update(ctx, id, request{Verb: verbResume, Steps: 1})
}

// Answer is as graph.Graph.Answer. Without a Question, it answers the one that the run asks when it is called: if
// another request gets there first, the error is graph.ErrWrongStatus. Only the start and the end of a reason over
// 8 KiB are kept.
func (c *Client) Answer(ctx context.Context, id string, a graph.Answer) (*graph.Result, error) {
	if err := engine.Answer(a).Validate(); err != nil {
		return nil, err
	}
	return withOutcome(c.update(ctx, id, requestOf(a)))
}

// Approve is as graph.Graph.Approve.
func (c *Client) Approve(ctx context.Context, id string, values goap.State) (*graph.Result, error) {
	return c.Answer(ctx, id, graph.Answer{Decision: graph.Approved, Values: values})
}

// Deny is as graph.Graph.Deny.
func (c *Client) Deny(ctx context.Context, id, reason string) (*graph.Result, error) {
	return c.Answer(ctx, id, graph.Answer{Decision: graph.Denied, Reason: reason})
}

// Resolve is as graph.Graph.Resolve.
func (c *Client) Resolve(ctx context.Context, id string, r graph.Resolution) (*graph.Result, error) {
	return c.Answer(ctx, id, graph.Answer(engine.Resolution(r.Applied, r.Output)))
}

// Pause has a run suspended once its attempts in flight have returned, and does not wait for that. An attempt that is
// queued for a worker is in flight.
func (c *Client) Pause(ctx context.Context, id string) (*graph.Result, error) {
	run, _, err := c.prepare(ctx, id, engine.Pause{})
	if err != nil {
		return run, err
	}
	if err := c.temporal.SignalWorkflow(ctx, id, "", pauseSignal, nil); err != nil && !closed(err) {
		return run, fmt.Errorf("pause run %q: %w", id, err)
	}
	return c.Load(ctx, id)
}

// Cancel cuts short a run's attempts in flight, and waits until it is rolled back or in doubt. Cancelling the workflow
// by Temporal's own means does the same. The error says only whether the request could be made.
func (c *Client) Cancel(ctx context.Context, id string) (*graph.Result, error) {
	run, h, err := c.prepare(ctx, id, engine.Cancel{})
	if err != nil {
		return run, err
	}
	if err := c.temporal.CancelWorkflow(ctx, id, ""); err != nil && !closed(err) {
		return run, fmt.Errorf("cancel run %q: %w", id, err)
	}
	ending := is[event.Ending]
	if run.Status == graph.Paused && slices.ContainsFunc(h.journal, ending) { // Temporal takes only one cancel
		return c.update(ctx, id, request{Verb: verbResume})
	}
	return c.wait(ctx, id, len(h.journal), func(journal []event.Entry) bool {
		return restsAfter(len(h.journal))(journal) && slices.ContainsFunc(journal, ending)
	})
}

// Retry is as graph.Graph.Retry. It also ends the backoff of a run that is running.
func (c *Client) Retry(ctx context.Context, id string) (*graph.Result, error) {
	return withOutcome(c.update(ctx, id, request{Verb: verbRetry}))
}

// Rollback is as graph.Graph.Rollback. It starts another workflow under the run's id.
func (c *Client) Rollback(ctx context.Context, id string) (*graph.Result, error) {
	return c.reopen(ctx, id, request{Verb: verbRollback})
}

// Dismiss is as graph.Graph.Dismiss. It starts another workflow under the run's id, and so needs a worker.
func (c *Client) Dismiss(ctx context.Context, id string) (*graph.Result, error) {
	return c.reopen(ctx, id, request{Verb: verbDismiss})
}

// reopen makes a request of a run whose workflow has ended, and waits until it is carried out.
func (c *Client) reopen(ctx context.Context, id string, r request) (*graph.Result, error) {
	run, h, err := c.prepare(ctx, id, r.input())
	if err != nil || r.Verb == verbDismiss && !run.NeedsAttention {
		return run, err
	}
	children, err := h.family()
	if err != nil {
		return run, fmt.Errorf("run %q: %w", id, err)
	}
	o, fits, err := carry(h.run, lineage{h.journal, children})
	if err == nil && !fits {
		err = errTooLarge(id)
	}
	if err != nil {
		return run, err
	}
	o.Request = &r
	begun, err := c.open(ctx, infoOf(h.run), o, client.StartWorkflowOptions{
		TaskQueue: h.queue, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE,
	})
	if err == nil && !begun {
		err = fmt.Errorf("run %q: %w", id, graph.ErrLeased)
	}
	if err != nil {
		return run, err
	}
	return c.wait(ctx, id, len(h.journal), restsAfter(len(h.journal)+1))
}

// update makes a request of the workflow, and waits until the run rests again.
func (c *Client) update(ctx context.Context, id string, r request) (*graph.Result, error) {
	return c.updateUntil(ctx, id, r, restsAfter)
}

// updateUntil is [Client.update] with another test than [restsAfter].
func (c *Client) updateUntil(ctx context.Context, id string, r request, done func(int) func([]event.Entry) bool) (*graph.Result, error) {
	if err := perform.Storable(r.Values); err != nil {
		return nil, err
	}
	if err := perform.Fits(r.Values, nil, maxState(1)); err != nil {
		return nil, err
	}
	run, h, err := c.prepare(ctx, id, r.input())
	if h == nil {
		return nil, err
	}
	_, proceeding := r.input().(engine.Proceed)
	_, answering := r.input().(engine.Answer)
	read, busy := len(h.journal), h.steerable() == nil && comesBack(h.run, r.input())
	if !proceeding && r.Answers == 0 && r.Question == "" && (err == nil || busy) {
		r.Answers = read
		if answering {
			r.Question = latestQuestion(h.run)
		}
	}
	switch {
	case proceeding && run.Status.Final() && h.steerable() == nil:
		return run, nil
	case busy:
		if run, err := c.wait(ctx, id, read, restsAfter(read)); err != nil {
			return run, err
		}
		return c.updateUntil(ctx, id, r, done)
	case err != nil:
		return run, err
	case proceeding && r.Steps == 0 && (run.Status == graph.Running || run.Status == graph.Pending && h.requested):
		return c.wait(ctx, id, read, done(read))
	}

	seq, err := c.call(ctx, id, string(r.Verb), r)
	refused, _ := errors.AsType[refusedError](err)
	switch {
	case closed(err), refused.Busy, proceeding && refused.WrongStatus:
		return c.updateUntil(ctx, id, r, done) // it has moved since it was read, and reading it again gives the answer
	case err != nil:
		return run, err
	}
	return c.wait(ctx, id, read, done(seq))
}

// call makes an update, and returns its answer.
func (c *Client) call(ctx context.Context, id, name string, argument any) (seq int, err error) {
	handle, err := c.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: id, UpdateName: name, Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err == nil {
		err = handle.Get(ctx, &seq)
	}
	if err != nil && cutShort(ctx) {
		return 0, ctx.Err()
	}
	return seq, fromTemporal(id, err)
}

// prepare reads a run, and refuses a request that its status rules out. That needs no worker.
func (c *Client) prepare(ctx context.Context, id string, in engine.Input) (*graph.Result, *history, error) {
	h, err := c.read(ctx, id, nil)
	if err != nil {
		return nil, nil, err
	}
	run, err := graph.Replay(h.journal)
	if err != nil {
		return nil, nil, err
	}
	return run, h, cmp.Or(h.steerable(), h.run.Allows(in))
}

// closed reports whether a request failed because the workflow has just ended.
func closed(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }

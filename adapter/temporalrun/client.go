package temporalrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel/trace"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/internal/run/perform"
)

// ClientOptions holds the settings of a [Client]. The zero value works.
type ClientOptions struct {
	// TaskQueue is that of the workers to which new runs go.
	TaskQueue string
	// ManualRollback is as in graph.Config, for the runs that this client begins.
	ManualRollback bool
	// Listeners are told the entries that a run adds while one of the client's methods waits for it.
	Listeners []graph.Listener
	// DataConverter must be that of the Temporal client, if it has its own, as for encryption.
	DataConverter converter.DataConverter
}

// Client begins runs on Temporal and steers them. A run's id is its workflow's. It is safe for concurrent use.
//
// A run does not depend on its client: when the context of a method that waits ends, the run goes on. The method then
// returns the run as it stood, if it has read any of it, with the context's error.
type Client struct {
	temporal  client.Client
	opts      ClientOptions
	listeners host.Listeners
}

// NewClient returns a client that uses c, which it never closes.
func NewClient(c client.Client, opts ClientOptions) *Client {
	opts.TaskQueue = cmp.Or(opts.TaskQueue, DefaultTaskQueue)
	if opts.DataConverter == nil {
		opts.DataConverter = converter.GetDefaultDataConverter()
	}
	return &Client{c, opts, host.NewListeners(opts.Listeners, nil)}
}

// Invoke begins a run and waits until it has ended or is suspended. It returns as graph.Graph.Invoke does; an action's
// error has its message and the classes of package qos. If there is a run with the id in opts, Invoke resumes that.
func (c *Client) Invoke(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error) {
	first, begun, err := c.create(ctx, goal, state, opts, &request{Verb: verbResume})
	switch {
	case err != nil:
		return nil, err
	case !begun:
		return c.Resume(ctx, first.Run)
	}
	return withOutcome(c.wait(ctx, first.Run, 0, restsAfter(0)))
}

// Start begins a run without waiting for it. If there is a run with the id in opts, Start returns that as it stands.
func (c *Client) Start(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error) {
	return c.leave(ctx, goal, state, opts, &request{Verb: verbResume})
}

// Submit is [Client.Start] for a run that stays pending until it is resumed.
func (c *Client) Submit(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error) {
	return c.leave(ctx, goal, state, opts, nil)
}

func (c *Client) leave(ctx context.Context, goal goals.Goal, state goap.State, opts []graph.RunOptions, r *request) (*graph.Result, error) {
	first, begun, err := c.create(ctx, goal, state, opts, r)
	switch {
	case err != nil:
		return nil, err
	case !begun:
		return c.Load(ctx, first.Run)
	}
	return graph.Replay([]event.Entry{first})
}

// create starts the workflow of a new run. It reports false if the id is taken.
func (c *Client) create(ctx context.Context, goal goals.Goal, state goap.State, opts []graph.RunOptions, r *request) (event.Entry, bool, error) {
	first, err := c.firstEntry(ctx, goal, state, opts)
	if err != nil {
		return first, false, err
	}
	var run engine.Run
	if err := errors.Join(run.Apply(first), perform.Fits(state, nil, maxState(1))); err != nil {
		return first, false, err
	}
	begun, err := c.open(ctx, infoOf(&run), opening{Created: &first, Request: r}, client.StartWorkflowOptions{
		TaskQueue: c.opts.TaskQueue, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	})
	return first, begun, err
}

// firstEntry has a graph make a run's first entry, so that ids, seeds and the checks on them are the same everywhere.
func (c *Client) firstEntry(ctx context.Context, goal goals.Goal, state goap.State, opts []graph.RunOptions) (event.Entry, error) {
	store := graph.NewMemoryStore()
	g, err := graph.New(nil, graph.Config{Store: store, ManualRollback: c.opts.ManualRollback})
	if err != nil {
		return event.Entry{}, err
	}
	run, err := g.Submit(ctx, goal, state, opts...)
	if err != nil {
		return event.Entry{}, err
	}
	journal, err := store.Journal(ctx, run.ID)
	if err != nil {
		return event.Entry{}, err
	}
	return journal[0], nil
}

// open starts a workflow. It reports false if the options do not allow another with that id.
func (c *Client) open(ctx context.Context, info graph.RunInfo, o opening, options client.StartWorkflowOptions) (bool, error) {
	o.Trace = traceOf(trace.SpanContextFromContext(ctx))
	if !fitsPayload(o) {
		return false, errTooLarge(info.ID)
	}
	if o.Request != nil {
		info.Status = graph.Running
	}
	options.ID, options.Memo, options.WorkflowExecutionErrorWhenAlreadyStarted = info.ID, map[string]any{infoMemo: info}, true
	_, err := c.temporal.ExecuteWorkflow(ctx, options, workflowType, o)
	switch {
	case errors.As(err, new(*serviceerror.WorkflowExecutionAlreadyStarted)):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("begin run %q: %w", info.ID, err)
	}
	return true, nil
}

// withOutcome adds the run's own error, where it has not reached its goal.
func withOutcome(result *graph.Result, err error) (*graph.Result, error) {
	if err != nil {
		return result, err
	}
	return result, result.Err()
}

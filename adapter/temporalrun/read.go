package temporalrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
)

// The SDK records a side effect as a marker with this name, and its value under this key.
const sideEffectMarker, sideEffectData = "SideEffect", "data"

// Journal returns a run's entries in order, or graph.ErrNotFound. It needs no worker.
func (c *Client) Journal(ctx context.Context, id string) ([]event.Entry, error) {
	h, err := c.read(ctx, id, nil)
	if err != nil {
		return nil, err
	}
	return h.journal, nil
}

// Load returns a run as it stands. It needs no worker.
func (c *Client) Load(ctx context.Context, id string) (*graph.Result, error) {
	journal, err := c.Journal(ctx, id)
	if err != nil {
		return nil, err
	}
	return graph.Replay(journal)
}

// history is what has been read of a run's workflows.
type history struct {
	journal []event.Entry
	run     *engine.Run
	queue   string
	// children are those that the workflow began with, and reports holds the latest of each child that has worked since.
	// reported is set where one came with the latest event.
	children family
	reports  map[string]report
	reported *report
	// requested says that the workflow began with something to do.
	requested bool
	// next is the workflow in which the run continues, if any.
	next string
	// stopped is set where the workflow has ended, but the run has not.
	stopped error
}

// family returns the run's children as its workflow has them.
func (h *history) family() (family, error) {
	for _, r := range h.reports {
		if err := h.children.take(r); err != nil {
			return nil, err
		}
	}
	return h.children, nil
}

// steerable returns why the run takes no request at all, or nil.
func (h *history) steerable() error { return cmp.Or(host.RefuseChild(h.run), h.stopped) }

// wait follows a run until its journal is done, and tells the listeners of the entries after the first few.
func (c *Client) wait(ctx context.Context, id string, told int, done func([]event.Entry) bool) (*graph.Result, error) {
	tell := func(entry event.Entry) { c.listeners.Notify(context.WithoutCancel(ctx), entry) }
	h, err := c.read(ctx, id, func(h *history) bool {
		for ; told < len(h.journal); told++ {
			tell(h.journal[told])
		}
		var child lineage
		if r := h.reported; r != nil && told == len(h.journal) && len(c.opts.Listeners) > 0 && unpack(r.Packed, &child) == nil {
			for _, entry := range child.since(r.Since) {
				tell(entry)
			}
		}
		return done(h.journal)
	})
	if len(h.journal) == 0 {
		return nil, err
	}
	result, damaged := graph.Replay(h.journal)
	if err == nil {
		err = errors.Join(damaged, h.stopped)
	}
	return result, err
}

// restsAfter returns a test for a journal of at least n entries, whose run is suspended or has ended.
func restsAfter(n int) func([]event.Entry) bool {
	return func(journal []event.Entry) bool { return len(journal) >= n && restingAs(journal) != "" }
}

// stopsAfter is [restsAfter] for a run that does not merely wait for an event.
func stopsAfter(n int) func([]event.Entry) bool {
	return func(journal []event.Entry) bool { return restsAfter(n)(journal) && restingAs(journal) != graph.Waiting }
}

// restingAs returns the status of a run that is suspended or has ended, or else "".
func restingAs(journal []event.Entry) graph.Status {
	for _, entry := range slices.Backward(journal) {
		switch e := entry.Event.(type) {
		case event.Suspended:
			return e.Status
		case event.Finished:
			return e.Status
		case event.Dismissed:
			return e.Status
		case event.Received: // had it set the run going, that would have been recorded first
		default:
			return ""
		}
	}
	return ""
}

func is[E event.Event](entry event.Entry) bool {
	_, ok := entry.Event.(E)
	return ok
}

// read reads a run's history: what there is now or, given done, until that is content. The history is never nil.
func (c *Client) read(ctx context.Context, id string, done func(*history) bool) (*history, error) {
	h := &history{run: &engine.Run{}}
	for {
		events := c.temporal.GetWorkflowHistory(ctx, id, h.next, done != nil, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		for h.next = ""; events.HasNext(); {
			e, err := events.Next()
			if err == nil {
				err = c.take(h, id, e)
			}
			if err != nil {
				return h, readError(ctx, id, err)
			}
			if done != nil && done(h) {
				return h, nil
			}
		}
		switch {
		case h.next != "":
		case len(h.journal) == 0: // a child that has not been made
			return h, fmt.Errorf("run %q: %w", id, graph.ErrNotFound)
		default:
			return h, nil
		}
	}
}

// cutShort reports whether a call that has failed did so because ctx ended. gRPC can tell of a deadline a moment before
// the context does, so it waits for one that is that near.
func cutShort(ctx context.Context) bool {
	const moment = 50 * time.Millisecond
	if deadline, bounded := ctx.Deadline(); bounded && time.Until(deadline) < moment {
		<-ctx.Done()
	}
	return ctx.Err() != nil
}

func readError(ctx context.Context, id string, err error) error {
	switch {
	case cutShort(ctx):
		return ctx.Err()
	case errors.As(err, new(*serviceerror.NotFound)):
		err = graph.ErrNotFound
	}
	return fmt.Errorf("run %q: %w", id, err)
}

// take adds one event to the history.
func (c *Client) take(h *history, id string, e *historypb.HistoryEvent) error {
	h.reported = nil
	switch e.GetEventType() {
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		started := e.GetWorkflowExecutionStartedEventAttributes()
		if name := started.GetWorkflowType().GetName(); name != workflowType && name != childType {
			return fmt.Errorf("the id belongs to a workflow of type %q", name)
		}
		var o opening
		if err := c.opts.DataConverter.FromPayloads(started.GetInput(), &o); err != nil {
			return err
		}
		l, err := o.lineage()
		if err != nil {
			return err
		}
		*h = history{run: &engine.Run{}, queue: started.GetTaskQueue().GetName(), requested: o.Request != nil}
		h.children, h.reports = l.Children, map[string]report{}
		return h.add(l.Journal)

	case enums.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
		child := e.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetWorkflowId()
		delete(h.children, child)
		delete(h.reports, child)

	case enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_COMPLETED:
		var r report
		if err := c.opts.DataConverter.FromPayloads(e.GetChildWorkflowExecutionCompletedEventAttributes().GetResult(), &r); err != nil {
			return err
		}
		h.reports[r.Child], h.reported = r, &r

	case enums.EVENT_TYPE_MARKER_RECORDED:
		if marker := e.GetMarkerRecordedEventAttributes(); marker.GetMarkerName() == sideEffectMarker {
			var made decision
			if err := c.opts.DataConverter.FromPayloads(marker.GetDetails()[sideEffectData], &made); err != nil {
				return err
			}
			return h.add(made.Entries)
		}

	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
		h.next = e.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()

	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT,
		enums.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED:
		if !h.run.Status.Final() {
			h.stopped = fmt.Errorf("run %q cannot go on, and was not rolled back: its history ends with %v", id, e.GetEventType())
		}
	}
	return nil
}

func (h *history) add(entries []event.Entry) error {
	for _, entry := range entries {
		if err := h.run.Apply(entry); err != nil {
			return err
		}
		h.journal = append(h.journal, entry)
	}
	return nil
}

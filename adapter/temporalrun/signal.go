package temporalrun

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

// Signal is as graph.Graph.Signal. It waits for a worker, since only that knows which events the run takes.
//
// The result is nil if the event was refused, or is not known to be stored: with an ID, it is safe to send it again.
func (c *Client) Signal(ctx context.Context, id string, e graph.Event) (*graph.Result, error) {
	e.ID = cmp.Or(e.ID, rand.Text())
	received, h, err := c.prepareEvent(ctx, id, e)
	if err != nil {
		return nil, err
	}
	var seq int
	if !h.run.EventIDs[e.ID] {
		switch seq, err = c.call(ctx, id, eventMessage, received); {
		case closed(err):
			return c.Signal(ctx, id, e) // it has ended since it was read, with the event or without
		case err != nil:
			return nil, err
		}
	}
	var result *graph.Result
	if seq > 0 {
		result, err = c.wait(ctx, id, len(h.journal), restsAfter(seq))
	} else {
		result, err = c.Load(ctx, id)
	}
	if result == nil {
		result, _ = graph.Replay(h.journal) // it has been replayed before
	}
	return result, err
}

// Post stores an event for a run, and returns. Unlike [Client.Signal] it needs no worker, and so cannot refuse an event
// that no action awaits, or one too many: the worker drops such an event, with a warning in the log of Temporal's client.
func (c *Client) Post(ctx context.Context, id string, e graph.Event) error {
	e.ID = cmp.Or(e.ID, rand.Text())
	received, h, err := c.prepareEvent(ctx, id, e)
	if err != nil || h.run.EventIDs[e.ID] {
		return err
	}
	received.At = time.Now()
	err = c.temporal.SignalWorkflow(ctx, id, "", eventMessage, received)
	if closed(err) {
		return c.Post(ctx, id, e)
	}
	return fromTemporal(id, err)
}

// prepareEvent reads a run, and refuses an event for the reasons that need no worker.
func (c *Client) prepareEvent(ctx context.Context, id string, e graph.Event) (event.Received, *history, error) {
	received := event.Received{Name: e.Name, ID: e.ID, Values: e.Values}
	if !utf8.ValidString(e.Name + e.ID) {
		return received, nil, errors.New("the name and the id of an event must be valid UTF-8")
	}
	if err := perform.Storable(e.Values); err != nil {
		return received, nil, err
	}
	_, h, err := c.prepare(ctx, id, engine.Deliver{})
	if err != nil || h.run.EventIDs[e.ID] {
		return received, h, err
	}
	return received, h, cmp.Or(h.run.Allows(engine.Proceed{}), engine.CheckEventSize(received))
}

// Wait is [Client.Resume], but does not return while the run is waiting for an event. If ctx ends meanwhile, it returns
// the run as one that waits.
func (c *Client) Wait(ctx context.Context, id string) (*graph.Result, error) {
	run, h, err := c.prepare(ctx, id, engine.Deliver{})
	if err != nil {
		return run, err
	}
	told := len(h.journal)
	if run.Status != graph.Waiting {
		run, err = c.updateUntil(ctx, id, request{Verb: verbResume}, stopsAfter)
	} else if latest, waitErr := c.wait(ctx, id, told, stopsAfter(told)); latest == nil || latest.Updated.Before(run.Updated) {
		err = waitErr
	} else {
		run, err = latest, waitErr
	}
	if ctx.Err() != nil && run != nil && run.Status == graph.Waiting {
		err = nil
	}
	return withOutcome(run, err)
}

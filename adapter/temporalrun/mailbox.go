package temporalrun

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
)

// An event comes as an update, whose sender waits to hear whether it is taken, or as a signal, which the server stores
// by itself. Either becomes a ticket, and the workflow neither ends nor continues as new while it has one.

// listenForEvents sets up the update. It answers with the length of the journal if the event has set the run going, or else 0.
func (d *driver) listenForEvents() error {
	handle := func(ctx workflow.Context, e event.Received) (int, error) {
		e.At = workflow.Now(ctx)
		t := d.enqueueEvent(e)
		if err := t.await(ctx); err != nil || !t.roused {
			return 0, err
		}
		return t.seq, nil
	}
	validate := func(e event.Received) error {
		if err := d.performer.Rules.Owns(d.run, engine.Deliver{}); err != nil {
			return refusalOf(err).toTemporal()
		}
		return refusalOf(d.performer.Rules.CheckEvent(d.run, e, 0)).toTemporal()
	}
	return workflow.SetUpdateHandlerWithOptions(d.ctx, eventMessage, handle, workflow.UpdateHandlerOptions{Validator: validate})
}

func (d *driver) enqueueEvent(e event.Received) *ticket {
	events := []event.Received{e}
	t := d.enqueue(engine.Deliver{Events: events})
	t.event = &events[0]
	return t
}

// collectEvents queues those that have come as signals. The SDK logs and skips one that it cannot decode.
func (d *driver) collectEvents() {
	for e := (event.Received{}); d.events.ReceiveAsync(&e); e = (event.Received{}) {
		e.At = d.arrival(e.At)
		d.enqueueEvent(e).unheard = true
	}
}

// arrival returns when a signal came. The workflow knows only that it was since it last looked, which may be long ago if
// no worker was up. Within that span it believes the sender. One that does not say is given the benefit of the doubt.
func (d *driver) arrival(stated time.Time) time.Time {
	now := workflow.Now(d.ctx)
	if stated.IsZero() && d.alarm.fired() && d.looked.Before(d.alarm.at) {
		stated = d.alarm.at.Add(-1)
	}
	switch {
	case stated.IsZero(), stated.After(now):
		return now
	case stated.Before(d.looked):
		return d.looked
	}
	return stated
}

// now is the run's time. It stays short of the end of a wait whose event may be among those that are queued.
func (d *driver) now() time.Time {
	now := workflow.Now(d.ctx)
	earliest := now
	for _, t := range d.tickets {
		if t.event != nil && t.event.At.Before(earliest) {
			earliest = t.event.At
		}
	}
	if earliest.Equal(now) {
		return now
	}
	for _, w := range d.run.Waits() {
		if w.Event != "" && earliest.Before(w.Until) && d.run.Now.Before(w.Until) && !now.Before(w.Until) {
			now = w.Until.Add(-1)
		}
	}
	return now
}

// admit returns why the run does not take the event of the current ticket, or nil. It is part of a decision.
func (d *driver) admit(e *event.Received) *refusal {
	if e.ID == "" {
		e.ID = rand.Text()
	}
	err := cmp.Or(host.RefuseChild(d.run), d.performer.Rules.CheckEvent(d.run, *e, 0))
	if err != nil && d.current.unheard {
		workflow.GetLogger(d.ctx).Warn("goapher: an event was dropped", "error", err)
	}
	return refusalOf(err)
}

// pace leaves an event for the next workflow task if this one has recorded its share. It reports whether it waited.
func (d *driver) pace(e *event.Received) (bool, error) {
	if now := workflow.Now(d.ctx); !now.Equal(d.batch.at) {
		d.batch = batch{at: now}
	}
	if d.batch.bytes > maxBatchBytes {
		d.looked, d.batch = d.batch.at, batch{}
		return true, workflow.Sleep(d.ctx, time.Millisecond)
	}
	const overhead = 1 << 10
	text, _ := json.Marshal(e.Values) // it was read from a payload
	d.batch.bytes += len(text) + overhead
	return false, nil
}

// A batch is the events that one workflow task has taken.
type batch struct {
	at    time.Time
	bytes int
}

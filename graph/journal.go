package graph

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/perform"
	"github.com/goapher/goapher/internal/relay"
	"github.com/goapher/goapher/internal/worker"
)

// Load returns a stored run as it stands. It needs neither the run's actions nor its lease.
func Load(ctx context.Context, store Store, id string) (*Result, error) {
	journal, err := store.Journal(ctx, id)
	if err != nil {
		return nil, err
	}
	return Replay(journal)
}

// Replay returns the result that a run's journal, or any beginning of it, adds up to. It runs nothing.
func Replay(journal []event.Entry) (*Result, error) {
	if len(journal) == 0 {
		return nil, errors.New("the journal is empty")
	}
	var run engine.Run
	var result Result
	if err := fold(&run, &result, journal); err != nil {
		return nil, err
	}
	result.sum(&run)
	return &result, nil
}

func fold(run *engine.Run, result *Result, journal []event.Entry) error {
	for _, entry := range journal {
		if err := run.Apply(entry); err != nil {
			return err
		}
		result.add(entry)
	}
	return nil
}

// open returns a driver that holds the run's lease and has read its journal. The run need not exist.
func (g *Graph) open(ctx context.Context, id string) (*driver, error) {
	d := &driver{Graph: g, ctx: ctx, calls: ctx, detached: context.WithoutCancel(ctx), outer: perform.ScopeOf(ctx), run: &engine.Run{}}
	store := g.cfg.Store
	if store == nil {
		return d, nil
	}
	d.calls, d.cut = context.WithCancelCause(ctx)
	d.bell = make(chan struct{}, 1)
	if d.seat = worker.SeatOf(ctx, id); d.seat != nil {
		d.stop = d.seat.Stop
	}

	var err error
	if d.lease, err = store.Acquire(d.detached, id, d.notify); err != nil {
		d.cut(err)
		return nil, err
	}
	journal, err := store.Journal(d.detached, id)
	if err == nil {
		err = fold(d.run, &d.result, journal)
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		d.cut(err)
		return nil, errors.Join(err, d.lease.Release(d.detached))
	}
	return d, nil
}

// record stores entries, and then tells the listeners.
func (d *driver) record(entries []event.Entry) error {
	if d.unrecorded != nil {
		entries = append(d.unrecorded, entries...)
	}
	if d.lease != nil && len(entries) > 0 {
		if err := d.lease.Append(d.detached, entries, RunInfo(relay.InfoOf(d.run))); err != nil {
			return fmt.Errorf("%w: %w", worker.ErrNotRecorded, err)
		}
	}
	d.unrecorded = nil
	for _, entry := range entries {
		d.result.add(entry)
		relay.Tell(d.detached, d.cfg.Listeners, d.cfg.Logger, entry)
	}
	return nil
}

// close lets go of the run, and returns its result with err.
func (d *driver) close(err error) (*Result, error) {
	if d.lease != nil {
		// All that matters is stored by now, and a lease that cannot be released runs out.
		if err := d.lease.Release(d.detached); err != nil && d.cfg.Logger != nil {
			d.cfg.Logger.WarnContext(d.detached, "the lease was not released", "run", d.run.ID, "error", err)
		}
		d.cut(nil)
	}
	if d.unrecorded != nil || d.run.Seq == 0 {
		return nil, err // there is no run
	}
	result := d.result
	result.sum(d.run)
	return &result, err
}

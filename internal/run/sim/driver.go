package sim

import (
	"context"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// driver is the host.Driver of one simulated run. Its clock jumps to the next thing that happens.
type driver struct {
	*Simulator
	*Trial
	ctx    context.Context
	now    time.Time
	inputs int
}

// Commit does, after a crash, what a new process does: it knows the journal and nothing else, and proceeds at once.
func (d *driver) Commit(step func(time.Time) engine.Output) (engine.Output, error) {
	out := step(d.now)
	if d.store(out.Entries) == Stored {
		return out, nil
	}
	recovered, err := engine.Fold(d.Journal)
	if err == nil {
		*d.run, d.answers = *recovered, d.answers[:0]
	}
	return engine.Output{Wake: d.now}, err
}

// Notify tells nobody: a trial has the journal.
func (*driver) Notify(event.Entry) {}

func (d *driver) Dispatch(commands []engine.Command) {
	for _, command := range commands {
		input, took := d.perform(d.ctx, d.Trial, d.now, command)
		d.answers = append(d.answers, answer{d.now.Add(took), input})
	}
}

func (d *driver) Await(wake time.Time) (engine.Input, error) {
	d.inputs++
	switch status := d.run.Status; {
	case status.Final(), status.Suspended() && d.Attend == nil:
		return nil, nil
	case d.inputs == maxInputs:
		return nil, ErrEndless
	case status.Suspended():
		in := d.Attend(d.run)
		if in == nil {
			return nil, nil
		}
		return in, d.Rules.Accepts(d.run, d.now, in)
	case len(d.answers) == 0 && wake.IsZero():
		return nil, ErrEndless
	}
	var in engine.Input
	d.now, in = d.next(wake)
	return in, nil
}

// next returns the earliest input, and its time. Of answers that come at once, the first to be asked for is first.
func (t *Trial) next(wake time.Time) (time.Time, engine.Input) {
	first := -1
	for i, a := range t.answers {
		if first < 0 || a.at.Before(t.answers[first].at) {
			first = i
		}
	}
	if first < 0 || !wake.IsZero() && wake.Before(t.answers[first].at) {
		return wake, engine.Proceed{}
	}
	a := t.answers[first]
	t.answers = slices.Delete(t.answers, first, first+1)
	return a.at, a.input
}

package graph

import (
	"cmp"
	"context"
	"maps"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/perform"
	"github.com/goapher/goapher/internal/worker"
)

// driver drives one run in this process: it feeds inputs to the step function, records the entries, and has the
// commands carried out.
type driver struct {
	*Graph
	// ctx is the caller's. calls, which attempts get, ends with it or by cut. detached never ends.
	ctx, calls, detached context.Context
	cut                  context.CancelCauseFunc

	// outer is the call of an action inside which the run is driven, or nil.
	outer *perform.Scope

	run        *engine.Run
	result     Result
	lease      Lease
	unrecorded []event.Entry

	// answer is that of a command that was carried out in line. Those of the others, outstanding of them, come on answers.
	answer      engine.Input
	answers     chan engine.Input
	outstanding int

	// signals has a bit for each signal that the store has passed on, and bell rings when one is added.
	signals atomic.Uint32
	bell    chan struct{}
	// pausing stays set once a pause has come.
	pausing atomic.Bool
	// interrupted says that the run has been told of the end of ctx.
	interrupted bool

	// seat is set where a server drives the run. stop is the seat's, until the run has been told of it.
	seat *worker.Seat
	stop <-chan struct{}
}

// proceed gives the run an input, drives it until it is suspended or has ended, and lets go of it.
func (d *driver) proceed(in engine.Input) (*Result, error) {
	_, proceeding := in.(engine.Proceed)
	_, pausing := in.(engine.Pause)
	if proceeding && d.run.Status.Final() || pausing && d.run.Status.Suspended() && d.run.Reason != worker.Stopped {
		return d.close(nil)
	}
	if err := cmp.Or(d.rules.Accepts(d.run, in), d.rules.Owns(d.run, in)); err != nil {
		return d.close(err)
	}
	if proceeding {
		if interruption := d.interruption(); interruption != nil {
			in = interruption
		}
	}

	result, err := d.close(d.drive(in))
	if err == nil && d.take(SignalCancel) && d.run.Ending == nil {
		return d.Cancel(d.detached, d.run.ID) // it came as the run was being suspended
	}
	return result, err
}

func (d *driver) drive(in engine.Input) error {
	for {
		out := d.step(in)
		if err := d.record(out.Entries); err != nil {
			return d.abandon(err)
		}
		if d.run.Status != Running {
			return nil
		}
		for _, command := range out.Commands {
			d.dispatch(command, len(out.Commands) == 1)
		}
		in = d.next(out.Wake)
	}
}

// step gives the run an input. A run inside an action gets what is left to that action, and spends on its account.
func (d *driver) step(in engine.Input) engine.Output {
	if d.outer == nil {
		return d.rules.Step(d.run, time.Now(), in)
	}
	d.run.Allow(d.outer.Left())
	before := maps.Clone(d.run.Spend)
	out := d.rules.Step(d.run, time.Now(), in)
	d.outer.SpendNested(before, d.run.Spend)
	return out
}

// dispatch has a command carried out: in line, if nothing else can need the driver meanwhile.
func (d *driver) dispatch(command engine.Command, alone bool) {
	if alone && d.cfg.Parallel <= 1 && d.outstanding == 0 && d.answer == nil && len(d.run.Tasks) <= 1 {
		d.answer = d.perform(command)
		return
	}
	if d.answers == nil {
		d.answers = make(chan engine.Input)
	}
	d.outstanding++
	command = engine.Detach(command)
	go func() { d.answers <- d.perform(command) }()
}

// perform skips an attempt if a pause came while its intent was being stored: whoever asked has been told by now that
// nothing more will begin.
func (d *driver) perform(command engine.Command) engine.Input {
	if attempt, ok := command.(engine.Execute); ok && d.pausing.Load() {
		return engine.ExecuteAnswer{Action: attempt.Action, Skipped: true}
	}
	return d.performer.Do(d.calls, command)
}

// next waits for the next input. An interruption goes before the answers that it may have caused.
func (d *driver) next(wake time.Time) engine.Input {
	var alarm <-chan time.Time
	var vacancy worker.Pool
	for {
		if in := d.interruption(); in != nil {
			return in
		}
		if in := d.answer; in != nil {
			d.answer = nil
			return in
		}
		var done <-chan struct{}
		if !d.interrupted {
			done = d.ctx.Done()
			if deadline, ok := d.ctx.Deadline(); ok && d.outstanding == 0 && !wake.Before(deadline) {
				return d.interrupt(errWaitTooLong)
			}
		}
		if alarm == nil && !wake.IsZero() {
			alarm = time.After(time.Until(wake))
		}
		if d.outstanding == 0 {
			d.seat.Leave()
		}
		select {
		case d.answer = <-d.answers:
			d.outstanding--
		case <-alarm:
			if vacancy = d.seat.Vacancy(); vacancy == nil {
				return engine.Proceed{}
			}
		case vacancy <- struct{}{}:
			d.seat.Taken = true
			return engine.Proceed{}
		case <-d.stop:
		case <-done:
		case <-d.bell:
		}
	}
}

// abandon stops driving a run whose entries cannot be stored. The journal stays as a crash would have left it.
func (d *driver) abandon(cause error) error {
	if d.cut(cause); d.unrecorded != nil {
		return cause
	}
	for ; d.outstanding > 0; d.outstanding-- {
		<-d.answers
	}
	d.run.Status, d.run.Reason = Paused, cause.Error()
	return &RunError{ID: d.run.ID, Status: Paused, Reason: d.run.Reason, causes: []error{cause}}
}

package sim

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/action/admission"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
)

// driver is the host.Driver of one member of a family. All share the trial's clock, which jumps to the next thing that happens.
type driver struct {
	*Trial
	member *Member
	ctx    context.Context
}

func (d *driver) Commit(step func(time.Time) engine.Output) (engine.Output, error) {
	d.present = d.member
	out := step(d.now)
	entries, fate := out.Entries, d.store(d.member, out.Entries)
	if fate != CrashBefore && d.arriving {
		d.arrivals = d.arrivals[1:]
	}
	if d.arriving = false; fate != Stored {
		if err := d.restart(d.ctx); err != nil {
			return engine.Output{}, err
		}
		out = engine.Output{Wake: d.member.wake}
	}
	if fate != CrashBefore {
		d.follow(entries)
	}
	return out, nil
}

// restart does what a new process does: it knows the journals and nothing else, and proceeds at once.
func (t *Trial) restart(ctx context.Context) error {
	for _, m := range t.family {
		recovered, err := engine.Fold(t.JournalOf(m))
		if err != nil {
			return err
		}
		*m.Run, m.wake, m.delegation = *recovered, time.Time{}, nil
	}
	for _, lost := range t.answers {
		if lost.request != nil {
			lost.request.keepPlace(ctx, admission.Lease)
		}
	}
	t.answers, t.root.wake = t.answers[:0], t.now
	if t.root.Run.Status.Suspended() {
		t.root.wake = t.root.Run.WakesAt()
	}
	return nil
}

// Notify tells nobody: a trial has the journal.
func (*driver) Notify(event.Entry) {}

func (d *driver) Dispatch(commands []engine.Command) {
	for _, command := range commands {
		if c, ok := command.(engine.Delegate); ok {
			d.delegate(c)
			continue
		}
		d.answers = append(d.answers, d.member.simulator.perform(d.ctx, d.Trial, command))
	}
}

// Await lets a child take one input at a time. For the root, it gives the children theirs until the root's own turn comes.
func (d *driver) Await(wake time.Time) (engine.Input, error) {
	d.member.wake = wake
	if d.inputs++; d.inputs >= maxInputs || d.endless != nil {
		return nil, cmp.Or(d.endless, ErrEndless)
	}
	if d.member.Parent != nil {
		return d.yield(), nil
	}
	for {
		next, err := d.next()
		if next.input == nil || err != nil {
			return nil, err
		}
		if next.request != nil {
			next.request.end(d.ctx)
		}
		if next.to == d.member {
			return next.input, nil
		}
		if next.to.delegation == nil { // it came to rest before it could be paused
			continue
		}
		if err := host.Drive(next.to.Rules(), next.to.Run, &driver{d.Trial, next.to, d.ctx}, next.input); err != nil {
			return nil, err
		}
	}
}

// turn is an input on its way to a member.
type turn struct {
	at    time.Time
	to    *Member
	input engine.Input
	// request is set where the input ends a call that a group has admitted.
	request *request
}

// after returns the turn of an answer to the present member.
func (t *Trial) after(took time.Duration, answer engine.Input) turn {
	return turn{at: t.now.Add(took), to: t.present, input: answer}
}

// before reports whether a time comes before the turn, or there is no turn.
func (next *turn) before(at time.Time) bool { return next.input == nil || at.Before(next.at) }

// next moves the clock to the earliest input, and returns it. It has none where the simulation is over, or
// where the input lies beyond the horizon.
//
// Among inputs that come at once, answers are first, in the order in which they were asked for. Then come timers, an
// approval, and what arrives from outside.
func (t *Trial) next() (next turn, _ error) {
	root, run := &t.root, t.root.Run
	t.present = root
	if run.Status.Final() {
		return turn{}, nil
	}
	if run.Status.Suspended() && t.Attend != nil {
		if in := t.Attend(run); in != nil {
			return turn{at: t.now, to: root, input: in}, root.Rules().Accepts(run, t.now, in)
		}
	}
	answer := -1
	for i, a := range t.answers {
		if next.before(a.at) {
			next, answer = a, i
		}
	}
	for _, m := range t.family {
		if !m.wake.IsZero() && next.before(m.wake) {
			next, answer = turn{at: m.wake, to: m, input: engine.Proceed{}}, -1
		}
	}
	if run.Status == event.AwaitingApproval && t.Approve != nil {
		v, err := t.verdict()
		if err != nil {
			return turn{}, err
		}
		if at := later(v.at, t.now); v.comes && next.before(at) {
			next, answer = turn{at: at, to: root, input: v.answer}, -1
		}
	}
	arrives := len(t.arrivals) > 0 && next.before(t.arrivals[0].At)
	if arrives {
		next.at = t.arrivals[0].At
	}
	switch {
	case !t.horizon.IsZero() && next.at.After(t.horizon):
		t.due = next.at
		return turn{}, nil
	case arrives:
		return t.arrive(), nil
	case next.input == nil && !run.Status.Suspended():
		return next, ErrEndless
	case answer >= 0:
		t.answers = slices.Delete(t.answers, answer, answer+1)
	}
	t.now = later(t.now, next.at)
	return next, nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

package host

import (
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// A Driver is what differs between the places in which a run can be.
type Driver interface {
	// Commit calls step with the time, and stores the entries that come of it, all or none. It returns those that are
	// news, and the commands that follow. A driver that is replaying its history takes both from there.
	Commit(step func(now time.Time) engine.Output) (engine.Output, error)
	// Notify tells the listeners of an entry.
	Notify(event.Entry)
	// Dispatch has the commands carried out. Their states are only lent until the next Commit.
	Dispatch([]engine.Command)
	// Await returns the next input: an answer, a request, or [engine.Proceed] at wake, unless that is zero.
	// It returns nil where this driver is done with the run.
	Await(wake time.Time) (engine.Input, error)
}

// Drive gives a run an input, and then each that follows. The order is what makes a crash safe: nothing is told or
// carried out before it is stored.
func Drive(rules *engine.Rules, run *engine.Run, d Driver, in engine.Input) error {
	step := func(now time.Time) engine.Output { return rules.Step(run, now, in) }
	for in != nil {
		out, err := d.Commit(step)
		if err != nil {
			return err
		}
		for _, entry := range out.Entries {
			d.Notify(entry)
		}
		d.Dispatch(out.Commands)
		if in, err = d.Await(out.Wake); err != nil {
			return err
		}
	}
	return nil
}

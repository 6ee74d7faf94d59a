package tune

import (
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// output returns what an attempt gives when it happens, with each outcome drawn.
func (w *world) output(action *engine.Action, call engine.Call) goap.State {
	return w.trial.Output(action, call, nil, w.chooser(action))
}

func (w *world) chooser(action *engine.Action) func(sim.Choice) any {
	return func(c sim.Choice) any {
		d := w.nextDraw(streamID("outcome " + w.trial.Member().Name(action.Name) + "\x00" + c.Key))
		return drawOutcome(c.Outcome, d.uniform())
	}
}

// drawOutcome returns each value with its chance, or all with the same where there are none. draw is from 0 to 1.
func drawOutcome(outcome goap.Outcome, draw float64) any {
	values := outcome.Values()
	for _, v := range values {
		chance, given := outcome.Chance(v)
		if !given {
			chance = 1 / float64(len(values))
		}
		if draw -= chance; draw < 0 {
			return v
		}
	}
	return values[0] // the chances were rounded down, and this is the likeliest
}

package tune

import (
	"cmp"
	"errors"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

var errNeverComes = errors.New("the simulated event never comes")

// Open draws how long an event takes. With any error, it never comes.
func (w *world) Open(now time.Time, action *engine.Action, _ engine.Call) sim.Reply {
	a := w.faultsOf(action)
	if action.Await.Event == "" {
		return sim.Reply{}
	}
	if a == nil {
		return sim.Reply{Took: declaredTime(action)}
	}
	d := w.draw(a, action)
	reply := sim.Reply{Took: cmp.Or(a.LatencyAt(d.uniform()), declaredTime(action))}
	if kind, _ := w.drawFault(a, now.Sub(w.epoch), d.uniform()); kind != "" {
		reply.Err = errNeverComes
	}
	return reply
}

func (w *world) Conclude(action *engine.Action, call engine.Call, _ sim.Reply) sim.Reply {
	return sim.Reply{Output: w.trial.Result(action, call, nil, w.chooser(action))}
}

func (*world) Undone(*engine.Action, engine.Call) {}

func approve(*engine.Action) (engine.Answer, time.Duration) {
	return engine.Answer{Decision: graph.Approved}, 0
}

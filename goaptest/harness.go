package goaptest

import (
	"context"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// harness is the world of a simulated run. An injector says how each call goes, and an oracle keeps what truly happened.
type harness struct {
	*sim.Simulator
	injector injector
	oracle   oracle
	deny     []string
	trial    sim.Trial
	// names learns the instances that come up in the first run.
	names *sim.Names
	runs  int
}

// newHarness returns, even with an error, a harness that has its names.
func newHarness(s Scenario, d injector) (*harness, error) {
	h := &harness{injector: d, names: sim.NewNames(s.Actions)}
	if handler := s.Config.OnNoPlan; handler != nil {
		s.Config.OnNoPlan = func(ctx context.Context, stuck graph.Stuck) (graph.Remedy, error) {
			remedy, err := handler(ctx, stuck)
			if err == nil {
				h.oracle.learn(remedy.Values)
			}
			return remedy, err
		}
	}
	var err error
	if h.Simulator, err = s.simulator(h.names); err != nil {
		return h, err
	}
	h.oracle = newOracle(s, h.Rules)
	h.trial = sim.Trial{World: h, StandIns: s.StandIns, Record: true, Write: d.write}
	return h, nil
}

// runOnce makes one run. Its journal and oracle last until the next.
func (h *harness) runOnce() (*engine.Run, error) {
	h.oracle.reset()
	h.runs++
	run, err := h.Run(context.Background(), &h.trial)
	if h.runs == 1 {
		h.names.Add(h.Rules.Ground(run.World.State))
	}
	return run, err
}

func (h *harness) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	if h.runs == 1 {
		h.names.Add(h.trial.Present().LatestGrounding())
	}
	h.checkCapacity(action, call)
	reply := h.injector.reply(execute, action)
	if reply.happens() {
		reply.sim.Output = h.trial.Output(action, call, reply.sim.Output, func(c sim.Choice) any { return h.injector.choose(action, c) })
		h.oracle.apply(action, call, reply.sim)
	}
	return reply.under(action.Qos.Timeout)
}

func (h *harness) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	reply := h.injector.reply(reconcile, action).under(0)
	effect := h.oracle.find(call.Key)
	if reply.Err != nil || effect == nil {
		return false, reply
	}
	reply.Output, reply.Err = effect.output, effect.rejection
	return true, reply
}

func (h *harness) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	reply := h.injector.reply(compensate, action)
	h.oracle.undo(action, call, reply.happens())
	return reply.under(action.UndoQos().Timeout)
}

// answer is a person who knows the truth.
func (h *harness) answer(run *engine.Run) engine.Input {
	switch q := run.Asking(); {
	case q.Undo:
		return engine.Resolution(h.oracle.find(run.Undos[q.Attempt].Key) == nil, nil)
	case run.Status == event.InDoubt:
		if effect := h.oracle.find(run.Task(q.Action).Latest.IdempotencyKey); effect != nil {
			return engine.Resolution(true, effect.output)
		}
		return engine.Resolution(false, nil)
	case run.Status != event.AwaitingApproval:
		return nil
	case slices.ContainsFunc(h.deny, func(name string) bool { return h.names.Covers(name, q.Action) }):
		return engine.Answer{Decision: event.DecisionDenied}
	}
	return engine.Answer{Decision: event.DecisionApproved}
}

// seeThrough is a person who also brings a stuck run to its end: by resuming it once, and then by cancelling it.
func (h *harness) seeThrough(run *engine.Run) engine.Input {
	if run.PauseCause != event.PausedByNoPlan {
		return h.answer(run)
	}
	for _, entry := range h.trial.Journal {
		if helped, ok := entry.Event.(event.Helped); ok && !helped.ByHandler {
			return engine.Cancel{}
		}
	}
	return engine.Proceed{}
}

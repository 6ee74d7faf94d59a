package goaptest

import (
	"context"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// harness is the world of a simulated run. An injector says how each call goes, and an oracle keeps what truly happened.
type harness struct {
	*sim.Simulator
	injector injector
	// oracle is the root's, and below holds the children's.
	oracle oracle
	below  map[*sim.Member]*oracle
	trial  sim.Trial
	// entries holds those of the whole family, where the actions can wait.
	entries []memberEntry
	// unsent counts the events that never come, and hopeless marks the polls that never succeed.
	unsent   int
	hopeless map[attemptOf]bool
	// names learns the instances that come up in the first run.
	names *sim.Names
	runs  int
}

// newHarness returns, even with an error, a harness that has its names.
func newHarness(s Scenario, d injector) (*harness, error) {
	h := &harness{injector: d, names: sim.NewNames(s.Actions), below: map[*sim.Member]*oracle{}, hopeless: map[attemptOf]bool{}}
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
	h.oracle = newOracle(s.Actions, s.Goal.Stages(), s.State, h.Rules)
	h.trial = sim.Trial{World: h, Outside: h, StandIns: s.StandIns, Record: true, Write: d.write, Noted: h.note}
	return h, nil
}

// runOnce makes one run. Its journal and oracle last until the next.
func (h *harness) runOnce() (*engine.Run, error) {
	h.oracle.reset()
	clear(h.below)
	clear(h.hopeless)
	h.entries, h.unsent = h.entries[:0], 0
	h.runs++
	run, err := h.Run(context.Background(), &h.trial)
	if h.runs == 1 {
		for _, m := range h.trial.Family() {
			h.names.Of(m).Add(m.Rules().Ground(m.Run.World.State))
		}
	}
	return run, err
}

// begin learns of a call's instances, and checks that it has room.
func (h *harness) begin(action *engine.Action, call engine.Call) {
	m := h.trial.Member()
	if h.runs == 1 {
		h.names.Of(m).Add(m.Run.LatestGrounding())
	}
	h.oracleOf(m).checkCapacity(h.trial.JournalOf(m), action, call)
}

func (h *harness) chooser(action *engine.Action) func(sim.Choice) any {
	return func(c sim.Choice) any { return h.injector.choose(h.trial.Member(), action, c) }
}

func (h *harness) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	h.begin(action, call)
	m := h.trial.Member()
	var reply Reply
	if action.Until.For > 0 {
		reply = h.poll(action, call)
	} else {
		reply = h.injector.reply(execute, m, action)
	}
	if reply.happens() {
		reply.sim.Output = h.trial.Output(action, call, reply.sim.Output, h.chooser(action))
		h.checkRepeat(m, action)
		h.oracleOf(m).apply(action, call, reply.sim)
	}
	return reply.under(action.Qos.Timeout)
}

func (h *harness) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	m := h.trial.Member()
	reply := h.injector.reply(reconcile, m, action).under(0)
	effect := h.oracleOf(m).find(call.Key)
	if reply.Err != nil || effect == nil {
		return false, reply
	}
	reply.Output, reply.Err = effect.output, effect.rejection
	return true, reply
}

func (h *harness) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	m := h.trial.Member()
	reply := h.injector.reply(compensate, m, action)
	h.oracleOf(m).undo(action, call, reply.happens())
	if action.Subgoal != nil && reply.happens() {
		h.clearBelow(m, call.Undoes)
	}
	return reply.under(action.UndoQos().Timeout)
}

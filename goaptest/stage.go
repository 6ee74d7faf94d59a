package goaptest

import (
	"context"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// stage is the world of a simulated run. A director says how each call goes, and a ledger keeps what truly happened.
type stage struct {
	*sim.Simulator
	director director
	ledger   ledger
	deny     []string
	trial    sim.Trial
}

func newStage(s Scenario, d director) (*stage, error) {
	simulator, err := s.simulator()
	if err != nil {
		return nil, err
	}
	st := &stage{Simulator: simulator, director: d, ledger: ledger{initial: s.State}}
	st.trial = sim.Trial{World: st, Record: true, Write: d.write}
	return st, nil
}

// play makes one run. Its journal and ledger last until the next.
func (st *stage) play() (*engine.Run, error) {
	st.ledger.reset()
	return st.Run(context.Background(), &st.trial)
}

func (st *stage) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	reply := st.director.reply(execute, action.Name)
	if reply.happens() {
		st.ledger.apply(action, call, reply.sim)
	}
	return reply.under(action.Qos.Timeout)
}

func (st *stage) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	reply := st.director.reply(reconcile, action.Name).under(0)
	effect := st.ledger.find(call.Key)
	if reply.Err != nil || effect == nil {
		return false, reply
	}
	reply.Output, reply.Err = effect.output, effect.rejection
	return true, reply
}

func (st *stage) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	reply := st.director.reply(compensate, action.Name)
	st.ledger.undo(action, call, reply.happens())
	return reply.under(action.UndoQos().Timeout)
}

// attend is a person who knows the truth.
func (st *stage) attend(run *engine.Run) engine.Input {
	switch q := run.Asking(); {
	case q.Undo:
		return engine.Resolution(st.ledger.find(run.Undos[q.Attempt].Key) == nil, nil)
	case run.Status == event.InDoubt:
		if effect := st.ledger.find(run.Task(q.Action).Latest.IdempotencyKey); effect != nil {
			return engine.Resolution(true, sim.Returned(effect.action, effect.output))
		}
		return engine.Resolution(false, nil)
	case run.Status != event.AwaitingApproval:
		return nil
	case slices.Contains(st.deny, q.Action):
		return engine.Answer{Decision: event.DecisionDenied}
	}
	return engine.Answer{Decision: event.DecisionApproved}
}

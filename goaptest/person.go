package goaptest

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// attend gives the runs a person, who answers approvals as the injector says, and knows the truth of each doubt.
func (h *harness) attend() { h.trial.Attend, h.trial.Approve = h.resolve, h.approve }

func (h *harness) approve(action *engine.Action) (engine.Answer, time.Duration) {
	switch reply := h.injector.reply(approval, h.trial.Member(), action); {
	case reply.never, reply.timesOut:
		return engine.Answer{}, sim.Never
	case reply.sim.Err != nil:
		return engine.Answer{Decision: event.DecisionDenied}, reply.sim.Took
	default:
		return engine.Answer{Decision: event.DecisionApproved, Values: reply.sim.Output}, reply.sim.Took
	}
}

// resolve answers a doubt. What a sub-goal has left half done, the person first clears away.
func (h *harness) resolve(root *engine.Run) engine.Input {
	if root.Status != event.InDoubt {
		return nil
	}
	m := h.trial.Asker()
	q, o := m.Run.Asking(), h.oracleOf(m)
	if q.Undo {
		return engine.Resolution(o.find(m.Run.Undos[q.Attempt].Key) == nil, nil)
	}
	key := m.Run.Task(q.Action).Latest.IdempotencyKey
	if effect := o.find(key); effect != nil {
		return engine.Resolution(true, effect.output)
	}
	h.clearBelow(m, key)
	return engine.Resolution(false, nil)
}

// seeThrough is a person who also brings a stuck run to its end: by resuming it once, and then by cancelling it.
func (h *harness) seeThrough(root *engine.Run) engine.Input {
	if root.PauseCause != event.PausedByNoPlan {
		return h.resolve(root)
	}
	for _, m := range h.trial.Family() {
		if slices.ContainsFunc(h.trial.JournalOf(m), helpedByPerson) {
			return engine.Cancel{}
		}
	}
	return engine.Proceed{}
}

func helpedByPerson(entry event.Entry) bool {
	helped, ok := entry.Event.(event.Helped)
	return ok && !helped.ByHandler
}

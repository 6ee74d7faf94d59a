package goaptest

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// ledger keeps what truly happened in a run, whatever the run believes, and notes the first rule that is broken.
// It knows nothing of the step function's own records, so that it can be turned on them.
type ledger struct {
	initial goap.State
	// standing lists the side effects that are in place, the oldest first.
	standing []effect
	// undoKeys holds the key of each undo, by the key of what it undoes.
	undoKeys map[string]string
	never    []Invariant
	broken   string
}

// effect is the side effect of an attempt.
type effect struct {
	action    *engine.Action
	key       string
	output    goap.State
	rejection error
}

func (l *ledger) reset() {
	l.standing, l.broken = l.standing[:0], ""
	clear(l.undoKeys)
}

func (l *ledger) breaks(format string, args ...any) {
	if l.broken == "" {
		l.broken = fmt.Sprintf(format, args...)
	}
}

func (l *ledger) index(key string) int {
	return slices.IndexFunc(l.standing, func(e effect) bool { return e.key == key })
}

func (l *ledger) find(key string) *effect {
	if i := l.index(key); i >= 0 {
		return &l.standing[i]
	}
	return nil
}

func (l *ledger) apply(action *engine.Action, call engine.Call, reply sim.Reply) {
	e := effect{action: action, key: call.Key, output: action.Findings(call.State, reply.Output)}
	if reply.Rejected {
		e.rejection = reply.Err
	}
	switch again := l.index(call.Key); {
	case again >= 0 && !action.Qos.Unsafe():
		l.standing = slices.Delete(l.standing, again, again+1) // repeated under one key, it happens once
	case again >= 0, action.Qos.Unsafe() && !action.Repeatable &&
		slices.ContainsFunc(l.standing, func(e effect) bool { return e.action == action }):
		l.breaks("the unsafe action %s happened twice", action.Name)
	}
	l.standing = append(l.standing, e)
	l.watch()
}

func (l *ledger) undo(action *engine.Action, call engine.Call, happens bool) {
	if key, repeated := l.undoKeys[call.Undoes]; repeated && key != call.Key {
		l.breaks("the undo of %s was repeated under another key", action.Name)
	}
	if l.undoKeys == nil {
		l.undoKeys = map[string]string{}
	}
	l.undoKeys[call.Undoes] = call.Key

	at := l.index(call.Undoes)
	if at < 0 || !happens {
		return
	}
	if dependent := l.dependentOf(at); dependent != nil {
		l.breaks("%s was undone before %s, which depends on it", action.Name, dependent.Name)
	}
	l.standing = slices.Delete(l.standing, at, at+1)
	l.watch()
}

// dependentOf returns a later side effect whose preconditions would not have held without the given one, or nil.
// Steps that are safe to repeat and have no undo do not count: they leave nothing behind.
func (l *ledger) dependentOf(at int) *engine.Action {
	if l.standing[at].rejection != nil || at == len(l.standing)-1 {
		return nil
	}
	with, without := l.initial.Clone(), l.initial.Clone()
	for i, e := range l.standing {
		needs := e.action.Preconditions
		if i > at && (e.action.Qos.Unsafe() || e.action.Compensate != nil) && needs.Holds(with) && !needs.Holds(without) {
			return e.action
		}
		if e.applyTo(with); i != at {
			e.applyTo(without)
		}
	}
	return nil
}

func (e effect) applyTo(world goap.State) {
	e.action.Apply(world, sim.Returned(e.action, e.output))
}

// world returns the state that the side effects in place add up to.
func (l *ledger) world() goap.State {
	world := l.initial.Clone()
	for _, e := range l.standing {
		e.applyTo(world)
	}
	return world
}

// watch checks the states that must never arise.
func (l *ledger) watch() {
	if len(l.never) == 0 || l.broken != "" {
		return
	}
	world := l.world()
	for _, invariant := range l.never {
		if invariant.Never.Holds(world) {
			l.breaks("%s: the world came to be %v", invariant.title(), invariant.Never)
		}
	}
}

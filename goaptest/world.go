package goaptest

import (
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
)

// world is a state that side effects add up to. In it, each item's fields are the starting values of the item's keys.
type world struct {
	oracle *oracle
	state  goap.State
	// grounding is for the lists in state. fields holds the values that they have given.
	grounding *goap.Grounding
	fields    goap.State
}

// start returns the world before any side effect.
func (o *oracle) start() *world {
	w := &world{oracle: o, state: o.initial.Clone(), grounding: o.initialGrounding}
	w.takeFields()
	return w
}

func (w *world) apply(e effect) {
	lists := w.lists()
	e.action.Apply(w.state, e.output)
	if slices.EqualFunc(lists, w.lists(), func(a, b any) bool { return !engine.Differs(a, b) }) {
		return
	}
	w.grounding = w.oracle.rules.Ground(w.state)
	w.takeFields()
}

func (w *world) lists() []any {
	var lists []any
	for _, key := range w.grounding.Lists {
		lists = append(lists, w.state[key])
	}
	return lists
}

// takeFields gives a key its field's value where it has none yet, or where the field has changed.
func (w *world) takeFields() {
	if len(w.grounding.Lists) == 0 {
		return
	}
	if w.fields == nil {
		w.fields = goap.State{}
	}
	for key, value := range w.grounding.Fields(w.oracle.asked(w.grounding)...) {
		last, known := w.fields[key]
		if w.fields[key] = value; known && engine.Differs(last, value) || !known && w.state[key] == nil {
			w.state[key] = value
		}
	}
}

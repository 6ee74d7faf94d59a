package engine

import (
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// undoingIsInVain proves, where that is easy, that no goal has a plan however many of the steps are undone. It saves a
// search after each of them. The proof is the delete relaxation: a key keeps every value that it has, would get back from
// an undo, or could be given by an action that is not banned.
func (s *step) undoingIsInVain(undoable []event.Step) bool {
	r := relaxation{state: s.World.State, values: map[string][]any{}, unknown: map[string]bool{}, sensitive: s.sensitive}
	world := s.World.sketch()
	for _, step := range undoable {
		for key, value := range world.restored(s.done(step.ID)) {
			r.add(key, value)
		}
		world.revert(s.done(step.ID))
	}
	var waiting []*goap.Instance
	for i := range s.Grounding.Actions {
		if a := &s.Grounding.Actions[i]; s.Actions[a.Name] == nil || !s.Actions[a.Name].Banned {
			waiting = append(waiting, a)
		}
	}
	const rounds = 64 // past which the proof is not easy
	for range rounds {
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, r.apply)
		if slices.ContainsFunc(s.Lists, r.mayChange) { // other items would have other actions
			return false
		}
		if len(waiting) == before {
			return !slices.ContainsFunc(s.targets, func(g goals.GoalSpec) bool { return r.allows(g.Conditions) })
		}
	}
	return false
}

// A relaxation holds the values that each key may come to have, besides the one in its state.
type relaxation struct {
	state  goap.State
	values map[string][]any
	// unknown and sensitive mark the keys on which every condition is taken to hold.
	unknown, sensitive map[string]bool
}

func (r relaxation) add(key string, value any) {
	if !r.sensitive[key] || len(r.values[key]) == 0 {
		if !slices.ContainsFunc(r.values[key], func(other any) bool { return !Differs(value, other) }) {
			r.values[key] = append(r.values[key], value)
		}
	}
}

func (r relaxation) mayChange(key string) bool { return r.unknown[key] || len(r.values[key]) > 0 }

func (r relaxation) allows(conditions goap.Conditions) bool {
	for key, condition := range conditions {
		p, _ := condition.(goap.Predicate)
		holds := func(value any) bool { return goap.Conditions{key: condition}.Holds(goap.State{key: value}) }
		if !r.unknown[key] && !r.sensitive[key] && p.Keys() == nil && !holds(r.state[key]) && !slices.ContainsFunc(r.values[key], holds) {
			return false
		}
	}
	return true
}

// apply adds an action's effects if it may run, and reports whether it may.
func (r relaxation) apply(a *goap.Instance) bool {
	if !r.allows(a.Preconditions) {
		return false
	}
	for key, effect := range a.Effects {
		switch effect.(type) {
		case goap.Increment, goap.Output, goap.Outcome:
			r.unknown[key] = true
		default:
			r.add(key, effect)
		}
	}
	return true
}

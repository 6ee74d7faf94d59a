package engine

import (
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// tryUndoing starts to look for a plan that exists after undoing the latest steps, as few as will do.
// It reports whether any undo could help.
func (s *step) tryUndoing(p phase) bool {
	if s.Created.ManualRollback || len(s.Undos) == 0 {
		return false
	}
	search := &s.live.search
	before := *search
	search.phase, search.undoable, search.undone, search.world = p, s.planUndo(event.PurposeReroute).Steps, 0, s.World.sketch()
	const few = 8 // steps, for which it is as quick to search
	if (len(search.undoable) <= few || !s.undoingIsInVain(search.undoable)) && s.undoMore() {
		return true
	}
	*search = before
	return false
}

// undoMore takes further steps back in thought, up to one that may open a route, and asks for a plan from there.
// It reports whether there was such a step.
func (s *step) undoMore() bool {
	search := &s.live.search
	search.answersStand = !s.anyBanned() && len(s.blacklist()) == 0 // only a failure is a reason to ask again
	for search.undone < len(search.undoable) {
		done := s.done(search.undoable[search.undone].ID)
		opens := s.mayOpenRoute(search.world, done)
		search.world.revert(done)
		search.undone++
		if opens {
			s.findPlan()
			return true
		}
	}
	return false
}

// mayOpenRoute reports whether a plan could exist without a step that does not exist with it. That takes an unsafe
// action that may then run again, a change to a counter, a list or a key in a reference, or a condition that comes to hold.
func (s *step) mayOpenRoute(world *World, done *Done) bool {
	for key, value := range world.restored(done) {
		comesToHold := func(condition any) bool {
			only := goap.Conditions{key: condition}
			return only.Holds(goap.State{key: value}) && !only.Holds(world.State)
		}
		conditions := slices.Clip(s.watched[key])
		for _, goal := range s.targets {
			if condition, wanted := goal.Conditions[key]; wanted {
				conditions = append(conditions, condition)
			}
		}
		if s.sensitive[key] || slices.ContainsFunc(conditions, comesToHold) {
			return true
		}
	}
	return done.Unsafe
}

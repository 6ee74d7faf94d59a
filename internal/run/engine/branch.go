package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/plan/value"
)

// maxFreeBranches is how often one key may send a run another way without that counting as a replan. It ends a loop
// that never comes back to the very same state, such as one that writes a new draft each time.
const maxFreeBranches = 100

// checkAssumptions has the run plan on where a completed step did not give what the plan assumed.
func (s *step) checkAssumptions(step event.PlanStep) {
	if len(step.Assumes) == 0 || s.Ending != nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(step.Assumes)) {
		switch assumed, found := step.Assumes[key], s.World.State[key]; {
		case assumed == nil:
			s.emit(event.Branched{Action: step.Action, Key: key})
		case !s.Alike(key, assumed, found, AllConditions(s.targets)...):
			s.emit(event.Branched{Action: step.Action, Key: key, Assumed: value.Of(assumed).String(), Found: clip(value.Of(found).String())})
		}
	}
}

func clip(text string) string { return fmt.Sprintf("%.100s", text) }

func (r *Run) branched(e event.Branched) {
	put(&r.Branches, e.Key, r.Branches[e.Key]+1)
	r.Diverted = true
	if e.Assumed != "" {
		r.record(e.Action).Unforeseen = r.Done[len(r.Done)-1].ID
	}
	if r.Plan.usable() {
		r.Plan.Stale, r.Plan.Why, r.Plan.Looping = event.CauseOutcome, e.String(), r.Branches[e.Key] > maxFreeBranches
	}
}

func (r *Run) anyUnforeseen() bool {
	for _, record := range r.Actions {
		if record.Unforeseen > 0 {
			return true
		}
	}
	return false
}

// asksAgain reports whether a plan for after some undos only goes back for another answer: it repeats a step whose
// outcome was unforeseen, and each undone step that came before it.
func (r *Run) asksAgain(plan []event.PlanStep, undone []event.Step) bool {
	planned := make(map[string]bool, len(plan))
	for _, step := range plan {
		planned[step.Action] = true
	}
	return slices.ContainsFunc(plan, func(step event.PlanStep) bool {
		record := r.Actions[step.Action]
		return record != nil && record.Unforeseen > 0 &&
			!slices.ContainsFunc(undone, func(u event.Step) bool { return u.ID < record.Unforeseen && !planned[u.Action] })
	})
}

// setAsideQuestions blacklists each action whose unforeseen outcome is undone to make room. With its key missing again,
// it would be planned in place of the route that the room was made for.
func (r *Run) setAsideQuestions(e event.UndoPlanned) {
	for _, step := range e.Steps {
		if record := r.record(step.Action); e.Purpose == event.PurposeReroute && record.Unforeseen == step.ID {
			record.Blacklisted = true
		}
	}
}

// usable reports whether nothing has shown the plan to be wrong.
func (p *Plan) usable() bool { return p.Stale == "" || p.Stale == event.CauseRoutine }

// circling returns why a plan that would not count as a replan must count, or "". Such plans must not go round for ever.
func (s *step) circling() string {
	const again = "the run is back in a state that it has been in"
	switch stale := s.Plan.Stale; {
	case s.busy() > 0:
	case stale == event.CauseRoutine && s.World.repeats() > 0:
		return again
	case stale == event.CauseOutcome && s.World.repeats() > 0:
		return s.Plan.Why + ", and " + again
	case stale == event.CauseOutcome && s.Plan.Looping:
		return fmt.Sprintf("%s, which has changed the plan more than %d times", s.Plan.Why, maxFreeBranches)
	}
	return ""
}

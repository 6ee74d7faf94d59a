package engine

import (
	"slices"

	"github.com/goapher/goapher/graph/event"
)

func (r *Run) queued(e event.Queued) {
	since := r.Now
	if place := r.Queued[e.Action]; place != nil {
		since = place.Since
	}
	put(&r.Queued, e.Action, &Place{Queued: e, Since: since})
}

func (r *Run) detoured(e event.Detoured) {
	if t := r.Task(e.Action); t != nil {
		r.record(e.Action).Tried = t.tries()
		r.abandon(t, e.MaybeApplied)
	}
	if !r.Plan.Stale.IsReplan() {
		r.Plan.Stale, r.Plan.Why = event.CauseBreaker, "the breaker of "+e.Group+" is open"
	}
	r.Diverted = true
}

// reviewPlaces marks those of the actions that a new plan does not have.
func (r *Run) reviewPlaces() {
	for name, place := range r.Queued {
		place.Unwanted = !slices.ContainsFunc(r.Plan.Steps, func(step event.PlanStep) bool { return step.Action == name })
	}
}

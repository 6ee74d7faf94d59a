package engine

import (
	"slices"

	"github.com/goapher/goapher/goals"
)

// A tier is the goals of a stage that are equally preferred. Each fallback begins a new one, so a goals.AnyOf has one
// tier, and a goals.FirstOf has one for each goal. A tier is known by the place of its first goal.

// Tier returns the goals of the tier that begins at first.
func Tier(choices []goals.GoalSpec, first int) []goals.GoalSpec {
	end := first + 1
	for end < len(choices) && !choices[end].Fallback {
		end++
	}
	return choices[first:end]
}

// tierOf returns the tier of one of the present stage's goals.
func (r *Run) tierOf(choice int) int {
	for choice > 0 && !r.choices()[choice].Fallback {
		choice--
	}
	return choice
}

// beats reports whether one goal is better to have reached than another.
func (r *Run) beats(a, b int) bool {
	if tierA, tierB := r.tierOf(a), r.tierOf(b); tierA != tierB {
		return tierA < tierB
	}
	return r.choices()[a].Value > r.choices()[b].Value
}

// ranked reports whether some goal of the present stage beats another.
func (r *Run) ranked() bool {
	choices := r.choices()
	return slices.ContainsFunc(choices[1:], func(g goals.GoalSpec) bool { return g.Fallback || g.Value != choices[0].Value })
}

// unbeaten reports whether no goal of the present stage beats this one.
func (r *Run) unbeaten(choice int) bool {
	for other := range r.choices() {
		if r.beats(other, choice) {
			return false
		}
	}
	return true
}

// usesReplan reports whether a new plan for a goal counts toward the replans of its tier. A tier's first plan does not.
// A return to a tier always does, or a run could go back and forth for ever.
func (r *Run) usesReplan(choice int) bool {
	if tier := r.tierOf(choice); tier != r.tierOf(r.Plan.Choice) {
		_, left := r.Stage.Replans[tier]
		return left
	}
	return r.Plan.Stale.IsReplan()
}

// turnTo counts a new plan for a goal, before it replaces the last.
func (r *Run) turnTo(choice int) {
	from, to := r.tierOf(r.Plan.Choice), r.tierOf(choice)
	if r.usesReplan(choice) {
		put(&r.Stage.Replans, to, r.Stage.Replans[to]+1)
	}
	if planned := r.Plan.Progress != nil; planned && choice != r.Plan.Choice {
		put(&r.Stage.Replans, from, r.Stage.Replans[from])
		r.Diverted = true
	}
}

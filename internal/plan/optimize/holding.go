package optimize

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// A holding is a test that takes some of a counter's capacity for as long as it passes, as "drained" does of "down":
// whatever gives it raises the counter, and the counter falls only where such a test is made to fail.

// holdingBound returns a makespan that no plan is below, since the holdings that it needs must share each capacity.
func (r *relaxation) holdingBound() (bound int64) {
	r.findLandmarks(r.Task.Start)
	for counter, c := range r.Counters {
		held := r.holdings(counter)
		if len(held) == 0 {
			continue
		}
		problem, least, total := scheduling.Problem{}, math.Inf(1), int64(0)
		for test, length := range r.holdingTimes(held) {
			least, total = min(least, held[test]), min(total+length, scheduling.Horizon)
			problem.Jobs = append(problem.Jobs, scheduling.Job{Duration: length, Group: scheduling.NoGroup})
		}
		room := c.Capacity*(1+1e-8) - c.Level
		if problem.Places = int(min(room/least, float64(len(problem.Jobs)))); problem.Places > 0 && total < scheduling.Horizon {
			bound = max(bound, problem.LowerBound())
		}
	}
	return bound
}

// amount returns what an action adds to a counter, or NaN where that depends on its level.
func (r *relaxation) amount(action int32, counter int) float64 {
	if int(action) < len(r.Changes) {
		for _, c := range r.Changes[action] {
			if c.Counter == counter {
				return c.Amount
			}
		}
	}
	return 0
}

// holdings returns those of a counter, with the least that each takes. It returns nil if the counter can fall otherwise.
func (r *relaxation) holdings(counter int) map[int32]float64 {
	held, raisers := map[int32]float64{}, map[int32]bool{}
	for _, a := range r.actions {
		amount := r.amount(a, counter)
		if amount >= 0 {
			continue
		}
		needs := r.Task.Actions[a].Needs
		i := slices.IndexFunc(needs, func(test int32) bool {
			return !r.holds(test, r.Task.Start) && r.undoes(a, test) && r.leastRise(test, counter) >= -amount
		})
		if i < 0 {
			return nil
		}
		if _, known := held[needs[i]]; known {
			continue
		}
		held[needs[i]] = r.leastRise(needs[i], counter)
		for _, giver := range r.givers[needs[i]] {
			if raisers[giver] { // its one rise would count for two
				return nil
			}
			raisers[giver] = true
		}
	}
	return held
}

func (r *relaxation) leastRise(test int32, counter int) float64 {
	least := math.Inf(1)
	for _, a := range r.givers[test] {
		least = min(least, r.amount(a, counter))
	}
	return least
}

// undoes reports whether an action makes a test fail, on a variable that is no counter.
func (r *relaxation) undoes(action, id int32) bool {
	test := r.Task.Tests[id]
	return r.Task.Vars[test.Var].Counter == nil &&
		slices.ContainsFunc(r.Task.Actions[action].Effects, func(e task.Effect) bool { return e.Var == test.Var && !test.Passes(e.Val) })
}

// holdingTimes returns, for each holding that is a landmark, a time for which every plan has it at a stretch: from the
// start of its giver, through an action that gives another landmark and needs it, to the end of what must make it fail.
func (r *relaxation) holdingTimes(held map[int32]float64) map[int32]int64 {
	releases, times := r.releases(held), map[int32]int64{}
	for test := range held {
		if r.marked[test] {
			times[test] = releases[test]
		}
	}
	for _, landmark := range r.landmarks {
		for _, test := range r.sharedNeeds(landmark) {
			if _, needed := times[test]; needed {
				times[test] = max(times[test], r.shortest(r.givers[landmark], func(a int32) int64 {
					if r.undoes(a, test) {
						return 0
					}
					return releases[test]
				}))
			}
		}
	}
	for test := range times {
		times[test] += r.shortest(r.givers[test], func(int32) int64 { return 0 })
	}
	return times
}

// shortest returns the least of the actions' durations, each with what comes after it.
func (r *relaxation) shortest(actions []int32, after func(action int32) int64) int64 {
	least := scheduling.Horizon
	for _, a := range actions {
		least = min(least, r.durations[a]+after(a))
	}
	return least
}

// releases returns, for the holdings that the goal rules out, the least time that it takes to make each fail.
func (r *relaxation) releases(held map[int32]float64) map[int32]int64 {
	t, wanted, releases := r.Task, map[int32]task.Test{}, map[int32]int64{}
	for _, id := range t.Goal {
		wanted[t.Tests[id].Var] = t.Tests[id]
	}
	writers := t.Writers()
	for id := range held {
		test := t.Tests[id]
		goal, tested := wanted[test.Var]
		meetsBoth := func(e task.Effect) bool { return e.Var == test.Var && test.Passes(e.Val) && goal.Passes(e.Val) }
		if !tested || slices.ContainsFunc(writers.At(test.Var), func(a int32) bool { return slices.ContainsFunc(t.Actions[a].Effects, meetsBoth) }) {
			continue
		}
		ending := slices.DeleteFunc(slices.Clone(writers.At(test.Var)), func(a int32) bool { return !r.undoes(a, id) || !usable(&t.Actions[a]) })
		releases[id] = r.shortest(ending, func(int32) int64 { return 0 })
	}
	return releases
}

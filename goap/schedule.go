package goap

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/goapher/goapher/internal/plan/causal"
	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/text/phrase"
)

// maxDuration keeps sums of durations from overflowing.
const maxDuration = 10 * 365 * 24 * time.Hour

var errTooLong = errors.New("the durations of the plan's steps add up to more than 70 years, which is too long to schedule")

func validateDuration(d time.Duration) error {
	if d < 0 || d > maxDuration {
		return fmt.Errorf("must be from 0 to ten years, not %v", d)
	}
	return nil
}

// timing is what a schedule knows of an action.
type timing struct {
	duration time.Duration
	// group is empty where the action makes no calls of its own, and passive says that it only waits.
	group   string
	passive bool
}

// timingsOf returns nil unless one of the n actions has a duration.
func timingsOf(n int, action func(i int) *ActionSpec) []timing {
	var timed bool
	for i := 0; i < n && !timed; i++ {
		timed = action(i).Duration > 0
	}
	if !timed {
		return nil
	}
	timings := make([]timing, n)
	for i := range timings {
		a := action(i)
		timings[i] = timing{duration: min(max(a.Duration, a.Sleep), maxDuration), passive: a.Sleep > 0 || a.Await.Event != ""}
		if !timings[i].passive && a.Subgoal == nil {
			timings[i].group = a.Group
		}
	}
	return timings
}

// newTiming returns nil where no action has a duration.
func (r *request) newTiming() *optimize.Timing {
	if r.planner.timings == nil {
		return nil
	}
	conflict := causal.Conflicts(r.planner.domain, r.opts.Capacity)
	t := &optimize.Timing{
		Limits: scheduling.Limits{Places: max(r.opts.Parallel, 1)}, Jobs: make([]scheduling.Job, len(r.Actions)),
		Changes: make([][]optimize.Change, len(r.Actions)), Deorder: r.deorder,
		Conflict: func(a, b int32) bool { return a == b || conflict(a, b) },
	}
	counters := slices.Sorted(maps.Keys(r.opts.Capacity))
	for _, name := range counters {
		t.Counters = append(t.Counters, scheduling.Counter{Level: r.State.Value(name).Num.Float, Capacity: r.opts.Capacity[name]})
	}
	groups := map[string]int{}
	for a, timing := range r.planner.timings {
		t.Jobs[a] = scheduling.Job{Duration: int64(timing.duration), Group: scheduling.NoGroup, Passive: timing.passive}
		if limit := r.opts.Concurrency[timing.group]; limit > 0 && timing.group != "" {
			if _, known := groups[timing.group]; !known {
				groups[timing.group], t.Groups = len(t.Groups), append(t.Groups, limit)
			}
			t.Jobs[a].Group = groups[timing.group]
		}
		t.Changes[a] = r.changes(a, counters)
	}
	return t
}

// changes returns what an action does to the counters, which are in order.
func (r *request) changes(action int, counters []string) (changes []optimize.Change) {
	for _, e := range r.Actions[action].Effects {
		key := &r.Keys[e.Key]
		switch counter, bounded := slices.BinarySearch(counters, key.Name); {
		case bounded && e.Add:
			add := key.Adds[e.Index]
			change := optimize.Change{Counter: counter, Amount: add.Delta, Apply: add.At}
			if add.HasFloor || add.HasCeiling {
				change.Amount = math.NaN()
			}
			changes = append(changes, change)
		case bounded:
			set := func(float64) float64 { return key.Values[e.Index].Num.Float }
			changes = append(changes, optimize.Change{Counter: counter, Amount: math.NaN(), Apply: set})
		}
	}
	return changes
}

// deorder is [optimize.Timing.Deorder].
func (r *request) deorder(steps []int32, given bool) (ordered []int32, after [][]int) {
	plan := r.newPlan(search.Result{Plan: steps})
	if !given {
		plan.takeItemByItem(r.State)
	}
	plan.findOutFirst()
	return plan.actions(), plan.Dependencies()
}

// actions returns each step's place in the compiled domain.
func (p *Plan) actions() []int32 {
	actions := make([]int32, len(p.Steps))
	for i, step := range p.Steps {
		if p.variants != nil {
			actions[i] = p.variants[i].index
		} else {
			a, _ := p.domain.Find(step.Action)
			actions[i] = int32(a)
		}
	}
	return actions
}

// newScheduledPlan returns a plan of which nothing is proven yet.
func (r *request) newScheduledPlan(found optimize.Plan) *Plan {
	plan := r.newPlan(search.Result{Plan: found.Steps})
	plan.Optimal, plan.LowerBound = false, 0
	if r.planner.timings != nil {
		slots := make([]Slot, len(found.Steps))
		for i, a := range found.Steps {
			start, timing := time.Duration(found.Starts[i]), r.planner.timings[a]
			slots[i] = Slot{Action: plan.Steps[i].Action, Start: start, End: start + timing.duration}
			if r.opts.Concurrency[timing.group] > 0 {
				slots[i].Group = timing.group
			}
		}
		plan.setSchedule(slots)
	}
	return plan
}

func (p *Plan) setSchedule(slots []Slot) {
	p.Schedule, p.Makespan = slots, 0
	for _, slot := range slots {
		p.Makespan = max(p.Makespan, slot.End)
	}
}

// criticalSlots goes back from the end of the schedule. Of the steps that end as one starts, it prefers one that it depends
// on, and then one that frees its group.
func (p *Plan) criticalSlots() []int {
	ending, after := map[time.Duration][]int{}, p.Dependencies()
	for i, slot := range p.Schedule {
		ending[slot.End] = append(ending[slot.End], i)
	}
	var path []int
	for candidates := ending[p.Makespan]; len(candidates) > 0; {
		step := candidates[len(candidates)-1]
		path = append(path, step)
		start := p.Schedule[step].Start
		earlier, _ := slices.BinarySearch(ending[start], step)
		candidates = ending[start][:earlier]
		cause := slices.IndexFunc(candidates, func(i int) bool { return slices.Contains(after[step], i) })
		if start == 0 && cause < 0 {
			break
		}
		if group := p.Schedule[step].Group; cause < 0 && group != "" {
			cause = slices.IndexFunc(candidates, func(i int) bool { return p.Schedule[i].Group == group })
		}
		if cause >= 0 {
			candidates = candidates[:cause+1]
		}
	}
	slices.Reverse(path)
	return path
}

// lateError says why the fastest plan that was found will not do. No plan is faster than least.
func (r *request) lateError(fastest *Plan, least time.Duration) *NoPlanError {
	const longest = 8
	chain := []string{fmt.Sprintf("the fastest plan takes %s, but the time limit is %s", phrase.Span(fastest.Makespan), r.timeLimit())}
	if least < fastest.Makespan {
		chain[0] = fmt.Sprintf("every plan takes longer than the time limit of %s, and the fastest that was found takes %s",
			r.timeLimit(), phrase.Span(fastest.Makespan))
	}
	path, text := fastest.CriticalPath(), "its critical path is "
	for i, step := range path[:min(len(path), longest)] {
		if i > 0 {
			text += " → "
		}
		slot := fastest.Schedule[step]
		text += fmt.Sprintf("%s (%s)", slot.Action, phrase.Span(slot.End-slot.Start))
	}
	if len(path) > longest {
		text += fmt.Sprintf(" and %d more", len(path)-longest)
	}
	none := &NoPlanError{Cause: CauseDeadline, Chain: append(chain, text)}
	if r.opts.Parallel <= 1 && slices.ContainsFunc(fastest.Dependencies()[1:], func(after []int) bool { return len(after) == 0 }) {
		none.Hints = []string{"steps run one at a time, unless parallel is raised"}
	}
	return none
}

// deadline returns the time that a plan must fit in.
func (r *request) deadline() int64 {
	return min(cmp.Or(int64(r.opts.MaxMakespan), scheduling.Horizon), scheduling.Horizon)
}

// timeLimit writes it for a message. What is left of a run's time is seldom round.
func (r *request) timeLimit() string {
	return phrase.Span(r.opts.MaxMakespan.Truncate(time.Millisecond))
}

package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
)

// A timelyPolicy is one that counts the runs which would miss the deadline as failed.
type timelyPolicy struct {
	*search.Policy
	// estimated says that it does so only roughly.
	estimated bool
	// untimed is the policy that ignores the deadline. It is set where steps overlap, since their order then bears on
	// the time less than the other policy takes it to.
	untimed *search.Policy
}

// findPolicy returns nil where the states are too many. Time multiplies them, so it is part of a state only where the
// policy that ignores it may be late.
func (s *solver) findPolicy(g *search.Gambling, effort int64) *timelyPolicy {
	listing, solving := effort, s.effort()/2
	if s.opts.Optimal && s.opts.onlyCost() {
		listing, solving = search.Unlimited, search.Unlimited
	}
	untimed := g.Policy(listing, solving)
	if untimed == nil {
		return nil
	}
	policy := &timelyPolicy{Policy: untimed}
	if !s.hasDeadline() || untimed.Success == 0 || untimed.Fits(s.deadline(), s.duration, effort) {
		return policy
	}
	allowed := s.deadline()
	if !s.oneAtATime() {
		policy.estimated, policy.untimed = true, untimed
		if found, ok := s.newTiming().Schedule(untimed.Plan, s.Meter, 0); ok {
			allowed = s.workInTime(found.Steps, found.Makespan)
		}
	}
	if timed := g.Within(allowed, s.duration).Policy(listing, solving); timed != nil {
		policy.Policy = timed
		return policy
	}
	if s.Meter.Halted() && s.opts.Optimal {
		return nil
	}
	untimed.Forecast, policy.estimated = untimed.Rehearse(allowed, s.duration, effort), true
	return policy
}

func (r *request) hasDeadline() bool { return r.planner.timings != nil && r.opts.MaxMakespan > 0 }

func (r *request) duration(action int32) int64 { return int64(r.planner.timings[action].duration) }

// oneAtATime reports whether a run takes the sum of its steps' durations.
func (r *request) oneAtATime() bool {
	return r.opts.Parallel <= 1 && !slices.ContainsFunc(r.planner.timings, func(t timing) bool { return t.passive })
}

// workInTime returns the sum of the durations that fit before the deadline, if steps overlap as in the given schedule.
func (r *request) workInTime(steps []int32, makespan int64) int64 {
	var work float64
	for _, a := range steps {
		work += float64(r.duration(a))
	}
	if work <= float64(makespan) {
		return r.deadline()
	}
	return int64(min(float64(r.deadline())*(work/float64(makespan)), search.Unlimited/2))
}

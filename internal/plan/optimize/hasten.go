package optimize

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// hasten looks for faster plans, and raises the bound on time. Unless the fastest is wanted, it stops at one that is in time.
func (o *optimizer) hasten(fastest bool) {
	forced, actions := o.relaxation.forced(o.ends)
	o.leastTime = max(o.leastTime, forced.LowerBound(), scheduling.RoundUp(o.relaxation.holdingBound(), o.grain))

	weights, _ := o.inUnits(o.relaxation.durations)
	o.narrow(fastest, o.part(2), func(horizon, limit int64) (refuted bool, reached int64) {
		r := o.cheapest(weights, nil, horizon, limit)
		if !r.Found() {
			return r.Bound >= task.Infinite, horizon
		}
		reached = slices.Max(o.busy(r.Plan))
		for _, a := range r.Plan {
			if int(a) < len(o.Jobs) {
				reached = max(reached, o.ends[a])
			}
		}
		return false, scheduling.RoundUp(reached, o.grain)
	})

	o.narrow(fastest, o.proofLimit(2), func(horizon, limit int64) (refuted bool, reached int64) {
		starts, finished := forced.Fit(horizon, o.Meter, limit)
		if starts == nil {
			return finished, horizon
		}
		byAction := map[int32]int64{}
		for job, a := range actions {
			byAction[a], reached = starts[job], max(reached, starts[job]+forced.Jobs[job].Duration)
		}
		project := o.newProject(o.best.Steps, true, o.Meter)
		if s, ok := project.following(byAction, o.Meter); ok {
			o.offer(project.plan(s).Steps, true, o.Meter.Spent)
		}
		return false, reached
	})
}

// narrow bisects the time between the bound and the best plan. The probe says whether it has proven that no plan ends by
// a horizon. If not, it returns a time, no later than that, from which on it cannot prove so.
func (o *optimizer) narrow(fastest bool, limit int64, probe func(horizon, limit int64) (refuted bool, reached int64)) {
	const mostProbes = 16
	high, atTop := o.best.Makespan, true
	for probes := 0; o.leastTime < high && (fastest || o.late(o.best)) && probes < mostProbes && o.Meter.Before(limit); probes++ {
		horizon, share := high-o.grain, limit
		if last := o.Deadline / o.grain * o.grain; o.leastTime <= last && last < high {
			horizon = last
		} else if !atTop {
			horizon = o.leastTime + (high-o.leastTime)/o.grain/2*o.grain
		}
		if limit <= o.limit {
			share -= (limit - o.Meter.Spent) / 2
		} else if o.leastTime > o.Deadline { // the proof is there, and the rest is for its explanation
			limit, share = o.part(2), o.part(4)
		}
		before := o.best.Makespan
		if refuted, reached := probe(horizon, share); refuted {
			o.leastTime = horizon + o.grain
		} else {
			high = min(reached, horizon)
		}
		// After an improvement, the next step down is the likeliest to be the last.
		if high, atTop = min(high, o.best.Makespan), probes == 0 && high < horizon; o.Prove && o.best.Makespan < before {
			probes, atTop = -1, true
		}
	}
}

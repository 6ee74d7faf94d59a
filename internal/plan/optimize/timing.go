package optimize

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Timing is what it takes to schedule the plans of a task.
type Timing struct {
	scheduling.Limits
	// Jobs has one for each action that is not a closing one, without After and Loads.
	Jobs []scheduling.Job
	// Changes holds what each of those actions does to the counters.
	Changes [][]Change
	// Deorder returns the steps of a plan in the order to schedule them from, and those that each must follow.
	// Unless the order is given, it may take the items of a list one by one.
	Deorder func(steps []int32, given bool) (ordered []int32, after [][]int)
	// Conflict reports whether two actions must not overlap. Deorder orders at least those.
	Conflict func(a, b int32) bool
}

// Change is an effect on a counter with a capacity.
type Change struct {
	Counter int
	// Amount is what it adds, or NaN where that depends on the level.
	Amount float64
	Apply  func(level float64) float64
}

// Plan is a sequence of actions, in the order in which they start.
type Plan struct {
	Steps []int32
	// Starts has one for each step, unless no action has a duration.
	Starts   []int64
	Makespan int64
	// Values has one for each objective.
	Values []int64
}

// project is a plan as a problem of scheduling, with a job for each step.
type project struct {
	scheduling.Problem
	steps []int32
}

// job returns that of an action which starts when the counters stand as given.
func (t *Timing) job(action int32, counters []scheduling.Counter) scheduling.Job {
	job := t.Jobs[action]
	for _, c := range t.Changes[action] {
		level := counters[c.Counter].Level
		job.Loads = append(job.Loads, scheduling.Load{Counter: c.Counter, Amount: c.Apply(level) - level})
	}
	return job
}

// newProject returns nil if the durations add up to more than [scheduling.Horizon].
func (t *Timing) newProject(steps []int32, given bool, meter *work.Meter) *project {
	steps, after := t.Deorder(steps, given)
	p := &project{scheduling.Problem{Limits: t.Limits, Jobs: make([]scheduling.Job, len(steps))}, steps}
	counters, latest := slices.Clone(t.Counters), make(map[int32]int, len(steps))
	var total int64
	for i, a := range steps {
		job := t.job(a, counters)
		for _, load := range job.Loads {
			counters[load.Counter].Level += load.Amount
		}
		job.After = after[i]
		if before, repeated := latest[a]; repeated { // a run has one attempt of an action at a time
			job.After = append(slices.Clip(job.After), before)
		}
		if total += job.Duration; total > scheduling.Horizon {
			return nil
		}
		p.Jobs[i], latest[a] = job, i
		meter.Spend(400 + 20*len(job.After))
	}
	return p
}

func (p *project) plan(s scheduling.Schedule) Plan {
	plan := Plan{Steps: make([]int32, len(s.Order)), Starts: make([]int64, len(s.Order)), Makespan: s.Makespan}
	for i, job := range s.Order {
		plan.Steps[i], plan.Starts[i] = p.steps[job], s.Starts[job]
	}
	return plan
}

// asGiven returns the schedule that starts the steps in their order.
func (p *project) asGiven() scheduling.Schedule {
	order := make([]int, len(p.steps))
	for i := range order {
		order[i] = i
	}
	return p.Dispatch(order)
}

// following schedules the steps by the times at which their actions start elsewhere. It reports false if that cannot be done.
func (p *project) following(starts map[int32]int64, meter *work.Meter) (scheduling.Schedule, bool) {
	keys := make([]int64, len(p.steps))
	for i, a := range p.steps {
		keys[i] = starts[a]
		for _, j := range p.Jobs[i].After {
			keys[i] = max(keys[i], keys[j]+min(p.Jobs[j].Duration, 1))
		}
	}
	return p.Prioritize(keys, meter)
}

// fingerprint is the same for projects that differ only in the order in which they list their steps.
func (p *project) fingerprint() (sum uint64) {
	mix := func(x uint64) uint64 {
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return x ^ x>>31
	}
	for i, a := range p.steps {
		own := uint64(a+1) << 32
		sum += mix(own)
		for _, j := range p.Jobs[i].After {
			sum += mix(own + uint64(p.steps[j]+1))
		}
	}
	return sum
}

// Schedule gives a plan's steps the shortest schedule that it finds before the meter has spent limit.
// It reports false if their durations add up to more than [scheduling.Horizon].
func (t *Timing) Schedule(steps []int32, meter *work.Meter, limit int64) (Plan, bool) {
	p := t.newProject(steps, false, meter)
	if p == nil {
		return Plan{}, false
	}
	return p.plan(p.Shorten(p.First(meter), 0, meter, limit)), true
}

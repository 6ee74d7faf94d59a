package optimize

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Result is what [Solve] has found out.
type Result struct {
	// Plan is the best. Where it is Late, it is the fastest that was found.
	Plan
	Late bool
	// Proven says that no plan is better by the ranked objectives or, where it is Late, that every plan is.
	Proven bool
	// Bound is a value of the first objective that no plan in time is below. Where it is Late, it is a makespan that none is below.
	Bound    int64
	Expanded int
}

// Effort says how much work [Solve] may do.
type Effort struct {
	Meter *work.Meter
	Units int64
	// Prove has the searches that can prove something go on until they have.
	Prove bool
}

// Method is a set of the ways in which [Solve] finds plans and bounds. Tests switch some off to reach the others.
type Method uint

// The methods. None changes the values of a proven plan.
const (
	Stages Method = 1 << iota
	Exact
	Neighbourhoods
)

// Solve improves on a plan of the task, which need not end by the deadline and whose durations must be within the horizon.
func Solve(p *Problem, seed []int32, effort Effort, without Method) Result {
	o := newOptimizer(p, effort)
	o.offer(seed, false, o.part(2))
	if without&Stages == 0 {
		o.settleInStages()
	}
	if without&Exact == 0 && !o.settled(len(p.Objectives)) {
		limit := o.proofLimit(4)
		if o.settled(p.Ranked) {
			limit = o.part(32)
		}
		o.searchExactly(limit)
	}
	if o.settled(p.Ranked) { // only ties are left to break
		o.limit = o.part(32)
	}
	if without&Neighbourhoods == 0 && !o.settled(len(p.Objectives)) {
		o.searchNeighbourhoods()
	}
	o.polish()

	r := Result{Plan: o.best, Late: o.late(o.best), Proven: o.settled(p.Ranked), Bound: min(o.bounds[0], o.best.Values[0]), Expanded: o.expanded}
	if r.Late {
		r.Bound = o.leastTime
	}
	return r
}

// optimizer is one call of Solve.
type optimizer struct {
	*Problem
	Effort
	limit    int64
	expanded int

	best Plan
	// bounds is, in lexicographic order, no more than the values of any plan that is in time.
	bounds []int64
	// leastTime is a makespan that no plan is below which keeps to the caps.
	leastTime int64
	// caps keep the search to plans that are no worse than the best by the objectives so far.
	caps []budget
	// shortened holds the fingerprints of the projects on which effort has been spent.
	shortened map[uint64]bool

	relaxation *relaxation
	// These are set where time matters. ends holds the earliest at which each action can end, and binding the workloads
	// that a plan has overfilled.
	grain   int64
	ends    []int64
	loads   []workload
	binding []int
}

func newOptimizer(p *Problem, effort Effort) *optimizer {
	o := &optimizer{
		Problem: p, Effort: effort, limit: min(effort.Meter.Spent+effort.Units, search.Unlimited-1),
		bounds: make([]int64, len(p.Objectives)), shortened: map[uint64]bool{}, relaxation: newRelaxation(p, effort.Meter),
	}
	if p.timeMatters() {
		o.grain, o.loads = scheduling.Grain(p.Jobs), p.workloads()
		o.leastTime = o.relaxation.makespan(p.Task.Start, &scheduling.Timeline{})
		o.ends = slices.Clone(o.relaxation.ends)
	}
	return o
}

// part returns the limit for something that may have one nth of the effort that is left.
func (o *optimizer) part(n int64) int64 { return o.Meter.Spent + (o.limit-o.Meter.Spent)/n }

// proofLimit is part for a search on which the proof rests.
func (o *optimizer) proofLimit(n int64) int64 {
	if o.Prove {
		return search.Unlimited
	}
	return o.part(n)
}

func (o *optimizer) late(p Plan) bool { return p.Makespan > o.Deadline }

// settled reports whether the best plan is proven by the first n objectives, or every plan to be late.
func (o *optimizer) settled(n int) bool {
	if o.late(o.best) {
		return o.leastTime > o.Deadline
	}
	return slices.Compare(o.bounds[:n], o.best.Values[:n]) >= 0
}

// compare puts the plans that are in time first, and the others by their makespans.
func (o *optimizer) compare(a, b Plan) int {
	return cmp.Or(cmp.Compare(max(a.Makespan, o.Deadline), max(b.Makespan, o.Deadline)), slices.Compare(a.Values, b.Values))
}

// keep makes a plan the best if it is better, and reports whether it was.
func (o *optimizer) keep(p Plan) bool {
	better := o.best.Values == nil || o.compare(p, o.best) < 0
	if better {
		o.best = p
	}
	return better
}

// offer schedules a plan of the task, and keeps it if it is the best. It shortens the schedule, until the meter has spent
// limit, if that could make it so. A given order is also tried as it is.
func (o *optimizer) offer(steps []int32, given bool, limit int64) {
	steps, closing, _ := o.play(steps)
	rate := func(p Plan) Plan {
		p.Values = o.values(slices.Concat(steps, closing), p.Makespan)
		return p
	}
	if o.Timing == nil {
		o.keep(rate(Plan{Steps: steps}))
		return
	}
	project := o.newProject(steps, given, o.Meter)
	if project == nil || o.best.Values != nil && o.compare(rate(Plan{Makespan: project.LowerBound()}), o.best) >= 0 {
		return
	}
	s := project.First(o.Meter)
	if given {
		s = shorter(project.asGiven(), s)
	}
	if id := project.fingerprint(); o.timeMatters() && !o.shortened[id] {
		o.shortened[id] = true
		s = project.Shorten(s, o.enough(), o.Meter, limit)
	}
	o.keep(rate(project.plan(s)))
}

func shorter(a, b scheduling.Schedule) scheduling.Schedule {
	if b.Makespan < a.Makespan {
		return b
	}
	return a
}

// enough returns the makespan below which a shorter schedule is of no use to the search.
func (o *optimizer) enough() int64 {
	if slices.ContainsFunc(o.Objectives, func(o Objective) bool { return o.Time }) {
		return 0
	}
	return o.Deadline
}

// polish gives a little effort to the best plan's schedule, where no objective has asked for that.
func (o *optimizer) polish() {
	if o.Timing == nil || o.enough() == 0 || o.late(o.best) {
		return
	}
	project := o.newProject(o.best.Steps, true, o.Meter)
	s := project.Shorten(project.asGiven(), 0, o.Meter, o.Meter.Spent+o.Units/Polishing)
	if s.Makespan < o.best.Makespan {
		values := o.best.Values
		o.best = project.plan(s)
		o.best.Values = values
	}
}

// Polishing is the part of the effort, one in so many, that is for a schedule which only needs to be good.
const Polishing = 20

// trim takes the steps out of the best plan that it is no worse without.
func (o *optimizer) trim() {
	for i := 0; i < len(o.best.Steps) && !o.Meter.Halted(); i++ {
		steps, closing, reached := o.play(slices.Delete(slices.Clone(o.best.Steps), i, i+1))
		if !reached {
			continue
		}
		plan := Plan{Steps: steps}
		if o.Timing != nil {
			project := o.newProject(steps, true, o.Meter)
			plan = project.plan(project.asGiven())
		}
		if plan.Values = o.values(slices.Concat(steps, closing), plan.Makespan); o.compare(plan, o.best) <= 0 {
			o.best, i = plan, -1
		}
	}
}

// usable reports whether the task allows an action.
func usable(a *task.Action) bool { return a.Cost < task.Infinite }

package optimize

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// budget is a limit on a sum of weights.
type budget struct {
	weights []int64
	limit   int64
}

// settleInStages finds plans and a bound for each objective, among the plans that are no worse by the earlier ones.
func (o *optimizer) settleInStages() {
	horizon := o.Deadline
	for i := range o.Objectives {
		objective, exact := &o.Objectives[i], i == 0 || o.settled(i)
		var bound int64
		if !objective.Time {
			bound = o.lighten(objective, horizon, i < o.Ranked)
		}
		if o.timeMatters() && (objective.Time || o.late(o.best)) {
			o.hasten(objective.Time)
		}
		if objective.Time {
			bound = o.leastTime
		}
		if exact {
			o.bounds[i] = bound
		}
		if o.late(o.best) {
			return
		}
		if objective.Time {
			horizon = o.best.Makespan
			continue
		}
		for _, form := range objective.forms() {
			o.caps = append(o.caps, budget{form.weights, min(o.best.Values[i]+form.limit, task.Infinite/2)})
		}
	}
}

// forms returns sums that, less their limits, are never above the objective: with no charge, with each, and with all.
func (o *Objective) forms() []budget {
	forms := []budget{{o.Weights, 0}}
	for i := range o.Charges {
		forms = append(forms, o.form(o.Charges[i:i+1], 1, 1))
	}
	if len(o.Charges) > 1 {
		forms = append(forms, o.form(o.Charges, 1, 1))
	}
	return forms
}

// form returns scale times the weights, and rate times the charges. Where rate is at most scale, it is a Lagrangian
// relaxation of scale times the objective.
func (o *Objective) form(charges []Charge, rate, scale int64) budget {
	form := budget{weights: make([]int64, len(o.Weights))}
	for a, weight := range o.Weights {
		form.weights[a] = scale * weight
	}
	for _, c := range charges {
		form.limit += rate * c.Free
		for a, weight := range c.Weights {
			form.weights[a] += rate * weight
		}
	}
	return form
}

// lighten looks for plans with little of an objective that is a sum, and returns a bound on it.
func (o *optimizer) lighten(objective *Objective, horizon int64, ranked bool) (bound int64) {
	limit := func() int64 {
		if ranked {
			return o.proofLimit(3)
		}
		return o.part(8)
	}
	var found [][]int32
	for _, form := range objective.forms() {
		r := o.cheapest(form.weights, nil, horizon, limit())
		if r.Bound >= task.Infinite && o.late(o.best) {
			o.leastTime = max(o.leastTime, scheduling.RoundUp(horizon+1, o.grain))
			return 0
		}
		if bound = max(bound, r.Bound-form.limit); r.Found() {
			found = append(found, r.Plan)
		}
	}
	if len(objective.Charges) == 0 || len(found) < 2 {
		return bound
	}
	var free []budget // the best plan often uses just that, or a little more
	for _, c := range objective.Charges {
		free = append(free, budget{c.Weights, c.Free})
	}
	o.cheapest(objective.Weights, free, horizon, o.part(4))
	return max(bound, o.priceCharges(objective, found[0], found[len(found)-1], horizon))
}

// priceCharges looks for the rate of the charges that gives the best Lagrangian bound, from a plan that goes beyond what
// is free and one that does not. It tries the rate at which they weigh the same, and puts the plan found in place of one.
func (o *optimizer) priceCharges(objective *Objective, over, under []int32, horizon int64) (bound int64) {
	const rounds, mostWeight = 6, 1 << 44
	whole := objective.form(objective.Charges, 1, 1)
	beyond := func(steps []int32) int64 {
		return sum(whole.weights, steps) - sum(objective.Weights, steps) - whole.limit
	}
	finest := mostWeight / max(slices.Max(whole.weights), whole.limit, 1)
	for range rounds {
		rate, scale := sum(objective.Weights, under)-sum(objective.Weights, over), beyond(over)-beyond(under)
		for scale > finest {
			rate, scale = rate/2, scale/2
		}
		if beyond(over) <= 0 || beyond(under) > 0 || rate <= 0 || rate >= scale {
			break
		}
		form := objective.form(objective.Charges, rate, scale)
		r := o.cheapest(form.weights, nil, horizon, o.part(8))
		bound = max(bound, (r.Bound-form.limit+scale-1)/scale)
		if r.Cost >= min(sum(form.weights, over), sum(form.weights, under)) {
			break
		}
		if beyond(r.Plan) > 0 {
			over = r.Plan
		} else {
			under = r.Plan
		}
	}
	return bound
}

// cheapest searches for the plan of least weight within the caps and further budgets, of which no action and no workload
// must end after the horizon. It offers the plans that it finds.
func (o *optimizer) cheapest(weights []int64, budgets []budget, horizon, limit int64) search.Result {
	var bound int64
	for o.Meter.Before(limit) {
		all := slices.Concat(o.caps, budgets)
		for _, w := range o.binding {
			all = append(all, o.room(&o.loads[w], horizon))
		}
		r := o.solve(weights, all, horizon, limit)
		r.Bound = max(r.Bound, bound)
		if !r.Found() {
			return r
		}
		overfilled := o.overfilled(r.Plan, horizon)
		if overfilled == nil {
			o.offer(r.Plan, false, o.part(3))
			return r
		}
		o.offer(r.Plan, false, o.Meter.Spent)
		o.binding, bound = append(o.binding, overfilled...), r.Bound
	}
	return search.Result{Cost: task.Infinite, Bound: bound}
}

// solve is the search for cheapest plans, under other weights and more budgets.
func (o *optimizer) solve(weights []int64, budgets []budget, horizon, limit int64) search.Result {
	t := *o.Task
	t.Actions, t.Budget = slices.Clone(t.Actions), slices.Clone(t.Budget)
	for _, b := range budgets {
		t.Budget = append(t.Budget, b.limit)
	}
	uses := make([]int64, 0, len(t.Actions)*len(t.Budget))
	for i := range t.Actions {
		a := &t.Actions[i]
		uses = append(uses[len(uses):], a.Uses...)
		for _, b := range budgets {
			uses = append(uses, b.weights[i])
		}
		a.Uses = slices.Clip(uses)
		if a.Cost = weights[i]; !usable(&o.Task.Actions[i]) || o.ends != nil && !a.Closing && o.ends[i] > horizon {
			a.Cost = task.Infinite
		}
	}
	o.Meter.Spend(len(t.Actions) * (20 + len(t.Budget)))
	held := o.Meter.Bytes
	r := search.Solve(&t, o.Meter, limit, o.Tuning)
	o.expanded, o.Meter.Bytes = o.expanded+r.Expanded, held
	return r
}

// inUnits returns durations as weights that are small enough for the search, rounded down, and the time that one stands for.
func (o *optimizer) inUnits(durations []int64) (weights []int64, unit int64) {
	const most = 1 << 40
	unit = o.grain * (1 + slices.Max(durations)/o.grain/most)
	weights = make([]int64, len(durations))
	for a, d := range durations {
		weights[a] = d / unit
	}
	return weights, unit
}

// room returns the work that can be done by the horizon, as a budget.
func (o *optimizer) room(w *workload, horizon int64) budget {
	weights, unit := o.inUnits(w.fill(o.Problem))
	each := horizon / unit
	if unit > o.grain {
		each++
	}
	return budget{weights, min(each, task.Infinite/2/int64(w.limit)) * int64(w.limit)}
}

// busy returns how long each workload takes over the steps, at the least.
func (o *optimizer) busy(steps []int32) []int64 {
	times := make([]int64, len(o.loads))
	for _, a := range steps {
		if int(a) >= len(o.Jobs) {
			continue
		}
		job := &o.Jobs[a]
		if !job.Passive {
			times[0] = min(times[0]+job.Duration, scheduling.Horizon)
		}
		if job.Group != scheduling.NoGroup {
			times[1+job.Group] = min(times[1+job.Group]+job.Duration, scheduling.Horizon)
		}
	}
	for w := range times {
		times[w] = scheduling.Share(times[w], o.loads[w].limit)
	}
	return times
}

// overfilled returns the workloads, of those that are not yet budgets, that a plan takes past the horizon.
func (o *optimizer) overfilled(steps []int32, horizon int64) (loads []int) {
	if !o.timeMatters() {
		return nil
	}
	for w, time := range o.busy(steps) {
		if time > horizon && !slices.Contains(o.binding, w) {
			loads = append(loads, w)
		}
	}
	return loads
}

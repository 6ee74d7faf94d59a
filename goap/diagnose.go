package goap

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// An explanation may take this much work, and a few times that of the proof.
const explanationEffort = 100_000_000

// diagnose says why there is no plan, by finding out what would have to change
// for there to be one. The problem may be nil.
func (q *inquiry) diagnose(p *problem) *NoPlanError {
	if p == nil || len(q.soft) > 0 {
		p = q.newProblem(q.single, nil)
	}
	if e := p.unreachable(); e != nil {
		return e
	}
	q.limit = 4*q.meter.Spent + explanationEffort
	for _, explain := range []func(*problem) *NoPlanError{q.blameBudget, q.blameBlacklist, q.blameSingleUse, q.blameNumbers} {
		if e := explain(p); e != nil {
			return e
		}
	}
	return q.blameConflict(p)
}

// try solves a variant of the task with a part of the effort that is left.
func (q *inquiry) try(t *task.Task) search.Result {
	return search.Solve(t, q.meter, q.meter.Spent+(q.limit-q.meter.Spent)/3, q.tuning)
}

// tryStrictly is try for the task that vary makes of a problem's, where actions
// that a plan may hold once have to keep to that.
func (q *inquiry) tryStrictly(p *problem, vary func(*problem) *task.Task) search.Result {
	for single := q.single; ; p = q.newProblem(single, nil) {
		r := q.try(vary(p))
		repeats := q.repeated(r.Plan)
		if len(repeats) == 0 {
			return r
		}
		single = slices.Concat(single, repeats)
	}
}

// thriftiest looks for steps that use less of a resource than the given ones,
// within the fixed limits. It looks again, on a finer scale, where the first
// steps used so much that the uses of the others were lost in rounding.
func (q *inquiry) thriftiest(p *problem, resource string, fixed Resources, steps []int32) (search.Result, []int32) {
	for {
		known := q.usesOf(steps)[resource]
		s := scale(q.amounts(resource), allowance(known))
		for _, a := range q.excluded {
			s.units[a] = task.Infinite
		}
		least := q.tryStrictly(p, func(p *problem) *task.Task { return q.limited(p.task.Priced(s.units), fixed) })
		need := q.usesOf(least.Plan)[resource]
		if !least.Found() || need > allowance(known) {
			return least, steps
		}
		steps = least.Plan
		if !s.blurred(need) || need > known/2 {
			return least, steps
		}
	}
}

func (q *inquiry) blameBudget(p *problem) *NoPlanError {
	if len(q.opts.Budget) == 0 {
		return nil
	}
	r := q.tryStrictly(p, func(p *problem) *task.Task { return p.task })
	switch {
	case r.Found():
	case r.Proven():
		return nil
	default:
		return &NoPlanError{Cause: CauseBudget, Chain: []string{
			"no plan fits in the budget", "the search could not tell whether a larger one would do",
		}}
	}
	// Fix the resources one by one, each at the least that the earlier allow.
	e := &NoPlanError{Cause: CauseBudget, LeastBudget: maps.Clone(q.opts.Budget)}
	fixed, steps := Resources{}, r.Plan
	for _, resource := range sortedKeys(nil, q.opts.Budget) {
		given := q.opts.Budget[resource]
		var least search.Result
		least, steps = q.thriftiest(p, resource, fixed, steps)
		if need := q.usesOf(steps)[resource]; need > allowance(given) {
			e.LeastBudget[resource] = need
			e.Chain = append(e.Chain, shortfall(resource, need, given, least.Proven(), len(fixed) > 0))
		}
		fixed[resource] = e.LeastBudget[resource]
	}
	return e
}

func shortfall(resource string, need, given float64, proven, others bool) string {
	who := "every plan needs at least"
	switch {
	case !proven:
		who = "the thriftiest plan found needs"
	case others:
		who = "every plan within the rest of the budget needs at least"
	}
	return fmt.Sprintf("%s %v %s, but the budget is %v", who, number{f: need}, resource, number{f: given})
}

func (q *inquiry) blameBlacklist(p *problem) *NoPlanError {
	if len(q.excluded) == 0 {
		return nil
	}
	// Find the plan with the fewest excluded steps.
	costs := slices.Repeat([]int64{1}, len(q.actions))
	for _, a := range q.excluded {
		costs[a] = 1 << 20
	}
	r := q.tryStrictly(p, func(p *problem) *task.Task { return p.task.Priced(costs) })
	used := slices.DeleteFunc(r.Plan, func(a int32) bool { return costs[a] == 1 })
	if len(used) == 0 {
		return nil
	}
	slices.Sort(used)
	names := q.namesOf(slices.Compact(used))
	return &NoPlanError{Cause: CauseExcluded, Chain: []string{
		"the goal can be reached with " + listed(names, "and"),
		listed(names, "and") + verb(names, " is", " are") + " blacklisted",
	}}
}

func (q *inquiry) blameSingleUse(*problem) *NoPlanError {
	if len(q.single) == 0 {
		return nil
	}
	names := q.namesOf(q.repeated(q.try(q.newProblem(nil, nil).task).Plan))
	if len(names) == 0 {
		return nil
	}
	return &NoPlanError{Cause: CauseConflict, Chain: []string{
		"the goal can be reached by running " + listed(names, "and") + " more than once",
		"an unsafe action is planned only once, unless it is repeatable",
	}}
}

func (q *inquiry) blameNumbers(p *problem) *NoPlanError {
	solvableWithout := func(keys ...int32) bool {
		ignored := func(test int32) bool { return slices.Contains(keys, p.task.Tests[test].Var) }
		t := *p.task
		t.Goal, t.Actions = slices.DeleteFunc(slices.Clone(t.Goal), ignored), slices.Clone(t.Actions)
		for i := range t.Actions {
			t.Actions[i].Needs = slices.DeleteFunc(slices.Clone(t.Actions[i].Needs), ignored)
		}
		return q.try(&t).Found()
	}
	keys := slices.Sorted(maps.Keys(p.counters))
	if len(keys) == 0 || !solvableWithout(keys...) {
		return nil
	}
	// That the goal's own numbers are in the way says the least: try without
	// blaming them first.
	inGoal := func(k int32) bool {
		return slices.ContainsFunc(p.task.Goal, func(test int32) bool { return p.task.Tests[test].Var == k })
	}
	others := slices.DeleteFunc(slices.Clone(keys), inGoal)
	keys = append(slices.DeleteFunc(keys, func(k int32) bool { return !inGoal(k) }), others...)
	var names []string
	for i := 0; i < len(keys); {
		if rest := slices.Delete(slices.Clone(keys), i, i+1); len(rest) > 0 && q.meter.Before(q.limit) && solvableWithout(rest...) {
			keys = rest
		} else {
			names, i = append(names, p.names[keys[i]]), i+1
		}
	}
	return &NoPlanError{Cause: CauseNumeric, Chain: []string{
		"the goal could be reached but for the conditions on " + listed(names, "and"),
		"no order of the actions makes those numbers work out",
	}}
}

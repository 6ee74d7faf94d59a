package diagnose

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

func (d *diagnoser) explainBudget(p problem) *Diagnosis {
	if len(d.Budget) == 0 {
		return nil
	}
	r := d.trySingleUse(p, func(p problem) *task.Task { return p.Task })
	if !r.Found() {
		if r.Proven() {
			return nil
		}
		return &Diagnosis{Cause: causeBudget, Chain: []string{
			"no plan fits in the budget", "the search could not tell whether a larger one would do",
		}}
	}
	// Fix the resources one by one, each at the least that the earlier allow.
	e := &Diagnosis{Cause: causeBudget, LeastBudget: maps.Clone(d.Budget)}
	fixed, steps := map[string]float64{}, r.Plan
	for _, resource := range slices.Sorted(maps.Keys(d.Budget)) {
		given := d.Budget[resource]
		var least search.Result
		least, steps = d.minimizeUse(p, resource, fixed, steps)
		if need := d.UsesOf(steps)[resource]; need > compile.Allowance(given) {
			e.LeastBudget[resource] = need
			e.Chain = append(e.Chain, shortfall(resource, need, given, least.Proven(), len(fixed) > 0))
		}
		fixed[resource] = e.LeastBudget[resource]
	}
	return e
}

// minimizeUse looks for steps that use less of a resource than the given ones,
// within the fixed limits. It looks again, on a finer scale, where the first
// steps used so much that the uses of the others were lost in rounding.
func (d *diagnoser) minimizeUse(p problem, resource string, fixed map[string]float64, steps []int32) (search.Result, []int32) {
	for {
		known := d.UsesOf(steps)[resource]
		s := compile.Scale(d.Amounts(resource), compile.Allowance(known))
		for _, a := range d.Excluded {
			s.Units[a] = task.Infinite
		}
		least := d.trySingleUse(p, func(p problem) *task.Task { return d.Limited(p.Task.Priced(s.Units), fixed) })
		need := d.UsesOf(least.Plan)[resource]
		if !least.Found() || need > compile.Allowance(known) {
			return least, steps
		}
		steps = least.Plan
		if !s.Blurred(need) || need > known/2 {
			return least, steps
		}
	}
}

func shortfall(resource string, need, given float64, proven, others bool) string {
	who := "every plan needs at least"
	switch {
	case !proven:
		who = "the most economical plan found needs"
	case others:
		who = "every plan within the rest of the budget needs at least"
	}
	return fmt.Sprintf("%s %v %s, but the budget is %v", who, value.Number{Float: need}, resource, value.Number{Float: given})
}

package goap

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// allowance returns what may be used under a limit, with room for float error.
// A limit that is already overdrawn allows the actions that do not use it.
func allowance(limit float64) float64 { return max(limit, 0) * (1 + 1e-9) }

func (r Resources) within(budget Resources) bool {
	for resource, amount := range r {
		if limit, ok := budget[resource]; ok && amount > allowance(limit) {
			return false
		}
	}
	return true
}

// usesOf returns what the steps use in all, or nil if that is nothing.
func (p *Planner) usesOf(steps []int32) Resources {
	var sum Resources
	for _, a := range steps {
		for _, u := range p.actions[a].uses {
			if sum == nil {
				sum = Resources{}
			}
			sum[u.resource] = decimalSum(sum[u.resource], u.amount)
		}
	}
	return sum
}

// amounts returns what each action uses of a resource.
func (p *Planner) amounts(resource string) []float64 {
	amounts := make([]float64, len(p.actions))
	for i := range p.actions {
		for _, u := range p.actions[i].uses {
			if u.resource == resource {
				amounts[i] = u.amount
			}
		}
	}
	return amounts
}

// limited returns t, which has no budget, under the given one.
func (p *Planner) limited(t *task.Task, budget Resources) *task.Task {
	if len(budget) == 0 {
		return t
	}
	out := *t
	var columns [][]int64
	for _, resource := range sortedKeys(nil, budget) {
		limit := allowance(budget[resource])
		s := scale(p.amounts(resource), limit)
		if !math.IsInf(limit, 1) && slices.ContainsFunc(s.units, func(u int64) bool { return u > 0 }) {
			columns = append(columns, s.units)
			out.Budget = append(out.Budget, int64(min(limit*s.perOne, float64(task.Infinite/2))))
		}
	}
	out.Actions = slices.Clone(t.Actions)
	slab := make([]int64, len(t.Actions)*len(columns))
	for i := range out.Actions {
		a := &out.Actions[i]
		a.Uses, slab = slab[:len(columns)], slab[len(columns):]
		for r, column := range columns {
			switch {
			case i >= len(column): // it stands for a soft goal
			case column[i] == task.Infinite:
				a.Cost = task.Infinite
			default:
				a.Uses[r] = column[i]
			}
		}
	}
	return &out
}

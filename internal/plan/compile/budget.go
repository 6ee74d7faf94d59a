package compile

import (
	"maps"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

// Allowance returns what may be used under a limit, with room for float error.
// A limit that is already overdrawn allows the actions that do not use it.
func Allowance(limit float64) float64 { return max(limit, 0) * (1 + 1e-9) }

// Affords reports whether the budget covers the uses.
func (r *Request) Affords(uses map[string]float64) bool {
	for resource, amount := range uses {
		if limit, ok := r.Budget[resource]; ok && amount > Allowance(limit) {
			return false
		}
	}
	return true
}

// UsesOf returns what the steps use in all, or nil if that is nothing.
func (d *Domain) UsesOf(steps []int32) map[string]float64 {
	var sum map[string]float64
	for _, a := range steps {
		for _, u := range d.Actions[a].uses {
			if sum == nil {
				sum = map[string]float64{}
			}
			sum[u.resource] = value.DecimalSum(sum[u.resource], u.amount)
		}
	}
	return sum
}

// Amounts returns what each action uses of a resource.
func (d *Domain) Amounts(resource string) []float64 {
	amounts := make([]float64, len(d.Actions))
	for i := range d.Actions {
		for _, u := range d.Actions[i].uses {
			if u.resource == resource {
				amounts[i] = u.amount
			}
		}
	}
	return amounts
}

// Resources returns the names of those that the actions use, in order.
func (d *Domain) Resources() []string {
	names := map[string]bool{}
	for i := range d.Actions {
		for _, u := range d.Actions[i].uses {
			names[u.resource] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Limited returns t, which has no budget, under the given one.
func (d *Domain) Limited(t *task.Task, budget map[string]float64) *task.Task {
	if len(budget) == 0 {
		return t
	}
	out := *t
	var columns [][]int64
	resources := slices.AppendSeq(make([]string, 0, len(budget)), maps.Keys(budget))
	slices.Sort(resources)
	for _, resource := range resources {
		limit := Allowance(budget[resource])
		s := Scale(d.Amounts(resource), limit)
		if !math.IsInf(limit, 1) && slices.ContainsFunc(s.Units, func(u int64) bool { return u > 0 }) {
			columns = append(columns, s.Units)
			out.Budget = append(out.Budget, int64(min(limit*s.PerOne, float64(task.Infinite/2))))
		}
	}
	out.Actions = slices.Clone(t.Actions)
	slab := make([]int64, len(t.Actions)*len(columns))
	for i := range out.Actions {
		a := &out.Actions[i]
		a.Uses, slab = slab[:len(columns)], slab[len(columns):]
		if i >= len(d.Actions) { // it stands for a soft goal
			continue
		}
		for r, column := range columns {
			if column[i] == task.Infinite {
				a.Cost = task.Infinite
			} else {
				a.Uses[r] = column[i]
			}
		}
	}
	return &out
}

package search

import (
	"math"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// resource is something that factors use up and none gives back: an entry of the
// budget, or a shared counter that moves one way only.
type resource struct {
	limit float64
	uses  []float64 // by action, the least that it takes
}

func (f *factored) findResources() []resource {
	t := f.task
	var resources []resource
	for i, limit := range t.Budget {
		r := resource{float64(limit), make([]float64, len(t.Actions))}
		for a := range t.Actions {
			r.uses[a] = float64(t.Actions[a].Uses[i])
		}
		resources = append(resources, r)
	}
	for v, owner := range f.Owner {
		if c := t.Vars[v].Counter; owner == task.Shared && c != nil && c.Level != nil {
			f.meter.Spend(t.Size())
			if r, ok := counterResource(t, int32(v)); ok {
				resources = append(resources, r)
			}
		}
	}
	return resources
}

// counterResource returns the counter v as a resource, if it is one.
func counterResource(t *task.Task, v int32) (_ resource, ok bool) {
	uses, changes := make([]float64, len(t.Actions)), task.Interval{}
	for a := range t.Actions {
		for _, e := range t.Actions[a].Effects {
			switch {
			case e.Var != v:
			case e.Map == nil:
				return resource{}, false
			case !e.Map.Change.Empty():
				change := e.Map.Change
				uses[a], changes = min(math.Abs(change.Lo), math.Abs(change.Hi)), changes.With(change.Lo).With(change.Hi)
			}
		}
	}
	c := t.Vars[v].Counter
	start := c.Level(t.Start[v])
	limit := c.Range.Hi - start
	if changes.Lo < 0 {
		limit = start - c.Range.Lo
	}
	// The margin is for decimals, which the counter adds exactly and floats do not.
	limit += float64(1e-12 * (limit + math.Abs(start)))
	return resource{limit, uses}, (changes.Lo == 0 || changes.Hi == 0) && !math.IsInf(limit, 0)
}

func (r resource) usedBy(plan []int32) (sum float64) {
	for _, a := range plan {
		sum += r.uses[a]
	}
	return sum
}

// overdrawn returns the resources of which the plans together use too much.
func (f *factored) overdrawn(plans [][]int32) (over []int) {
	for i, r := range f.resources {
		var sum float64
		for _, plan := range plans {
			sum += r.usedBy(plan)
		}
		if sum > r.limit {
			over = append(over, i)
		}
	}
	return over
}

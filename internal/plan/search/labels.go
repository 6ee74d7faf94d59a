package search

import "github.com/goapher/goapher/internal/plan/search/task"

// Under a budget, a dearer way to a state is worth keeping if it uses less of
// something. A state then has a list of nodes, none better than another in every
// respect. Each carries a label: the next node of the list, or 0 at its end, and
// the amount used of each resource.

func labelWords(t *task.Task) int {
	if len(t.Budget) == 0 {
		return 0
	}
	return 1 + len(t.Budget)
}

// readLabel sets a.left to what n leaves of the budget.
func (a *astar) readLabel(n node) {
	for r, limit := range a.task.Budget {
		a.left[r] = limit - int64(a.nodes.extra(n)[1+r])
	}
}

func (a *astar) affords(action *task.Action) bool {
	for r, left := range a.left {
		if action.Uses[r] > left {
			return false
		}
	}
	return true
}

// admitLabel is admit for the list that starts at first.
func (a *astar) admitLabel(first int32, added bool, g int64, by *task.Action) (id int32, ok bool) {
	used := func(r int) uint64 { return uint64(a.task.Budget[r] - a.left[r] + by.Uses[r]) }
	id = first
	if !added {
		for at, last := first, first; ; {
			n := a.nodes.at(at)
			label := a.nodes.extra(n)
			better, worse := g < n.cost(), g > n.cost()
			for r, amount := range label[1:] {
				better, worse = better || used(r) < amount, worse || used(r) > amount
			}
			a.meter.Spend(10)
			switch {
			case n.cost() != deadEnd && !better:
				return 0, false
			case !worse:
				n.setCost(deadEnd)
				a.nodes.extra(a.nodes.at(last))[0] = label[0]
			default:
				last = at
			}
			at = int32(label[0])
			if at == 0 {
				id = a.nodes.add(a.next)
				a.nodes.extra(a.nodes.at(last))[0] = uint64(id)
				break
			}
		}
	}
	label := a.nodes.extra(a.nodes.at(id))
	for r := range a.left {
		label[1+r] = used(r)
	}
	return id, true
}

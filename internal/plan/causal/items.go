package causal

import (
	"cmp"
	"slices"
)

// ItemByItem returns the steps in an order that reaches the goal as well, and that finishes one item before it begins
// the next wherever it can. Items that free a capacity come first. It returns nil where that order would pass a
// capacity. The counters start as start says.
func (p *Plan) ItemByItem(start func(counter string) float64) []int {
	frees, touched := map[int]bool{}, map[int]bool{}
	for _, step := range p.Steps {
		for _, e := range step.Effects {
			key := &p.Domain.Keys[e.Key]
			if _, bounded := p.Capacity[key.Name]; bounded && e.Add && !touched[step.Item] {
				frees[step.Item], touched[step.Item] = key.Adds[e.Index].Delta < 0, true
			}
		}
	}
	opening := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Item > 0 })
	turn := func(step int) int {
		switch item := p.Steps[step].Item; {
		case step < opening:
			return 0
		case item == 0:
			return 3
		case frees[item]:
			return 1
		}
		return 2
	}
	wanted, turns := make([]int, len(p.Steps)), make([]int, len(p.Steps))
	for i := range wanted {
		wanted[i], turns[i] = i, turn(i)
	}
	slices.SortFunc(wanted, func(a, b int) int {
		return cmp.Or(turns[a]-turns[b], p.Steps[a].Item-p.Steps[b].Item, a-b)
	})
	if order := arrange(wanted, p.dependencies(p.Capacity), make([][]int, len(p.Steps))); p.fits(order, start) {
		return order
	}
	return nil
}

// fits reports whether the steps, in the given order, keep every counter within its capacity.
func (p *Plan) fits(order []int, start func(counter string) float64) bool {
	levels := map[string]float64{}
	for counter := range p.Capacity {
		levels[counter] = start(counter)
	}
	for _, step := range order {
		for _, e := range p.Steps[step].Effects {
			key := &p.Domain.Keys[e.Key]
			switch from, bounded := levels[key.Name]; {
			case !bounded:
			case !e.Add:
				levels[key.Name] = key.Values[e.Index].Num.Float
			default:
				to := key.Adds[e.Index].At(from)
				if to > max(from, p.Capacity[key.Name]) || to < min(from, 0) {
					return false
				}
				levels[key.Name] = to
			}
		}
	}
	return true
}

// arrange returns the steps in the wanted order, but each after those that it must follow, and after those that it
// should follow unless they need it themselves. It uses should up.
func arrange(wanted []int, must, should [][]int) []int {
	order, placed := make([]int, 0, len(wanted)), make([]bool, len(wanted))
	var place func(step int)
	place = func(step int) {
		if placed[step] {
			return
		}
		first := should[step]
		should[step] = nil
		for _, earlier := range first {
			place(earlier)
		}
		slices.Sort(must[step])
		for _, earlier := range must[step] {
			place(earlier)
		}
		if !placed[step] {
			placed[step], order = true, append(order, step)
		}
	}
	for _, step := range wanted {
		place(step)
	}
	return order
}

package search

import "github.com/goapher/goapher/internal/search/relax"

// findPlans looks for any plan, and then with ever less greed for better ones,
// until the meter has spent limit.
func (e *expedition) findPlans(limit int64) {
	g := &greedy{
		expedition: e, lengths: e.task.Costs(),
		packed: make([]uint64, e.space.words), next: make([]uint64, e.space.words),
		state: make([]int32, len(e.task.Vars)), suggested: make([]bool, len(e.task.Actions)),
	}
	part := func(n int64) int64 { return e.meter.Spent + (limit-e.meter.Spent)/n }
	if e.guide == (guide{}) || !g.try(0, part(5)) {
		g.graph = relax.New(e.task, e.meter)
		g.try(0, limit)
	}
	limit = part(2)
	for _, weight := range []int64{16, 10, 7, 5} {
		g.try(weight, limit)
	}
}

// try reports whether a search with the given weight finds a better plan.
func (g *greedy) try(weight, limit int64) bool {
	extra := int64(1)
	if g.weight = weight; weight == 0 { // then the number of steps left matters too
		var sum int64
		for a := range g.task.Actions {
			sum += g.task.Actions[a].Cost
		}
		extra += sum / int64(len(g.lengths))
	}
	for a := range g.lengths {
		g.lengths[a] = g.task.Actions[a].Cost + extra
	}
	held, known := g.meter.Bytes, g.best.Cost
	g.run(limit)
	g.meter.Bytes = held
	return g.best.Cost < known
}

package search

import "github.com/goapher/goapher/internal/plan/search/relax"

// foray is a time to leave the proof for a while, and look for plans.
type foray struct{ after, effort int64 }

// forays schedules one that is early, and short enough to leave a small task time
// for its proof, and one for when a proof has become unlikely.
func (c *campaign) forays(size int64, hurried bool) []foray {
	now, left := c.meter.Spent, c.limit-c.meter.Spent
	first := foray{now + min(left/10, 1<<28), firstForay * size}
	if c.tuning.Eager {
		first.after = 0
	}
	switch {
	case !c.tuning.Uses(Greedy):
		return nil
	case !hurried: // a plan then merely prunes the search for the proof
		return []foray{{first.after, 1 << 24}}
	}
	return []foray{first, {now + left/3*2, left}}
}

// findPlans looks for any plan, and then with ever less greed for better ones,
// until the meter has spent limit.
func (e *expedition) findPlans(limit int64) {
	g := &greedy{
		expedition: e, lengths: e.task.Costs(),
		packed: make([]uint64, e.space.words), next: make([]uint64, e.space.words),
		state: make([]int32, len(e.task.Vars)), suggested: make([]bool, len(e.task.Actions)),
	}
	part := func(n int64) int64 { return e.meter.Spent + (limit-e.meter.Spent)/n }
	graph, patience := relax.New(e.task, e.meter), (limit-e.meter.Spent)/12

	// A search that is stuck hands its effort back: A* may yet do better.
	g.try(manner{patience: patience}, part(2))
	g.try(manner{graph: graph, bold: true, patience: patience}, limit)
	if e.best.Found() {
		g.try(manner{graph: graph, patience: patience}, part(4))
	} else if !g.try(manner{graph: graph, patience: 3 * patience}, limit) {
		return
	}
	limit = part(3)
	for _, weight := range []int64{16, 10, 7, 5} {
		if !g.try(manner{weight: weight, patience: patience}, part(2)) {
			g.try(manner{graph: graph, weight: weight, patience: patience}, part(2))
		}
	}
}

// manner is one way for a greedy search to go.
type manner struct {
	graph    *relax.Graph // nil if the guide alone leads
	bold     bool         // it runs ahead along the relaxed plans
	weight   int64        // in quarters, of the estimate against the cost so far; 0 ignores that cost
	patience int64        // the work after which it gives up, if it has got no nearer
}

// try reports whether a search in the given manner finds a better plan.
func (g *greedy) try(m manner, limit int64) bool {
	if g.best.Proven() || m.graph == nil && g.guide == (guide{}) {
		return false
	}
	extra := int64(1)
	if g.manner = m; m.weight == 0 { // then the number of steps left matters too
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

package search

import "github.com/goapher/goapher/internal/plan/search/relax"

// greedyPhase is a time to leave the proof for a while, and look for plans.
type greedyPhase struct{ after, effort int64 }

// greedyPhases schedules one that is early, and short enough to leave a small task time
// for its proof, and one for when a proof has become unlikely.
func (c *portfolio) greedyPhases(size int64, anytime bool) []greedyPhase {
	now, left := c.meter.Spent, c.limit-c.meter.Spent
	first := greedyPhase{now + min(left/10, 1<<28), firstGreedyEffort * size}
	if c.tuning.Eager {
		first.after = 0
	}
	switch {
	case !c.tuning.Uses(Greedy):
		return nil
	case !anytime: // a plan then merely prunes the search for the proof
		return []greedyPhase{{first.after, 1 << 24}}
	}
	return []greedyPhase{first, {now + left/3*2, left}}
}

// findPlans looks for any plan, and then with ever less greed for better ones,
// until the meter has spent limit.
func (c *searchContext) findPlans(limit int64) {
	g := &greedy{
		searchContext: c, lengths: c.task.Costs(),
		packed: make([]uint64, c.space.words), next: make([]uint64, c.space.words),
		state: make([]int32, len(c.task.Vars)), suggested: make([]bool, len(c.task.Actions)),
	}
	part := func(n int64) int64 { return c.meter.Spent + (limit-c.meter.Spent)/n }
	graph, patience := relax.New(c.task, c.meter), (limit-c.meter.Spent)/12

	// A search that is stuck hands its effort back: A* may yet do better.
	g.try(greedyConfig{patience: patience}, part(2))
	g.try(greedyConfig{graph: graph, lookahead: true, patience: patience}, limit)
	if c.best.Found() {
		g.try(greedyConfig{graph: graph, patience: patience}, part(4))
	} else if !g.try(greedyConfig{graph: graph, patience: 3 * patience}, limit) {
		return
	}
	limit = part(3)
	for _, weight := range []int64{16, 10, 7, 5} {
		if !g.try(greedyConfig{weight: weight, patience: patience}, part(2)) {
			g.try(greedyConfig{graph: graph, weight: weight, patience: patience}, part(2))
		}
	}
}

// greedyConfig configures a greedy search.
type greedyConfig struct {
	graph     *relax.Graph // nil if the heuristic alone leads
	lookahead bool         // it runs ahead along the relaxed plans
	weight    int64        // in quarters, of the estimate against the cost so far; 0 ignores that cost
	patience  int64        // the work after which it gives up, if it has got no nearer
}

// try reports whether a search with the given configuration finds a better plan.
func (g *greedy) try(m greedyConfig, limit int64) bool {
	if g.best.Proven() || m.graph == nil && g.heuristic == (heuristic{}) {
		return false
	}
	extra := int64(1)
	g.greedyConfig = m
	if m.weight == 0 { // then the number of steps left matters too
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

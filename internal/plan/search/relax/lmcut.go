package relax

import "github.com/goapher/goapher/internal/plan/search/task"

// Cut returns the LM-cut bound on the cost from state to goal (Helmert and
// Domshlak, 2009), or task.Infinite for a dead end. It starts from known, which
// must be landmarks of state under the same costs, and appends those it finds.
//
// It stops early once the bound is above enough, or if the meter halts.
func (g *Graph) Cut(state, goal []int32, costs []int64, known Landmarks, enough int64) (int64, Landmarks) {
	g.reset(costs)
	var bound int64
	for share, actions := range known.All() {
		bound += share
		for _, a := range actions {
			if g.actions[a].cost < task.Infinite {
				g.actions[a].cost -= share
			}
		}
	}
	g.meter.Spend(len(known))
	g.exploreMax(state)

	for round := 1; ; round++ {
		test, price := g.supporter(goal)
		switch {
		case price >= task.Infinite:
			return task.Infinite, known
		case price == 0:
			return bound, known
		case bound+price > enough || round%64 == 0 && g.meter.Halted():
			return bound + price, known
		}
		g.meter.Spend(len(goal))
		cut := g.cutBefore(test)
		share := task.Infinite
		for _, a := range cut {
			share = min(share, g.actions[a].cost)
		}
		for _, a := range cut {
			g.actions[a].cost -= share
		}
		bound += share
		known = known.with(share, cut)
		g.repriceMax(cut)
	}
}

// Spare returns the part of an action's cost that the last Cut left unshared: a
// plan with that action costs at least the shares plus this. It is
// task.Infinite for an action that cannot run.
func (g *Graph) Spare(a int32) int64 {
	if g.actions[a].supporter == none {
		return task.Infinite
	}
	return g.actions[a].cost
}

// cutBefore returns the actions that lead into the zone from which the goal
// test is free. Unlike the original it does not check that each can be reached
// without crossing the zone: the cut may be larger, but finding it takes time
// in the size of the zone rather than of the task.
func (g *Graph) cutBefore(goal int32) []int32 {
	g.unmark()
	g.testMark[goal] = g.stamp
	zone, entries := g.stack[:0], g.entries[:0]
	zone = append(zone, goal)
	steps := 0
	for i := 0; i < len(zone); i++ {
		achievers := g.achievers.At(zone[i])
		steps += 1 + len(achievers)
		for _, achiever := range achievers {
			switch a := &g.actions[achiever]; {
			case a.supporter == none || g.testMark[a.supporter] == g.stamp || a.cost >= task.Infinite:
				continue
			case a.cost == 0:
				g.testMark[a.supporter] = g.stamp
				zone = append(zone, a.supporter)
			case g.actionMark[achiever] != g.stamp:
				g.actionMark[achiever] = g.stamp
				entries = append(entries, achiever)
			}
		}
	}
	cut := entries[:0]
	for _, a := range entries {
		if g.testMark[g.actions[a].supporter] != g.stamp {
			cut = append(cut, a)
		}
	}
	g.stack, g.entries = zone, entries
	g.meter.Spend(4 * steps)
	return cut
}

package symmetry

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// A Group holds symmetries of a task. It is not safe for concurrent use.
type Group struct {
	meter     *work.Meter
	exchanges []exchange
	// rank orders the values of each variable, alike in the variables that can be exchanged.
	rank    [][]int32
	scratch []int32
}

// An exchange is a symmetry, as the variables that it changes, in the order in which states are compared.
type exchange []move

// A move gives one variable what another had, with each value turned into another.
type move struct {
	to, from int32
	values   []int32
}

func newGroup(g *graph, images [][]int32, orbits task.UnionFind) *Group {
	if len(images) == 0 {
		return nil
	}
	vars := g.task.Vars
	group := &Group{meter: g.meter, rank: make([][]int32, len(vars)), scratch: make([]int32, len(vars))}
	orbitOf := func(v int32) int32 { return orbits.Find(g.facts() + v) }
	sizes := map[int32]int{}
	for v := range int32(len(vars)) {
		sizes[orbitOf(v)]++
		group.rank[v] = g.rankValues(v, orbits)
	}
	for _, image := range images {
		e := g.exchangeOf(image)
		// The objects of which there are most are sorted first.
		slices.SortFunc(e, func(a, b move) int {
			return cmp.Or(cmp.Compare(sizes[orbitOf(b.to)], sizes[orbitOf(a.to)]), cmp.Compare(orbitOf(a.to), orbitOf(b.to)), cmp.Compare(a.to, b.to))
		})
		group.exchanges = append(group.exchanges, e)
		g.meter.Spend(2 * len(image))
	}
	return group
}

func (g *graph) rankValues(v int32, orbits task.UnionFind) []int32 {
	values := g.byLevel[v]
	if values == nil {
		for value := range g.task.Vars[v].Size {
			values = append(values, value)
		}
		slices.SortStableFunc(values, func(a, b int32) int { return cmp.Compare(orbits.Find(g.first[v]+a), orbits.Find(g.first[v]+b)) })
	}
	rank := make([]int32, len(values))
	for i, value := range values {
		rank[value] = int32(i)
	}
	return rank
}

func (g *graph) exchangeOf(image []int32) (e exchange) {
	for v := range int32(len(g.task.Vars)) {
		m := move{from: v, to: image[g.facts()+v] - g.facts(), values: make([]int32, g.task.Vars[v].Size)}
		moves := m.to != v
		if g.task.Vars[v].Counter != nil {
			for i, value := range g.byLevel[v] {
				m.values[value] = g.byLevel[m.to][i]
			}
		} else {
			for value := range int32(len(m.values)) {
				m.values[value] = image[g.first[v]+value] - g.first[m.to]
				moves = moves || m.values[value] != value
			}
		}
		if moves {
			e = append(e, m)
		}
	}
	return e
}

// Normalize turns a state into the one that stands for it, by making each exchange that gives an earlier state until
// none does. Most states that are alike end as the same one.
func (g *Group) Normalize(state []int32) {
	work := 0
	for i, idle := 0, 0; idle < len(g.exchanges); i, idle = (i+1)%len(g.exchanges), idle+1 {
		// After an exchange the one before may apply, as in an insertion sort.
		for j := i; j >= 0; j-- {
			e := g.exchanges[j]
			lowers, compared := g.lowers(e, state)
			if work += 2 + compared; !lowers {
				break
			}
			for k, m := range e {
				g.scratch[k] = m.values[state[m.from]]
			}
			for k, m := range e {
				state[m.to] = g.scratch[k]
			}
			idle, work = -1, work+2*len(e)
		}
	}
	g.meter.Spend(2 * work)
}

func (g *Group) lowers(e exchange, state []int32) (_ bool, compared int) {
	for i, m := range e {
		if now, then := state[m.to], m.values[state[m.from]]; now != then {
			return g.rank[m.to][then] < g.rank[m.to][now], i
		}
	}
	return false, len(e)
}

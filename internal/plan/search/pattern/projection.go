package pattern

import (
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// projection is a task as the variables of a pattern see it. It has only the
// states that can be reached, numbered from 0 for the start.
type projection struct {
	vars    []int32
	strides []int32 // a state's rank is the sum of its values times these
	ids     []int32 // by rank; none for a dead end, and where nothing leads

	labels, actions int
	members         task.Index // by label
	idles           []bool     // by label: it may leave a state as it is

	states int
	goals  []int32
	into   []int32 // the arcs that end in state s are arcs[into[s]:into[s+1]]
	arcs   []arc

	// Under the full costs: the distance of each state, the first step of a
	// cheapest way from it, and what those distances take from each label.
	distances []int64
	steps     []arc
	wants     []int64

	stolen float64 // how much of that other projections want too
	uses   int     // by partitions
	trials int     // in partitions, since it was last of use
}

// arc is a label and the state at its other end.
type arc struct{ state, label int32 }

func (p *projection) id(state []int32) int32 { return p.ids[p.rank(state)] }

func (p *projection) rank(state []int32) (rank int32) {
	for i, v := range p.vars {
		rank += state[v] * p.strides[i]
	}
	return rank
}

// weight is the measure of p that time and memory grow with.
func (p *projection) weight() int { return len(p.arcs) + 2*p.states }

func (p *projection) bytes() int { return 4*len(p.ids) + 8*len(p.arcs) + 20*p.states + 16*p.actions }

// project returns the projection on vars, or nil if it has over maxArcs arcs.
func (l *Learner) project(vars []int32, maxArcs int) *projection {
	p := &projection{vars: vars, strides: make([]int32, len(vars))}
	ranks := int32(1)
	for i, v := range vars {
		l.place[v], p.strides[i] = int32(i), ranks
		ranks *= l.task.Vars[v].Size
	}
	l.label(p)
	l.goal = l.clauses(l.goal[:0], vars, int32(len(l.task.Actions)))
	for _, v := range vars {
		l.place[v] = none
	}
	p.ids, p.idles = slices.Repeat([]int32{unseen}, int(ranks)), make([]bool, p.labels)
	l.meter.Spend(1500 + len(p.ids))
	if !l.explore(p, maxArcs) {
		return nil
	}
	l.reverse(p)
	l.solve(p)
	for rank, id := range p.ids {
		if id < 0 || p.distances[id] == task.Infinite {
			p.ids[rank] = none
		}
	}
	return p
}

// unseen marks a rank while its projection is being explored.
const unseen = -2

// explore numbers the states breadth first. It leaves the arcs in l.arcs, and in
// l.ends where those that leave each state end.
func (l *Learner) explore(p *projection, maxArcs int) bool {
	words, width := p.labels/64+1, len(p.vars)
	admitted := l.admissions(p, words)
	enabled, values := resized(&l.enabled, words), resized(&l.values, width)
	ranks, arcs, ends := l.ranks[:0], l.arcs[:0], l.ends[:0]
	ranks = append(ranks, p.rank(l.task.Start))
	p.ids[ranks[0]] = 0

	for id := 0; id < len(ranks) && len(arcs) <= maxArcs; id++ {
		rank, sets, isGoal := ranks[id], admitted, true
		l.unrank(p, rank, values)
		for i, val := range values {
			size := l.task.Vars[p.vars[i]].Size
			isGoal = isGoal && l.allows(&l.goal[i], size, val)
			for w, word := range sets[int(val)*words:][:words] {
				if i > 0 {
					word &= enabled[w]
				}
				enabled[w] = word
			}
			sets = sets[int(size)*words:]
		}
		if isGoal {
			p.goals = append(p.goals, int32(id))
		}
		for w, word := range enabled {
			for ; word != 0; word &= word - 1 {
				label := w<<6 + bits.TrailingZeros64(word)
				next := rank + shift(l.table[label*width:][:width], values, p.strides)
				if p.ids[next] == unseen {
					p.ids[next], ranks = int32(len(ranks)), append(ranks, next)
				}
				if next == rank {
					p.idles[label] = true
				} else {
					arcs = append(arcs, arc{p.ids[next], int32(label)})
				}
			}
		}
		ends = append(ends, int32(len(arcs)))
	}
	p.states, l.ranks, l.arcs, l.ends = len(ranks), ranks, arcs, ends
	l.meter.Spend(len(ends)*width*(10+words) + len(arcs)*(10+2*width))
	return len(arcs) <= maxArcs
}

func (l *Learner) unrank(p *projection, rank int32, values []int32) {
	for i, v := range p.vars {
		size := l.task.Vars[v].Size
		rank, values[i] = rank/size, rank%size
	}
}

// shift returns what a label adds to the rank of the state with these values.
func shift(label []clause, values, strides []int32) (by int32) {
	for i := range label {
		if c := &label[i]; c.val != none {
			by += (c.val - values[i]) * strides[i]
		} else if c.sum != nil {
			by += (c.sum.To[values[i]] - values[i]) * strides[i]
		}
	}
	return by
}

// reverse files the explored arcs under the states in which they end.
func (l *Learner) reverse(p *projection) {
	into := make([]int32, p.states+2)
	for _, a := range l.arcs {
		into[a.state+2]++
	}
	for i := 2; i < len(into); i++ {
		into[i] += into[i-1]
	}
	p.into, p.arcs = into, make([]arc, len(l.arcs))
	from := int32(0)
	for source, end := range l.ends {
		for _, a := range l.arcs[from:end] {
			p.arcs[into[a.state+1]] = arc{int32(source), a.label}
			into[a.state+1]++
		}
		from = end
	}
	l.meter.Spend(8 * len(p.arcs))
}

package pattern

import (
	"encoding/binary"
	"slices"
)

// maxRanks bounds the product of the sizes of a pattern's variables.
const maxRanks = 1 << 22

// refine grows a pattern from one goal variable. It follows the projection's
// plan from state in the real task, and adds a variable that the plan trips
// over, until there is none or the projection would weigh more than maxWeight.
// If merge is set, goals that the plan leaves unmet count too.
func (l *Learner) refine(goal int32, state []int32, maxWeight int, merge bool) {
	p := l.obtain([]int32{goal}, maxRanks)
	for p != nil && p.id(state) != none && !l.meter.Halted() {
		flaws := l.flaws(p, state, maxWeight, merge)
		if len(flaws) == 0 {
			return
		}
		v := flaws[l.random.IntN(len(flaws))]
		at, _ := slices.BinarySearch(p.vars, v)
		p = l.obtain(slices.Insert(slices.Clip(p.vars), at, v), 4*maxWeight)
	}
}

// obtain returns the projection on vars from the pool, to which it adds it if
// need be, or nil if it is too large.
func (l *Learner) obtain(vars []int32, maxArcs int) *projection {
	p, ok := l.known[string(l.nameOf(vars))]
	if ok || len(l.pool) == maxPool {
		return p
	}
	p = l.project(vars, min(maxArcs, int(min(l.meter.Room()/128, maxRanks))))
	if p != nil {
		l.known[string(l.name)], l.pool = p, append(l.pool, p)
		l.meter.Hold(p.bytes())
		l.Unsolvable = l.Unsolvable || p.id(l.task.Start) == none
	}
	return p
}

func (l *Learner) nameOf(vars []int32) []byte {
	l.name = l.name[:0]
	for _, v := range vars {
		l.name = binary.AppendUvarint(l.name, uint64(v))
	}
	return l.name
}

// flaws returns the variables, of those that p has room for, on which its plan
// from state first fails. They are valid until the next call.
func (l *Learner) flaws(p *projection, from []int32, maxWeight int, merge bool) []int32 {
	t, state := l.task, resized(&l.state, len(from))
	copy(state, from)
	room := min(maxWeight/p.weight(), int(min(l.meter.Room()/64, maxRanks))/len(p.ids))
	failures := func(out, tests []int32) []int32 {
		l.meter.Spend(10 + 3*len(tests))
		for _, i := range tests {
			test := &t.Tests[i]
			if v := t.Vars[test.Var]; int(v.Size) <= room && tabulates(v) &&
				!test.Passes(state[test.Var]) && !slices.Contains(p.vars, test.Var) {
				out = append(out, test.Var)
			}
		}
		return out
	}

	l.meter.Spend(100 + len(state)/4)
	for step := p.steps[p.id(state)]; step.label != none; step = p.steps[step.state] {
		members, cheapest := p.members.At(step.label), int64(maxCost)
		for _, a := range members {
			cheapest = min(cheapest, l.costs[a])
		}
		// Any of the cheapest members would do: take the flaws of those nearest to running.
		flaws, fewest, nearest := l.flawed[:0], len(t.Vars)+1, members[0]
		for _, a := range members {
			if l.costs[a] != cheapest || fewest == 0 {
				continue
			}
			before := len(flaws)
			flaws = failures(flaws, t.Actions[a].Needs)
			if n := len(flaws) - before; n < fewest {
				flaws, fewest, nearest = append(flaws[:0], flaws[before:]...), n, a
			} else if n > fewest {
				flaws = flaws[:before]
			}
		}
		l.flawed = flaws
		if fewest > 0 {
			return flaws
		}
		for _, e := range t.Actions[nearest].Effects {
			if tabulates(t.Vars[e.Var]) {
				state[e.Var] = e.After(state[e.Var])
			}
		}
	}
	if !merge {
		return nil
	}
	l.flawed = failures(l.flawed[:0], t.Goal)
	return l.flawed
}

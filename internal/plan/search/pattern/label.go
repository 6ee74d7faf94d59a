package pattern

import (
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// A label is the actions that look alike in a projection. It has a clause for
// each variable of the pattern.

// clause is what an action needs of one variable, and does to it.
type clause struct {
	values uint64 // those allowed, if the variable has at most 64
	test   int32  // otherwise the test on it, or none
	val    int32  // the literal that is written, or none
	sum    *task.Map
}

const none = -1

// clauses appends a clause for each variable of the pattern that l.place holds.
// The index after the last action's means the goal.
func (l *Learner) clauses(out []clause, vars []int32, action int32) []clause {
	t, from := l.task, len(out)
	for _, v := range vars {
		c := clause{test: none, val: none}
		if size := t.Vars[v].Size; size <= 64 {
			c.values = l.pairs.Values(action, v) & (1<<size - 1)
		}
		out = append(out, c)
	}
	needs, effects := t.Goal, []task.Effect(nil)
	if int(action) < len(t.Actions) {
		needs, effects = t.Actions[action].Needs, t.Actions[action].Effects
	}
	own := out[from:]
	for _, i := range needs {
		v := t.Tests[i].Var
		if l.place[v] == none {
			continue
		}
		if t.Vars[v].Size <= 64 {
			own[l.place[v]].values &= l.passing[i]
		} else {
			own[l.place[v]].test = i
		}
	}
	for _, e := range effects {
		if at := l.place[e.Var]; at != none && e.Map != nil {
			own[at].sum = e.Map
		} else if at != none {
			own[at].val = e.Val
		}
	}
	l.meter.Spend(8*len(vars) + 2*len(needs) + len(effects))
	return out
}

// allows reports whether a variable of the given size may have the value val.
func (l *Learner) allows(c *clause, size, val int32) bool {
	if size <= 64 {
		return c.values>>val&1 != 0
	}
	return c.test == none || l.task.Tests[c.test].Passes(val)
}

// label groups the actions that change the pattern. It leaves the clauses of the
// labels in l.table.
func (l *Learner) label(p *projection) {
	l.actions = l.actions[:0]
	for _, v := range p.vars {
		for _, a := range l.writers.At(v) {
			if l.labelOf[a] == none && l.pairs.Possible(a) {
				l.labelOf[a], l.actions = 0, append(l.actions, a)
			}
		}
	}
	width, shift := len(p.vars), 63-bits.Len(uint(len(l.actions)))
	slots := resized(&l.slots, 1<<(64-shift))
	clear(slots)
	l.table = l.table[:0]
	for _, a := range l.actions {
		l.table = l.clauses(l.table, p.vars, a)
		own := l.table[p.labels*width:]
		var hash uint64
		for _, c := range own {
			hash = (hash ^ hash>>31 ^ c.values + uint64(c.val)<<40 + uint64(c.test)<<20) * 0x9e3779b97f4a7c15
		}
		i := int(hash >> shift)
		for slots[i] != 0 && !slices.Equal(own, l.table[int(slots[i]-1)*width:][:width]) {
			i = (i + 1) & (len(slots) - 1)
		}
		if slots[i] == 0 {
			p.labels++
			slots[i] = int32(p.labels)
		}
		l.labelOf[a], l.table = slots[i]-1, l.table[:p.labels*width]
	}
	p.members = task.NewIndex(p.labels, func(add func(key, item int32)) {
		for _, a := range l.actions {
			add(l.labelOf[a], a)
		}
	})
	for _, a := range l.actions {
		l.labelOf[a] = none
	}
	p.actions = len(l.actions)
	l.meter.Spend(25 * p.actions)
}

// admissions returns a set of labels, of the given number of words, for each
// value of each variable in turn: those whose clause allows that value.
func (l *Learner) admissions(p *projection, words int) []uint64 {
	var values int
	for _, v := range p.vars {
		values += int(l.task.Vars[v].Size)
	}
	all := resized(&l.admitted, values*words)
	clear(all)
	sets, steps := all, len(all)
	for i, v := range p.vars {
		size := l.task.Vars[v].Size
		for label := range p.labels {
			admit := func(val int) {
				sets[val*words+label>>6] |= 1 << (label & 63)
				steps++
			}
			switch c := &l.table[label*len(p.vars)+i]; {
			case size <= 64:
				for rest := c.values; rest != 0; rest &= rest - 1 {
					admit(bits.TrailingZeros64(rest))
				}
			case c.test != none && l.task.Tests[c.test].Set == nil:
				admit(int(l.task.Tests[c.test].Val))
			default:
				for val := range size {
					if l.allows(c, size, val) {
						admit(int(val))
					}
				}
			}
		}
		sets = sets[int(size)*words:]
	}
	l.meter.Spend(2 * steps)
	return all
}

// resized returns the buffer with n elements of any content.
func resized[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

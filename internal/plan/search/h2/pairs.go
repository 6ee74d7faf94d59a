// Package h2 finds pairs of facts that never hold together, by the h²
// reachability analysis of Haslum and Geffner (2000).
package h2

import (
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// maxWords bounds the tables, which are quadratic in the size of the task.
const maxWords = 1 << 20

// Pairs says which facts may hold together in a state that can be reached from
// the start. It knows nothing about counters.
type Pairs struct {
	task  *task.Task
	first []int32 // the first fact of each variable; a counter has none
	words int

	reached  facts
	together facts // a row for each fact
	before   facts // a row for each action, and one for the goal
	possible []bool
	union    facts
}

// facts is a set of facts, or several in a row.
type facts []uint64

func (f facts) has(fact int32) bool { return f[fact>>6]>>(fact&63)&1 != 0 }
func (f facts) add(fact int32)      { f[fact>>6] |= 1 << (fact & 63) }

func (f facts) removeRange(from, to int32) {
	for from < to {
		n := min(to-from, 64-from&63)
		f[from>>6] &^= (1<<n - 1) << (from & 63)
		from += n
	}
}

// Find analyses t. It returns nil if t is too large, or if the meter reaches
// limit first.
func Find(t *task.Task, meter *work.Meter, limit int64) *Pairs {
	p := &Pairs{task: t, first: make([]int32, len(t.Vars)+1), possible: make([]bool, len(t.Actions)+1)}
	for v, variable := range t.Vars {
		p.first[v+1] = p.first[v]
		if variable.Plain() {
			p.first[v+1] += variable.Size
		}
	}
	n := int(p.first[len(t.Vars)])
	p.words = n/64 + 1
	size := p.words * (n + len(p.possible))
	if n == 0 || size > maxWords || int64(32*size) > meter.Room() {
		return nil
	}
	p.reached, p.union = make(facts, p.words), make(facts, p.words)
	p.together, p.before = make(facts, n*p.words), make(facts, len(p.possible)*p.words)
	meter.Spend(2 * size)
	if !p.saturate(meter, limit) {
		return nil
	}
	meter.Hold(8 * size)
	p.possible[len(t.Actions)] = p.gather(t.Goal, p.row(p.before, int32(len(t.Actions))))
	return p
}

func (p *Pairs) row(table facts, i int32) facts { return table[int(i)*p.words:][:p.words] }

func (p *Pairs) tracks(v int32) bool { return p.first[v] < p.first[v+1] }

// saturate applies actions until none yields a new pair.
func (p *Pairs) saturate(meter *work.Meter, limit int64) bool {
	t := p.task
	for v := range int32(len(t.Vars)) {
		if p.tracks(v) {
			p.reached.add(p.first[v] + t.Start[v])
		}
	}
	for v := range int32(len(t.Vars)) {
		if p.tracks(v) {
			copy(p.row(p.together, p.first[v]+t.Start[v]), p.reached)
		}
	}
	after := make(facts, p.words)
	for grown := true; grown; {
		grown = false
		for i := range int32(len(t.Actions)) {
			if i%256 == 0 && !meter.Before(limit) {
				return false
			}
			a := &t.Actions[i]
			meter.Spend((4 + p.words) * (2 + len(a.Needs)))
			known := p.possible[i]
			if !p.gather(a.Needs, after) || known && slices.Equal(after, p.row(p.before, i)) {
				continue
			}
			p.possible[i] = true
			copy(p.row(p.before, i), after)
			grown = p.apply(a, after, meter) || grown
		}
	}
	return true
}

// gather sets out to the facts that may hold where the tests pass, and reports
// whether there may be such a state.
func (p *Pairs) gather(tests []int32, out facts) bool {
	copy(out, p.reached)
	for _, i := range tests {
		test := &p.task.Tests[i]
		if !p.tracks(test.Var) {
			continue
		}
		with, some := p.union, false
		if fact := p.first[test.Var] + test.Val; test.Set == nil {
			with, some = p.row(p.together, fact), out.has(fact)
		} else {
			clear(with)
			for val, passes := range test.Set.Has {
				if fact := p.first[test.Var] + int32(val); passes && out.has(fact) {
					some = true
					for w, word := range p.row(p.together, fact) {
						with[w] |= word
					}
				}
			}
		}
		if !some {
			return false
		}
		for w, word := range with {
			out[w] &= word
		}
	}
	return true
}

// apply pairs the effects of a with each other and with what else may hold
// before it, and reports whether any pair is new.
func (p *Pairs) apply(a *task.Action, state facts, meter *work.Meter) (grown bool) {
	for _, e := range a.Effects {
		if p.tracks(e.Var) {
			state.removeRange(p.first[e.Var], p.first[e.Var+1])
			state.add(p.first[e.Var] + e.Val)
		}
	}
	for _, e := range a.Effects {
		if !p.tracks(e.Var) {
			continue
		}
		fact := p.first[e.Var] + e.Val
		p.reached.add(fact)
		row := p.row(p.together, fact)
		meter.Spend(8 + p.words)
		for w, word := range state {
			fresh := word &^ row[w]
			row[w] |= word
			for ; fresh != 0; fresh &= fresh - 1 {
				p.row(p.together, int32(w<<6+bits.TrailingZeros64(fresh))).add(fact)
				grown = true
				meter.Spend(3)
			}
		}
	}
	return grown
}

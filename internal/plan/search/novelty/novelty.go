// Package novelty tells how new a state is among those that a search has seen (Lipovetzky and Geffner, 2017). To prefer
// new ones gets a search off a plateau, where estimates tell no state from another.
package novelty

import (
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// maxWords bounds the tables of pairs of all classes together. The classes past it look at single facts only.
const maxWords = 1 << 22

// The widths: how many facts it takes to tell a state from all before it.
const (
	NewFact = 1 + iota
	NewPair
	NothingNew
)

// Tables holds the facts, and the pairs of them, that have been seen in each class of states.
type Tables struct {
	meter   *work.Meter
	first   []int32
	words   int
	classes map[int]*class
	room    int
	facts   []int32
	bits    []uint64
}

type class struct {
	facts []uint64
	pairs []uint64 // a row for each fact, or none
}

// New returns tables that have seen nothing.
func New(t *task.Task, meter *work.Meter) *Tables {
	first := t.Facts()
	words := int(first[len(t.Vars)])/64 + 1
	return &Tables{meter: meter, first: first, words: words, classes: map[int]*class{}, room: maxWords, bits: make([]uint64, words)}
}

// See records a state in a class, and returns its width there.
func (n *Tables) See(key int, state []int32) (width int) {
	c := n.classes[key]
	if c == nil {
		c = &class{facts: make([]uint64, n.words)}
		if size := 64 * n.words * n.words; size <= n.room && int64(64*size) < n.meter.Room() {
			c.pairs, n.room = make([]uint64, size), n.room-size
			n.meter.Hold(8 * size)
			n.meter.Spend(size)
		}
		n.classes[key] = c
	}
	clear(n.bits)
	n.facts = n.facts[:0]
	for v, value := range state {
		fact := min(n.first[v]+value, n.first[v+1]-1) // the values of an open counter that are not listed count as one
		n.bits[fact>>6] |= 1 << (fact & 63)
		n.facts = append(n.facts, fact)
	}
	n.meter.Spend(2 * len(state))
	width = NothingNew
	if c.pairs != nil {
		n.meter.Spend(len(state) * (2 + n.words/2))
		for _, fact := range n.facts {
			if merge(c.pairs[int(fact)*n.words:], n.bits) {
				width = NewPair
			}
		}
	}
	if merge(c.facts, n.bits) {
		width = NewFact
	}
	return width
}

// merge adds bits to a row, and reports whether any is new there.
func merge(row, bits []uint64) bool {
	var fresh uint64
	row = row[:len(bits)]
	for w, word := range bits {
		fresh |= word &^ row[w]
		row[w] |= word
	}
	return fresh != 0
}

package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// pageBits sets the nodes in a page. Pages are never copied once full, so a big
// search needs no more memory while it grows than afterwards.
const pageBits = 12

// store holds the nodes of a search, and finds them by state. A node is a row of
// words: its cost, its parent and action, its state, and any extra words.
type store struct {
	meter         *work.Meter
	words, stride int
	pages         [][]uint64
	count         int32

	// slots is an open-addressed table of hash<<32 | node+1.
	slots  []uint64
	filled int
}

// node is one row of a store.
type node []uint64

const (
	nodeHeader = 2
	noNode     = -1
	// deadEnd is the cost of a node that leads nowhere. No path beats it.
	deadEnd = -1
)

func (n node) cost() int64     { return int64(n[0]) }
func (n node) setCost(g int64) { n[0] = uint64(g) }
func (n node) parent() int32   { return int32(n[1] >> 32) }
func (n node) action() int32   { return int32(n[1]) }

func (n node) setPath(g int64, parent, action int32) {
	n[0], n[1] = uint64(g), uint64(uint32(parent))<<32|uint64(uint32(action))
}

func newStore(words, extra int, meter *work.Meter) *store {
	return &store{meter: meter, words: words, stride: nodeHeader + words + extra, slots: make([]uint64, 32)}
}

func (s *store) at(id int32) node {
	from := int(id&(1<<pageBits-1)) * s.stride
	return s.pages[id>>pageBits][from : from+s.stride]
}

func (s *store) state(n node) []uint64 { return n[nodeHeader : nodeHeader+s.words] }
func (s *store) extra(n node) []uint64 { return n[nodeHeader+s.words:] }

// intern returns the first node with the given state, which it adds if need be.
func (s *store) intern(state []uint64) (id int32, added bool) {
	var h uint64
	for _, word := range state {
		h = (h ^ word) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	h = h * 0xd6e8feb86659fd93 >> 32
	mask := uint64(len(s.slots) - 1)
	i := h & mask
	for ; s.slots[i] != 0; i = (i + 1) & mask {
		if id := int32(s.slots[i]) - 1; s.slots[i]>>32 == h && slices.Equal(s.state(s.at(id)), state) {
			return id, false
		}
	}
	id = s.add(state)
	s.slots[i] = h<<32 | uint64(id+1)
	s.filled++
	if 4*s.filled > 3*len(s.slots) {
		s.grow()
	}
	return id, true
}

// add appends a node that intern does not find. It invalidates nodes that at
// has returned, but not their ids.
func (s *store) add(state []uint64) int32 {
	id := s.count
	s.count++
	if id == 0 {
		s.pages = append(s.pages, make([]uint64, 0, 16*s.stride))
	} else if id&(1<<pageBits-1) == 0 {
		s.pages = append(s.pages, make([]uint64, 0, s.stride<<pageBits))
	}
	page := &s.pages[id>>pageBits]
	if len(*page) == cap(*page) {
		*page = append(make([]uint64, 0, 4*cap(*page)), *page...)
	}
	*page = (*page)[:len(*page)+s.stride]
	copy(s.state(s.at(id)), state)
	s.meter.Hold(8 * s.stride)
	return id
}

func (s *store) grow() {
	old := s.slots
	s.slots = make([]uint64, 2*len(old))
	s.meter.Hold(8 * len(old))
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for s.slots[i] != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}

// path returns the actions that lead to a node.
func (s *store) path(id int32) []int32 {
	var actions []int32
	for n := s.at(id); n.parent() != noNode; n = s.at(n.parent()) {
		actions = append(actions, n.action())
	}
	slices.Reverse(actions)
	return actions
}

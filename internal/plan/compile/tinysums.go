package compile

import (
	"math"
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/value"
)

// A sum is a key of a tiny task that actions add to. Its values are numbered as the search meets them.
type sum struct {
	key    int32
	tests  uint64
	values []value.Value
	// passing holds the tests that each value passes.
	passing []uint64
	// after holds, by value and then by action, one more than the value that follows, or 0 if that is not known yet.
	after []uint8
}

// sumOf returns the sum of a key, which it adds if need be.
func (t *Tiny) sumOf(k int32, start value.Value) *sum {
	if i := slices.IndexFunc(t.sums, func(s sum) bool { return s.key == k }); i >= 0 {
		return &t.sums[i]
	}
	t.sums = slices.Grow(t.sums, 1)[:len(t.sums)+1]
	s := &t.sums[len(t.sums)-1]
	*s = sum{key: k, values: append(s.values[:0], start), passing: s.passing[:0], after: s.after[:0]}
	return s
}

// startSums reports false if there are too many.
func (t *Tiny) startSums() bool {
	for i := range t.sums {
		t.describeLast(&t.sums[i])
		t.Adder = t
	}
	return len(t.sums) <= search.TinySums
}

// describeLast fills in the tables of a sum for its latest value.
func (t *Tiny) describeLast(s *sum) {
	var passing uint64
	for rest := s.tests; rest != 0; rest &= rest - 1 {
		if t.conditions[bits.TrailingZeros64(rest)].Holds(s.values[len(s.values)-1]) {
			passing |= rest & -rest
		}
	}
	known := len(s.after)
	s.passing, s.after = append(s.passing, passing), slices.Grow(s.after, len(t.Actions))[:known+len(t.Actions)]
	clear(s.after[known:])
}

// Add makes t a [search.Adder].
func (t *Tiny) Add(state search.TinyState, action int32, tests uint64) (_ search.TinyState, ok bool) {
	for i := range t.sums {
		s := &t.sums[i]
		if s.tests&tests&t.Actions[action].Sums == 0 {
			continue
		}
		from := int(state.Sums >> (8 * i) & math.MaxUint8)
		at := from*len(t.Actions) + int(action)
		if s.after[at] == 0 {
			to := t.valueAfter(s, from, action)
			if to >= math.MaxUint8 {
				return state, false
			}
			s.after[at] = uint8(to + 1)
		}
		to := s.after[at] - 1
		state.Sums ^= uint64(uint8(from)^to) << (8 * i)
		state.Tests = state.Tests&^s.tests | s.passing[to]&tests
	}
	return state, true
}

func (t *Tiny) valueAfter(s *sum, from int, action int32) int {
	effects := t.domain.Actions[action].Effects
	e := effects[slices.IndexFunc(effects, func(e Effect) bool { return e.Key == s.key })]
	v := t.domain.Keys[s.key].after(e, s.values[from])
	if to := slices.IndexFunc(s.values, func(known value.Value) bool { return known.Num == v.Num && known == v }); to >= 0 {
		return to
	}
	s.values = append(s.values, v)
	t.describeLast(s)
	return len(s.values) - 1
}

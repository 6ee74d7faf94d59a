package search

import (
	"math/bits"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// space packs the states of a task into words, and finds their successors.
type space struct {
	task   *task.Task
	words  int
	fields []field // by variable
	rules  []rule  // by action
	goal   rule

	// Each action is listed under the one fact that it needs which is least
	// likely to hold, or in unlisted if it needs no single value.
	first    []int32
	watchers task.Index
	unlisted []int32
}

// field is the place of a variable in a packed state.
type field struct {
	word  int32
	shift uint8
	mask  uint64
}

// wordMask is some of the bits of one word.
type wordMask struct {
	word       int32
	mask, bits uint64
}

// rule is an action in packed form, as far as it can be packed.
type rule struct {
	needs, writes []wordMask
	tests         []int32
	maps          []task.Effect
}

func newSpace(t *task.Task) *space {
	s := &space{task: t, words: 1, fields: make([]field, len(t.Vars)), rules: make([]rule, len(t.Actions)), first: t.Facts()}
	used := 0
	for i, v := range t.Vars {
		width := bits.Len32(uint32(v.Size - 1))
		if v.Open() {
			width = 31
		}
		if used+width > 64 {
			s.words, used = s.words+1, 0
		}
		s.fields[i] = field{int32(s.words - 1), uint8(used & 63), 1<<width - 1}
		used += width
	}

	slab := make([]wordMask, 0, 2*len(t.Actions)+s.words)
	watched := make([]int32, len(t.Actions))
	for i := range t.Actions {
		s.rules[i], slab = s.newRule(&t.Actions[i], slab)
		watched[i] = s.rarestFact(t.Actions[i].Needs)
		if watched[i] < 0 {
			s.unlisted = append(s.unlisted, int32(i))
		}
	}
	s.goal, _ = s.newRule(&task.Action{Needs: t.Goal}, slab)
	s.watchers = task.NewIndex(int(s.first[len(t.Vars)]), func(add func(key, item int32)) {
		for a, fact := range watched {
			if fact >= 0 {
				add(fact, int32(a))
			}
		}
	})
	return s
}

// newRule packs a into the free end of slab, which it returns.
func (s *space) newRule(a *task.Action, slab []wordMask) (rule, []wordMask) {
	var r rule
	from := len(slab)
	put := func(v, val int32) {
		f := s.fields[v]
		if len(slab) == from || slab[len(slab)-1].word != f.word {
			slab = append(slab, wordMask{word: f.word})
		}
		slab[len(slab)-1].mask |= f.mask << f.shift
		slab[len(slab)-1].bits |= uint64(val) << f.shift
	}
	for _, i := range a.Needs {
		if test := s.task.Tests[i]; test.Set == nil {
			put(test.Var, test.Val)
		} else {
			r.tests = append(r.tests, i)
		}
	}
	r.needs, from = slab[from:], len(slab)
	for _, e := range a.Effects {
		if e.Map == nil {
			put(e.Var, e.Val)
		} else {
			r.maps = append(r.maps, e)
		}
	}
	r.writes = slab[from:]
	return r, slab
}

func (s *space) rarestFact(needs []int32) int32 {
	fact, rarity := int32(-1), int32(0)
	for _, i := range needs {
		test := s.task.Tests[i]
		r := 2 * s.task.Vars[test.Var].Size
		if test.Val != s.task.Start[test.Var] {
			r++
		}
		if test.Set == nil && r > rarity {
			fact, rarity = s.first[test.Var]+test.Val, r
		}
	}
	return fact
}

func (s *space) pack(values []int32, packed []uint64) {
	clear(packed)
	for v, f := range s.fields {
		packed[f.word] |= uint64(values[v]) << f.shift
	}
}

func (s *space) unpack(packed []uint64, values []int32) {
	for v, f := range s.fields {
		values[v] = f.read(packed)
	}
}

func (f field) read(packed []uint64) int32 { return int32(packed[f.word] >> (f.shift & 63) & f.mask) }

// allows reports whether a state meets the needs of r.
func (s *space) allows(r *rule, packed []uint64) bool {
	for _, p := range r.needs {
		if packed[p.word]&p.mask != p.bits {
			return false
		}
	}
	for _, i := range r.tests {
		if test := s.task.Tests[i]; !test.Set.Contains(s.fields[test.Var].read(packed)) {
			return false
		}
	}
	return true
}

// applicable appends to out[:0] the actions that can run in a state, given in
// both forms. It also returns about how many tests that took.
func (s *space) applicable(packed []uint64, values, out []int32) (_ []int32, tried int) {
	out = out[:0]
	try := func(actions []int32) {
		tried += len(actions)
		for _, a := range actions {
			if tried += 4 * len(s.rules[a].tests); s.allows(&s.rules[a], packed) {
				out = append(out, a)
			}
		}
	}
	try(s.unlisted)
	for v, val := range values {
		if fact := s.first[v] + val; fact < s.first[v+1] {
			try(s.watchers.At(fact))
		}
	}
	return out, tried
}

// apply writes to next the state that action a makes of packed.
func (s *space) apply(a int32, packed, next []uint64) {
	if len(packed) == 1 { // too short to be worth a call
		next[0] = packed[0]
	} else {
		copy(next, packed)
	}
	r := &s.rules[a]
	for _, p := range r.writes {
		next[p.word] = next[p.word]&^p.mask | p.bits
	}
	for _, e := range r.maps {
		f := s.fields[e.Var]
		next[f.word] = next[f.word]&^(f.mask<<f.shift) | uint64(e.Map.Of(f.read(packed)))<<f.shift
	}
}

package search

// sampleSize is the number of states that a sampler keeps.
const sampleSize = 64

// sampler keeps states that a search has lately expanded: those for which a
// better estimate would save the most work.
type sampler struct {
	states [][]int32
	newest int
	stride int // one state in this many is kept
	seen   int
	kept   int
}

func (s *sampler) add(state []int32) {
	s.seen++
	if s.seen < s.stride {
		return
	}
	s.seen = 0
	s.kept++
	if s.kept%sampleSize == 0 {
		s.stride += 1 + s.stride/4
	}
	if len(s.states) < sampleSize {
		s.newest, s.states = len(s.states), append(s.states, nil)
	} else {
		s.newest = (s.newest + 1) % sampleSize
	}
	s.states[s.newest] = append(s.states[s.newest][:0], state...)
}

// newestFirst returns the states, which are valid until the next add.
func (s *sampler) newestFirst() [][]int32 {
	states := make([][]int32, len(s.states))
	for i := range states {
		states[i] = s.states[(s.newest-i+len(states))%len(states)]
	}
	return states
}

package relax

import "iter"

// Landmarks are sets of actions of which every plan has at least one, each with
// a share of its members' costs. The shares add up to a lower bound. They are
// stored flat: a share, a length, and that many actions.
type Landmarks []int64

// All yields the share and the actions of each landmark.
func (l Landmarks) All() iter.Seq2[int64, []int64] {
	return func(yield func(int64, []int64) bool) {
		for len(l) > 0 {
			end := 2 + l[1]
			if !yield(l[0], l[2:end]) {
				return
			}
			l = l[end:]
		}
	}
}

func (l Landmarks) with(share int64, actions []int32) Landmarks {
	l = append(l, share, int64(len(actions)))
	for _, a := range actions {
		l = append(l, int64(a))
	}
	return l
}

// After appends to out the landmarks that still stand after action a.
func (l Landmarks) After(a int32, out Landmarks) Landmarks {
next:
	for share, actions := range l.All() {
		for _, member := range actions {
			if member == int64(a) {
				continue next
			}
		}
		out = append(append(out, share, int64(len(actions))), actions...)
	}
	return out
}

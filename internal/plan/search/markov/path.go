package markov

import (
	"container/heap"
	"slices"
)

// Likeliest returns the actions of the most likely way in which the policy leads from a state to the goal, which it can.
func (s *Solution) Likeliest(from int32) (actions []int32) {
	type arrival struct {
		chance       float64
		from, action int32
	}
	best := map[int32]arrival{from: {chance: 1}}
	for open := (ways{{from, 1}}); open[0].state != Goal; {
		at := open[0]
		if heap.Remove(&open, 0); at.chance < best[at.state].chance {
			continue
		}
		for _, o := range s.Outcomes(s.Policy[at.state]) {
			chance := max(at.chance*o.Chance, 1e-300) // a long way must not come to 0
			if chance > best[o.To].chance && s.Success[o.To] > 0 {
				best[o.To] = arrival{chance, at.state, o.Action}
				heap.Push(&open, way{o.To, chance})
			}
		}
	}
	for at := int32(Goal); at != from; at = best[at].from {
		actions = append(actions, best[at].action)
	}
	slices.Reverse(actions)
	return actions
}

type way struct {
	state  int32
	chance float64
}

type ways []way

func (w ways) Len() int           { return len(w) }
func (w ways) Less(i, j int) bool { return w[i].chance > w[j].chance }
func (w ways) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }
func (w *ways) Push(x any)        { *w = append(*w, x.(way)) }
func (w *ways) Pop() any          { *w = (*w)[:len(*w)-1]; return nil }

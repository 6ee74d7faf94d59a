package agenda

import (
	"math/rand/v2"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Search builds and improves the plans of one linked task, which are lists of indexes into its actions.
type Search struct {
	pursuit
	random *rand.Rand

	// urgency holds, for each test of the goal, how early it is to be reached.
	urgency []int32
	builds  int
	pending []int32

	current
	draft    []intent
	floating []int32
}

// New returns a search that spends from a meter.
func New(t *task.Task, meter *work.Meter) *Search {
	s := &Search{
		pursuit: pursuit{walk: newWalk(newGraph(t, meter)), bias: make([]float64, len(t.Actions)), pursued: make([]bool, len(t.Tests))},
		random:  rand.New(rand.NewPCG(1, 2)), urgency: make([]int32, len(t.Tests)),
	}
	s.wanted = make([]want, len(t.Vars))
	return s
}

// shake gives each action a new bias, up to a part of its length.
func (s *Search) shake(part float64) {
	for a := range s.bias {
		s.bias[a] = float64(float64(part*s.random.Float64()) * s.actions[a].length)
	}
	s.meter.Spend(3 * len(s.bias))
}

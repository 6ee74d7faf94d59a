package agenda

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// comparingGoals is the work after which the nearest goal so far will do as the next.
const comparingGoals = 12_000

// Build makes one try at a plan that costs less than bound and has no banned action, and returns nil if that
// fails. Each try differs. A goal that one could not reach comes earlier in the next, and one that was undone comes later (squeaky wheel optimisation).
func (s *Search) Build(bound int64, banned []int32) []int32 {
	s.back(0)
	s.shared = 0
	s.shake([...]float64{0, 1.0 / 64, 1.0 / 4, 1}[min(s.builds/2, 1+s.random.IntN(3))])
	for _, a := range banned {
		s.bias[a] = never
	}
	s.builds++
	if !s.finish(bound-1, s.builds%2 == 0, true) {
		return nil
	}
	return s.plan(make([]int32, 0, len(s.steps)))
}

// finish reaches the goals that do not hold, the nearest first, within a cost. If stepwise, it chooses again after every
// step toward one. If learning, it heeds and changes their urgency.
func (s *Search) finish(limit int64, stepwise, learning bool) bool {
	const rounds = 4
	for round := range rounds + 1 {
		s.pending = slices.DeleteFunc(append(s.pending[:0], s.task.Goal...), s.passes)
		s.meter.Spend(2 * len(s.task.Goal))
		if len(s.pending) == 0 {
			return s.cost <= limit
		}
		if learning {
			s.prioritize(round > 0)
		}
		if round == rounds || !s.reachPending(limit, stepwise, learning) {
			break
		}
	}
	return false
}

// prioritize sorts the pending goals by urgency, which it first lowers if they have been undone.
func (s *Search) prioritize(undone bool) {
	for _, goal := range s.pending {
		if undone {
			s.urgency[goal]--
		}
	}
	if s.builds > 2 {
		s.random.Shuffle(len(s.pending), func(i, j int) { s.pending[i], s.pending[j] = s.pending[j], s.pending[i] })
	}
	slices.SortStableFunc(s.pending, func(a, b int32) int { return cmp.Compare(s.urgency[b], s.urgency[a]) })
	s.meter.Spend(40 * len(s.pending))
}

func (s *Search) reachPending(limit int64, stepwise, learning bool) bool {
	all := true
	for turns := 16 * (1 + len(s.pending)); len(s.pending) > 0; turns-- {
		if s.cost > limit || s.meter.Halted() {
			return false
		}
		i := s.nextGoal(stepwise, learning)
		goal, mark := s.pending[i], len(s.steps)
		s.begin()
		switch {
		case s.passes(goal):
		case stepwise && turns > 0 && s.advance(goal):
			continue
		case s.reach(goal):
		case !learning:
			return false
		default:
			s.back(mark)
			s.urgency[goal] += 1 + s.random.Int32N(2)
			all = false
		}
		s.pending = slices.Delete(s.pending, i, i+1)
	}
	return all
}

// nextGoal returns the place in pending of the most urgent goal, and of those the nearest. A soft goal that would only
// be given up comes last.
func (s *Search) nextGoal(stepwise, learning bool) (next int) {
	nearest, enough := never, s.meter.Spent+comparingGoals
	for i, goal := range s.pending {
		switch {
		case s.passes(goal), len(s.pending) == 1:
			return i
		case s.meter.Spent > enough, learning && s.urgency[goal] < s.urgency[s.pending[0]]:
			return next
		}
		best := s.choose(goal, nil)
		if best.action == none {
			continue
		}
		if stepwise {
			best.length -= s.distance(goal, s.state[s.task.Tests[goal].Var])
		}
		if s.task.Actions[best.action].Closing && s.task.Actions[best.action].Cost > 0 {
			best.length += float64(task.Infinite)
		}
		if best.length < nearest {
			next, nearest = i, best.length
		}
	}
	return next
}

package markov

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// An iteration has settled once no value changes by more than a part of itself. Values within a far greater part of
// each other count as equal.
const settled, equal = 1e-13, 1e-9

// In a loop, a chance below rare may decide the whole value while it hardly changes that of one step. Values are then
// found by elimination, and count as equal only within rarelyEqual.
const rare, rarelyEqual = 1e-5, 1e-13

// slowSweeps is after how many sweeps of an iteration elimination is first tried.
const slowSweeps = 64

// Stop is the choice of a state from which the goal cannot be reached.
const Stop = -1

// A Solution has, for each state, the best choice, with the chance of the goal and the expected cost from there.
type Solution struct {
	*Process
	Policy        []int32
	Success, Cost []float64

	meter *work.Meter
	limit int64
	cost  func(action int32) float64
	into  task.Index
	equal float64
	// order lists the states that can reach the goal, the nearest first.
	order   []int32
	allSafe bool
}

// Solve returns nil if the meter reaches limit first. No cost may be negative.
func (p *Process) Solve(cost func(action int32) float64, meter *work.Meter, limit int64) *Solution {
	s := &Solution{
		Process: p, Policy: slices.Repeat([]int32{Stop}, int(p.states())), Success: make([]float64, p.states()),
		meter: meter, limit: limit, cost: cost, into: p.into(), equal: equal,
	}
	if slices.ContainsFunc(p.all, func(o Outcome) bool { return o.Chance < rare }) {
		s.equal = rarelyEqual
	}
	if !s.maximiseSuccess() || !s.minimiseCost() {
		return nil
	}
	return s
}

// leadToGoal gives each state that can reach the goal by allowed choices one that may lead nearer, and lists those states.
func (s *Solution) leadToGoal(allowed func(choice int32) bool) (order []int32, listed []bool) {
	order, listed = []int32{Goal}, make([]bool, s.states())
	listed[Goal] = true
	for i := 0; i < len(order); i++ { // the list grows
		for _, choice := range s.into.At(order[i]) {
			if state := s.stateOf[choice]; !listed[state] && allowed(choice) {
				order, listed[state], s.Policy[state] = append(order, state), true, choice
			}
		}
	}
	s.meter.Spend(8 * len(s.all))
	return order[1:], listed
}

// maximiseSuccess finds the states that are sure of the goal by the graph alone, and improves the policy of the others.
func (s *Solution) maximiseSuccess() bool {
	hopeful, sure := s.leadToGoal(func(int32) bool { return true })
	s.order = hopeful
	toward := slices.Clone(s.Policy)
	for before, now := -1, len(hopeful); now != before; {
		if !s.meter.Before(s.limit) {
			return false
		}
		var order []int32
		within := sure
		order, sure = s.leadToGoal(func(choice int32) bool {
			return !slices.ContainsFunc(s.Outcomes(choice), func(o Outcome) bool { return !within[o.To] })
		})
		before, now = now, len(order)
	}
	for state, is := range sure {
		if is {
			s.Success[state] = 1
		}
	}
	risky := slices.DeleteFunc(slices.Clone(hopeful), func(state int32) bool { return sure[state] })
	s.Policy = toward
	ok := s.improve(risky, s.Success, nil, func(_ int32, chance, have float64) bool { return chance > have*(1+s.equal) })
	for _, state := range risky {
		s.Success[state] = min(max(s.Success[state], math.SmallestNonzeroFloat64), math.Nextafter(1, 0))
	}
	return ok
}

// improve is policy iteration. It begins with a policy that ends, and changes a choice only for a better one. So it
// never comes to go round a loop that loses nothing, but leads nowhere.
func (s *Solution) improve(states []int32, values []float64, cost func(int32) float64, better func(choice int32, value, have float64) bool) bool {
	for improved := true; improved; {
		if improved = false; !s.evaluate(states, values, cost) {
			return false
		}
		for _, state := range states {
			for choice, end := s.Choices(state); choice < end; choice++ {
				if value, leaves := s.mean(choice, values, cost); leaves && better(choice, value, values[state]) {
					s.Policy[state], values[state], improved = choice, value, true
				}
			}
		}
		s.meter.Spend(6 * len(s.all))
	}
	return true
}

// evaluate updates the values of states under the policy until they settle. Where the changes shrink at a steady rate,
// it adds up all that are to come (Aitken's method). Where that is slow, it takes turns with elimination.
func (s *Solution) evaluate(states []int32, values []float64, cost func(int32) float64) bool {
	if s.equal == rarelyEqual {
		return s.eliminate(states, values, cost, s.limit)
	}
	changes, rate := make([]float64, len(states)), 0.0
	began := s.meter.Spent
	for sweeps, moving := 0, len(states) > 0; moving; sweeps++ {
		if moving = false; !s.meter.Before(s.limit) {
			return false
		}
		if sweeps >= slowSweeps && sweeps&(sweeps-1) == 0 && s.eliminate(states, values, cost, s.meter.Spent+(s.meter.Spent-began)) {
			return true
		}
		var along, before float64
		for i, state := range states {
			value, _ := s.mean(s.Policy[state], values, cost)
			if value < 1e-200 { // on its way to 0, it would never settle
				value = 0
			}
			change := value - values[state]
			along, before = along+float64(change*changes[i]), before+float64(changes[i]*changes[i])
			moving, values[state], changes[i] = moving || math.Abs(change) > settled*value, value, change
			s.meter.Spend(8 + 4*len(s.Outcomes(s.Policy[state])))
		}
		last := rate
		if rate = along / before; moving && 0 < rate && math.Abs(rate-last) < (1-rate)/256 {
			for i, state := range states {
				values[state], changes[i] = values[state]+float64(changes[i]*(rate/(1-rate))), 0
			}
		}
	}
	return true
}

// Safe reports whether a choice loses no chance of the goal.
func (s *Solution) Safe(choice int32) bool {
	have := s.Success[s.stateOf[choice]]
	if have == 1 {
		return !slices.ContainsFunc(s.Outcomes(choice), func(o Outcome) bool { return s.Success[o.To] < 1 })
	}
	chance, leaves := s.mean(choice, s.Success, nil)
	return !leaves || chance >= have*(1-s.equal)
}

// AllSafe reports whether every choice is safe.
func (s *Solution) AllSafe() bool { return s.allSafe }

// Best reports whether a choice is as good as that of the policy.
func (s *Solution) Best(choice int32) bool {
	cost, leaves := s.mean(choice, s.Cost, s.cost)
	return leaves && s.Safe(choice) && cost <= s.Cost[s.stateOf[choice]]*(1+s.equal)
}

// minimiseCost chooses among the safe choices.
func (s *Solution) minimiseCost() bool {
	safe := make([]bool, len(s.stateOf))
	for choice := range safe {
		safe[choice] = s.Safe(int32(choice))
	}
	s.allSafe = !slices.Contains(safe, false)
	order, _ := s.leadToGoal(func(choice int32) bool { return safe[choice] })
	if len(order) < len(s.order) { // the chances have not really settled
		return false
	}
	s.order, s.Cost = order, make([]float64, s.states())
	return s.improve(order, s.Cost, s.cost, func(choice int32, cost, have float64) bool { return safe[choice] && cost < have*(1-s.equal) })
}

// Expect returns the expected sum, from a state, of another cost of the policy's steps. It reports false if the meter
// reaches the limit first.
func (s *Solution) Expect(state int32, cost func(action int32) float64) (float64, bool) {
	values := slices.Clone(s.Cost) // which is most often the same
	ok := s.evaluate(s.order, values, cost)
	return values[state], ok
}

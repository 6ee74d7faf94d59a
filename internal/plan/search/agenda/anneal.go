package agenda

import (
	"math/bits"
	"slices"
)

// trialsPerGrain is how many changes are tried before the grain is chosen again.
const trialsPerGrain = 100

// heat is by about how much of the mean cost of a step a change may be worse at first, and still be kept.
const heat = 0.3

// Improve changes a plan by simulated annealing until the meter has spent limit. It returns the cheapest that it has
// met, or nil if none was cheaper.
func (s *Search) Improve(plan []int32, limit int64) (best []int32) {
	s.Study(plan)
	s.shake(1.0 / 64)
	record, began := s.price, s.meter.Spent
	hottest := heat * float64(s.price) / float64(1+len(plan)) * [...]float64{0.5, 1, 2}[s.random.IntN(3)]
	for trial := 0; s.meter.Before(limit) && len(s.taken) > 0; trial++ {
		now := hottest * (float64(limit-s.meter.Spent) / float64(limit-began))
		if trial%trialsPerGrain == 0 {
			s.chooseGrain()
		} else if len(s.agenda) > 0 {
			s.change(s.price + int64(now*s.exponential()))
		}
		if s.price < record {
			record, best = s.price, append(best[:0], s.taken...)
		}
	}
	return best
}

// exponential returns a number whose distribution is about the exponential one. The logarithm differs between machines.
func (s *Search) exponential() float64 {
	const ln2 = 0.69
	return ln2 * (float64(bits.TrailingZeros64(s.random.Uint64())) + s.random.Float64())
}

// chooseGrain takes the coarsest agenda that gives no worse a plan, and now and then any.
func (s *Search) chooseGrain() {
	for s.grain = grains - 1; ; s.grain-- {
		s.seek(len(s.taken))
		s.adopt()
		s.draft, s.floating = append(s.draft[:0], s.agenda...), s.floating[:0]
		if s.grain == everyStep || len(s.agenda) > 0 && s.try(0, s.price, 0) || s.random.IntN(4) == 0 {
			return
		}
	}
}

// try carries the draft out from a place up to which it is the agenda, and adopts the plan if that is within a cost.
// Between the intents it takes any step toward a floating goal whose detour is within slack.
func (s *Search) try(from int, limit int64, slack float64) bool {
	s.seek(int(s.agenda[from].from))
	for _, it := range s.draft[from:] {
		for _, goal := range s.floating {
			for s.begin(); !s.passes(goal) && s.detour(goal) <= slack && s.advance(goal); {
			}
		}
		if s.carryOut(it); s.cost > limit {
			return false
		}
	}
	if !s.finish(limit, false, false) {
		return false
	}
	s.adopt()
	return true
}

// change tries one random change of the agenda.
func (s *Search) change(limit int64) {
	s.draft, s.floating = append(s.draft[:0], s.agenda...), s.floating[:0]
	s.meter.Spend(100 + len(s.draft))
	i := s.random.IntN(len(s.draft))
	switch kind := s.random.IntN(20); {
	case kind < 7:
		s.try(s.shift(i, 1), limit, 0)
	case kind < 11:
		s.try(s.shift(i, 2+s.random.IntN(1<<s.random.IntN(5))), limit, 0)
	case kind < 13:
		j := s.placeFor(i)
		from, to := min(i, j), max(i+1, j)
		slices.Reverse(s.draft[from:to])
		s.try(from, limit, 0)
	case kind < 14:
		s.draft = slices.Delete(s.draft, i, i+1)
		s.try(i, limit, 0)
	case kind < 19:
		s.reroute(i, limit)
	default:
		s.avoid(limit)
	}
}

// shift moves up to n intents, from the ith, to another place. It returns the first place that has changed.
func (s *Search) shift(i, n int) int {
	end, to := min(i+n, len(s.draft)), s.placeFor(i)
	rotate := func(from, middle, end int) {
		slices.Reverse(s.draft[from:middle])
		slices.Reverse(s.draft[middle:end])
		slices.Reverse(s.draft[from:end])
	}
	if to < i {
		rotate(to, i, end)
		return to
	}
	rotate(i, min(end, max(to-1, i)), to)
	return i
}

// placeFor returns another place for the ith intent, from 0 to the agenda's length. Mostly that is one where the plan
// passes near what it needs.
func (s *Search) placeFor(i int) int {
	it := s.agenda[i]
	v := s.task.Tests[it.test].Var
	from, to := i, i+1
	for from > 0 && s.task.Tests[s.agenda[from-1].test].Var != v {
		from--
	}
	for to < len(s.agenda) && s.task.Tests[s.agenda[to].test].Var != v {
		to++
	}
	s.meter.Spend(to - from)
	place, nearest := from+s.random.IntN(to-from+1), never
	if s.random.IntN(4) == 0 {
		return place
	}
	odds := uint64(1)<<s.random.IntN(3) - 1
	for j := from; j < min(to+1, len(s.agenda)); j++ {
		draw := s.random.Uint64()
		if j == i || j == i+1 || draw&odds != 0 {
			continue
		}
		s.seek(int(s.agenda[j].from))
		now := s.state[v]
		s.state[v] = it.was
		if length := float64(s.choose(it.test, nil).length * (1 + float64(draw>>56)/256)); length < nearest {
			place, nearest = j, length
		}
		s.state[v] = now
	}
	return place
}

// reroute takes out all that serves the goal of the ith intent, and perhaps those of its neighbours, and lets them float.
func (s *Search) reroute(i int, limit int64) {
	for n := 1 << s.random.IntN(3); n > 0; n-- {
		s.floating = append(s.floating, s.agenda[i].goal)
		if i = (i + 1) % len(s.agenda); s.random.IntN(2) == 0 {
			i = s.random.IntN(len(s.agenda))
		}
	}
	floats := func(it intent) bool { return slices.Contains(s.floating, it.goal) }
	first := slices.IndexFunc(s.draft, floats)
	s.draft = slices.DeleteFunc(s.draft, floats)
	if s.random.IntN(2) == 0 {
		defer s.ban(s.agenda[first].action)()
	}
	slack := float64(s.unit * s.random.Float64() * [...]float64{0.25, 1, 4}[s.random.IntN(3)])
	s.try(s.random.IntN(first+1), limit, slack)
}

// avoid tries the agenda without the actions of a few steps, which are more likely dear ones. One other may then do for all.
func (s *Search) avoid(limit int64) {
	first := len(s.taken)
	for range 1 + s.random.IntN(3) {
		at, cost := 0, s.random.Int64N(s.price+1)
		for ; at < len(s.taken)-1 && cost >= s.task.Actions[s.taken[at]].Cost; at++ {
			cost -= s.task.Actions[s.taken[at]].Cost
		}
		first = min(first, at)
		defer s.ban(s.taken[at])()
	}
	from, _ := slices.BinarySearchFunc(s.agenda, first+1, func(it intent, step int) int { return int(it.from) - step })
	s.try(from-1, limit, 0)
}

// ban keeps an action from being chosen until lift is called.
func (s *Search) ban(a int32) (lift func()) {
	bias := s.bias[a]
	s.bias[a] = never
	return func() { s.bias[a] = bias }
}

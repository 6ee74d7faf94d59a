package engine

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/goap"
)

// load is what a step adds to a counter with a capacity, which is known by its place among them.
type load struct {
	counter int
	// Where the amount is 0, it is that of the increment in the present state.
	amount    float64
	increment *goap.Increment
}

func (l *load) in(state goap.State) float64 {
	if l.amount != 0 {
		return l.amount
	}
	return l.increment.Amount(state)
}

// exceeds reports whether a counter that goes from one value to another ends beyond its capacity, and further than it was.
func exceeds(from, to, capacity float64) bool {
	const floatError = 1e-9
	return to > from && to > capacity*(1+floatError) || to < from && to < -capacity*floatError
}

// overflow returns why the action would take a counter beyond its capacity in a state, or "".
func (s *step) overflow(action *Action, state goap.State) string {
	for _, key := range action.Adds {
		capacity, bounded := s.Capacity[key]
		if !bounded {
			continue
		}
		to := goap.Effects{key: action.Effects[key]}.Changes(state)[key]
		if exceeds(number(state[key]), number(to), capacity) {
			return fmt.Sprintf("%s would take %s to %v, but its capacity keeps it from 0 to %v", action.Name, key, to, capacity)
		}
	}
	return ""
}

// departedHoldRoom reports whether items that have left their lists still take up some of a capacity. They have no
// instances that could give it back, so only an undo can.
func (s *step) departedHoldRoom() bool {
	for _, counter := range s.counters {
		var held float64
		for i, done := range s.Done {
			if s.actions[done.Action] == nil && s.Items[done.Action] != nil && s.stands(i) {
				held += done.Added[counter]
			}
		}
		if held != 0 {
			return true
		}
	}
	return false
}

// planLoads returns the loads of each step of the plan.
func (s *step) planLoads() [][]load {
	if s.live.loads != nil {
		return s.live.loads
	}
	s.live.loads = make([][]load, len(s.Plan.Steps))
	for i, step := range s.Plan.Steps {
		if action := s.action(step.Action); action != nil {
			for _, key := range action.Adds {
				if counter, bounded := slices.BinarySearch(s.counters, key); bounded {
					increment := action.Effects[key].(goap.Increment)
					s.live.loads[i] = append(s.live.loads[i], load{counter, increment.Amount(nil), &increment})
				}
			}
		}
	}
	return s.live.loads
}

// banker decides which steps may begin ahead of their turn, as in the banker's algorithm: one may if every counter stays
// within its capacity whichever steps in flight end first, and if the steps that it overtakes still fit, in the plan's
// order. So the steps never end up waiting for each other. The zero value admits all.
type banker struct {
	state  goap.State
	loads  [][]load
	levels []level
}

// level is where a counter stands after the steps in flight and those that were passed over, and the range on the way.
type level struct {
	capacity, at, low, high float64
	// busy says that there is such a step.
	busy bool
}

func (s *step) newBanker() banker {
	if len(s.Capacity) == 0 || !s.Plan.Ordered {
		return banker{}
	}
	b := banker{state: s.World.State, loads: s.planLoads()}
	for _, counter := range s.counters {
		at := number(b.state[counter])
		b.levels = append(b.levels, level{capacity: s.Capacity[counter], at: at, low: at, high: at})
	}
	for _, t := range s.Tasks { // each has a step, or it would be withdrawn before any began
		for _, load := range b.loads[t.Step] {
			l, amount := &b.levels[load.counter], load.in(b.state)
			l.at, l.low, l.high, l.busy = l.at+amount, l.low+min(amount, 0), l.high+max(amount, 0), true
		}
	}
	return b
}

// admits reports whether a step may begin now. All the steps before it that have not begun must have been passed.
func (b *banker) admits(step int) bool {
	if b.loads == nil {
		return true
	}
	for _, load := range b.loads[step] {
		l, amount := &b.levels[load.counter], load.in(b.state)
		worst := l.high
		if amount < 0 {
			worst = l.low
		}
		if l.busy && exceeds(worst, worst+amount, l.capacity) {
			return false
		}
	}
	return true
}

// pass notes a step that does not begin now.
func (b *banker) pass(step int) {
	if b.loads == nil {
		return
	}
	for _, load := range b.loads[step] {
		l := &b.levels[load.counter]
		l.at, l.busy = l.at+load.in(b.state), true
		if l.at < l.low {
			l.low = l.at
		} else if l.at > l.high {
			l.high = l.at
		}
	}
}

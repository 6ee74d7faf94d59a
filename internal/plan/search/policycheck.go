package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/markov"
)

// This file holds plans and limits against a policy.

// Safe reports whether steps, if they come out as assumed, lose no chance of the goal.
func (p *Policy) Safe(steps []int32) bool { return p.allows(steps, p.solution.Safe) }

// Best reports whether each of the steps is as good a choice as any.
func (p *Policy) Best(steps []int32) bool { return p.allows(steps, p.solution.Best) }

func (p *Policy) allows(steps []int32, good func(choice int32) bool) bool {
	state := int32(start)
	for _, a := range steps {
		choice, to, found := p.find(state, a)
		if !found || !good(choice) {
			return false
		}
		state = to
	}
	return true
}

// find returns the choice in a state that has an action among its outcomes, and where that leads.
func (p *Policy) find(state, action int32) (choice, to int32, found bool) {
	for choice, end := p.solution.Choices(state); choice < end; choice++ {
		for _, o := range p.solution.Outcomes(choice) {
			if o.Action == action {
				return choice, o.To, true
			}
		}
	}
	return 0, 0, false
}

// SafeAtOnce reports whether steps lose no chance of the goal if each may begin as soon as those that it must follow
// have come out as assumed, whatever comes of the others. It reports false if to tell takes more than effort.
func (p *Policy) SafeAtOnce(steps []int32, after [][]int, effort int64) bool {
	const pending, assumed, otherwise = 0, 1, 2
	type moment struct {
		state    int32
		progress string // of each step
	}
	if p.solution.AllSafe() {
		return true
	}
	meter, first := p.gambling.Meter, moment{start, string(make([]byte, len(steps)))}
	open, seen, limit := []moment{first}, map[moment]bool{}, meter.Spent+effort
	for len(open) > 0 && meter.Before(limit) {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		meter.Spend(2 * len(steps))
		for i, a := range steps {
			if at.progress[i] != pending || slices.ContainsFunc(after[i], func(j int) bool { return at.progress[j] != assumed }) {
				continue
			}
			choice, _, found := p.find(at.state, a)
			if !found { // it waits for a capacity
				continue
			}
			if !p.solution.Safe(choice) {
				return false
			}
			for _, o := range p.solution.Outcomes(choice) {
				progress := []byte(at.progress)
				progress[i] = otherwise
				if o.Action == a {
					progress[i] = assumed
				}
				if next := (moment{o.To, string(progress)}); !seen[next] && p.solution.Success[o.To] > 0 {
					seen[next], open = true, append(open, next)
				}
				meter.Spend(stateEffort + len(steps))
			}
		}
	}
	return len(open) == 0
}

// Overrun returns how much of the policy's chance of the goal lies in runs that use more than limit in all. The truth
// is from least to most, which are apart where it takes more than effort to tell.
func (p *Policy) Overrun(limit int64, uses func(action int32) int64, effort int64) (least, most float64) {
	const negligible = 1e-12
	type place struct {
		state int32
		used  int64
	}
	type share struct {
		place
		chance float64
	}
	s, meter := p.solution, p.gambling.Meter
	runs, going, index := []share{{place{state: start}, 1}}, p.Success, map[place]int{}
	for end := meter.Spent + effort; going > negligible*p.Success && meter.Before(end); {
		var next []share
		clear(index)
		going = 0
		for _, run := range runs {
			for _, o := range s.Outcomes(s.Policy[run.state]) {
				if meter.Spend(stateEffort / 2); o.To == markov.Goal || s.Success[o.To] == 0 {
					continue
				}
				to, chance := place{o.To, run.used + uses(o.Action)}, float64(run.chance*o.Chance)
				if to.used > limit {
					least += float64(chance * s.Success[o.To])
					continue
				}
				if _, known := index[to]; !known {
					index[to], next = len(next), append(next, share{place: to})
				}
				next[index[to]].chance += chance
				going += float64(chance * s.Success[o.To])
			}
		}
		runs = next
	}
	return least, least + going
}

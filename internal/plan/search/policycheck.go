package search

import (
	"math/rand/v2"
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

// negligibleOverrun is the part of its chance that a policy may lose to a limit, and still count as exact.
const negligibleOverrun = 1e-9

// Fits reports whether runs that use more than limit in all hold only a negligible part of the policy's chance of the
// goal. It reports false if to tell takes more than effort.
func (p *Policy) Fits(limit int64, uses func(action int32) int64, effort int64) bool {
	type place struct {
		state int32
		used  int64
	}
	type share struct {
		place
		chance float64
	}
	s, meter := p.solution, p.gambling.Meter
	runs, index := []share{{place{state: start}, 1}}, map[place]int{}
	going, over, negligible := p.Success, 0.0, negligibleOverrun*p.Success
	for end := meter.Spent + effort; over+going > negligible && over <= negligible && meter.Before(end); {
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
					over += float64(chance * s.Success[o.To])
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
	return over+going <= negligible
}

// Rehearse estimates the policy's chance and cost from seeded runs that stop rather than use more than limit.
func (p *Policy) Rehearse(limit int64, uses func(action int32) int64, effort int64) (f Forecast) {
	s, g, random := p.solution, p.gambling, rand.New(rand.NewPCG(0, 1))
	var n float64
	for end := g.Meter.Spent + effort; n < maxRehearsals && g.Meter.Before(end); n++ {
		state, used := int32(start), int64(0)
		for s.Policy[state] != markov.Stop && g.Meter.Before(end+effort) {
			o := s.Draw(s.Policy[state], random.Float64())
			if o.To == markov.Goal {
				f.Success, f.Weight = f.Success+1, f.Weight+s.Cost[state]
				break
			}
			if used += uses(o.Action); used > limit {
				break
			}
			state, f.Weight, f.Cost = o.To, f.Weight+g.Odds[o.Action].Weight, f.Cost+g.Odds[o.Action].Cost
			g.Meter.Spend(15)
		}
	}
	if n < minRehearsals {
		return p.Forecast
	}
	return Forecast{min(f.Success/n, p.Success), f.Weight / n, f.Cost / n}
}

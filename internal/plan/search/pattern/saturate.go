package pattern

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// Costs and distances are cut off at these, so that no sum of them overflows.
const (
	maxCost     = 1 << 42
	maxDistance = 1 << 47
)

// price gives each label of p the least of its actions' costs, in l.prices.
func (l *Learner) price(p *projection, costs []int64) {
	for label := range resized(&l.prices, p.labels) {
		least := int64(maxCost)
		for _, a := range p.members.At(int32(label)) {
			least = min(least, costs[a])
		}
		l.prices[label] = least
	}
	l.meter.Spend(100 + 2*p.actions + 3*p.labels)
}

// measure finds the distances to the goal under l.prices, and if steps is not
// nil the first step from each state. It stops at the state until, if there is
// one: greater distances than that state's are then cut off.
func (l *Learner) measure(p *projection, distances []int64, steps []arc, until int32) {
	for i := range distances {
		distances[i] = task.Infinite
	}
	l.heap.Reset()
	for _, goal := range p.goals {
		distances[goal] = 0
		l.heap.Push(0, goal)
	}
	prices, work := l.prices, len(distances)
	for !l.heap.Empty() {
		d, s := l.heap.Pop()
		if d > distances[s] {
			continue
		}
		if until != none && d >= distances[until] {
			for i := range distances {
				distances[i] = min(distances[i], d)
			}
			break
		}
		arcs := p.arcs[p.into[s]:p.into[s+1]]
		work += 25 + 3*len(arcs)
		for _, a := range arcs {
			if via := min(d+prices[a.label], maxDistance); via < distances[a.state] {
				distances[a.state] = via
				l.heap.Push(via, a.state)
				if steps != nil {
					steps[a.state] = arc{s, a.label}
				}
			}
		}
	}
	l.meter.Spend(work)
}

// saturate sets wants to the least cost of each label that keeps the distances
// true. It looks only at the arcs into states that are nearer than horizon. If
// that leaves any out, it takes it that they need a cost of zero; otherwise, a
// label that only ever leads away from the goal wants less than nothing.
func (l *Learner) saturate(p *projection, distances, wants []int64, horizon int64) {
	for label, idles := range p.idles {
		wants[label] = 0
		if !idles && horizon == task.Infinite {
			wants[label] = -maxCost
		}
	}
	work := p.labels + len(distances)
	for s, d := range distances {
		if d >= horizon {
			continue
		}
		arcs := p.arcs[p.into[s]:p.into[s+1]]
		work += 4 + 2*len(arcs)
		for _, a := range arcs {
			wants[a.label] = max(wants[a.label], distances[a.state]-d)
		}
	}
	l.meter.Spend(work)
}

// solve fills in what p has under the full costs.
func (l *Learner) solve(p *projection) {
	p.distances, p.wants = make([]int64, p.states), make([]int64, p.labels)
	p.steps = slices.Repeat([]arc{{none, none}}, p.states)
	l.price(p, l.costs)
	l.measure(p, p.distances, p.steps, none)
	l.saturate(p, p.distances, p.wants, task.Infinite)
}

// claim returns the distances of p under the costs that are left, cut off at
// those of the state until if there is one, and takes from the costs what the
// distances need. It returns nil if they are all zero. The result is valid
// until the next call.
func (l *Learner) claim(p *projection, left []int64, until int32) []int64 {
	distances := resized(&l.distances, p.states)
	l.price(p, left)
	l.measure(p, distances, nil, until)
	if !slices.ContainsFunc(distances, func(d int64) bool { return 0 < d && d < task.Infinite }) {
		return nil
	}
	horizon := task.Infinite
	if until != none {
		horizon = distances[until]
	}
	wants := resized(&l.wants, p.labels)
	l.saturate(p, distances, wants, horizon)
	for label, want := range wants {
		for _, a := range p.members.At(int32(label)) {
			left[a] = min(left[a]-want, maxCost)
		}
	}
	l.meter.Spend(2 * p.actions)
	return distances
}

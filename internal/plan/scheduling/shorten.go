package scheduling

import (
	"math/rand/v2"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// First returns a schedule by priority rules: the better of the order given, and of the longest chain first.
func (p *Problem) First(meter *work.Meter) Schedule {
	best, _ := p.Prioritize(make([]int64, len(p.Jobs)), meter)
	_, tails := p.chains((*Job).span)
	for i := range tails {
		tails[i] = -tails[i] - p.Jobs[i].span()
	}
	if other, ok := p.Prioritize(tails, meter); ok && other.Makespan < best.Makespan {
		return other
	}
	return best
}

// Prioritize schedules the jobs by ascending keys. It reports false if they cannot run in that order.
func (p *Problem) Prioritize(keys []int64, meter *work.Meter) (Schedule, bool) {
	order := orderBy(keys)
	if !slices.IsSorted(order) && !p.allows(order) {
		return Schedule{}, false
	}
	return p.pack(order, meter), true
}

// Shorten improves a schedule until its makespan is at most enough, it stalls, or the meter has spent limit.
func (p *Problem) Shorten(best Schedule, enough int64, meter *work.Meter, limit int64) Schedule {
	enough = max(enough, p.LowerBound())
	if best.Makespan <= enough || !meter.Before(limit) {
		return best
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same problem must get the same schedule.
	if shop := p.newShop(best.Order, random, meter); shop != nil {
		starts, makespan := shop.search(enough, limit-(limit-meter.Spent)/4)
		if s, ok := p.Prioritize(starts, meter); ok && s.Makespan <= best.Makespan {
			best = s
			if s.Makespan <= makespan { // only the machines hold it up
				return best
			}
		}
	}
	return p.shift(best, enough, random, meter, limit)
}

// shift is a local search on the order: it moves one job, or a job with all that must follow it, and keeps what is no worse.
func (p *Problem) shift(best Schedule, enough int64, random *rand.Rand, meter *work.Meter, limit int64) Schedule {
	n, size := len(p.Jobs), p.size()
	patience := min(10*n*n, 3000, 1+300_000/size)
	for idle := 0; idle < patience && best.Makespan > enough && meter.Before(limit); idle++ {
		meter.Spend(10 * size)
		from, to := random.IntN(n), random.IntN(n)
		order := p.postpone(best.Order, min(from, to), max(from, to))
		if random.IntN(2) == 0 {
			order = p.prepone(best.Order, max(from, to), min(from, to))
		}
		if !p.allows(order) {
			continue
		}
		s := p.pack(order, meter)
		if s.Makespan < best.Makespan {
			idle = 0
		}
		if s.Makespan <= best.Makespan {
			best = s
		}
	}
	return best
}

// postpone moves the job at one position behind that at a later one, with those between that must follow it.
func (p *Problem) postpone(order []int, from, to int) []int {
	late := make([]bool, len(order))
	late[order[from]] = true
	for _, i := range order[from+1 : to+1] {
		late[i] = slices.ContainsFunc(p.Jobs[i].After, func(j int) bool { return late[j] })
	}
	return partition(order, from, to, func(job int) bool { return !late[job] })
}

// prepone moves the job at one position before that at an earlier one, with those between that it must follow.
func (p *Problem) prepone(order []int, from, to int) []int {
	early := make([]bool, len(order))
	early[order[from]] = true
	for _, i := range slices.Backward(order[to : from+1]) {
		for _, j := range p.Jobs[i].After {
			early[j] = early[j] || early[i]
		}
	}
	return partition(order, to, from, func(job int) bool { return early[job] })
}

// partition returns order with the chosen jobs first among those from one position to another.
func partition(order []int, first, last int, chosen func(job int) bool) []int {
	moved := append(make([]int, 0, len(order)), order[:first]...)
	for _, wanted := range []bool{true, false} {
		for _, job := range order[first : last+1] {
			if chosen(job) == wanted {
				moved = append(moved, job)
			}
		}
	}
	return append(moved, order[last+1:]...)
}

package scheduling

import (
	"cmp"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// pack is the serial schedule generation scheme: it takes the jobs in an order that the problem allows, and puts each
// into the earliest gap that those before it have left. Once the meter has halted, it looks for no more gaps.
func (p *Problem) pack(order []int, meter *work.Meter) Schedule {
	places, groups := newProfile(p.Places), make([]profile, len(p.Groups))
	for g, limit := range p.Groups {
		groups[g] = newProfile(limit)
	}
	stocks := make([]stock, 0, 2*len(p.Counters)) // for each counter, the room below it and that above
	for _, c := range p.Counters {
		stocks = append(stocks, stock{last: c.Level + c.tolerance()}, stock{last: c.Capacity - c.Level + c.tolerance()})
	}
	starts := make([]int64, len(p.Jobs))
	var end int64
	var held []*profile
	for n, i := range order {
		job := &p.Jobs[i]
		var at int64
		if n%64 == 63 && meter.Halted() {
			for _, rest := range order[n:] {
				starts[rest], end = end, end+1
			}
			break
		}
		for _, j := range job.After {
			at = max(at, starts[j]+p.Jobs[j].span())
		}
		for _, load := range job.Loads {
			at = stocks[load.takesFrom()].earliest(at, math.Abs(load.Amount), meter)
		}
		held = held[:0]
		if !job.Passive && p.Places < len(p.Jobs) {
			held = append(held, &places)
		}
		if job.Group != NoGroup {
			held = append(held, &groups[job.Group])
		}
		at = book(held, at, job.span(), meter)
		for _, load := range job.Loads {
			stocks[load.takesFrom()].change(at, -math.Abs(load.Amount))
			stocks[load.takesFrom()^1].change(at+job.span(), math.Abs(load.Amount))
		}
		starts[i], end = at, max(end, at+job.span())
		meter.Spend(150 + len(job.After) + min(p.Places, len(p.Jobs))/8)
	}
	return p.Dispatch(orderBy(starts))
}

// takesFrom returns the stock that a load draws on from its job's start. It fills the counter's other one at its end.
func (l Load) takesFrom() int {
	if l.Amount > 0 {
		return 2*l.Counter + 1
	}
	return 2 * l.Counter
}

// book takes a unit of each profile for the earliest span in which all have one, and returns its start.
func book(profiles []*profile, at, span int64, meter *work.Meter) int64 {
	for before := int64(-1); at != before; {
		before = at
		for _, p := range profiles {
			at = p.earliest(at, span, meter)
		}
	}
	for _, p := range profiles {
		p.take(at, at+span)
	}
	return at
}

// profile is how much of a renewable resource is free over time. It leaves out the time before the first free unit.
type profile []segment

// segment lasts until the next begins.
type segment struct {
	from int64
	free int
}

func newProfile(limit int) profile { return profile{{0, limit}} }

// find returns the segment that holds a time, which must not be before the first.
func (p profile) find(at int64) int {
	i, _ := slices.BinarySearchFunc(p, at+1, func(s segment, at int64) int { return cmp.Compare(s.from, at) })
	return i - 1
}

func (p profile) earliest(at, span int64, meter *work.Meter) int64 {
	at = max(at, p[0].from)
	for i := p.find(at); i < len(p) && p[i].from < at+span; i++ {
		meter.Spend(1)
		if p[i].free == 0 {
			at = p[i+1].from
		}
	}
	return at
}

func (p *profile) take(from, to int64) {
	first, last := p.split(from), p.split(to)
	for i := first; i < last; i++ {
		(*p)[i].free--
	}
	for (*p)[0].free == 0 {
		*p = (*p)[1:]
	}
}

// split returns the segment that begins at a time, which it makes if there is none.
func (p *profile) split(at int64) int {
	i := p.find(at)
	if (*p)[i].from == at {
		return i
	}
	*p = slices.Insert(*p, i+1, segment{at, (*p)[i].free})
	return i + 1
}

// stock is an amount over time, of which a job may take only what no later job needs.
type stock struct {
	changes []stockChange // in order of time
	last    float64       // the amount after them
}

type stockChange struct {
	at int64
	by float64
}

// earliest returns the first time, not before at, from which there is always the amount.
func (s *stock) earliest(at int64, amount float64, meter *work.Meter) int64 {
	level := s.last
	for i := len(s.changes) - 1; i >= 0 && s.changes[i].at > at; i-- {
		meter.Spend(1)
		if level -= s.changes[i].by; level < amount {
			return s.changes[i].at
		}
	}
	return at
}

func (s *stock) change(at int64, by float64) {
	i, found := slices.BinarySearchFunc(s.changes, at, func(c stockChange, at int64) int { return cmp.Compare(c.at, at) })
	if !found {
		s.changes = slices.Insert(s.changes, i, stockChange{at: at})
	}
	s.changes[i].by += by
	s.last += by
}

package pattern

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// partition is distances in several projections, under costs that add up to no
// more than the real ones. The distances then add up to a lower bound.
type partition []share

type share struct {
	*projection
	part []int64 // by state
}

func (c partition) estimate(state []int32) (h int64) {
	for _, s := range c {
		id := s.id(state)
		if id == none {
			return task.Infinite
		}
		h += s.part[id]
	}
	return h
}

func (c partition) bytes() (n int) {
	for _, s := range c {
		n += 16 * len(s.part) // here, and in the tables
	}
	return n
}

// rate works out how much each projection wants of costs that others want too.
func (l *Learner) rate() {
	wanted := resized(&l.left, len(l.costs))
	clear(wanted)
	each := func(p *projection, visit func(a int32, want int64)) {
		for label, want := range p.wants {
			if want > 0 {
				for _, a := range p.members.At(int32(label)) {
					visit(a, want)
				}
			}
		}
		l.meter.Spend(30 + 4*p.actions)
	}
	for _, p := range l.pool {
		each(p, func(a int32, want int64) { wanted[a] += want })
	}
	for _, p := range l.pool {
		p.stolen = 1
		each(p, func(a int32, want int64) { p.stolen += float64(min(want, max(wanted[a]-l.costs[a], 0))) })
	}
}

// partition shares out the costs for the sake of one state. Projections that
// offer much for what they take from others come first. Each takes only what it
// needs for states that are no further than this one; then, what it can use of
// the rest.
func (l *Learner) partition(state []int32, limit int64) partition {
	type offer struct {
		share
		id    int32
		score float64
	}
	offers := make([]offer, len(l.pool))
	for i, p := range l.pool {
		id := p.id(state)
		if id == none {
			return partition{{p, make([]int64, p.states)}}
		}
		offers[i] = offer{share{projection: p}, id, float64(p.distances[id]) / p.stolen}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.score, a.score) })
	l.meter.Spend(150 * len(offers))

	left := resized(&l.left, len(l.costs))
	copy(left, l.costs)
	for i := range offers {
		if o := &offers[i]; o.score > 0 && l.meter.Before(limit) {
			o.part = slices.Clone(l.claim(o.projection, left, o.id))
			o.trials++
		}
	}
	var c partition
	for _, o := range offers {
		if (o.part != nil || o.weight() <= l.small) && l.meter.Before(limit) {
			if rest := l.claim(o.projection, left, none); o.part == nil {
				o.part = slices.Clone(rest)
			} else {
				for s, d := range rest {
					o.part[s] += d
				}
			}
		}
		if o.part != nil {
			c = append(c, o.share)
		}
	}
	return c
}

package markov

import (
	"container/heap"
	"math"
)

// A row says what a state is worth: a constant, and shares of the values of later states. With the chance out of
// leaving for none of them, the shares add up to 1.
type row struct {
	constant, out float64
	shares        []share
}

type share struct {
	of   int32 // a place among the states
	part float64
}

// eliminate sets the values of states under the policy by Gaussian elimination, or changes nothing and reports false if
// the meter reaches limit first. It never subtracts, so even the least chance keeps its digits (Grassmann, Taksar and Heyman).
func (s *Solution) eliminate(states []int32, values []float64, cost func(int32) float64, limit int64) bool {
	held := s.meter.Bytes
	defer func() { s.meter.Bytes = held }()
	e := eliminator{rows: make([]row, 0, len(states)), parts: make([]float64, len(states))}
	places := make([]int32, s.states()) // from 1
	for i, state := range states {
		places[state] = int32(i + 1)
	}
	for _, state := range states {
		var r row
		for _, o := range s.Outcomes(s.Policy[state]) {
			if cost != nil {
				r.constant += float64(o.Chance * cost(o.Action))
			}
			if place := places[o.To]; place > 0 {
				e.add(place-1, o.Chance)
			} else {
				r.constant, r.out = r.constant+float64(o.Chance*values[o.To]), r.out+o.Chance
			}
		}
		s.meter.Spend(40 + e.finish(r))
		if s.meter.Hold(16 * len(e.rows[len(e.rows)-1].shares)); !s.meter.Before(min(limit, s.limit)) {
			return false
		}
	}
	for i := len(states) - 1; i >= 0; i-- {
		value := e.rows[i].constant
		for _, sh := range e.rows[i].shares {
			value += float64(sh.part * values[states[sh.of]])
		}
		values[states[i]] = value
	}
	return true
}

// An eliminator makes one row after another. parts holds the shares of the next, and open says where they are not 0.
type eliminator struct {
	rows  []row
	parts []float64
	open  earliest
}

func (e *eliminator) add(place int32, part float64) {
	if e.parts[place] == 0 && part > 0 {
		heap.Push(&e.open, place)
	}
	e.parts[place] += part
}

// finish replaces the earlier states in the next row by their rows, and returns the work that this took.
func (e *eliminator) finish(r row) (work int) {
	own, later := int32(len(e.rows)), 0.0
	for len(e.open) > 0 {
		place := e.open[0]
		part := e.parts[place]
		heap.Pop(&e.open)
		e.parts[place], work = 0, work+30
		if place > own {
			r.shares, later = append(r.shares, share{place, part}), later+part
		} else if place < own {
			earlier := &e.rows[place]
			r.constant, r.out = r.constant+float64(part*earlier.constant), r.out+float64(part*earlier.out)
			for _, sh := range earlier.shares {
				e.add(sh.of, float64(part*sh.part))
			}
			work += len(earlier.shares)
		}
	}
	leaving := max(r.out+later, math.SmallestNonzeroFloat64)
	r.constant, r.out = r.constant/leaving, r.out/leaving
	for i := range r.shares {
		r.shares[i].part /= leaving
	}
	e.rows = append(e.rows, r)
	return work
}

type earliest []int32

func (p earliest) Len() int           { return len(p) }
func (p earliest) Less(i, j int) bool { return p[i] < p[j] }
func (p earliest) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (p *earliest) Push(x any)        { *p = append(*p, x.(int32)) }
func (p *earliest) Pop() any          { *p = (*p)[:len(*p)-1]; return nil }

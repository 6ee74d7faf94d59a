package goap

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Listing a counter's values lets the search treat it like any other key. It
// stops at maxListed values, or at maxTable sums if there are many increments.
const (
	maxListed = 256
	maxTable  = 1 << 18
)

// counter numbers the values of a key that actions add to, from 0 for the value
// at the start. If they are too many to list, it is open, and numbers the rest
// as the search meets them.
type counter struct {
	key    *key
	tests  []test // the problem's
	values []value
	ids    map[value]int32
	plain  map[float64]int32 // the same for ordinary numbers, and faster
	meter  *work.Meter       // charged for the values that a search adds; may be nil

	listed  int
	open    bool
	whole   bool          // it only ever holds integers
	stock   bool          // see task.Counter
	reach   task.Interval // holds every number that it can take
	matters task.Interval // no test tells numbers beyond it from its ends
	maps    []task.Map    // for key.adds
}

func (p *problem) newCounter(k int32) *counter {
	c := &counter{key: &p.keys[k], tests: p.tests, ids: map[value]int32{}, plain: map[float64]int32{}, meter: p.meter}
	c.id(p.start[k])
	for _, l := range c.key.values {
		if l.written {
			c.id(l.value)
		}
	}
	conditions := make([]*condition, 0, len(c.key.tests)+1)
	for _, i := range c.key.tests {
		conditions = append(conditions, &p.tests[i].condition)
	}
	for i := len(p.Planner.tests); i < len(p.tests); i++ {
		if p.tests[i].key == k {
			conditions = append(conditions, &p.tests[i].condition)
		}
	}
	c.bound(conditions)
	c.list()
	c.stock = c.isStock(conditions)
	return c
}

func (c *counter) id(v value) int32 {
	if v.kind == kindNumber && v.num.rest == 0 {
		return enrol(c, c.plain, v.num.f, v)
	}
	return enrol(c, c.ids, v, v)
}

func enrol[K comparable](c *counter, ids map[K]int32, key K, v value) int32 {
	id, ok := ids[key]
	if !ok {
		id = int32(len(c.values))
		ids[key], c.values = id, append(c.values, v)
	}
	return id
}

// next returns the value that an addition makes of another, and whether its
// action can run there at all.
func (c *counter) next(add *addition, id int32) (next int32, allowed bool) {
	v := c.values[id]
	if add.guard != noTest && !c.tests[add.guard].holds(v) {
		return id, false
	}
	if v = add.apply(v); v.num.f > c.matters.Hi {
		v.num = number{f: c.matters.Hi}
	} else if v.num.f < c.matters.Lo {
		v.num = number{f: c.matters.Lo}
	}
	return c.id(v), true
}

// list tabulates the additions, breadth first.
func (c *counter) list() {
	adds := c.key.adds
	c.maps = make([]task.Map, len(adds))
	for i := range c.maps {
		c.maps[i].Change = task.Nothing()
	}
	for limit := max(min(maxListed, maxTable/len(adds)), len(c.values)); c.listed < len(c.values); c.listed++ {
		if c.open = len(c.values) > limit && c.listed > 0; c.open {
			break
		}
		for i := range adds {
			m := &c.maps[i]
			to, allowed := c.next(&adds[i], int32(c.listed))
			if m.To = append(m.To, to); allowed {
				m.Change = m.Change.With(c.level(to) - c.level(int32(c.listed)))
			}
		}
	}
	if !c.open {
		c.reach = c.hull(func(int) bool { return true })
		return
	}
	for i := range adds {
		c.maps[i].Change = c.change(&adds[i])
		c.maps[i].Beyond = func(id int32) int32 {
			known := len(c.values)
			next, _ := c.next(&adds[i], id)
			if added := len(c.values) - known; c.meter != nil {
				c.meter.Spend(30 + 200*added)
				c.meter.Hold(100 * added)
			}
			return next
		}
	}
}

func (c *counter) level(id int32) float64 { return c.values[id].num.f }

// hull returns the range of the chosen values.
func (c *counter) hull(chosen func(id int) bool) task.Interval {
	hull := task.Nothing()
	for id, v := range c.values {
		if chosen(id) {
			hull = hull.With(v.num.f)
		}
	}
	return hull
}

func (c *counter) variable() task.Var {
	counter := &task.Counter{Open: c.open, Range: c.reach}
	// Linear bounds need numbers, and small enough ones to compute with.
	if !slices.ContainsFunc(c.values, func(v value) bool { return !v.numeric() || math.Abs(v.num.f) > 1e12 }) {
		counter.Level, counter.Stock = c.level, c.stock
	}
	return task.Var{Size: int32(c.listed), Counter: counter}
}

func (c *counter) set(cond *condition) *task.Set {
	s := &task.Set{Has: make([]bool, c.listed)}
	for id := range s.Has {
		s.Has[id] = cond.holds(c.values[id])
	}
	if c.open {
		s.Range = c.span(cond)
		s.Beyond = func(id int32) bool { return cond.holds(c.values[id]) }
	} else {
		s.Range = c.hull(func(id int) bool { return s.Has[id] })
	}
	return s
}

func (c *counter) effect(e effect) task.Effect {
	if e.add {
		return task.Effect{Var: e.key, Map: &c.maps[e.index]}
	}
	return task.Effect{Var: e.key, Val: c.id(c.key.values[e.index].value)}
}

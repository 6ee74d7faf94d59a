package compile

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
	"github.com/goapher/goapher/internal/plan/value"
)

// Listing a counter's values lets the search treat it like any other key. It
// stops at maxListed values, or at maxTable sums if there are many increments.
const (
	maxListed = 256
	maxTable  = 1 << 18
)

// Counter numbers the values of a key that actions add to, from 0 for the value
// at the start. If they are too many to list, it is open, and numbers the rest
// as the search meets them.
type Counter struct {
	key    *Key
	tests  []Test // the problem's
	values []value.Value
	ids    map[value.Value]int32
	plain  map[float64]int32 // the same for ordinary numbers, and faster
	meter  *work.Meter       // charged for the values that a search adds; may be nil

	listed     int
	open, wide bool
	whole      bool          // it only ever holds integers
	stock      bool          // see task.Counter
	reach      task.Interval // holds every number that it can take
	relevant   task.Interval // no test tells numbers beyond it from its ends
	maps       []task.Map    // for key.Adds
}

func (p *Problem) newCounter(k int32, wide bool) *Counter {
	c := &Counter{wide: wide, key: &p.Keys[k], tests: p.Tests, ids: map[value.Value]int32{}, plain: map[float64]int32{}, meter: p.Meter}
	c.id(p.Start[k])
	for _, l := range c.key.Values {
		if l.Written {
			c.id(l.Value)
		}
	}
	conditions := make([]*value.Condition, 0, len(c.key.Tests)+1)
	for _, i := range c.key.Tests {
		conditions = append(conditions, &p.Tests[i].Condition)
	}
	for i := len(p.Domain.Tests); i < len(p.Tests); i++ {
		if p.Tests[i].Key == k {
			conditions = append(conditions, &p.Tests[i].Condition)
		}
	}
	c.bound(conditions)
	c.list()
	c.stock = c.isStock(conditions)
	return c
}

func (c *Counter) id(v value.Value) int32 {
	if v.Kind == value.KindNumber && v.Num.FitsFloat() {
		return internValue(c, c.plain, v.Num.Float, v)
	}
	return internValue(c, c.ids, v, v)
}

func internValue[K comparable](c *Counter, ids map[K]int32, key K, v value.Value) int32 {
	id, ok := ids[key]
	if !ok {
		id = int32(len(c.values))
		ids[key], c.values = id, append(c.values, v)
	}
	return id
}

// next returns the value that an addition makes of another, and whether its
// action can run there at all.
func (c *Counter) next(add *Addition, id int32) (next int32, allowed bool) {
	v := c.values[id]
	if add.guard != noTest && !c.tests[add.guard].Holds(v) {
		return id, false
	}
	v = add.Apply(v)
	if v.Num.Float > c.relevant.Hi {
		v.Num = value.Number{Float: c.relevant.Hi}
	} else if v.Num.Float < c.relevant.Lo {
		v.Num = value.Number{Float: c.relevant.Lo}
	}
	return c.id(v), true
}

// list tabulates the additions, breadth first.
func (c *Counter) list() {
	adds := c.key.Adds
	c.maps = make([]task.Map, len(adds))
	for i := range c.maps {
		c.maps[i].Change = task.Nothing()
	}
	for limit := max(min(maxListed, maxTable/len(adds)), len(c.values)); c.listed < len(c.values); c.listed++ {
		if (len(c.values) > limit || c.wide) && c.listed > 0 {
			c.open = true
			break
		}
		for i := range adds {
			m := &c.maps[i]
			to, allowed := c.next(&adds[i], int32(c.listed))
			m.To = append(m.To, to)
			if allowed {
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

func (c *Counter) level(id int32) float64 { return c.values[id].Num.Float }

// hull returns the range of the chosen values.
func (c *Counter) hull(chosen func(id int) bool) task.Interval {
	hull := task.Nothing()
	for id, v := range c.values {
		if chosen(id) {
			hull = hull.With(v.Num.Float)
		}
	}
	return hull
}

func (c *Counter) variable() task.Var {
	counter := &task.Counter{Open: c.open, Range: c.reach}
	// Linear bounds need numbers, and small enough ones to compute with.
	if !slices.ContainsFunc(c.values, func(v value.Value) bool { return !v.Numeric() || math.Abs(v.Num.Float) > 1e12 }) {
		counter.Level, counter.Stock = c.level, c.stock
	}
	return task.Var{Size: int32(c.listed), Counter: counter, Wide: c.wide}
}

func (c *Counter) set(cond *value.Condition) *task.Set {
	s := &task.Set{Has: make([]bool, c.listed)}
	for id := range s.Has {
		s.Has[id] = cond.Holds(c.values[id])
	}
	if c.open {
		s.Range = c.span(cond)
		s.Beyond = func(id int32) bool { return cond.Holds(c.values[id]) }
	} else {
		s.Range = c.hull(func(id int) bool { return s.Has[id] })
	}
	return s
}

func (c *Counter) effect(e Effect) task.Effect {
	if e.Add {
		return task.Effect{Var: e.Key, Map: &c.maps[e.Index]}
	}
	return task.Effect{Var: e.Key, Val: c.id(c.key.Values[e.Index].Value)}
}

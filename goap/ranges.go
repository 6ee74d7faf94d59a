package goap

import (
	"fmt"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// bound works out, without listing them, where the values of a counter lie.
func (c *counter) bound(conditions []*condition) {
	c.whole = true
	for _, v := range c.values {
		c.whole = c.whole && v.num.whole()
	}
	rises, falls := false, false
	for _, add := range c.key.adds {
		rises, falls = rises || add.delta > 0, falls || add.delta < 0
		c.whole = c.whole && number{f: add.delta}.whole() && number{f: add.min}.whole() && number{f: add.max}.whole()
	}

	c.reach = c.hull(func(int) bool { return true })
	for i := range c.key.adds {
		add := &c.key.adds[i]
		switch from := c.guarded(add); {
		case from.Empty():
		case add.delta > 0:
			c.reach = c.reach.With(add.of(from.Hi))
		case add.delta < 0:
			c.reach = c.reach.With(add.of(from.Lo))
		}
		if add.hasMin {
			c.reach = c.reach.With(add.min)
		}
		if add.hasMax {
			c.reach = c.reach.With(add.max)
		}
	}

	// A counter that moves one way only has nothing new to show once it has
	// passed every number that a condition names.
	c.matters = task.Everything()
	named := namedNumbers(conditions)
	if hi := math.Floor(named.Hi) + 1; !falls && hi < c.reach.Hi && math.Abs(hi) < exactBelow {
		c.matters.Hi = hi
	}
	if lo := math.Ceil(named.Lo) - 1; !rises && lo > c.reach.Lo && math.Abs(lo) < exactBelow {
		c.matters.Lo = lo
	}
}

// isStock reports whether more of the counter is never worse.
func (c *counter) isStock(conditions []*condition) bool {
	return c.whole &&
		!slices.ContainsFunc(c.key.values, func(l literal) bool { return l.written }) &&
		!slices.ContainsFunc(c.maps, func(m task.Map) bool { return m.Change.Lo < 0 && m.Change.Lo != m.Change.Hi }) &&
		!slices.ContainsFunc(conditions, func(cond *condition) bool {
			return cond.predicate == nil || cond.predicate.parts&^(partGt|partGte) != 0
		})
}

// limits describes c.reach, leaving out an end that is only where values stop
// being told apart.
func (c *counter) limits() string {
	lo, hi := number{f: c.reach.Lo}, number{f: c.reach.Hi}
	switch floor, ceiling := lo.f > c.matters.Lo, hi.f < c.matters.Hi; {
	case floor && ceiling:
		return fmt.Sprintf(": it stays between %v and %v", lo, hi)
	case floor:
		return fmt.Sprintf(": it never falls below %v", lo)
	case ceiling:
		return fmt.Sprintf(": it never rises above %v", hi)
	}
	return ""
}

// namedNumbers returns the range of zero and the numbers in the conditions.
func namedNumbers(conditions []*condition) task.Interval {
	var named task.Interval
	for _, cond := range conditions {
		for _, v := range cond.literals() {
			named = named.With(v.num.f)
		}
		if cond.predicate != nil {
			for _, bound := range cond.predicate.bounds {
				named = named.With(bound)
			}
		}
	}
	return named
}

// of returns what an increment makes of x, which may be infinite.
func (i Increment) of(x float64) float64 { return i.apply(numberValue(number{f: x})).num.f }

// guarded returns the numbers that an addition can start from.
func (c *counter) guarded(add *addition) task.Interval {
	if add.guard == noTest {
		return task.Everything()
	}
	return c.span(&c.tests[add.guard].condition)
}

// change returns the differences that an addition can make. They fall as the
// old value rises, and differ from delta only where a limit takes effect.
func (c *counter) change(add *addition) task.Interval {
	from := c.guarded(add).Within(c.reach)
	if from.Empty() {
		return from
	}
	change := task.Interval{Lo: add.delta, Hi: add.delta}
	if add.hasMin {
		change.Hi = max(change.Hi, add.min-from.Lo)
	}
	if add.hasMax {
		change.Lo = min(change.Lo, add.max-from.Hi)
	}
	if !math.IsInf(c.matters.Lo, 0) {
		change.Hi = math.Inf(1)
	}
	if !math.IsInf(c.matters.Hi, 0) {
		change.Lo = math.Inf(-1)
	}
	return change
}

// span returns a range that holds the level of every value which meets cond. The
// level of what is no number is zero.
func (c *counter) span(cond *condition) task.Interval {
	p := cond.predicate
	if p == nil {
		return task.Nothing().With(cond.literal.num.f)
	}
	span := task.Everything()
	if p.parts&partOneOf != 0 {
		span = task.Nothing()
		for _, v := range p.oneOf {
			span = span.With(v.num.f)
		}
	}
	for i, bound := range p.bounds {
		clause := partGt << i
		if p.parts&clause == 0 {
			continue
		}
		if c.whole && math.Abs(bound) < exactBelow {
			bound = [...]float64{math.Floor(bound) + 1, math.Ceil(bound), math.Ceil(bound) - 1, math.Floor(bound)}[i]
		}
		if clause <= partGte {
			span.Lo = max(span.Lo, bound)
		} else {
			span.Hi = min(span.Hi, bound)
		}
	}
	return span
}

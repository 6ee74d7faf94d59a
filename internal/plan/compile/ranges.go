package compile

import (
	"fmt"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

// bound works out, without listing them, where the values of a counter lie.
func (c *Counter) bound(conditions []*value.Condition) {
	c.whole = true
	for _, v := range c.values {
		c.whole = c.whole && v.Num.Whole()
	}
	rises, falls := false, false
	for _, add := range c.key.Adds {
		rises, falls = rises || add.Delta > 0, falls || add.Delta < 0
		c.whole = c.whole && value.Number{Float: add.Delta}.Whole() && value.Number{Float: add.Floor}.Whole() && value.Number{Float: add.Ceiling}.Whole()
	}

	c.reach = c.hull(func(int) bool { return true })
	for i := range c.key.Adds {
		add := &c.key.Adds[i]
		switch from := c.guarded(add); {
		case !from.Empty() && add.Delta > 0:
			c.reach = c.reach.With(add.At(from.Hi))
		case !from.Empty() && add.Delta < 0:
			c.reach = c.reach.With(add.At(from.Lo))
		}
		if add.HasFloor {
			c.reach = c.reach.With(add.Floor)
		}
		if add.HasCeiling {
			c.reach = c.reach.With(add.Ceiling)
		}
	}

	// A counter that moves one way only has nothing new to show once it has
	// passed every number that a condition names.
	c.relevant = task.Everything()
	named := namedNumbers(conditions)
	if hi := math.Floor(named.Hi) + 1; !falls && hi < c.reach.Hi && math.Abs(hi) < value.ExactBelow {
		c.relevant.Hi = hi
	}
	if lo := math.Ceil(named.Lo) - 1; !rises && lo > c.reach.Lo && math.Abs(lo) < value.ExactBelow {
		c.relevant.Lo = lo
	}
}

// isStock reports whether more of the counter is never worse.
func (c *Counter) isStock(conditions []*value.Condition) bool {
	return c.whole &&
		!slices.ContainsFunc(c.key.Values, func(l Literal) bool { return l.Written }) &&
		!slices.ContainsFunc(c.maps, func(m task.Map) bool { return m.Change.Lo < 0 && m.Change.Lo != m.Change.Hi }) &&
		!slices.ContainsFunc(conditions, func(cond *value.Condition) bool {
			return cond.Predicate == nil || cond.Predicate.Parts&^(value.PartGt|value.PartGte) != 0
		})
}

// Limits describes the range of the values, leaving out an end that is only where values stop
// being told apart.
func (c *Counter) Limits() string {
	lo, hi := value.Number{Float: c.reach.Lo}, value.Number{Float: c.reach.Hi}
	switch floor, ceiling := lo.Float > c.relevant.Lo, hi.Float < c.relevant.Hi; {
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
func namedNumbers(conditions []*value.Condition) task.Interval {
	var named task.Interval
	for _, cond := range conditions {
		for _, v := range cond.Literals() {
			named = named.With(v.Num.Float)
		}
		if cond.Predicate != nil {
			for _, bound := range cond.Predicate.Bounds {
				named = named.With(bound)
			}
		}
	}
	return named
}

// guarded returns the numbers that an addition can start from.
func (c *Counter) guarded(add *Addition) task.Interval {
	if add.guard == noTest {
		return task.Everything()
	}
	return c.span(&c.tests[add.guard].Condition)
}

// change returns the differences that an addition can make. They fall as the
// old value rises, and differ from delta only where a limit takes effect.
func (c *Counter) change(add *Addition) task.Interval {
	from := c.guarded(add).Within(c.reach)
	if from.Empty() {
		return from
	}
	change := task.Interval{Lo: add.Delta, Hi: add.Delta}
	if add.HasFloor {
		change.Hi = max(change.Hi, add.Floor-from.Lo)
	}
	if add.HasCeiling {
		change.Lo = min(change.Lo, add.Ceiling-from.Hi)
	}
	if !math.IsInf(c.relevant.Lo, 0) {
		change.Hi = math.Inf(1)
	}
	if !math.IsInf(c.relevant.Hi, 0) {
		change.Lo = math.Inf(-1)
	}
	return change
}

// span returns a range that holds the level of every value which meets cond. The
// level of what is no number is zero.
func (c *Counter) span(cond *value.Condition) task.Interval {
	p := cond.Predicate
	if p == nil {
		return task.Nothing().With(cond.Literal.Num.Float)
	}
	span := task.Everything()
	if p.Parts&value.PartOneOf != 0 {
		span = task.Nothing()
		for _, v := range p.OneOf {
			span = span.With(v.Num.Float)
		}
	}
	for i, bound := range p.Bounds {
		clause := value.PartGt << i
		if p.Parts&clause == 0 {
			continue
		}
		if c.whole && math.Abs(bound) < value.ExactBelow {
			bound = [...]float64{math.Floor(bound) + 1, math.Ceil(bound), math.Ceil(bound) - 1, math.Floor(bound)}[i]
		}
		if clause <= value.PartGte {
			span.Lo = max(span.Lo, bound)
		} else {
			span.Hi = min(span.Hi, bound)
		}
	}
	return span
}

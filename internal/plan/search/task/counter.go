package task

import "math"

// Counter describes a variable whose values stand for numbers.
type Counter struct {
	// Open says that there are too many values to list in advance.
	Open bool
	// Level returns the number that a value stands for. It is nil if some
	// value stands for something else.
	Level func(val int32) float64
	// Range holds every number that the variable can reach.
	Range Interval
	// Stock says that more is never worse: every test is a lower bound, and
	// every effect either never lowers the level or takes a fixed amount.
	Stock bool
}

// Set is a set of values of one variable.
type Set struct {
	Has    []bool               // for each listed value
	Beyond func(val int32) bool // for the others, of an open counter or a wide variable
	Range  Interval             // for a counter, holds every number in the set
}

// Contains reports whether val is in the set.
func (s *Set) Contains(val int32) bool {
	if int(val) < len(s.Has) {
		return s.Has[val]
	}
	return s.Beyond(val)
}

// Map is a function on the values of a counter.
type Map struct {
	To     []int32               // for each listed value
	Beyond func(val int32) int32 // for the other values of an open counter
	Change Interval              // holds every difference that it can make
}

// Of returns the value that follows val.
func (m *Map) Of(val int32) int32 {
	if int(val) < len(m.To) {
		return m.To[val]
	}
	return m.Beyond(val)
}

// Interval is the numbers from Lo to Hi, both included.
type Interval struct{ Lo, Hi float64 }

// Nothing returns the empty interval.
func Nothing() Interval { return Interval{math.Inf(1), math.Inf(-1)} }

// Everything returns the interval of all numbers.
func Everything() Interval { return Interval{math.Inf(-1), math.Inf(1)} }

// Empty reports whether the interval holds no number.
func (i Interval) Empty() bool { return i.Lo > i.Hi }

// With returns the least interval that holds i and x.
func (i Interval) With(x float64) Interval { return Interval{min(i.Lo, x), max(i.Hi, x)} }

// Within returns the numbers that are in both intervals.
func (i Interval) Within(j Interval) Interval { return Interval{max(i.Lo, j.Lo), min(i.Hi, j.Hi)} }

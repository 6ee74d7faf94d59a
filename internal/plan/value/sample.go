package value

import (
	"maps"
	"slices"
)

// Other stands for any text that no condition names.
const Other = "<other>"

// Samples returns values that between them meet the conditions in every way that a value of the kinds that they
// name can. None is absent. The literals come first, in order.
func Samples(conditions []Condition) []Value {
	var samples []Value
	var bools, texts bool
	numbers := map[float64]bool{}
	for i := range conditions {
		c := &conditions[i]
		for _, v := range c.Literals() {
			switch v.Kind {
			case KindAbsent:
				continue
			case KindNumber:
				numbers[v.Num.Float] = true
			case KindString:
				texts = true
			default:
				bools = true
			}
			samples = append(samples, v)
		}
		for i := range 4 {
			if c.Predicate != nil && c.Predicate.Parts&(PartGt<<i) != 0 {
				numbers[c.Predicate.Bounds[i]] = true
			}
		}
	}
	samples = append(samples, around(slices.Sorted(maps.Keys(numbers)))...)
	if bools {
		samples = append(samples, Bool(true), Bool(false))
	}
	if texts {
		samples = append(samples, Of(Other))
	}
	return Distinct(samples)
}

// around returns the sorted numbers, and then one in each gap between and beside them: a whole step away where there is room.
func around(numbers []float64) []Value {
	var samples []Value
	for _, n := range numbers {
		samples = append(samples, Of(n))
	}
	for i, n := range numbers {
		above := DecimalSum(n, 1)
		if i+1 < len(numbers) && above >= numbers[i+1] {
			above = n/2 + numbers[i+1]/2
		}
		samples = append(samples, Of(above))
	}
	if len(numbers) > 0 {
		samples = append(samples, Of(DecimalSum(numbers[0], -1)))
	}
	return samples
}

// Distinct removes the values that have come before.
func Distinct(values []Value) []Value {
	seen := make(map[Value]bool, len(values))
	return slices.DeleteFunc(values, func(v Value) bool {
		again := seen[v]
		seen[v] = true
		return again
	})
}

// Classes sorts values by which of some conditions they meet.
type Classes struct {
	Conditions []Condition
	byValue    map[Value]int
	byMet      map[string]int
}

// NewClasses returns those of the conditions.
func NewClasses(conditions []Condition) *Classes {
	return &Classes{Conditions: conditions, byValue: map[Value]int{}, byMet: map[string]int{}}
}

// Of returns the same number for values that are alike to the conditions.
func (c *Classes) Of(v Value) int {
	if class, known := c.byValue[v]; known {
		return class
	}
	met := make([]byte, len(c.Conditions)/8+1)
	for i := range c.Conditions {
		if c.Conditions[i].Holds(v) {
			met[i/8] |= 1 << (i % 8)
		}
	}
	class, known := c.byMet[string(met)]
	if !known {
		class = len(c.byMet)
		c.byMet[string(met)] = class
	}
	c.byValue[v] = class
	return class
}

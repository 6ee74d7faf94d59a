package goap

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/internal/plan/value"
)

// binding gives a value to each key that an action or a goal takes one from. A key that never has one is left out.
type binding struct {
	values State
	// varying lists the keys that steps may change, and missing those that stay missing.
	varying, missing []string
}

// eachBinding calls visit for each combination of the sources' values. The binding is only lent.
func eachBinding(sources []source, state State, valuesOf func(key string) []value.Value, visit func(binding)) error {
	b, choices, combinations := binding{values: State{}}, make([][]value.Value, len(sources)), 1
	for i, s := range sources {
		if err := s.check(valueOf(state[s.key])); err != nil {
			return err
		}
		values := valuesOf(s.key)
		for _, v := range values {
			if v.Comparable() && v.Kind != value.KindAbsent && s.check(v) == nil {
				choices[i] = append(choices[i], v)
			}
		}
		if len(values) > 1 {
			b.varying = append(b.varying, s.key)
		} else if len(choices[i]) == 0 {
			b.missing = append(b.missing, s.key)
		}
		if combinations *= max(len(choices[i]), 1); combinations > MaxInstances {
			return fmt.Errorf("the keys that it refers to have more than %d combinations of values", MaxInstances)
		}
	}
	for n := range combinations {
		for i, values := range slices.Backward(choices) {
			if len(values) > 0 {
				b.values[sources[i].key], n = values[n%len(values)].Native(), n/len(values)
			}
		}
		visit(b)
	}
	return nil
}

// conditions returns c as it is where the binding holds, with conditions that it does.
func (b binding) conditions(c Conditions) Conditions {
	c = maps.Clone(c.Resolve(b.values).withoutReferences())
	for _, key := range slices.Concat(b.varying, b.missing) {
		c.require(key, Present())
	}
	for _, key := range b.varying {
		if v, bound := b.values[key]; bound {
			c.require(key, v)
		} else {
			c.require(key, Gte(0)) // steps write nothing there that would do
		}
	}
	return c
}

// Refers reports whether some action takes a value from a key.
func (g *Grounding) Refers() bool { return len(g.sources) > 0 }

// CheckValues refuses a value that an action cannot take from its key, such as text where it needs a number.
func (g *Grounding) CheckValues(values State) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := g.checkValue(key, valueOf(values[key])); err != nil {
			return err
		}
	}
	return nil
}

func (g *Grounding) checkValue(key string, v value.Value) error {
	if !g.sources[key] {
		return nil
	}
	return source{key, g.kinds[key]}.check(v)
}

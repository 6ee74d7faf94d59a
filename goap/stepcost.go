package goap

import (
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/value"
)

// maxCostValues is how many values a key may take on which a cost depends.
const maxCostValues = 1000

// renameCostKeys puts an instance's items into its CostKeys. Its CostFunc still gets them as they were declared.
func (in *Instance) renameCostKeys(rename func(string) string) {
	declared, call := in.CostKeys, in.CostFunc
	if len(declared) == 0 || call == nil {
		return
	}
	keys := make([]string, len(declared))
	for i, key := range declared {
		keys[i] = rename(key)
	}
	in.CostKeys = keys
	in.CostFunc = func(s State) float64 {
		own := State{}
		for i, key := range keys {
			if v, present := s[key]; present {
				own[declared[i]] = v
			}
		}
		return call(own)
	}
}

// priceByKeys replaces each variant that has CostKeys with one for each combination of their values, at its cost there.
func priceByKeys(variants []variant, state State) ([]variant, error) {
	if !slices.ContainsFunc(variants, func(v variant) bool { return len(v.CostKeys) > 0 }) {
		return variants, nil
	}
	p := pricer{state: state, writers: map[string][]*variant{}, values: map[string][]value.Value{}}
	for i := range variants {
		for key := range variants[i].effects {
			p.writers[key] = append(p.writers[key], &variants[i])
		}
	}
	for _, v := range variants {
		if len(v.CostKeys) == 0 {
			p.priced = append(p.priced, v)
		} else if err := p.split(v, slices.Compact(slices.Sorted(slices.Values(v.CostKeys))), State{}); err != nil {
			return nil, fmt.Errorf("action %q: %w", v.Name, err)
		}
	}
	return p.priced, nil
}

type pricer struct {
	state   State
	writers map[string][]*variant
	values  map[string][]value.Value
	priced  []variant
}

// split adds the variants for each value of the keys, beside those that are bound already.
func (p *pricer) split(v variant, keys []string, bound State) (err error) {
	if len(keys) == 0 {
		if len(p.priced) >= MaxInstances {
			return fmt.Errorf("the values of its CostKeys bring the actions past the limit of %d", MaxInstances)
		}
		v.cost, err = costFunc{call: v.CostFunc}.costIn(bound.Clone())
		p.priced = append(p.priced, v)
		return err
	}
	key := keys[0]
	if p.values[key] == nil {
		if p.values[key], err = p.valuesOf(key); err != nil {
			return fmt.Errorf("CostKeys: %q: %w", key, err)
		}
	}
	for _, x := range p.values[key] {
		if !v.allows(key, x) {
			continue
		}
		at, present := v, x.Kind != value.KindAbsent
		delete(bound, key)
		if present {
			bound[key] = x.Native()
		}
		if len(p.values[key]) > 1 {
			at.preconditions = Conditions(State(v.preconditions).Clone())
			at.preconditions.require(key, bound[key])
			if present && x.Zero() {
				at.preconditions.require(key, Present())
			}
		}
		if err := p.split(at, keys[1:], bound); err != nil {
			return err
		}
	}
	return nil
}

// allows reports whether the variant may run where a key holds x, for all that the key has to say.
func (v *variant) allows(key string, x value.Value) bool {
	want, tested := v.preconditions[key]
	return !tested || meets(x, want, nil)
}

// valuesOf returns the value that a key has, and all that steps can make of it.
func (p *pricer) valuesOf(key string) ([]value.Value, error) {
	values := []value.Value{valueOf(p.state[key])}
	seen := map[value.Value]bool{values[0]: true}
	for i := 0; i < len(values); i++ {
		switch x := values[i]; {
		case x.Kind == value.KindOutput:
			return nil, errors.New("a step produces it, so no plan knows its value: list its outcomes")
		case x.Kind != value.KindAbsent && !x.Comparable():
			return nil, fmt.Errorf("it must hold a bool, a string or a number, not %v", x)
		case len(values) > maxCostValues:
			return nil, fmt.Errorf("it can take more than %d values: give what adds to it a Min and a Max", maxCostValues)
		}
		for _, writer := range p.writers[key] {
			next := valueOf(writer.effects[key])
			if increment, adds := writer.effects[key].(Increment); adds {
				next = increment.add.Apply(values[i])
			}
			if writer.allows(key, values[i]) && !seen[next] {
				seen[next], values = true, append(values, next)
			}
		}
	}
	return values, nil
}

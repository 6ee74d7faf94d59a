package domain

import (
	"errors"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
)

// An operand is a value as it is written, or {key: K} for the one that the state holds.
type operand[V any] struct {
	value V
	key   string
}

func orKey[V any](plain shape[V]) shape[operand[V]] {
	name := convert(text(), func(key string) (string, error) {
		if key == "" {
			return "", errors.New("want the name of a key")
		}
		return key, nil
	})
	reference := defined("reference", newTable(required(
		field("key", "The key of the state that holds the value.", name, func(key *string, name string) { *key = name }),
	)).shape())
	return forked(document.Map,
		convert(reference, func(key string) (operand[V], error) { return operand[V]{key: key}, nil }),
		convert(plain, func(v V) (operand[V], error) { return operand[V]{value: v}, nil }))
}

// choose returns what one of the functions makes of an operand.
func choose[V, R any](o operand[V], ofValue func(V) R, ofKey func(string) R) R {
	if o.key != "" {
		return ofKey(o.key)
	}
	return ofValue(o.value)
}

// goalReferences returns each condition of the goals that takes a value from the state.
func (dom *Domain) goalReferences() []goap.Conditions {
	var found []goap.Conditions
	for _, goal := range slices.Concat(dom.Goal.Stages()...) {
		for _, key := range slices.Sorted(maps.Keys(goal.Conditions)) {
			if p, ok := goal.Conditions[key].(goap.Predicate); ok && len(p.Keys()) > 0 {
				found = append(found, goap.Conditions{key: p})
			}
		}
	}
	return found
}

// addedSource returns a key that the conditions take a value from, and that an action adds to.
func addedSource(g *goap.Grounding, all []goap.Conditions) (key string, found bool) {
	sources := map[string]bool{}
	for _, conditions := range all {
		for _, want := range g.Conditions(conditions) {
			p, _ := want.(goap.Predicate)
			for _, key := range p.Keys() {
				sources[key] = true
			}
		}
	}
	for i := range g.Actions {
		for key, effect := range g.Actions[i].Effects {
			if _, adds := effect.(goap.Increment); adds && sources[key] {
				return key, true
			}
		}
	}
	return "", false
}

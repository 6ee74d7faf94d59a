package domain

import (
	"errors"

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

package compile

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/value"
)

// Key is what the actions say about one key of the state.
type Key struct {
	Name   string
	Values []Literal
	index  map[value.Value]int32 // of values, once they are many
	Tests  []int32
	Adds   []Addition
	// predicates counts the Tests that are not for a literal.
	predicates int
}

// Literal is a value that some precondition asks for or some effect writes.
type Literal struct {
	value.Value
	test    int32 // the test that asks for it, or noTest
	Written bool
}

const noTest = -1

// Addition is an increment, with the test on its key that its action needs.
type Addition struct {
	value.Increment
	guard int32
}

// fewValues is the number of values up to which a scan beats a map.
const fewValues = 8

// find returns the index of v in k.Values, or -1.
func (k *Key) find(v value.Value) int32 {
	if k.index == nil {
		for i := range k.Values {
			if k.Values[i].Kind == v.Kind && k.Values[i].Value == v {
				return int32(i)
			}
		}
	} else if i, ok := k.index[v]; ok {
		return i
	}
	return -1
}

func (k *Key) intern(v value.Value) int32 {
	if i := k.find(v); i >= 0 {
		return i
	}
	k.Values = append(k.Values, Literal{Value: v, test: noTest})
	if k.index == nil && len(k.Values) > fewValues {
		k.index = map[value.Value]int32{}
	}
	for i := len(k.index); k.index != nil && i < len(k.Values); i++ {
		k.index[k.Values[i].Value] = int32(i)
	}
	return int32(len(k.Values) - 1)
}

// Written reports whether any action has an effect on k.
func (k *Key) Written() bool {
	return len(k.Adds) > 0 || slices.ContainsFunc(k.Values, func(l Literal) bool { return l.Written })
}

// after returns the value that an effect on k leaves in place of old.
func (k *Key) after(e Effect, old value.Value) value.Value {
	if e.Add {
		return k.Adds[e.Index].Apply(old)
	}
	return k.Values[e.Index].Value
}

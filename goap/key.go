package goap

import (
	"encoding/json"
	"reflect"

	"github.com/goapher/goapher/internal/plan/value"
)

// Key reads and writes one key of a [State] with its type:
//
//	const credits = goap.Key[int]("credits")
//
// It also works on a state that has been stored as JSON and read back.
type Key[T any] string

// Get returns the value of k in s, or the zero T where [Key.Lookup] finds none.
func (k Key[T]) Get(s State) T {
	v, _ := k.Lookup(s)
	return v
}

// Lookup returns the value of k in s, and whether there is one that a T can
// hold. Numbers are converted by value, so 3.0 is an int and 3.5 is not. Other
// values are converted through JSON: a map becomes the struct that it once was.
func (k Key[T]) Lookup(s State) (T, bool) {
	var none T
	stored := s[string(k)]
	v := valueOf(stored)
	if v.Kind == value.KindAbsent || v.Kind == value.KindOutput {
		return none, false
	}
	if t, ok := stored.(T); ok {
		return t, true
	}
	var t T
	if v.Kind == value.KindNumber && v.Num.Store(reflect.ValueOf(&t).Elem()) {
		return t, true
	}
	data, err := json.Marshal(stored)
	if err != nil || json.Unmarshal(data, &t) != nil {
		return none, false
	}
	return t, true
}

// Set writes v to s, which must not be nil.
func (k Key[T]) Set(s State, v T) { s[string(k)] = v }

package goap

import (
	"encoding/json"
	"math"
	"reflect"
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
	if v.kind == kindAbsent || v.kind == kindOutput {
		return none, false
	}
	if t, ok := stored.(T); ok {
		return t, true
	}
	var t T
	if v.kind == kindNumber && v.num.store(reflect.ValueOf(&t).Elem()) {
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

// store sets dst to n, if dst is of a numeric type that has room for n.
func (n number) store(dst reflect.Value) bool {
	switch {
	case dst.CanInt():
		i, ok := n.int64()
		if !ok || dst.OverflowInt(i) {
			return false
		}
		dst.SetInt(i)
	case dst.CanUint():
		u, ok := n.uint64()
		if !ok || dst.OverflowUint(u) {
			return false
		}
		dst.SetUint(u)
	case dst.CanFloat() && (!dst.OverflowFloat(n.f) || math.IsInf(n.f, 0)):
		dst.SetFloat(n.f)
	default:
		return false
	}
	return true
}

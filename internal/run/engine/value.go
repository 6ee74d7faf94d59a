package engine

import (
	"math"
	"reflect"

	"github.com/goapher/goapher/goap"
)

// Differs reports whether writing value over old is a change. Unlike a condition, it tells false and 0 from missing.
func Differs(old, value any) bool { return (old == nil) != (value == nil) || !goap.Equal(old, value) }

// Changed returns the keys of returned that differ from before.
func Changed(before, returned goap.State) goap.State {
	var changes goap.State
	for key, value := range returned {
		if Differs(before[key], value) {
			if changes == nil {
				changes = goap.State{}
			}
			changes[key] = value
		}
	}
	return changes
}

const scratch = goap.Key[float64]("n")

func isNumber(v any) bool {
	_, ok := scratch.Lookup(goap.State{string(scratch): v})
	return ok
}

func number(v any) float64 {
	switch n := v.(type) {
	case int:
		return float64(n)
	case float64:
		return n
	}
	return scratch.Get(goap.State{string(scratch): v})
}

// plus adds as an effect does: short decimals exactly, and in the type of v.
func plus(v any, delta float64) any {
	const key = string(scratch)
	return goap.Effects{key: goap.Add(delta)}.Changes(goap.State{key: v})[key]
}

func difference(a, b any) float64 {
	if x, y := number(a), number(b); x == math.Trunc(x) && y == math.Trunc(y) && max(math.Abs(x), math.Abs(y)) < 1<<52 {
		return x - y
	}
	return number(plus(a, -number(b)))
}

// hashFact hashes a key with its value, the same on every machine. A value that equals a missing key hashes to 0,
// and all payload alike.
func hashFact(key string, value any) uint64 {
	var h uint64
	switch v := reflect.ValueOf(value); {
	case value == nil:
		return 0
	case v.Kind() == reflect.String:
		h = hashText(v.String())
	case v.Kind() == reflect.Bool:
		if !v.Bool() {
			return 0
		}
		h = 1
	case v.CanInt(), v.CanUint(), v.CanFloat():
		n := v.Convert(reflect.TypeFor[float64]()).Float()
		if n == 0 {
			return 0
		}
		h = math.Float64bits(n)
	}
	return mix(hashText(key) + mix(h))
}

// hashText is FNV-1a, without the allocations of hash/fnv.
func hashText(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

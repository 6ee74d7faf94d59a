package goap

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"reflect"

	"github.com/goapher/goapher/internal/plan/value"
)

// State is what is known about the world. A nil value is the same as a missing
// key, and a missing key equals false and 0. Copies are shallow, so treat the
// values as read-only.
type State map[string]any

// Resources are amounts by name, such as dollars, tokens or seconds.
type Resources map[string]float64

// Clone returns a shallow copy of s. The copy is never nil.
func (s State) Clone() State {
	if s == nil {
		return State{}
	}
	return maps.Clone(s)
}

// UnmarshalJSON reads a JSON object into s. At any depth, integers become int
// without loss (int64 or uint64 where int is too small), and other numbers
// become float64. So a float64 past 2⁵³, which encoding/json writes with its
// last digits rounded, may come back as a nearby integer: keep such values in
// an integer type.
func (s *State) UnmarshalJSON(data []byte) error {
	read, err := decodeObject(data)
	if err != nil {
		return err
	}
	*s = merged(*s, read)
	return nil
}

// merged adds read to into, as encoding/json does for maps.
func merged(into, read map[string]any) map[string]any {
	if into == nil || read == nil {
		return read
	}
	maps.Copy(into, read)
	return into
}

func decodeObject(data []byte) (map[string]any, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var object map[string]any
	if err := dec.Decode(&object); err != nil {
		return nil, err
	}
	nativeNumbers(object)
	return object, nil
}

// nativeNumbers replaces every json.Number in v, in place.
func nativeNumbers(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = nativeNumbers(item)
		}
	case []any:
		for i, item := range v {
			v[i] = nativeNumbers(item)
		}
	case json.Number:
		n, ok := value.ParseNumber(string(v))
		switch {
		case !ok:
			return v
		case bytes.ContainsAny([]byte(v), ".eE"):
			return n.Float
		}
		return n.Native()
	}
	return v
}

// Equal reports whether a and b are the same value of a [State].
//
// Nil stands for a missing key, and equals false and 0; false does not equal 0.
// Numbers are compared by value whatever their type, and NaN equals itself.
// Named types equal their underlying bool, string or number. Everything else is
// payload, and is compared by [reflect.DeepEqual].
func Equal(a, b any) bool {
	x, y := valueOf(a), valueOf(b)
	switch {
	case x.Kind == value.KindAbsent:
		return y.Zero()
	case y.Kind == value.KindAbsent:
		return x.Zero()
	case x.Kind == value.KindPayload:
		return y.Kind == value.KindPayload && reflect.DeepEqual(a, b)
	}
	return x == y
}

// valueOf is [value.Of] with the one type that it cannot know. Most values are missing or bools, and are spared the call.
func valueOf(v any) value.Value {
	switch v := v.(type) {
	case nil:
		return value.Value{}
	case bool:
		return value.Bool(v)
	case Output:
		return value.Value{Kind: value.KindOutput}
	}
	return value.Of(v)
}

// initialState is a State as a [compile.State].
type initialState State

func (s initialState) Value(key string) value.Value { return valueOf(s[key]) }

func (s initialState) Keys() iter.Seq[string] { return maps.Keys(s) }

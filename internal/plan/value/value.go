package value

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Those up to KindString can be compared.
const (
	KindAbsent Kind = iota
	KindFalse
	KindTrue
	KindNumber
	KindString
	KindNaN
	KindPayload // anything that is not a scalar
	KindOutput  // the placeholder for a produced value
)

// Value is all that a condition can see of a Go value. It is comparable.
type Value struct {
	Kind Kind
	Num  Number
	Str  string
}

// Of classifies a Go value. It never gives KindOutput, whose Go type is goap's.
func Of(v any) Value {
	switch v := v.(type) {
	case nil:
		return Value{}
	case bool:
		return Bool(v)
	case string:
		return Value{Kind: KindString, Str: v}
	case int:
		return numberValue(intNumber(int64(v)))
	case float64:
		return numberValue(Number{Float: v})
	case json.Number:
		if n, ok := ParseNumber(string(v)); ok {
			return numberValue(n)
		}
	}
	switch r := reflect.ValueOf(v); {
	case r.Kind() == reflect.Bool:
		return Bool(r.Bool())
	case r.Kind() == reflect.String:
		return Value{Kind: KindString, Str: r.String()}
	case r.CanInt():
		return numberValue(intNumber(r.Int()))
	case r.CanUint():
		return numberValue(uintNumber(r.Uint()))
	case r.Kind() == reflect.Float32:
		return numberValue(float32Number(float32(r.Float())))
	case r.Kind() == reflect.Float64:
		return numberValue(Number{Float: r.Float()})
	}
	return Value{Kind: KindPayload}
}

// Bool returns true or false as a Value.
func Bool(b bool) Value {
	if b {
		return Value{Kind: KindTrue}
	}
	return Value{Kind: KindFalse}
}

func numberValue(n Number) Value {
	if math.IsNaN(n.Float) {
		return Value{Kind: KindNaN}
	}
	return Value{Kind: KindNumber, Num: n}
}

// Zero reports whether v is one of the values that a missing key equals.
func (v Value) Zero() bool {
	return v.Kind <= KindFalse || v.Kind == KindNumber && v.Num == Number{}
}

// Numeric reports whether v.Num is meaningful: a missing key counts as 0.
func (v Value) Numeric() bool { return v.Kind == KindNumber || v.Kind == KindAbsent }

// Comparable reports whether v may stand in a condition.
func (v Value) Comparable() bool { return v.Kind <= KindString }

// Matches reports whether v meets a condition that asks for the literal want.
// A missing key matches false and 0, but only a missing key matches nil.
func (v Value) Matches(want Value) bool {
	if v.Kind != want.Kind {
		return v.Kind == KindAbsent && want.Zero()
	}
	return v.Kind <= KindTrue || v.Comparable() && v == want
}

// String returns v as it is written in a domain file.
func (v Value) String() string {
	switch v.Kind {
	case KindAbsent:
		return "null"
	case KindFalse:
		return "false"
	case KindTrue:
		return "true"
	case KindNumber:
		return v.Num.String()
	case KindString:
		return strconv.Quote(v.Str)
	case KindNaN:
		return "NaN"
	case KindOutput:
		return "a produced value"
	default:
		return "a value that is not a scalar"
	}
}

// Text is String without the quotes around a string.
func (v Value) Text() string {
	if v.Kind == KindString {
		return v.Str
	}
	return v.String()
}

// Native returns a bool, a number or a string as the plainest Go value that holds it, and anything else as nil.
func (v Value) Native() any {
	switch v.Kind {
	case KindFalse, KindTrue:
		return v.Kind == KindTrue
	case KindNumber:
		return v.Num.Native()
	case KindString:
		return v.Str
	default:
		return nil
	}
}

// Unquoted returns the bool or number that s spells, or else s.
func Unquoted(s string) Value {
	if lower := strings.ToLower(s); lower == "true" || lower == "false" {
		return Bool(lower == "true")
	}
	if n, ok := ParseNumber(s); ok {
		return numberValue(n)
	}
	return Of(s)
}
